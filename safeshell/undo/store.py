"""The store: a record for each snapshot, and contents named by their digest. docs/undo.md gives the format.

Contents pass through in chunks, so memory doesn't grow with their size. Writers hold one lock. A file appears by a
rename, and a record only after all that it names, so a crash leaves at worst contents that nothing names, which the
next sweep takes.
"""

from __future__ import annotations

import fcntl
import os
import time

from safeshell.base import jsontext
from safeshell.base.limits import LimitError
from safeshell.base.paths import parent
from safeshell.host import locations
from safeshell.undo.checkpoints import Checkpoint, checkpoint_from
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
BLOCK = 4_096  # bytes that the smallest file takes on a disk
CHUNK = 1 << 20  # bytes read at a time
DIGEST_SIZE = 32  # bytes
NEVER = float("inf")  # as a deadline
LOCK_POLL = 0.003  # seconds; `flock` has no timeout of its own
REFILL = 0.9  # A sweep leaves the store at most this full, which spares the next save another.
TALLY = b"%20d %20d"  # the lock file's text: of one width, so that each write covers the last
TOO_SLOW = "saving it would take too long"


def chunks_of(descriptor: int) -> Iterator[bytes]:
    while chunk := os.read(descriptor, CHUNK):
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
        self.folder = f"{locations.state_dir(host)}/undo/v{VERSION}"
        self.records = self.folder + "/snapshots"
        self.objects = self.folder + "/objects"
        self.checkpoints = self.folder + "/checkpoints"

    def record_path(self, snapshot: Snapshot) -> str:
        return f"{self.records}/{snapshot.id}.json"

    def object_path(self, digest: str) -> str:
        return f"{self.objects}/{digest}"

    def checkpoint_path(self, root: str) -> str:
        return f"{self.checkpoints}/{digest_of([os.fsencode(root)])}.json"

    def checkpoint(self, root: str) -> Checkpoint:
        """An empty one if the project has none, or a damaged one."""
        return _read_checkpoint(self.checkpoint_path(root)) or Checkpoint(root)

    def snapshot(self, id: str) -> Snapshot | None:
        return _read_snapshot(f"{self.records}/{id}.json")

    def snapshots(self, deadline: float = NEVER) -> list[Snapshot]:
        """The latest first. A damaged record is passed over."""
        found = []
        for path in _files_in(self.records):
            check_deadline(deadline)
            if snapshot := _read_snapshot(path):
                found.append(snapshot)
        return sorted(found, key=lambda snapshot: -snapshot.time)

    def read(self, digest: str) -> Iterator[bytes]:
        """Raises OSError after the last chunk if they are damaged, so put none of them to use before then."""
        hasher = blake2b(digest_size=DIGEST_SIZE)
        with open(self.object_path(digest), "rb", buffering=0) as file:
            for chunk in chunks_of(file.fileno()):
                hasher.update(chunk)
                yield chunk
        if hasher.hexdigest() != digest:
            raise OSError("its saved copy is damaged")

    def verify(self, digest: str) -> None:
        """Raises OSError if these contents are missing or damaged."""
        for _ in self.read(digest):
            pass


class Writer:
    """Changes the store, inside `with`. On leaving, it takes back the new contents that no record has come to name.

    The hook's writer keeps to the `bounds` of a configuration. That of an undo has none, as it must always be able to
    save what it replaces.
    """

    def __init__(self, store: Store, bounds: Config | None = None, deadline: float = NEVER) -> None:
        self.store = store
        self.deadline = deadline
        self._bounds = bounds
        self._draft = store.folder + "/draft"
        self._size = 0  # of all that was given to `keep`
        self._kept: set[str] = set()  # the paths of those contents, which a sweep must spare
        self._unclaimed: set[str] = set()  # those of them that are new and that no record names yet

    def __enter__(self) -> Writer:
        versions = parent(self.store.folder)
        for folder in (
            parent(versions),
            versions,
            self.store.folder,
            self.store.objects,
            self.store.records,
            self.store.checkpoints,
        ):
            locations.make_private(folder)
        self._lock = open(os.open(self.store.folder + "/lock", os.O_RDWR | os.O_CREAT, 0o600), "r+b", buffering=0)
        while True:
            try:
                fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return self
            except BlockingIOError:
                check_deadline(self.deadline)
                time.sleep(LOCK_POLL)

    def __exit__(self, *_: object) -> None:
        with self._lock:  # On a full disk, half a snapshot must not keep the last of the space.
            _remove([*self._unclaimed, self._draft])

    def keep(self, chunks: Iterable[bytes]) -> str:
        """Stores these contents, unless they are there already, and gives their digest."""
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
        path = self.store.object_path(digest)
        self._kept.add(path)
        if _size_of(path) != size:
            self._reserve(size)
            self._write_draft(latest, offset=size - len(latest))
            os.rename(self._draft, path)
            self._unclaimed.add(path)
        return digest

    def commit(self, snapshot: Snapshot, *, durable: bool = False) -> None:
        """Writes its record, after `keep` has had its contents. If `durable`, all of it outlasts a power cut."""
        record = jsontext.dumps(snapshot.as_record()).encode()
        contents = [self.store.object_path(digest) for digest in snapshot.digests()]
        self._reserve(len(record))
        self._write_draft(record, offset=0)
        if durable:
            for path in [*self._kept.intersection(contents), self._draft]:
                with open(path, "rb") as file:
                    os.fsync(file)
        os.rename(self._draft, self.store.record_path(snapshot))
        self._unclaimed.difference_update(contents)

    def forget(self, snapshot: Snapshot) -> None:
        """Drops a record. The next sweep takes its contents."""
        _remove([self.store.record_path(snapshot)])

    def commit_checkpoint(self, checkpoint: Checkpoint) -> None:
        """Replaces the project's last one, after `keep` has had its contents."""
        self._write_draft(jsontext.dumps(checkpoint.as_record()).encode(), offset=0)
        os.rename(self._draft, self.store.checkpoint_path(checkpoint.root))
        self._unclaimed.difference_update(map(self.store.object_path, checkpoint.digests()))

    def purge(self) -> None:
        _remove(self._everything())
        self._lock.truncate(0)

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

    def _reserve(self, size: int) -> None:
        """Adds to the tally before a file takes its place, so that it is never too low. Sweeps if that is due."""
        used, last_sweep = self._tally()
        needed = _on_disk(size)
        if self._bounds:
            room = self._bounds.undo_store_mb * MB - needed
            if used > room or abs(time.time() - last_sweep) > DAY:
                used = self._sweep(room, self._bounds.undo_days)
                last_sweep = int(time.time())
            if used > room:
                capacity = self._bounds.undo_store_mb
                raise LimitError(f"the store is full ({capacity:,} MB; see `safeshell undo --purge`)")
        os.pwrite(self._lock.fileno(), TALLY % (used + needed, last_sweep), 0)

    def _tally(self) -> tuple[int, int]:
        """The bytes used at most, and the time of the last sweep. Zeros, if it is damaged, bring on a sweep."""
        try:
            used, last_sweep = os.pread(self._lock.fileno(), BLOCK, 0).split()
            return int(used), int(last_sweep)
        except ValueError:
            return 0, 0

    def _sweep(self, room: int, days: int) -> int:
        """Evicts the oldest snapshots until the rest are young enough and fit in `room`, and gives their size."""
        sizes = {path: _on_disk(_size_of(path) or 0) for path in self._everything()}
        staying = set(self._kept)
        for path in _files_in(self.store.checkpoints):
            if checkpoint := _read_checkpoint(path):
                staying |= {path, *map(self.store.object_path, checkpoint.digests())}
        used = sum([sizes.get(path, 0) for path in staying])
        for snapshot in self.store.snapshots(self.deadline):
            own = {self.store.record_path(snapshot), *map(self.store.object_path, snapshot.digests())} - staying
            size = sum([sizes.get(path, 0) for path in own])
            age = time.time() - snapshot.time
            is_due = age > days * DAY or used + size > room * REFILL
            if is_due and age > DAY:
                break
            used += size
            staying |= own
        _remove([path for path in sizes if path not in staying])
        return used

    def _everything(self) -> list[str]:
        """Records first: removing files in this order never leaves a record without its contents."""
        return _files_in(self.store.records) + _files_in(self.store.checkpoints) + _files_in(self.store.objects)


def _read_snapshot(path: str) -> Snapshot | None:
    try:
        with open(path, "rb") as file:
            return snapshot_from(jsontext.loads(file.read().decode()))
    except (FileNotFoundError, KeyError, TypeError, ValueError):
        return None


def _read_checkpoint(path: str) -> Checkpoint | None:
    try:
        with open(path, "rb") as file:
            return checkpoint_from(jsontext.loads(file.read().decode()))
    except (FileNotFoundError, KeyError, TypeError, ValueError):
        return None


def _files_in(folder: str) -> list[str]:
    return [f"{folder}/{name}" for name in os.listdir(folder)] if os.path.isdir(folder) else []


def _size_of(path: str) -> int | None:
    try:
        return os.lstat(path).st_size
    except FileNotFoundError:
        return None


def _on_disk(size: int) -> int:
    """Rounded up to whole blocks."""
    return (size + BLOCK - 1) // BLOCK * BLOCK


def _remove(paths: Iterable[str]) -> None:
    for path in paths:
        if os.path.lexists(path):
            os.unlink(path)
