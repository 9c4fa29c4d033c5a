"""Cmdlets that delete, copy, move and make files and archives."""

from __future__ import annotations

from safeshell.base.holes import is_known, unknown
from safeshell.base.paths import basename, child, parent
from safeshell.base.wording import part
from safeshell.evaluate.powershell import variables
from safeshell.evaluate.powershell.cmdlets import cmdlet
from safeshell.evaluate.powershell.cmdlets.targets import (
    FILTERS,
    LITERAL,
    Target,
    filtered_paths,
    for_item,
    name_test,
    targets,
)
from safeshell.evaluate.powershell.paths import (
    affect,
    existence,
    has_wildcard,
    inner_spelling,
    inside,
    is_unseen,
    kind_of,
    located,
    note_unset,
    provider_of,
    spelled,
)
from safeshell.evaluate.powershell.session import StatementError
from safeshell.evaluate.powershell.values import Item, text_of
from safeshell.programs.deleting import MANY, condensed
from safeshell.world.effects import Copy, Delete, Link, MakeDirectory, Move, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from safeshell.evaluate.powershell.cmdlets import Use
    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Value

CARRY = f"Path=0 {LITERAL} Destination=1 Force {FILTERS} PassThru Credential="
NEW = "Path=0 Name= ItemType|Type= Value|Target= Force Credential="


def _on_other_store(ps: Session, use: Use, word: str) -> bool:
    """Follows a change to something that isn't a file. False if it is one."""
    if provider_of(ps, word) == "files":
        return False
    from safeshell.evaluate.powershell.cmdlets.definitions import change_store  # lazy

    change_store(ps, word, None if use.name == "remove-item" else use.given.get("value"))
    return True


@cmdlet("remove-item", f"Path=0 {LITERAL} Recurse Force {FILTERS} Stream= Credential=", changes=True)
def remove_item(ps: Session, use: Use) -> Value:
    """pwsh refuses a hidden file without -Force, and a folder that holds the location. Both are judged as meant."""
    if "stream" in use.given:
        return None
    paths: list[str] = []
    for target in targets(ps, use):
        if not _on_other_store(ps, use, target.word):
            note_unset(ps, spelled(ps, target.word))
            paths += _removed(ps, use, target)
    if len(paths) > MANY:
        folders, paths = condensed(paths, ps.host.project)
        for folder in folders:
            affect(ps, Delete(folder, recursive=True))
    for path in paths:
        kind = kind_of(ps, path, follow=False)
        if not kind or (kind == "dir" and not use.has("recurse")):
            use.succeeds = None
        affect(ps, Delete(path, recursive=use.has("recurse"), force=use.has("force")))
    return None


def _removed(ps: Session, use: Use, target: Target) -> Iterator[str]:
    """With -Recurse, `-Exclude` spares only files, at most one folder down: `-Exclude notes` empties that."""
    paths = target.paths(ps, use.has("force"))
    picks = bool(use.values("include") or use.values("filter"))
    if (not picks and not use.values("exclude")) or (target.is_literal and ps.is_legacy):
        yield from paths
        return
    from safeshell.evaluate.powershell.walking import walk  # lazy

    fits = name_test(ps, use, "filter", "include", "exclude")
    fits_as_match = name_test(ps, use, "include", "exclude")
    is_piped = use.inputs is not None
    for path in paths:
        is_folder = kind_of(ps, path, follow=False) == "dir" or (use.has("recurse") and is_unseen(ps, path))
        if is_folder and use.has("recurse") and not (target.is_literal and "filter" not in use.given and not is_piped):
            for item in walk(ps, path, fits if picks else lambda name: True, None if picks else 0, use.has("force")):
                if not isinstance(item, Item):
                    yield text_of(item)
                elif item.is_folder or fits(basename(item.path)):
                    yield item.path
        is_filtered = is_folder or (has_wildcard(target.word) and not use.has("recurse"))
        if (fits if is_filtered else fits_as_match)(basename(path)) and (picks or not is_folder or target.is_literal):
            yield path


def _journeys(ps: Session, use: Use) -> Iterator[tuple[str, str]]:
    """Each source, with the destination that was given for it."""
    if any(provider_of(ps, word) != "files" for word in use.texts("path") + use.texts("literalpath")):
        return
    default = "" if use.name == "rename-item" else "."
    given = use.given.get("newname" if use.name == "rename-item" else "destination")
    if use.inputs is None or "path" in use.given or "literalpath" in use.given:
        yield from [(path, text_of(given) or default) for path in filtered_paths(ps, use)]
        return
    inputs = use.inputs
    for item in inputs:
        use.inputs = (item,)
        destination = text_of(for_item(ps, given, item)) or default
        yield from [(path, destination) for path in filtered_paths(ps, use)]
    use.inputs = inputs


def _landing(ps: Session, source: str, word: str) -> str:
    destination = located(ps, word)
    return inside(destination, source) if kind_of(ps, destination) == "dir" else destination


def _can_land(ps: Session, use: Use, source: str, path: str) -> bool:
    """Whether the source and the destination's folder may be there."""
    answers = [existence(ps, source), existence(ps, parent(path), "dir")]
    if not all(answers):
        use.succeeds = None
        use.is_doubtful = use.is_doubtful or (answers[1] is None and is_known(path))
    return False not in answers


@cmdlet("copy-item", f"{CARRY} Recurse Container ToSession= FromSession=", changes=True)
def copy_item(ps: Session, use: Use) -> Value:
    """It overwrites without -Force. Without -Recurse, a folder is copied empty."""
    if "tosession" in use.given or "fromsession" in use.given:
        return _copy_remotely(ps, use)
    is_filtered = any(name in use.given for name in ("filter", "include", "exclude", "container"))
    use.is_doubtful = use.is_doubtful or (is_filtered and use.has("recurse"))  # Part of a tree may stay behind.
    for source, word in _journeys(ps, use):
        path = _landing(ps, source, word)
        if kind_of(ps, source) != "dir":
            if word.endswith(("/", "\\")) and kind_of(ps, located(ps, word)) != "dir":
                use.is_doubtful = True
            if _can_land(ps, use, source, path):
                affect(ps, Copy(source, path))
        elif kind_of(ps, path) == "file":
            use.succeeds = None
        else:
            affect(ps, MakeDirectory(parent(path)))
            affect(ps, Copy(source, path) if use.has("recurse") else MakeDirectory(path))
    return None


def _copy_remotely(ps: Session, use: Use) -> Value:
    from safeshell.evaluate.powershell.native import output_of  # lazy

    sources = [target.word for target in targets(ps, use)]
    destination = use.text("destination", ".")
    if "tosession" in use.given:
        words = [*[located(ps, source) for source in sources], f"a-session:{destination}"]
    else:
        words = [*[f"a-session:{source}" for source in sources], located(ps, destination)]
    output_of(ps, ["scp", "-r", *words])
    return None


@cmdlet("move-item", CARRY, changes=True)
def move_item(ps: Session, use: Use) -> Value:
    """Only with -Force does it replace a file."""
    for source, word in _journeys(ps, use):
        path = _landing(ps, source, word)
        is_blocked = existence(ps, path) and (not use.has("force") or kind_of(ps, source) == "dir" != kind_of(ps, path))
        if is_blocked:
            use.succeeds = None
        elif _can_land(ps, use, source, path):
            affect(ps, Move(source, path))
    return None


@cmdlet("rename-item", f"Path=0 {LITERAL} NewName=1 Force PassThru Credential=", changes=True)
def rename_item(ps: Session, use: Use) -> Value:
    """It replaces nothing, even with -Force, and can't move to another folder."""
    for source, word in _journeys(ps, use):
        name = inner_spelling(ps, word).removeprefix("./")
        path = name if name.startswith("/") else part(source, 0, source.rfind("/") + 1) + name
        if not name or parent(path) != parent(source) or kind_of(ps, path, follow=False):
            use.succeeds = None
        elif _can_land(ps, use, source, path):
            affect(ps, Move(source, path))
    return None


@cmdlet("new-item mkdir", NEW, changes=True)
def new_item(ps: Session, use: Use) -> Value:
    """With -Force it empties a file that is there, and makes the folders above."""
    kind = "directory" if use.name == "mkdir" else use.text("itemtype", "file").lower()
    words = [target.word for target in targets(ps, use, takes_inputs=False)] or ["."]
    items = []
    for word in words:
        word = word + "/" + use.text("name") if "name" in use.given else word
        if not _on_other_store(ps, use, word):
            paths = Target(word, not (use.has("force") and has_wildcard(word))).paths(ps, with_hidden=False)
            items += [item for path in paths if (item := _make(ps, use, path, kind))]
    return tuple(items)


def _make(ps: Session, use: Use, path: str, kind: str) -> Item | None:
    is_folder = bool(kind) and "directory".startswith(kind)
    if existence(ps, path) and not use.has("force"):
        use.succeeds = None
        return None
    if is_folder or use.has("force"):
        affect(ps, MakeDirectory(path if is_folder else parent(path)))
    if kind.startswith(("s", "j", "h")):  # SymbolicLink, Junction or HardLink
        affect(ps, Link(spelled(ps, use.text("value")), path))
    elif not is_folder and (use.has("force") or not kind_of(ps, path)):
        affect(ps, Write(path, text_of(use.objects("value"))))
    return ps.item(path, is_folder)


@cmdlet("new-temporaryfile", changes=True)
def new_temporaryfile(ps: Session, use: Use) -> Value:
    path = child(located(ps, variables.temp_folder(ps)), variables.RANDOM_NAME)
    affect(ps, Write(path, ""))
    return ps.item(path, False)


@cmdlet("compress-archive", f"Path=0 {LITERAL} DestinationPath=1 CompressionLevel= Update Force PassThru", changes=True)
def compress_archive(ps: Session, use: Use) -> Value:
    """It leaves out hidden files, so the archive counts as a copy of nothing."""
    path = located(ps, use.text("destinationpath"))
    path = path if "." in basename(path) else path + ".zip"
    disk = ps.disk
    secrets = "".join([disk.taints(disk.resolve(source, ps.cwd)) for source in filtered_paths(ps, use)])
    if existence(ps, path) and not use.has("force") and not use.has("update"):
        raise StatementError
    affect(ps, Write(path, secrets or unknown("an archive"), "append" if use.has("update") else "replace"))
    return None


@cmdlet("expand-archive", f"Path=0 {LITERAL} DestinationPath=1 Force PassThru", changes=True)
def expand_archive(ps: Session, use: Use) -> Value:
    from safeshell.evaluate.powershell.native import output_of  # lazy

    for path in filtered_paths(ps, use):
        folder = located(ps, use.text("destinationpath") or basename(path).removesuffix(".zip"))
        words = ["unzip", "-o" if use.has("force") else "-n", path, "-d", folder]
        output_of(ps, words)
    return None
