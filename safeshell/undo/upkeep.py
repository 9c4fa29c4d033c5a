"""Keeps the store small: bundles small files, expires what is old, and makes room. The caller holds the lock."""

from __future__ import annotations

import time

from safeshell.host import sessions
from safeshell.system import os, try_lock
from safeshell.undo.archive import read_snapshot, snapshots_on
from safeshell.undo.checkpoints import read_checkpoint
from safeshell.undo.items import File
from safeshell.undo.shelves import names_in
from safeshell.undo.store import CHUNK, DAY, check_deadline, remove, size_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Sequence

    from safeshell.undo.archive import Archive
    from safeshell.undo.items import OnDisk
    from safeshell.undo.shelves import Shelf
    from safeshell.undo.snapshots import Snapshot
    from safeshell.undo.store import Store

SMALL = 1 << 17  # bytes. A larger file wastes little of its last block.
BUNDLE_BYTES = 2 * CHUNK  # before compression
BUNDLED_AT_ONCE = 2_000  # files, so that no one call pays for a large deletion
RECENT = 8  # records stay loose, where the policy can read them
REFILL = 0.9  # A sweep leaves the store at most this full, which spares the next save another.


def bundle(store: Store, deadline: float) -> None:
    """What a checkpoint or a call under way may need stays loose."""
    archive = store.archive
    records = [snapshot for name in archive.records.loose() if (snapshot := read_snapshot(archive.records, name))]
    records.sort(key=lambda snapshot: snapshot.time)
    in_use = _in_checkpoints(store) | _digests([one for one in records if one.outcome == "awaited"])
    _bundle(archive.records, [one.file_name for one in records[:-RECENT] if one.outcome != "awaited"], deadline)
    # An undo reads contents in the order of its records. In any other, it would unpack a bundle for each file.
    loose = set(archive.objects.loose()) - in_use
    named = [item.digest for one in records for item in one.items if isinstance(item, File) and item.digest in loose]
    _bundle(archive.objects, list(dict.fromkeys([*named, *loose])), deadline)


def _bundle(shelf: Shelf, names: Sequence[str], deadline: float) -> None:
    sizes = {name: size for name in names if (size := size_of(shelf.path(name))) is not None and size <= SMALL}
    batches: list[list[str]] = [[]]
    filled = 0
    for name in list(sizes)[:BUNDLED_AT_ONCE]:
        if filled > BUNDLE_BYTES:
            batches.append([])
            filled = 0
        batches[-1].append(name)
        filled += sizes[name]
    for batch in batches:
        check_deadline(deadline)
        shelf.bundle(batch)


def sweep(store: Store, spared: Collection[str], room: int, days: int, deadline: float) -> int:
    """Drops what is older than `days`, and then what is worth least until the rest fits. Gives the bytes used."""
    archive = store.archive
    expiry = time.time() - days * DAY
    _remove_unused(store.checkpoints, expiry)
    _remove_unused(f"{store.state}/{sessions.FOLDER}", expiry)
    _expire_version_1(archive, expiry)

    snapshots = [snapshot for snapshot in snapshots_on(archive.records, deadline) if snapshot.time >= expiry]
    stock = _Stock(store, sorted(snapshots, key=lambda snapshot: snapshot.time), {*spared, *_in_checkpoints(store)})
    stock.shrink_to(room * REFILL)
    # Records go first, so that none is left to name contents that went with it.
    archive.records.keep_only({snapshot.file_name for snapshot in stock.snapshots})
    archive.objects.keep_only(stock.contents)
    return sum([shelf.size() for shelf in (archive.records, archive.objects, archive.checkpoints)])


class _Stock:
    """What is to stay. The snapshots come oldest first."""

    def __init__(self, store: Store, snapshots: list[Snapshot], needed: set[str]) -> None:
        self.snapshots = snapshots
        self.contents = needed | _digests(snapshots)
        self._needed = needed
        self._sizes = store.archive.objects.sizes() | store.archive.records.sizes()
        staying = [*self.contents, *[snapshot.file_name for snapshot in snapshots]]
        self._used = sum([self._sizes.get(name, 0) for name in staying]) + store.archive.checkpoints.size()

    def shrink_to(self, room: float) -> None:
        """Passing versions go at any age. Their records stay, which show whose each change was."""
        if self._used <= room:
            return
        for digest in _passing_versions(self.snapshots):
            if self._used > room:
                self._drop(digest)
        last_use = {digest: snapshot for snapshot in self.snapshots for digest in snapshot.digests()}
        while self._used > room and self.snapshots and time.time() - self.snapshots[0].time > DAY:
            oldest = self.snapshots.pop(0)
            self._used -= self._sizes.get(oldest.file_name, 0)
            for digest in oldest.digests():
                if last_use[digest] is oldest:
                    self._drop(digest)

    def _drop(self, digest: str) -> None:
        if digest in self.contents and digest not in self._needed:
            self.contents.remove(digest)
            self._used -= self._sizes.get(digest, 0)


def _passing_versions(snapshots: Sequence[Snapshot]) -> list[str]:
    """The contents that a session made and replaced itself, or that were replaced between calls.

    They come oldest first, but those that were deleted or emptied after the others.
    """
    edited = []
    lost = []
    lasting = set()
    made: dict[tuple[str, str], str] = {}  # by session and path, the version that it left
    for snapshot in snapshots:
        lasting |= set(snapshot.packs.values())
        lost_paths = set(snapshot.lost)
        for file in [item for item in snapshot.items if isinstance(item, File)]:
            is_own = made.get((snapshot.session, file.path)) == file.digest and not snapshot.was_asked
            if not is_own and snapshot.outcome != "between":
                lasting.add(file.digest)
            elif file.path in lost_paths or not snapshot.left.get(file.path):
                lost.append(file.digest)
            else:
                edited.append(file.digest)
        # While a prompt waits or a call is in doubt, a change may be the user's.
        by_call = set() if snapshot.was_asked else snapshot.changed_by_call()
        for path, version in snapshot.left.items():
            made[snapshot.session, path] = version if path in by_call else ""
    return [digest for digest in edited + lost if digest not in lasting]


def erase(store: Store, copies: Sequence[OnDisk]) -> None:
    """Takes out the copies of files that are to be shredded, unless a snapshot or a checkpoint still needs them."""
    digests = {copy.digest for copy in copies if isinstance(copy, File)}
    remove(map(store.object_path, digests - _digests(store.archive.snapshots()) - _in_checkpoints(store)))


def _expire_version_1(archive: Archive, expiry: float) -> None:
    """Left for another day if a 0.1.0 is saving just now."""
    if not os.path.isdir(archive.old_folder):
        return
    with open(os.open(archive.old_folder + "/lock", os.O_RDWR | os.O_CREAT, 0o600), "rb") as lock:
        if not try_lock(lock.fileno()):
            return
        staying = [snapshot for snapshot in snapshots_on(archive.old_records) if snapshot.time >= expiry]
        archive.old_records.keep_only({snapshot.file_name for snapshot in staying})
        archive.old_objects.keep_only(_digests(staying))


def _remove_unused(folder: str, expiry: float) -> None:
    paths = [f"{folder}/{name}" for name in names_in(folder)]
    remove([path for path in paths if os.lstat(path).st_mtime < expiry])


def _in_checkpoints(store: Store) -> set[str]:
    checkpoints = [read_checkpoint(f"{store.checkpoints}/{name}") for name in names_in(store.checkpoints)]
    return {digest for checkpoint in checkpoints if checkpoint for digest in checkpoint.digests()}


def _digests(snapshots: Iterable[Snapshot]) -> set[str]:
    return {digest for snapshot in snapshots for digest in snapshot.digests()}
