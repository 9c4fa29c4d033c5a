"""Makes a snapshot of files, staged content, refs and stashes, changing none of them."""

from __future__ import annotations

import os
import stat
import time

from safeshell.base.limits import LimitError
from safeshell.base.paths import lineage, parent
from safeshell.undo.items import File, Folder, OnDisk, Stamp, Symlink
from safeshell.undo.snapshots import Snapshot, excerpt
from safeshell.undo.store import Store, Writer, check_deadline, check_size, chunks_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from safeshell.config import Config
    from safeshell.host import Host
    from safeshell.undo.items import Item
    from safeshell.undo.stakes import Stakes

    Digester = Callable[[Iterable[bytes]], str]  # `digest_of`, or a writer's `keep`, which stores them too

ID_SIZE = 4  # bytes


def save(stakes: Stakes, config: Config, command: str, deadline: float) -> tuple[Snapshot, list[str]]:
    """What was saved, and the files that could not be read. Raises OSError or LimitError, having saved nothing."""
    host = stakes.host
    if len(stakes.files) > config.undo_max_files:
        raise LimitError(f"it is more than {config.undo_max_files:,} files (undo_max_files)")
    check_size(sum([found.st_size for found in map(host.stat, stakes.files) if found]), config)
    with Writer(Store(host), config, deadline) as writer:
        items, unread = _keep_files(stakes, writer)
        packs = {}
        if stakes.in_git:
            from safeshell.undo import git  # lazy
            from safeshell.undo.packs import keep_packs  # lazy

            in_git = git.items_for(stakes.in_git, deadline)
            packs = keep_packs(in_git, stakes.moving, writer)
            items += in_git
        snapshot = new_snapshot(host, command, items, packs)
        if items:
            writer.commit(snapshot)
        elif unread:
            raise OSError(f"can't read {unread[0]}")
    return snapshot, unread


def _keep_files(stakes: Stakes, writer: Writer) -> tuple[list[Item], list[str]]:
    items: list[Item] = []
    unread = []
    for path, will_be_unlinked in stakes.files.items():
        check_deadline(writer.deadline)
        try:
            item = item_at(path, writer.keep)
        except PermissionError as error:
            if error.filename != path:  # The store is at fault.
                raise
            unread.append(stakes.zones.name(path))
            continue
        if item:
            item.stamp = stamp_of(path) if will_be_unlinked else None
            items.append(item)
    return items, unread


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
        return File(path, stat.S_IMODE(mode), digester(chunks_of(descriptor)))
    finally:
        os.close(descriptor)


def stamp_of(path: str) -> Stamp:
    found = os.lstat(path)
    return Stamp(found.st_ino, found.st_ctime_ns, os.lstat(parent(path)).st_mtime_ns)


def new_snapshot(host: Host, command: str, items: Sequence[Item], packs: dict[str, str]) -> Snapshot:
    return Snapshot(
        id=os.urandom(ID_SIZE).hex(),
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
