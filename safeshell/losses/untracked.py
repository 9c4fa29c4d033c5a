"""Walks a tree that git doesn't track, for the files that no tool would make again."""

from __future__ import annotations

from safeshell.base.limits import UnanswerableError
from safeshell.base.paths import basename, child, parent
from safeshell.host import ForbiddenError
from safeshell.known.outputs import BULK_ENDS
from safeshell.losses.regenerable import Standing, is_plainly_regenerable, is_regenerable, standing_below, standing_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterator

    from safeshell.host import Kind
    from safeshell.losses.zones import Zones

NEST_DEPTH = 3  # how deep a regenerable folder is searched in any case
DEEPER_ENTRIES = 10_000  # that are looked at below that depth, in ignored output


class Visit:
    """A folder still to be listed. Inside a regenerable folder, `depth` is how much deeper to search."""

    __slots__ = ("path", "standing", "depth")

    def __init__(self, path: str, standing: Standing, depth: int) -> None:
        self.path = path
        self.standing = standing
        self.depth = depth


class Untracked:
    """`ignored` has the paths that git ignores by their own names. Undo takes links too, and whatever it can list."""

    def __init__(self, zones: Zones, ignored: Container[str], for_undo: bool) -> None:
        self._zones = zones
        self._host = zones.host
        self._ignored = ignored
        self._for_undo = for_undo
        self._file_kinds: tuple[Kind, ...] = ("file", "link") if for_undo else ("file",)
        self._room = DEEPER_ENTRIES

    def walk(self, path: str, base: str, enough: int) -> Iterator[tuple[str, Kind]]:
        """Such files at `path`, until there are `enough`, and the folders that are repositories.

        Only the folders below `base` count as evidence.
        """
        kind = self._host.kind(path)
        above = standing_below(self._host, parent(path), base, self._ignored)
        if kind == "dir":
            yield from self._in_folder(self._enter(path, above, NEST_DEPTH), enough)
        elif self._counts(path, kind, above):
            yield path, kind

    def _enter(self, folder: str, above: Standing, depth: int) -> Visit:
        standing = standing_of(self._host, folder, above, folder in self._ignored)
        return Visit(folder, standing, NEST_DEPTH if above.use in ("own", "hidden") else depth)

    def _counts(self, path: str, kind: Kind, folder: Standing) -> bool:
        return kind in self._file_kinds and not is_regenerable(self._host, path, folder, path in self._ignored)

    def _in_folder(self, top: Visit, enough: int) -> Iterator[tuple[str, Kind]]:
        pending = [top]
        count = 0
        while pending and count < enough:
            visit = pending.pop()
            if self._zones.is_configured_disposable(visit.path):
                continue
            try:
                is_repository = self._host.kind(child(visit.path, ".git"))
                entries = {} if is_repository else self._entries(visit)
            except UnanswerableError as error:
                # A build in a container leaves output that only root can open. Any other failure explains nothing.
                is_closed = isinstance(error, ForbiddenError)
                if self._for_undo or (is_closed and is_plainly_regenerable(visit.path, visit.standing)):
                    continue
                self._host.entries(visit.path)  # If this fails too, it names the folder and not the `.git` in it.
                raise
            if is_repository:
                yield visit.path, "dir"
            folders = []
            for name, kind in sorted(entries.items()):
                path = child(visit.path, name)
                if kind == "dir":
                    folders += self._visits_to(path, visit)
                elif self._counts(path, kind, visit.standing):
                    count += 1
                    yield path, kind
            pending += reversed(folders)

    def _entries(self, visit: Visit) -> dict[str, Kind]:
        """Those that may matter. In a tool's own folder only a repository does, so only folders are given."""
        if visit.standing.use == "tool":
            entries = self._host.entries(visit.path) if visit.depth > 0 else {}
            return {name: kind for name, kind in entries.items() if kind == "dir"}
        entries = self._host.entries(visit.path)
        if visit.standing.is_ignored_output:
            return {name: kind for name, kind in entries.items() if kind == "dir" or not name.endswith(BULK_ENDS)}
        return entries

    def _visits_to(self, path: str, above: Visit) -> list[Visit]:
        """The visit to a folder inside another, or none if the search has gone far enough."""
        depth = above.depth - 1
        if basename(above.path) == "node_modules":
            depth = 1 if basename(path).startswith("@") else 0  # Packages lie in it, or in an `@scope`.
        standing = above.standing
        if depth > 0 or not standing.is_ignored_output:
            return [self._enter(path, standing, depth)]
        if self._room <= 0:
            return []
        visit = self._enter(path, standing, depth)
        try:
            self._room -= 1 + (len(self._host.entries(path)) if visit.standing.use != "tool" else 0)
        except UnanswerableError:
            pass  # The visit will meet this again.
        return [visit]
