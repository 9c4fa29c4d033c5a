"""Reads files as items, and makes a snapshot of items."""

from __future__ import annotations

import stat
import time

from safeshell.base.paths import lineage, parent
from safeshell.host.locations import SNAPSHOT_ID_SIZE
from safeshell.system import native, os
from safeshell.undo.items import File, Folder, OnDisk, Stamp, Symlink
from safeshell.undo.snapshots import Snapshot
from safeshell.undo.store import FileChunks, digest_of, excerpt
from safeshell.undo.versions import BLANK_BYTES, GONE, UNSAVED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from safeshell.host import Host
    from safeshell.undo.items import Item

    Digester = Callable[[Iterable[bytes]], str]  # `digest_of`, or a writer's `keep`, which stores them too


def item_at(path: str, digester: Digester) -> OnDisk | None:
    """The file, link or folder at a path, if there is one."""
    try:
        mode = os.lstat(path).st_mode
    except (FileNotFoundError, NotADirectoryError):
        return None
    if stat.S_ISLNK(mode):
        return Symlink(path, os.readlink(path))
    if stat.S_ISDIR(mode):
        return Folder(path)
    if not stat.S_ISREG(mode):
        return None
    descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)  # It may be a link or a FIFO by now.
    try:
        return File(path, stat.S_IMODE(mode), digester(FileChunks(descriptor)))
    finally:
        os.close(descriptor)


def version_at(path: str) -> str:
    """Of what is there now, which is not stored."""
    try:
        item = item_at(path, digest_of)
    except OSError:
        return UNSAVED
    return item.version if item else GONE


def is_blank(path: str) -> bool:
    """Whether a file is there that holds nothing but white space."""
    try:
        found = os.lstat(path)
        if not stat.S_ISREG(found.st_mode) or found.st_size > BLANK_BYTES:
            return False
        with open(native(path), "rb") as file:
            return not file.read().strip()
    except OSError:
        return False


def stamp_at(path: str) -> Stamp:
    found = os.lstat(path)
    return Stamp(found.st_ino, found.st_ctime_ns, os.lstat(parent(path)).st_mtime_ns)


def new_snapshot(host: Host, command: str, items: Sequence[Item], packs: dict[str, str]) -> Snapshot:
    return Snapshot(
        id=os.urandom(SNAPSHOT_ID_SIZE // 2).hex(),
        time=time.time(),
        project=host.project,
        cwd=host.real(host.cwd),
        command=excerpt(command),
        items=items,
        folders=folder_modes(host, items),
        packs=packs,
    )


def folder_modes(host: Host, items: Sequence[Item]) -> dict[str, int]:
    """Of each folder that restoring these items may have to make."""
    nearest = {
        item.path if isinstance(item, Folder) else parent(item.path) for item in items if isinstance(item, OnDisk)
    }
    above = {folder: host.stat(folder) for one in nearest for folder in lineage(one)}
    return {folder: stat.S_IMODE(found.st_mode) for folder, found in above.items() if found}
