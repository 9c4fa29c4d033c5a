"""What a working copy's own record says about its files, and discarding them."""

from __future__ import annotations

from safeshell.base.limits import UnanswerableError
from safeshell.base.paths import lineage, within
from safeshell.known.artefacts import CACHES
from safeshell.world.effects import Delete, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from safeshell.host.working_copies import Record
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

RECORD_FOLDERS = frozenset((".hg", ".svn", ".git"))


def root_of(call: Call, marker: str, start: str = ".") -> str:
    """The nearest folder that has the tool's own. With none there is no telling what the call would take."""
    for folder in lineage(call.path(start)):
        if call.disk.host.kind(f"{folder}/{marker}") == "dir":
            return folder
    raise UnanswerableError(f"{call.name} would discard work, and no {marker} folder here says which")


def discard(paths: Iterable[str]) -> Effects:
    """Each file is taken away, and an older version put in its place."""
    for path in sorted(paths):
        yield Delete(path, bulk=True)
        yield Write(path)


def chosen(call: Call, paths: Iterable[str], words: list[str]) -> list[str]:
    """Those that the operands name. A pattern, as `glob:*.c`, may name any."""
    if not words or any(":" in word or not call.kind(word) for word in words):
        return list(paths)
    places = [call.path(word) for word in words]
    return [path for path in paths if any(within(path, place) for place in places)]


def edited(call: Call, record: Record) -> set[str]:
    """The files with edits, those that this command has made included."""
    return record.edited | {path for path in record.tracked - record.added if _is_rewritten(call, path)}


def _is_rewritten(call: Call, path: str) -> bool:
    return any(call.disk.changes_at(path)) and call.disk.kind(path) == "file"


def unversioned(call: Call, root: str, record: Record) -> list[str]:
    found = call.disk.walk(root, CACHES | RECORD_FOLDERS)
    return [path for path, kind in found if kind == "file" and path not in record.tracked]
