"""The store: a record for each snapshot, and contents named by their digest. docs/undo-store.md gives the format.

Contents pass through in chunks, so memory doesn't grow with their size. Writers hold one lock. A file appears by a
rename, and a record only after all that it names, so a crash leaves at worst contents that nothing names, which the
next sweep takes.

The hook loads this around every call that may write. Reading things back is in `archive.py`.
"""

from __future__ import annotations

import sys
import time

from safeshell.base import jsontext
from safeshell.base.blake import blake2b
from safeshell.base.limits import LimitError
from safeshell.base.paths import parent
from safeshell.host import locations, state_files
from safeshell.known.redact import redact
from safeshell.system import native, os, try_lock
from safeshell.undo.checkpoints import Checkpoint, read_checkpoint

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from safeshell.config import Config
    from safeshell.host import Host
    from safeshell.undo.archive import Archive
    from safeshell.undo.snapshots import Snapshot

VERSION = 2  # of the format. Each has a folder of its own, which `locations.STORE` names.
DAY = 86_400  # seconds
MB = 1_000_000
BLOCK = 4_096  # bytes that the smallest file takes on a disk
CHUNK = 1 << 20  # bytes read at a time
DIGEST_SIZE = 32  # bytes
COMMAND_SIZE = 500  # characters kept
REDACTED_SIZE = 4_000  # More is redacted than is kept, since half a secret would not be recognised.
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


def new_hasher() -> blake2b:
    return blake2b(digest_size=DIGEST_SIZE)


def digest_of(chunks: Iterable[bytes]) -> str:
    hasher = new_hasher()
    for chunk in chunks:
        hasher.update(chunk)
    return hasher.hexdigest()


def excerpt(command: str) -> str:
    """What may be stored of a command."""
    return redact(command[:REDACTED_SIZE])[:COMMAND_SIZE]


def write_all(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        rest = rest[os.write(descriptor, rest) :]


def size_of(path: str) -> int | None:
    try:
        return os.lstat(path).st_size
    except FileNotFoundError:
        return None


def on_disk(size: int) -> int:
    """Rounded up to whole blocks."""
    return (size + BLOCK - 1) // BLOCK * BLOCK


def remove(paths: Iterable[str]) -> None:
    for path in paths:
        if os.path.lexists(path):
            os.unlink(path)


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
        self.folder = f"{self.state}/{locations.STORE}"
        self.records = f"{self.state}/{locations.SNAPSHOTS}"
        self.objects = self.folder + "/objects"
        self.checkpoints = self.folder + "/checkpoints"
        self._archive: Archive | None = None

    @property
    def archive(self) -> Archive:
        if self._archive is None:
            from safeshell.undo.archive import Archive  # circular

            self._archive = Archive(self)
        return self._archive

    def record_path(self, snapshot: Snapshot) -> str:
        return f"{self.records}/{snapshot.file_name}"

    def object_path(self, digest: str) -> str:
        """It is there while a checkpoint names it, and after `Writer.keep` or `Writer.loosen`."""
        return f"{self.objects}/{digest}"

    def checkpoint_path(self, root: str) -> str:
        return f"{self.checkpoints}/{digest_of([os.fsencode(root)])}.json"

    def checkpoint(self, root: str) -> Checkpoint:
        """An empty one if the project has none, or a damaged one. It counts as used, which puts off its expiry."""
        path = self.checkpoint_path(root)
        try:
            os.utime(path)
        except OSError:
            pass
        return read_checkpoint(path) or Checkpoint(root)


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
        self._kept: set[str] = set()  # the digests of all that was given to `keep`, which a sweep must spare
        self._unclaimed: set[str] = set()  # those of them that are new and that no record names yet

    def __enter__(self) -> Writer:
        folder = self.store.folder
        if not os.path.isdir(folder):
            for missing in (self.store.state, parent(folder), folder):
                state_files.make_private(missing)
        self._lock = open(os.open(folder + "/lock", os.O_RDWR | os.O_CREAT, 0o600), "r+b", buffering=0)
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
        hasher = new_hasher()
        size = 0
        latest = b""  # One chunk is held back, so a small file that is stored already is never written.
        for chunk in self._within_bounds(chunks):
            if latest:
                self._write_draft(latest, offset=size - len(latest))
            hasher.update(chunk)
            size += len(chunk)
            latest = chunk
        digest = hasher.hexdigest()
        if self._make_room_for(digest, size):
            self._write_draft(latest, offset=size - len(latest))
            self._place_draft(self.store.object_path(digest))
        return digest

    def loosen(self, digest: str) -> None:
        """Puts stored contents at their `object_path`, until the writer is left. Raises OSError."""
        if not os.path.exists(self.store.object_path(digest)):
            self.keep(self.store.archive.read(digest))

    def commit(self, snapshot: Snapshot, *, durable: bool = False) -> None:
        """Writes its record, after `keep` has had its contents. If `durable`, the record outlasts a power cut.

        A full store still takes records, which are small, and without which a file's history would have gaps.
        """
        record = jsontext.dumps(snapshot.as_record()).encode()
        self._add_to_tally(len(record))
        self._write_draft(record, offset=0)
        if durable:
            with open(native(self._draft), "r+b") as draft:
                os.fsync(draft)
        self._place_draft(self.store.record_path(snapshot))
        self._unclaimed -= snapshot.digests()

    def forget(self, snapshot: Snapshot) -> None:
        """Drops the record of a call that is still awaited. The next sweep takes its contents."""
        remove([self.store.record_path(snapshot)])

    def commit_checkpoint(self, checkpoint: Checkpoint) -> None:
        """Replaces the project's last one, after `keep` has had its contents."""
        self._write_draft(jsontext.dumps(checkpoint.as_record()).encode(), offset=0)
        self._place_draft(self.store.checkpoint_path(checkpoint.root))
        if self._unclaimed:
            self._unclaimed -= checkpoint.digests()

    def purge(self) -> None:
        """Deletes all that is saved."""
        for shelf in self.store.archive.shelves:
            shelf.keep_only(())
        remove([self.store.archive.old_folder + "/draft"])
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
        with open(native(self._draft), "rb", buffering=0) as draft:
            digest = digest_of(self._within_bounds(FileChunks(draft.fileno())))
        if self._make_room_for(digest, os.path.getsize(self._draft)):
            self._place_draft(self.store.object_path(digest))
        return digest

    def _within_bounds(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """A file can grow while it is read, and a pack's size is not known beforehand."""
        size = 0
        for chunk in chunks:
            size += len(chunk)
            check_deadline(self.deadline)
            if self._bounds:
                check_size(size, self._bounds)
            yield chunk

    def _write_draft(self, data: bytes, offset: int) -> None:
        """Begins the draft afresh at offset 0, and adds to it at any other."""
        descriptor = os.open(self._draft, os.O_WRONLY | os.O_CREAT | (os.O_APPEND if offset else os.O_TRUNC), 0o600)
        try:
            write_all(descriptor, data)
        finally:
            os.close(descriptor)

    def _place_draft(self, path: str) -> None:
        try:
            os.rename(self._draft, path)
        except FileNotFoundError:  # It is the first of its kind.
            state_files.make_private(parent(path))
            os.rename(self._draft, path)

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
        self._unclaimed.add(digest)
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
            from safeshell.undo.upkeep import bundle  # circular

            self._tally.new_files = 0
            self._write_tally()
            bundle(self.store, self.deadline)

    def _sweep(self, bounds: Config, room: int) -> None:
        from safeshell.undo.upkeep import sweep  # circular

        self._tally.used = sweep(self.store, self._kept, room, bounds.undo_days, self.deadline)
        self._tally.last_sweep = int(time.time())
        self._write_tally()
