"""The store: a record for each snapshot, and contents named by their hash. docs/undo.md gives the format.

Writers hold one lock. A file appears by a rename, and a record only after all that it names, so a crash leaves at
worst contents that nothing names, which the next sweep takes.
"""

from __future__ import annotations

import fcntl
import os
import time

from safeshell.base import jsontext
from safeshell.base.limits import LimitError
from safeshell.host import locations

try:  # `hashlib` loads OpenSSL, which is slow. What it wraps is private, so it may go.
    from _blake2 import blake2b
except ImportError:
    from hashlib import blake2b

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from safeshell.config import Config
    from safeshell.host import Host

    Item = dict[str, Any]
    Snapshot = dict[str, Any]

VERSION = 1
FIELDS = {"version", "id", "time", "project", "cwd", "command", "items", "folders", "packs"}
DAY, MB, BLOCK = 86_400, 1_000_000, 4_096


def digest(data: bytes) -> str:
    return blake2b(data, digest_size=32).hexdigest()


def mind(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise LimitError("saving it would take too long")


def _room(size: int) -> int:
    return -(-size // BLOCK) * BLOCK


class Store:
    """Reading needs no lock. Every change is made inside `with store`."""

    def __init__(self, host: Host, deadline: float = float("inf")) -> None:
        self.folder, self.deadline = f"{locations.state_dir(host)}/undo/v{VERSION}", deadline

    def __enter__(self) -> Store:
        for folder in (self.folder.rsplit("/", 2)[0], os.path.dirname(self.folder), self.folder):
            locations.make_private(folder)
        self._lock = open(os.open(self.folder + "/lock", os.O_RDWR | os.O_CREAT, 0o600), "r+b", buffering=0)
        while True:
            try:
                fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return self
            except BlockingIOError:
                mind(self.deadline)
                time.sleep(0.003)

    def __exit__(self, *_: object) -> None:
        self._lock.close()

    def snapshots(self) -> list[Snapshot]:
        """The latest first. A damaged record is passed over."""
        found = []
        for name in self._sizes("snapshots"):
            mind(self.deadline)
            try:
                with open(f"{self.folder}/{name}", "rb") as file:
                    record = dict(jsontext.loads(file.read().decode()))
            except (FileNotFoundError, ValueError, TypeError):
                continue
            if record.keys() >= FIELDS:
                found.append(record)
        return sorted(found, key=lambda snapshot: -snapshot["time"])

    def read(self, name: str) -> bytes:
        with open(f"{self.folder}/objects/{name}", "rb") as file:
            data = file.read()
        if digest(data) != name:
            raise OSError("its saved copy is damaged")
        return data

    def add(self, snapshot: Snapshot, contents: Mapping[str, bytes], config: Config | None = None) -> None:
        """Without `config` it is for an undo: no bound applies, and it reaches the disk before anything is replaced."""
        files = {f"objects/{name}": data for name, data in contents.items()}
        files = {name: data for name, data in files.items() if self._size(name) != len(data)}
        files[f"snapshots/{snapshot['id']}.json"] = jsontext.dumps(snapshot).encode()
        self._reserve(sum([_room(len(data)) for data in files.values()]), contents, config)
        for folder in ("objects", "snapshots"):
            os.makedirs(f"{self.folder}/{folder}", 0o700, exist_ok=True)
        draft = self.folder + "/draft"
        try:
            for name, data in files.items():
                mind(self.deadline)
                with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb", 0) as file:
                    write(file.fileno(), data, durable=not config)
                os.rename(draft, f"{self.folder}/{name}")
        except (OSError, LimitError):  # On a full disk, half a snapshot must not keep the last of the space.
            self._remove([*list(files)[:-1], "draft"])
            raise

    def _reserve(self, needed: int, contents: Mapping[str, bytes], config: Config | None) -> None:
        """Adds to the tally before anything is written, so that it is never too low. Sweeps if that is due."""
        tally = os.pread(self._lock.fileno(), 64, 0).split()
        used, swept = map(int, tally) if len(tally) == 2 and b"".join(tally).isdigit() else (0, 0)
        if config and (used + needed > config.undo_store_mb * MB or abs(time.time() - swept) > DAY):
            room = config.undo_store_mb * MB - needed
            used, swept = self.sweep(room, config.undo_days, {f"objects/{name}" for name in contents}), int(time.time())
            if used > room:
                raise LimitError(f"the store is full ({config.undo_store_mb:,} MB; see `safeshell undo --purge`)")
        os.pwrite(self._lock.fileno(), b"%20d %20d" % (used + needed, swept), 0)

    def sweep(self, room: int, days: int, spared: set[str]) -> int:
        """Evicts the oldest until the rest are young enough and fit in `room`, and gives their size."""
        sizes, kept, now = self._sizes("snapshots") | self._sizes("objects"), set(spared), time.time()
        used = sum([sizes.get(name, 0) for name in kept])
        for snapshot in self.snapshots():
            contents = [item["object"] for item in snapshot["items"] if "object" in item]
            contents += snapshot["packs"].values()
            own = {f"snapshots/{snapshot['id']}.json", *[f"objects/{name}" for name in contents]} - kept
            size, age = sum([sizes.get(name, 0) for name in own]), now - snapshot["time"]
            if age > DAY and (age > days * DAY or used + size > room * 0.9):  # The slack spares the next save a sweep.
                break
            used += size
            kept |= own
        self._remove([name for name in sizes if name not in kept])
        return used

    def purge(self) -> None:
        self._remove([*self._sizes("snapshots"), *self._sizes("objects"), "draft"])
        self._lock.truncate(0)

    def _remove(self, names: list[str]) -> None:
        for name in names:
            if self._size(name) is not None:
                os.unlink(f"{self.folder}/{name}")

    def _size(self, name: str) -> int | None:
        try:
            return os.lstat(f"{self.folder}/{name}").st_size
        except FileNotFoundError:
            return None

    def _sizes(self, folder: str) -> dict[str, int]:
        names = os.listdir(f"{self.folder}/{folder}") if os.path.isdir(f"{self.folder}/{folder}") else []
        return {f"{folder}/{name}": _room(self._size(f"{folder}/{name}") or 0) for name in names}


def write(descriptor: int, data: bytes, durable: bool = False) -> None:
    rest = memoryview(data)
    while rest:
        rest = rest[os.write(descriptor, rest) :]
    if durable:
        os.fsync(descriptor)
