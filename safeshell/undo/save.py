"""Makes a snapshot of files, staged content, refs and stashes, changing none of them."""

from __future__ import annotations

import os
import stat
import time

from safeshell.base.limits import LimitError
from safeshell.base.paths import lineage, parent
from safeshell.known.redact import redact
from safeshell.undo.store import MB, VERSION, Store, digest, mind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.config import Config
    from safeshell.host import Host
    from safeshell.undo.stakes import Stakes
    from safeshell.undo.store import Item, Snapshot

NOUNS = {
    "file": ("file", "files"),
    "link": ("link", "links"),
    "dir": ("folder", "folders"),
    "staged": ("staged file", "staged files"),
    "ref": ("ref", "refs"),
    "stash": ("stash", "stashes"),
}


def save(stakes: Stakes, config: Config, command: str, deadline: float) -> tuple[Snapshot, list[str]]:
    """The snapshot, and the files that could not be read. Raises OSError or LimitError, having saved nothing."""
    host, items, unread = stakes.host, [], []
    contents: dict[str, bytes] = {}
    if len(stakes.files) > config.undo_max_files:
        raise LimitError(f"it is more than {config.undo_max_files:,} files (undo_max_files)")
    size = sum([found.st_size for found in map(host.stat, stakes.files) if found])
    _mind_size(size, config)
    for path, unlinked in stakes.files.items():
        mind(deadline)
        try:
            items += [item | {"stamp": stamp(path)} if unlinked else item for item in look(path, contents)]
        except PermissionError:
            unread.append(stakes.zones.name(path))
    packs = {}
    if stakes.in_git:
        from safeshell.undo import git  # lazy

        items += git.items_for(stakes.in_git, deadline)
        packs = git.pack(items, stakes.moving, contents, deadline)
        _mind_size(size + sum([len(contents[name]) for name in packs.values()]), config)
    if unread and not items:
        raise OSError(f"can't read {unread[0]}")
    snapshot = record(host, command, items, packs)
    if items:
        with Store(host, deadline) as store:
            store.add(snapshot, contents, config)
    return snapshot, unread


def _mind_size(size: int, config: Config) -> None:
    if size > config.undo_max_mb * MB:
        raise LimitError(f"it is more than {config.undo_max_mb:,} MB (undo_max_mb)")


def look(path: str, contents: dict[str, bytes]) -> list[Item]:
    """The item for the file, link or folder at a path, if there is one. A file's bytes go into `contents`."""
    try:
        mode = os.lstat(path).st_mode
    except (FileNotFoundError, NotADirectoryError):
        return []
    if stat.S_ISLNK(mode):
        return [{"kind": "link", "path": path, "target": os.readlink(path)}]
    if not stat.S_ISREG(mode):
        return [{"kind": "dir", "path": path}] if stat.S_ISDIR(mode) else []
    with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb", buffering=0) as file:
        data = file.readall()
    name = digest(data)
    contents[name] = data
    return [{"kind": "file", "path": path, "mode": stat.S_IMODE(mode), "object": name}]


def stamp(path: str) -> list[int]:
    """What later shows that a file was never unlinked: its inode, with its own change time or its folder's."""
    found = os.lstat(path)
    return [found.st_ino, found.st_ctime_ns, os.lstat(parent(path)).st_mtime_ns]


def record(host: Host, command: str, items: list[Item], packs: dict[str, str]) -> Snapshot:
    holders = {item["path"] if item["kind"] == "dir" else parent(item["path"]) for item in items if "path" in item}
    above = {folder: host.stat(folder) for holder in holders for folder in lineage(holder)}
    return {
        "version": VERSION,
        "id": os.urandom(4).hex(),
        "time": time.time(),
        "project": host.project,
        "cwd": host.real(host.cwd),
        "command": redact(command[:4_000])[:500],  # Half a secret is not seen, so the cut that counts comes after.
        "items": items,
        "folders": {folder: stat.S_IMODE(found.st_mode) for folder, found in above.items() if found},
        "packs": packs,
    }


def summary(items: list[Item]) -> str:
    kinds = [item["kind"] for item in items]
    counts = [(kinds.count(kind), *nouns) for kind, nouns in NOUNS.items() if kind in kinds]
    return ", ".join([f"{count:,} {one if count == 1 else many}" for count, one, many in counts]) or "nothing"
