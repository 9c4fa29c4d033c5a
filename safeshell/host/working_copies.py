"""What Mercurial, Subversion and DVC have on record, read from their own files. None of them is ever run."""

from __future__ import annotations

import hashlib
import sqlite3
import stat
import struct
from collections import deque
from contextlib import closing
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from urllib.parse import quote

from safeshell.base.paths import child, relative
from safeshell.host import FileError, TooLargeError, failure
from safeshell.system import native, os

if TYPE_CHECKING:
    from safeshell.host import Host

MAX_BYTES = 32_000_000  # of one record, and of all the data that is hashed for one call
MAX_ROWS = 200_000
HG_PARENTS = 40  # the bytes before the first entry
HG_ENTRY = struct.Struct(">ciiii")  # state, mode, size, time of change, length of the name
HG_REVISION = struct.Struct(">8xI12xii20s12x")  # length of the data, the two parents, id
HG_NODE = 20  # bytes of an id
MAX_COMPARED = 1_000_000  # bytes of a file that is looked for in its history
LATEST_REVISIONS = 4
HG_RANGE = 0x7FFFFFFF  # Sizes and times are cut to this.
SVN_NODES = """SELECT local_relpath, op_depth, kind, translated_size, last_mod_time, properties FROM nodes
    WHERE presence = 'normal' ORDER BY op_depth LIMIT ?"""


@dataclass
class Record:
    """By absolute path. A file is `edited` unless its size and time, or its content, are those that were recorded."""

    tracked: set[str] = field(default_factory=set)
    edited: set[str] = field(default_factory=set)
    added: set[str] = field(default_factory=set)
    ignored: dict[str, list[str]] = field(default_factory=dict)  # Subversion's patterns, by folder


def _regular(host: Host, path: str) -> os.stat_result:
    found = host.stat(path)
    if found is None or not stat.S_ISREG(found.st_mode):
        raise FileError(path, "is not a regular file")
    return found


def _bytes_of(host: Host, path: str) -> bytes:
    if _regular(host, path).st_size > MAX_BYTES:
        raise TooLargeError(path, "is too large")
    try:
        with open(native(path), "rb") as file:
            return file.read(MAX_BYTES)
    except OSError as error:
        raise failure(path, error, "read") from error


def mercurial(host: Host, root: str) -> Record:
    """Raises FileError for any format but the first, which is the default."""
    file = root + "/.hg/dirstate"
    record = Record()
    if "dirstate-v2" in (host.read(root + "/.hg/requires") or ""):
        raise FileError(file, "is in a format that safeshell doesn't read")
    data = _bytes_of(host, file) if host.kind(file) else b""
    position = HG_PARENTS
    while position < len(data):
        start = position + HG_ENTRY.size
        state, _mode, size, changed, length = HG_ENTRY.unpack(data[position:start].ljust(HG_ENTRY.size, b"\0"))
        position = start + length
        if length <= 0 or position > len(data):
            raise FileError(file, "is damaged")
        path = child(root, os.fsdecode(data[start:position].partition(b"\0")[0]))  # A copy's source may follow.
        record.tracked.add(path)
        found = host.stat(path)
        if state == b"a":
            record.added.add(path)
        elif found:
            is_as_recorded = (state, size, changed) == (b"n", found.st_size & HG_RANGE, int(found.st_mtime) & HG_RANGE)
            if not is_as_recorded and not _is_in_hg_history(host, root, path):
                record.edited.add(path)
    return record


def _is_in_hg_history(host: Host, root: str, path: str) -> bool:
    """Whether one of the file's latest revisions has its content. A revision's id is a hash of that and its parents."""
    log = f"{root}/.hg/store/data/{_stored_name(relative(path, root))}.i"
    if host.kind(log) != "file" or host.kind(path) != "file" or _regular(host, path).st_size > MAX_COMPARED:
        return False
    index = _bytes_of(host, log)
    is_inline = index[1:2] in (b"\1", b"\3")  # whether each revision's data follows its entry
    nodes = {-1: bytes(HG_NODE)}
    latest: deque[tuple[bytes, bytes]] = deque(maxlen=LATEST_REVISIONS)
    position = 0
    while position + HG_REVISION.size <= len(index):
        length, first, second, node = HG_REVISION.unpack_from(index, position)
        latest.append((node, b"".join(sorted([nodes.get(first, b""), nodes.get(second, b"")]))))
        nodes[len(nodes) - 1] = node
        position += HG_REVISION.size + (length if is_inline else 0)
    content = _bytes_of(host, path)
    return any(hashlib.sha1(parents + content, usedforsecurity=False).digest() == node for node, parents in latest)


def _stored_name(name: str) -> str:
    """As the store spells the usual names. One that it spells otherwise isn't found, and so counts as edited."""
    cased = "".join(["_" + char.lower() if char.isupper() or char == "_" else char for char in name])
    return ("/" + cased).replace("/.", "/~2e").removeprefix("/")


def subversion(host: Host, root: str) -> Record:
    file = root + "/.svn/wc.db"
    _regular(host, file)
    try:  # As immutable, it is neither locked nor given a journal.
        with closing(sqlite3.connect(f"file:{quote(os.fsencode(native(file)))}?immutable=1", uri=True)) as database:
            rows = database.execute(SVN_NODES, [MAX_ROWS]).fetchall()
    except sqlite3.Error as error:
        raise FileError(file, "is damaged") from error
    if len(rows) == MAX_ROWS:
        raise TooLargeError(file, "is too large")
    record = Record()
    for name, depth, kind, size, changed, properties in rows:
        path = child(root, name) if name else root
        record.tracked.add(path)
        found = host.stat(path)
        if kind == "dir":
            record.ignored[path] = _svn_ignored(os.fsdecode(properties or b""))
        elif depth and size is None:
            record.added.add(path)
        elif found and (size, changed) != (found.st_size, found.st_mtime_ns // 1000):
            record.edited.add(path)
    return record


def _svn_ignored(properties: str) -> list[str]:
    """They are stored as `(name length value …)`."""
    length, _, rest = properties.partition("svn:ignore ")[2].partition(" ")
    return rest[: int(length)].split() if length.isdecimal() else []


def not_in_dvc_cache(host: Host, root: str, paths: list[str]) -> list[str]:
    """The files whose content the project's cache lacks. Past the limit on hashing, that is all the rest."""
    missing = []
    room = MAX_BYTES
    for path in paths:
        room -= _regular(host, path).st_size
        if room < 0 or not _is_cached(host, root, _bytes_of(host, path)):
            missing.append(path)
    return missing


def _is_cached(host: Host, root: str, content: bytes) -> bool:
    digest = hashlib.md5(content, usedforsecurity=False).hexdigest()
    folders = (".dvc/cache/files/md5", ".dvc/cache")  # since version 3, and before
    return any(host.kind(f"{root}/{folder}/{digest[:2]}/{digest[2:]}") for folder in folders)
