"""Follows the effects on files: resolves their paths, records them, and lays them over the disk."""

from __future__ import annotations

from safeshell.base.holes import UNKNOWN, UNREAD, labels
from safeshell.base.paths import lineage
from safeshell.base.wording import BLANK, written
from safeshell.evaluate.process import COPIED_PER_UNIT
from safeshell.host import ForbiddenError
from safeshell.world.disk import MISSING, Change, Entry
from safeshell.world.effects import Act, Copy, Delete, HardLink, Link, MakeDirectory, Move, Permit, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.process import Process
    from safeshell.world.effects import OnPath, WriteMode

MANY_CHANGES = 500  # Each change slows the later look-ups, so past this many, deletes are judged but not laid over.
RESPELT = "\udcf4\udc8f"  # how `without_holes` starts each character that it spells as bytes
ON_THE_LINK_ITSELF = (Delete, Move, Link)


def apply(process: Process, effect: OnPath, cwd: str) -> None:
    if not effect.path:
        return
    _, _, name = written(effect.path)[: len(effect.path.rstrip("/"))].rpartition("/")
    _resolve(process, effect, cwd)
    effect.is_named = BLANK not in name and effect.path == effect.spelled  # Nobody named what a link leads to.
    process.record(effect)
    if RESPELT in effect.path:  # The file is found, but git's answers spell its name otherwise.
        process.record(Act("files.unknown", "Changes a path that holds a private-use character from U+10F000 up"))
    is_located = effect.path[0] == "/"  # Otherwise it starts with a hole.
    if not is_located or process.frame.probe or isinstance(effect, Permit):
        return
    other_names = _other_names(process, effect)
    _lay_over(process, effect)
    for path in other_names:
        overwrite = Write(path, effect.text if isinstance(effect, Write) else "")  # The name stays.
        overwrite.spelled = path
        overwrite.is_named = effect.is_named and not isinstance(effect, Delete)
        process.record(overwrite)
        _lay_over(process, overwrite)


def _other_names(process: Process, effect: OnPath) -> list[str]:
    """The hard links whose content the effect destroys along with that of its own path."""
    replaces = type(effect) is Copy or (isinstance(effect, Write) and effect.mode == "replace")
    if not replaces and not (isinstance(effect, Delete) and effect.shred):
        return []
    try:
        found = process.trace.host.stat(effect.path)
    except ForbiddenError:
        return []  # The policy asks the host itself.
    has_stored_names = found and found.st_nlink > 1
    if not (has_stored_names or process.trace.hard_links) or process.disk.kind(effect.path) != "file":
        return []
    from safeshell.evaluate.hard_links import other_names  # lazy

    return other_names(process.disk, effect.path, process.trace.hard_links)


def _lay_over(process: Process, effect: OnPath) -> None:
    if isinstance(effect, HardLink):
        process.trace.hard_links.append(effect)
    if isinstance(effect, Delete):
        _delete(process, effect)
    elif isinstance(effect, MakeDirectory):
        _make_directory(process, effect)
    elif isinstance(effect, Link):
        change(process, effect.path, Entry("link", text=effect.target or "."))
    elif isinstance(effect, Copy):
        _copy(process, effect)
    elif isinstance(effect, Write) and (effect.text is not None or effect.mode != "edit"):
        write_file(process, effect.path, UNREAD if effect.text is None else effect.text, effect.mode)
    elif (entry := process.disk.entry(effect.path)).origin:
        # An edit that we can't work out: the text is much the same, but not as committed.
        change(process, effect.path, Entry(entry.kind, entry.origin, entry.text + "\n", entry.edited))


def change(process: Process, path: str, entry: Entry | None, source: str = "", sure: bool = True) -> None:
    """Lays a `Change` over the disk."""
    bit = process.trace.journal.add(Change(path, entry, process.disk, source))
    process.state = process.state.with_change(bit, sure)


def write_file(process: Process, path: str, text: str, mode: WriteMode = "replace") -> None:
    if path[0] != "/" or process.disk.kind(path) not in ("", "file"):
        return
    before = MISSING if mode == "replace" else process.disk.entry(path)
    if mode == "append" and before.kind and not text:
        return
    process.trace.spend("TEXT", len(text) + len(before.text) // COPIED_PER_UNIT)
    whole = text if mode == "edit" else before.text + text
    change(process, path, Entry("file", before.origin, whole, before.edited or mode == "edit"))


def _resolve(process: Process, effect: OnPath, cwd: str) -> None:
    """Turns the effect's words into the paths that the kernel would reach."""
    disk = process.disk
    effect.spelled = disk.resolve(effect.path, cwd, follow=False)
    follows = not isinstance(effect, ON_THE_LINK_ITSELF) and disk.kind(effect.spelled) == "link"
    effect.path = disk.resolve(effect.path, cwd) if follows else effect.spelled
    if isinstance(effect, Delete):
        effect.bulk = effect.bulk or process.frame.bulk
    elif isinstance(effect, Copy):
        effect.source = disk.resolve(effect.source, cwd, follow=not isinstance(effect, Move))


def _delete(process: Process, effect: Delete) -> None:
    journal = process.trace.journal
    # Past a point, a deleted file may as well seem to stay, unless that would pass it off as another's copy.
    if journal.count < MANY_CHANGES or journal.copies:
        kind = process.disk.kind(effect.path)
        if kind and (effect.recursive or kind != "dir"):
            change(process, effect.path, MISSING)


def _make_directory(process: Process, effect: MakeDirectory) -> None:
    disk = process.disk
    for path in reversed(lineage(effect.path)):
        filling = effect.filling if path == effect.path else ""
        if filling or not disk.kind(path):
            change(process, path, Entry("dir", path if disk.host.kind(path) else "", filling))


def _copy(process: Process, effect: Copy) -> None:
    if effect.source == effect.path:
        return
    if process.disk.kind(effect.source) in ("", "other"):
        # It may be a secret by its name, part of a download, or some program's output.
        text = process.disk.read(effect.source)
        if text is not None or process.disturbed:
            write_file(process, effect.path, UNREAD if text is None else text)
        return
    sure = not labels(effect.path, UNKNOWN)
    change(process, effect.path, None, effect.source, sure)
    if isinstance(effect, Move):
        change(process, effect.source, MISSING, sure=sure)
