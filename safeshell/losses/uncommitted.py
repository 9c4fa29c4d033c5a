"""Finds the uncommitted work at one path without going through all of it, since a glob asks once for each file."""

from __future__ import annotations

from safeshell.base.paths import lineage, relative
from safeshell.host.git import SCOPES
from safeshell.world.repository import Repository

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host.git import Work
    from safeshell.world.disk import Disk


class Uncommitted:
    """Serves one command."""

    def __init__(self) -> None:
        # By the repository and the git steps that have run in it, then by scope.
        self._indexes: dict[tuple[str, int, int], dict[str, WorkIndex]] = {}

    def at(self, disk: Disk, root: str, path: str) -> Work:
        """The entries that are this path, lie below it or hold it, at one point of the command."""
        steps = sum(bit for bit, event in disk.journal.events if event.root == root)
        indexes = self._indexes.setdefault((root, steps & disk.surely, steps & disk.possibly), {})
        scope = _top_folder(path, root)
        if scope not in indexes and ("" in indexes or len(indexes) >= SCOPES):
            scope = ""
        if scope not in indexes:
            indexes[scope] = WorkIndex(Repository(disk, root).work(scope))
        return indexes[scope].at(path)


class WorkIndex:
    def __init__(self, work: Work) -> None:
        self._work = work
        self._below: dict[str, list[str]] = {}  # for each path, the entries at or below it
        for entry in work:
            for path in lineage(entry.rstrip("/")):
                self._below.setdefault(path, []).append(entry)

    def at(self, path: str) -> Work:
        holders = [above + "/" for above in lineage(path) if above + "/" in self._work]
        return {entry: self._work[entry] for entry in [*holders, *self._below.get(path, ())]}


def _top_folder(path: str, root: str) -> str:
    """The scope in which to ask git about a path: its first name below the root, or "" for the root itself."""
    return relative(path, root).partition("/")[0] if path != root else ""
