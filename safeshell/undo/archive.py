"""Reads snapshots and contents back from the store, be they loose, bundled or of version 1."""

from __future__ import annotations

from safeshell.base import jsontext
from safeshell.system import native
from safeshell.undo.shelves import DamageError, Shelf
from safeshell.undo.snapshots import snapshot_from
from safeshell.undo.store import NEVER, FileChunks, check_deadline, new_hasher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from safeshell.undo.snapshots import Snapshot
    from safeshell.undo.store import Store


class Archive:
    def __init__(self, store: Store) -> None:
        self.records = Shelf(store.records)
        self.checkpoints = Shelf(store.checkpoints)
        self.objects = Shelf(store.objects)
        # Nothing is added to version 1, whose sweep knows nothing of checkpoints and may still be running.
        self.old_folder = f"{store.state}/undo/v1"
        self.old_records = Shelf(self.old_folder + "/snapshots")
        self.old_objects = Shelf(self.old_folder + "/objects")
        # What names contents comes before them, which is the safe order to delete in.
        self.shelves = (self.records, self.checkpoints, self.objects, self.old_records, self.old_objects)

    def snapshot(self, id: str) -> Snapshot | None:
        return read_snapshot(self.records, f"{id}.json")

    def snapshots(self) -> list[Snapshot]:
        """Those of both versions, the latest first."""
        found = snapshots_on(self.old_records) + snapshots_on(self.records)
        return sorted(found, key=lambda snapshot: -snapshot.time)

    def digests(self) -> set[str]:
        """Of all the contents that are there. A full store keeps records whose contents it has dropped."""
        return {*self.objects.names(), *self.old_objects.names()}

    def read(self, digest: str) -> Iterator[bytes]:
        """Raises OSError after the last chunk if they are damaged, so put none of them to use before then."""
        hasher = new_hasher()
        for chunk in self._chunks(digest):
            hasher.update(chunk)
            yield chunk
        if hasher.hexdigest() != digest:
            raise DamageError

    def start_of(self, digest: str) -> bytes:
        """The first chunk, unchecked, by which to tell what kind of content it is. Raises OSError."""
        return next(self._chunks(digest), b"")

    def verify(self, digest: str) -> None:
        """Raises OSError if these contents are missing or damaged."""
        for _ in self.read(digest):
            pass

    def _chunks(self, digest: str) -> Iterator[bytes]:
        for shelf in (self.objects, self.old_objects):
            try:
                with open(native(shelf.path(digest)), "rb", buffering=0) as file:
                    yield from FileChunks(file.fileno())
                return
            except FileNotFoundError:
                continue
        yield self.objects.read_bundled(digest)


def snapshots_on(shelf: Shelf, deadline: float = NEVER) -> list[Snapshot]:
    """A damaged record is passed over."""
    found = []
    for name in shelf.names():
        check_deadline(deadline)
        if snapshot := read_snapshot(shelf, name):
            found.append(snapshot)
    return found


def read_snapshot(shelf: Shelf, name: str) -> Snapshot | None:
    try:
        return snapshot_from(jsontext.loads(shelf.read(name).decode()))
    except (FileNotFoundError, DamageError, KeyError, TypeError, ValueError):
        return None
