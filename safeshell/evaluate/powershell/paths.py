"""Paths as cmdlets take them: with either slash, `~`, drives, and wildcards that ignore letter case."""

from __future__ import annotations

from safeshell.base.holes import NAME, UNREAD, UNSET, actual, fill, is_known, labels, unknown
from safeshell.base.paths import basename, child, normal, within
from safeshell.base.windows_paths import root_of
from safeshell.base.wording import Wording, found, made_from, marked, part, written
from safeshell.evaluate.powershell.session import DRIVE
from safeshell.evaluate.powershell.variables import home, temp_folder
from safeshell.world.call import without_mark
from safeshell.world.effects import Delete, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Literal

    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Truth
    from safeshell.host import Kind
    from safeshell.world.effects import OnPath

    Provider = Literal["files", "env", "variable", "function", "alias", "machine"]

PROVIDERS: dict[str, Provider] = {
    "env": "env",
    "variable": "variable",
    "function": "function",
    "alias": "alias",
    "hklm": "machine",
    "hkcu": "machine",
    "registry": "machine",
    "cert": "machine",
    "wsman": "machine",
}


def provider_of(ps: Session, word: str) -> Provider:
    """What kind of store a path leads into. A relative one leads into that of the current location."""
    is_relative = ":" not in word and not word.startswith(("/", "\\", "~"))
    drive, colon, _ = (ps.cwd if is_relative else word).partition(":")
    return PROVIDERS.get(drive.rpartition("\\")[2].lower(), "files") if colon else "files"


def name_on_drive(word: str) -> str:
    """`PATH` of `env:\\PATH`."""
    return word.rpartition(":")[2].lstrip("\\/")


def inner_spelling(ps: Session, word: str, cwd: str = "") -> str:
    """A path with our slashes. Given the `cwd`, one that only Windows can make sense of comes out absolute."""
    if cwd and word and (ps.is_windows or word[1:3] in (":\\", ":/") or word.startswith("\\\\")) and not ps.disk.place:
        return Wording([word]).credit(ps.disk.from_windows(word, cwd))
    return marked(word.replace("\\", "/"), written(word).replace("\\", "/"))


def spelled(ps: Session, word: str) -> str:
    """A path with `~` and PowerShell's own drives written out. It may still be relative."""
    if "::" in word:  # as in FileSystem::/tmp
        word = part(word, word.index("::") + len("::"))
    drive, colon, _ = word.partition(":")
    if colon and drive.isalnum():
        root = temp_folder(ps) if drive.lower() == "temp" else ps.get(DRIVE[drive.lower()])
        if root:
            word = root + "/" + part(word, len(drive) + 1)
    if word == "~" or word.startswith(("~/", "~\\")):
        word = home(ps) + part(word, 1)
    return inner_spelling(ps, word, ps.cwd)


def settled(word: str) -> str:
    """With nothing for the unset variables in it."""
    return word if is_known(word) else made_from(word, actual(word))


def absolute(word: str, cwd: str) -> str:
    """PowerShell takes `..` out by spelling alone. A word that starts with a hole may be anywhere."""
    start = word if word.startswith("/") or not is_known(fill(word[:1], "", NAME)) else found(cwd) + "/" + word
    if not start.startswith("/") or not is_known(fill(start, "", NAME)):
        return start
    path = normal(start)
    return start if path == start else Wording([word]).credit(path)


def located(ps: Session, word: str) -> str:
    """The absolute path that a word names, taken literally."""
    return absolute(spelled(ps, settled(word)), ps.cwd)


def kind_of(ps: Session, path: str, follow: bool = True) -> Kind:
    disk = ps.disk
    return disk.kind(disk.resolve(path, ps.cwd, follow))


def existence(ps: Session, path: str, kind: Kind = "") -> Truth:
    """Whether something, or something of a kind, is at a path. A program that we don't model may have changed that."""
    disk = ps.disk
    if not is_known(path) or disk.place:
        return None
    answers = {bool(one.kind) and kind in ("", one.kind) for one in disk.versions(disk.resolve(path, ps.cwd))}
    if len(answers) > 1 or (answers == {False} and (ps.disturbed or disk.filling(path) or _is_unmounted(ps, path))):
        return None
    return True in answers


def _is_unmounted(ps: Session, path: str) -> bool:
    """Whether a path is on a drive or a share that we can't see, as WSL can't see shares."""
    root = root_of(path, ps.host.drives)
    return bool(root) and not ps.host.may_exist(root)


def is_unseen(ps: Session, path: str) -> bool:
    """Whether a folder may hold anything, though we don't find it: outside the project, it may just not be mounted."""
    # From WSL, the name of Windows' profile is unknown.
    is_in_profile = path.startswith(ps.host.drives + "/c/Users/") and not ps.host.windows
    if not is_known(fill(path, "", NAME) if is_in_profile else path) or kind_of(ps, path):
        return False
    path = ps.disk.resolve(path, ps.cwd)
    is_in_project = bool(ps.host.project) and within(path, ps.host.project)
    return not is_in_project and not ps.disk.is_made(path)


def entries_of(ps: Session, path: str) -> dict[str, Kind]:
    from safeshell.world.globs import NAMES_PER_UNIT  # lazy

    disk = ps.disk
    entries = disk.entries(disk.resolve(path or ".", ps.cwd))
    ps.trace.spend("FILES", 1 + len(entries) // NAMES_PER_UNIT)
    return entries


def is_hidden(ps: Session, name: str) -> bool:
    """On Windows that is an attribute, which git gives to its folder."""
    return name == ".git" if ps.is_windows else name.startswith(".")


def has_wildcard(word: str) -> bool:
    return "*" in word or "?" in word or "[" in word


def wildcard(pattern: str, any_case: bool = True) -> Callable[[str], bool]:
    """A test for whole texts. A backtick makes the next character literal."""
    from safeshell.base.patterns import escape, matcher  # lazy

    pieces = []
    is_escaped = False
    for char in pattern.lower() if any_case else pattern:
        if is_escaped or char in "\\()|":
            pieces.append(escape(char))
        elif char != "`":
            pieces.append("\\" + char if char in "!^" else char)
        is_escaped = char == "`" and not is_escaped
    fits = matcher("".join(pieces))
    return (lambda text: fits(text.lower())) if any_case else fits


def matching(ps: Session, pattern: str, with_hidden: bool) -> list[str]:
    """The paths that a pattern matches, spelt as it is. Names that can't be listed all match."""
    from safeshell.world.globs import COMPONENT_COST  # lazy

    if not is_known(absolute(pattern, ps.cwd)) or ps.disk.place:
        return [pattern]
    start = ""
    here = ps.cwd + "/"
    if pattern.startswith(here):  # Its own name may have brackets.
        start = found(here)
        pattern = part(pattern, len(here))
    names = pattern.rstrip("/").split("/")
    first_wild = next((index for index, name in enumerate(names) if has_wildcard(name)), len(names))
    folder = start + made_from(pattern, "".join([name + "/" for name in names[:first_wild]]))
    if first_wild < len(names) and is_unseen(ps, absolute(folder, ps.cwd)):
        return [folder + "/".join([unknown(name, NAME) if has_wildcard(name) else name for name in names[first_wild:]])]
    words = [start]
    for index, name in enumerate(names):
        slash = "/" if index < len(names) - 1 else ""
        ps.trace.spend("FILES", COMPONENT_COST * index * len(words))  # Links can multiply the paths without end.
        if has_wildcard(name):
            fits = wildcard(name)
            words = [
                word + found(entry) + slash
                for word in words
                for entry in sorted(entries_of(ps, word))
                if not is_known(entry) or (fits(entry) and (with_hidden or slash or not is_hidden(ps, entry)))
            ]
        else:
            words = [word + made_from(pattern, name) + slash for word in words]
    return [word for word in words if not is_known(word) or kind_of(ps, word, follow=False)]


def expanded(ps: Session, word: str, with_hidden: bool) -> list[str]:
    """The absolute paths that a `-Path` stands for. One without a wildcard need not exist."""
    word = spelled(ps, settled(word))
    words = matching(ps, word, with_hidden) if has_wildcard(word) else [word]
    return [absolute(one, ps.cwd) for one in words]


def inside(folder: str, path: str) -> str:
    """Where something lands that is put into a folder."""
    return found(child(folder, basename(path)))


def affect(ps: Session, effect: OnPath) -> None:
    from safeshell.evaluate.changes import apply  # lazy

    apply(ps, effect, ps.cwd)


def note_unset(ps: Session, word: str) -> None:
    """Shows the policy that a path to be deleted rests on an unset variable."""
    if labels(word, UNSET):
        outer = ps.frame
        ps.frame = outer.but(probe=True)
        affect(ps, Delete(word, recursive=True))
        ps.frame = outer


def open_for_writing(ps: Session, word: str, appends: bool) -> list[Write]:
    writes = [Write(path, "", "append" if appends else "replace") for path in targets_of(ps, word)]
    for write in writes:
        affect(ps, write)
    return writes


def targets_of(ps: Session, word: str) -> list[str]:
    """The files that writing to a `-Path` reaches."""
    return expanded(ps, word, with_hidden=False) or [located(ps, word)]


def text_in(ps: Session, path: str, is_wanted: bool = False) -> str:
    """A file that isn't there may have been made by a program that we don't model."""
    text = ps.disk.content(path, ps.cwd, skim=not (is_wanted or ps.is_wanted))
    ps.trace.spend("TEXT", len(text or ""))
    return UNREAD if text is None else found(without_mark(text))
