"""The store: a record for each snapshot, and contents named by their digest. docs/undo-store.md gives the format.

Contents pass through in chunks, so memory doesn't grow with their size. Writers hold one lock. A file appears by a
rename, and a record only after all that it names, so a crash leaves at worst contents that nothing names, which the
next sweep takes.
"""

from __future__ import annotations

import sys
import time

from safeshell.base import jsontext
from safeshell.base.limits import LimitError
from safeshell.base.paths import parent
from safeshell.host import locations
from safeshell.system import native, os, try_lock
from safeshell.undo.checkpoints import Checkpoint, checkpoint_from
from safeshell.undo.shelves import BLOCK, DamageError, Shelf, on_disk, remove, size_of
from safeshell.undo.snapshots import VERSION, snapshot_from

try:  # `hashlib` loads OpenSSL, which is slow. What it wraps is private, so it may go.
    from _blake2 import blake2b
except ImportError:
    from hashlib import blake2b

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from safeshell.config import Config
    from safeshell.host import Host
    from safeshell.undo.snapshots import Snapshot

DAY = 86_400  # seconds
MB = 1_000_000
CHUNK = 1 << 20  # bytes read at a time
DIGEST_SIZE = 32  # bytes
NEVER = float("inf")  # as a deadline
LOCK_POLL = 0.003  # seconds; `flock` has no timeout of its own
TALLY = b"%20d %20d %20d"  # the lock file's text: of one width, so that each write covers the last
BUNDLE_EVERY = 128  # new files
CLONED_FROM = 1 << 16  # bytes. A smaller file is as quickly copied.
FICLONE = 0x40049409  # Linux's request to share a file's blocks, which Python names only from 3.12
TOO_SLOW = "saving it would take too long"


class FileChunks:
    """An open file's bytes. Given these, a writer may share the file's blocks and copy nothing."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor

    def __iter__(self) -> Iterator[bytes]:
        while chunk := os.read(self.descriptor, CHUNK):
            yield chunk


def digest_of(chunks: Iterable[bytes]) -> str:
    hasher = blake2b(digest_size=DIGEST_SIZE)
    for chunk in chunks:
        hasher.update(chunk)
    return hasher.hexdigest()


def write_all(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        rest = rest[os.write(descriptor, rest) :]


def check_deadline(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise LimitError(TOO_SLOW)


def check_size(size: int, config: Config) -> None:
    if size > config.undo_max_mb * MB:
        raise LimitError(f"it is more than {config.undo_max_mb:,} MB (undo_max_mb)")


class Store:
    """Reading needs no lock. Every change is made through a `Writer`."""

    def __init__(self, host: Host) -> None:
        self.state = locations.state_dir(host)
        self.folder = f"{self.state}/undo/v{VERSION}"
        self.records = Shelf(self.folder + "/snapshots")
        self.objects = Shelf(self.folder + "/objects")
        self.checkpoints = self.folder + "/checkpoints"
        self.checkpoint_shelf = Shelf(self.checkpoints)
        # Nothing is added to version 1, whose sweep knows nothing of checkpoints and may still be running.
        self.old_folder = f"{self.state}/undo/v1"
        self.old_records = Shelf(self.old_folder + "/snapshots")
        self.old_objects = Shelf(self.old_folder + "/objects")

    def record_path(self, snapshot: Snapshot) -> str:
        return self.records.path(snapshot.file_name)

    def object_path(self, digest: str) -> str:
        """It is there while a checkpoint names it, and after `Writer.keep` or `Writer.loosen`."""
        return self.objects.path(digest)

    def checkpoint_path(self, root: str) -> str:
        return self.checkpoint_shelf.path(f"{digest_of([os.fsencode(root)])}.json")

    def checkpoint(self, root: str) -> Checkpoint:
        """An empty one if the project has none, or a damaged one. It counts as used, which puts off its expiry."""
        path = self.checkpoint_path(root)
        try:
            os.utime(path)
        except OSError:
            pass
        return read_checkpoint(path) or Checkpoint(root)

    def snapshot(self, id: str) -> Snapshot | None:
        return read_snapshot(self.records, f"{id}.json")

    def snapshots(self, deadline: float = NEVER) -> list[Snapshot]:
        """Those of both versions, the latest first."""
        found = snapshots_on(self.old_records, deadline) + snapshots_on(self.records, deadline)
        return sorted(found, key=lambda snapshot: -snapshot.time)

    def digests(self) -> set[str]:
        """Of all the contents that are there. A full store keeps records whose contents it has dropped."""
        return {*self.objects.names(), *self.old_objects.names()}

    def read(self, digest: str) -> Iterator[bytes]:
        """Raises OSError after the last chunk if they are damaged, so put none of them to use before then."""
        hasher = blake2b(digest_size=DIGEST_SIZE)
        for chunk in self._chunks(digest):
            hasher.update(chunk)
            yield chunk
        if hasher.hexdigest() != digest:
            raise DamageError

    def _chunks(self, digest: str) -> Iterator[bytes]:
        for shelf in (self.objects, self.old_objects):
            try:
                with open(native(shelf.path(digest)), "rb", buffering=0) as file:
                    yield from FileChunks(file.fileno())
                return
            except FileNotFoundError:
                continue
        yield self.objects.read_bundled(digest)

    def verify(self, digest: str) -> None:
        """Raises OSError if these contents are missing or damaged."""
        for _ in self.read(digest):
            pass


class Tally:
    """What spares a writer from looking over the whole store. One that is damaged brings on a sweep."""

    def __init__(self, text: bytes) -> None:
        self.used = 0  # bytes, at most
        self.last_sweep = 0
        self.new_files = 0  # since the last bundling
        try:
            self.used, self.last_sweep, self.new_files = map(int, text.split())
        except ValueError:
            pass

    @property
    def is_sweep_due(self) -> bool:
        return abs(time.time() - self.last_sweep) > DAY


class Writer:
    """Changes the store, inside `with`. On leaving, it takes back the new contents that no record has come to name.

    The hook's writer keeps to the `bounds` of a configuration, and does the upkeep. That of an undo has none, as it
    must always be able to save what it replaces.
    """

    def __init__(self, store: Store, bounds: Config | None = None, deadline: float = NEVER) -> None:
        self.store = store
        self.deadline = deadline
        self._bounds = bounds
        self._draft = store.folder + "/draft"
        self._size = 0  # of all that was given to `keep`
        self._kept: set[str] = set()  # the digests of those contents, which a sweep must spare
        self._unclaimed: set[str] = set()  # those of them that are new and that no record names yet

    def __enter__(self) -> Writer:
        store = self.store
        shelves = [store.objects.folder, store.records.folder, store.checkpoints]
        for folder in (store.state, parent(store.folder), store.folder, *shelves):
            locations.make_private(folder)
        self._lock = open(os.open(store.folder + "/lock", os.O_RDWR | os.O_CREAT, 0o600), "r+b", buffering=0)
        while not try_lock(self._lock.fileno()):
            check_deadline(self.deadline)
            time.sleep(LOCK_POLL)
        self._tally = Tally(os.pread(self._lock.fileno(), BLOCK, 0))
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:  # On a full disk, half a snapshot must not keep the last of the space.
            remove([*map(self.store.object_path, self._unclaimed), self._draft])
            try:
                self._keep_up()
            except (OSError, LimitError):
                pass  # The work is done, and the upkeep stays due.

    def keep(self, chunks: Iterable[bytes]) -> str:
        """Stores these contents, unless they are there already, and gives their digest."""
        if isinstance(chunks, FileChunks) and self._clone(chunks.descriptor):
            return self._keep_clone()
        hasher = blake2b(digest_size=DIGEST_SIZE)
        size = 0
        latest = b""  # One chunk is held back, so a small file that is stored already is never written.
        for chunk in chunks:
            self._count(len(chunk))
            if latest:
                self._write_draft(latest, offset=size - len(latest))
            hasher.update(chunk)
            size += len(chunk)
            latest = chunk
        digest = hasher.hexdigest()
        if self._make_room_for(digest, size):
            self._write_draft(latest, offset=size - len(latest))
            self._shelve_draft(digest)
        return digest

    def loosen(self, digest: str) -> None:
        """Puts stored contents at their `object_path`, until the writer is left. Raises OSError."""
        if not os.path.exists(self.store.object_path(digest)):
            self.keep(self.store.read(digest))

    def commit(self, snapshot: Snapshot, *, durable: bool = False) -> None:
        """Writes its record, after `keep` has had its contents. If `durable`, all of it outlasts a power cut.

        A full store still takes records, which are small, and without which a file's history would have gaps.
        """
        path = self.store.record_path(snapshot)
        if os.path.exists(path) and (earlier := self.store.snapshot(snapshot.id)) and earlier.outcome == "awaited":
            snapshot.follow_on(earlier)
        record = jsontext.dumps(snapshot.as_record()).encode()
        contents = snapshot.digests()
        self._add_to_tally(len(record))
        self._write_draft(record, offset=0)
        if durable:
            for written in [*map(self.store.object_path, self._kept & contents), self._draft]:
                with open(native(written), "r+b") as file:  # Windows flushes only what may be written.
                    os.fsync(file)
        os.rename(self._draft, path)
        self._unclaimed -= contents

    def forget(self, snapshot: Snapshot) -> None:
        """Drops the record of a call that is still awaited. The next sweep takes its contents."""
        remove([self.store.record_path(snapshot)])

    def commit_checkpoint(self, checkpoint: Checkpoint) -> None:
        """Replaces the project's last one, after `keep` has had its contents."""
        self._write_draft(jsontext.dumps(checkpoint.as_record()).encode(), offset=0)
        os.rename(self._draft, self.store.checkpoint_path(checkpoint.root))
        if self._unclaimed:
            self._unclaimed -= checkpoint.digests()

    def purge(self) -> None:
        from safeshell.undo.upkeep import purge  # lazy

        purge(self.store)
        self._lock.truncate(0)

    def _clone(self, descriptor: int) -> bool:
        """Makes the draft share a file's blocks, if the file system can."""
        if sys.platform != "linux" or os.fstat(descriptor).st_size < CLONED_FROM:
            return False
        import fcntl  # lazy

        self._write_draft(b"", offset=0)
        with open(native(self._draft), "wb") as draft:
            try:
                fcntl.ioctl(draft.fileno(), FICLONE, descriptor)
            except OSError:
                return False
        return True

    def _keep_clone(self) -> str:
        """The draft is what is read, since the file may have changed again."""
        hasher = blake2b(digest_size=DIGEST_SIZE)
        size = 0
        with open(native(self._draft), "rb", buffering=0) as draft:
            for chunk in FileChunks(draft.fileno()):
                self._count(len(chunk))
                hasher.update(chunk)
                size += len(chunk)
        digest = hasher.hexdigest()
        if self._make_room_for(digest, size):
            self._shelve_draft(digest)
        return digest

    def _count(self, size: int) -> None:
        """A file can grow while it is read, and a pack's size is not known beforehand."""
        self._size += size
        check_deadline(self.deadline)
        if self._bounds:
            check_size(self._size, self._bounds)

    def _write_draft(self, data: bytes, offset: int) -> None:
        """Begins the draft afresh at offset 0, and adds to it at any other."""
        descriptor = os.open(self._draft, os.O_WRONLY | os.O_CREAT | (os.O_APPEND if offset else os.O_TRUNC), 0o600)
        try:
            write_all(descriptor, data)
        finally:
            os.close(descriptor)

    def _shelve_draft(self, digest: str) -> None:
        os.rename(self._draft, self.store.object_path(digest))
        self._unclaimed.add(digest)

    def _make_room_for(self, digest: str, size: int) -> bool:
        """False if these contents are there already. Raises LimitError if the store is full."""
        self._kept.add(digest)
        if size_of(self.store.object_path(digest)) == size:
            return False
        if self._bounds:
            room = self._bounds.undo_store_mb * MB - on_disk(size)
            if self._tally.used > room or self._tally.is_sweep_due:
                self._sweep(self._bounds, room)
            if self._tally.used > room:
                capacity = self._bounds.undo_store_mb
                raise LimitError(f"the store is full ({capacity:,} MB; see `safeshell undo --purge`)")
        self._add_to_tally(size)
        return True

    def _add_to_tally(self, size: int) -> None:
        """Before a file takes its place, so that the tally is never too low."""
        self._tally.used += on_disk(size)
        self._tally.new_files += 1
        self._write_tally()

    def _write_tally(self) -> None:
        os.pwrite(self._lock.fileno(), TALLY % (self._tally.used, self._tally.last_sweep, self._tally.new_files), 0)

    def _keep_up(self) -> None:
        if self._bounds and self._tally.is_sweep_due:
            self._sweep(self._bounds, self._bounds.undo_store_mb * MB)
        if self._bounds and self._tally.new_files >= BUNDLE_EVERY:
            from safeshell.undo.upkeep import bundle  # lazy

            self._tally.new_files = 0
            self._write_tally()
            bundle(self.store, self.deadline)

    def _sweep(self, bounds: Config, room: int) -> None:
        from safeshell.undo.upkeep import sweep  # lazy

        self._tally.used = sweep(self.store, self._kept, room, bounds.undo_days, self.deadline)
        self._tally.last_sweep = int(time.time())
        self._write_tally()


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


def read_checkpoint(path: str) -> Checkpoint | None:
    try:
        with open(native(path), "rb") as file:
            return checkpoint_from(jsontext.loads(file.read().decode()))
    except (FileNotFoundError, KeyError, TypeError, ValueError):
        return None
