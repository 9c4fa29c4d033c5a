"""Builds the index of `user_shell`, whenever a snapshot has come or gone, or a start-up file has changed.

A hook can't tell whose snapshot is whose, so all count. A client writes its own only after its first command has been
judged, and deletes it on exit. For that command there are two guesses: the last snapshot seen, and the start-up files.
"""

from __future__ import annotations

import time
from contextlib import suppress
from typing import TYPE_CHECKING

from safeshell.base import jsontext
from safeshell.host import TooLargeError, failure, locations, state_files
from safeshell.host.user_shell import NOT_THERE, UNDEFINED, mark_at
from safeshell.known.shell_definitions import Definitions
from safeshell.system import native, os

if TYPE_CHECKING:
    from safeshell.host import Host
    from safeshell.host.user_shell import UserShell
    from safeshell.known.shell_definitions import Sort

MOST_SNAPSHOTS = 64  # the newest
MOST_START_UP_FILES = 16  # the shell's own, and those that it reads in
LARGEST = 8_000_000  # bytes of one file
LARGEST_IN_ALL = 32_000_000  # bytes of the files, in which snapshots that are alike count once
SETTLED = 60  # seconds after which a snapshot is no longer being written


def rebuild(host: Host, shell: UserShell) -> bytes:
    """The new index, which is also stored if it can be."""
    index = _Index()
    paths = [f"{shell.folder}/{name}" for name in shell.snapshots if name.endswith(".sh")]
    paths = sorted(filter(os.path.isfile, paths), key=_changed_at, reverse=True)[:MOST_SNAPSHOTS]
    snapshots = _distinct(index, paths)
    for path, definitions in snapshots.items():
        index.add(path, definitions)
    last_seen = shell.name + ".last"
    if snapshots:
        _store(host, last_seen, next(iter(snapshots.values())).without_secrets())
    else:
        path = f"{locations.state_dir(host)}/{last_seen}"
        index.add(path, Definitions(index.read(path), is_snapshot=True))
    start_up = _start_up_files(host, index, shell.start_up)
    if not snapshots or max(map(_changed_at, start_up)) > _changed_at(paths[0]):
        for path, definitions in start_up.items():
            index.add(path, definitions)
    text = index.text(shell.snapshots, list(snapshots.values()))
    _store(host, shell.name, text)
    return text.encode()


def _changed_at(path: str) -> float:
    try:
        return os.stat(path).st_mtime
    except OSError:
        return 0


def _store(host: Host, name: str, text: str) -> None:
    with suppress(OSError):  # The next call works it out again.
        state_files.write(host, name, text.encode())


def _distinct(index: _Index, paths: list[str]) -> dict[str, Definitions]:
    """Most snapshots are alike but for the PATH on their last line. One stands for those, and only it is watched."""
    first_with: dict[bytes, str] = {}
    for path in paths:
        data = index.read(path)
        definitions = data.rpartition(b"\nexport PATH=")[0] or data
        if definitions not in first_with:
            first_with[index.counted(path, definitions)] = path
        elif time.time() - _changed_at(path) > SETTLED or definitions != data:
            del index.marks[path]
    return {path: Definitions(definitions, is_snapshot=True) for definitions, path in first_with.items()}


def _start_up_files(host: Host, index: _Index, first: str) -> dict[str, Definitions]:
    files: dict[str, Definitions] = {}
    paths = [first]
    for path in paths:  # It grows on the way.
        if path not in files and len(files) < MOST_START_UP_FILES:
            files[path] = Definitions(index.counted(path, index.read(path)), is_snapshot=False)
            paths += [f"{host.home}/{name}" for name in files[path].sourced]
    return files


class _Index:
    def __init__(self) -> None:
        self.marks: dict[str, str] = {}  # of the files that it rests on
        self.options: set[str] = set()
        self.places: dict[tuple[Sort, bytes], dict[bytes, str]] = {}  # of each text that a name has
        self._room = LARGEST_IN_ALL

    def read(self, path: str) -> bytes:
        """What a shell would find in a file."""
        self.marks[path] = mark_at(path)
        if not os.path.isfile(path):
            return b""
        try:
            with open(native(path), "rb") as file:
                data = file.read(LARGEST + 1)
        except NOT_THERE:
            return b""
        except OSError as error:
            raise failure(path, error, "read") from error
        if len(data) > LARGEST:
            raise TooLargeError(path, f"is larger than {LARGEST:,} bytes")
        return data

    def counted(self, path: str, data: bytes) -> bytes:
        """The data, if there is still room for it."""
        self._room -= len(data)
        if self._room < 0:
            raise TooLargeError(path, f"brings the shell's definitions to more than {LARGEST_IN_ALL:,} bytes")
        return data

    def add(self, path: str, definitions: Definitions) -> None:
        number = list(self.marks).index(path)
        self.options |= definitions.options
        for key, span in definitions.spans.items():
            text = definitions.data[span.start : span.end]
            self.places.setdefault(key, {}).setdefault(text, f"{number} {span.start} {span.end}")

    def text(self, listing: list[str], snapshots: list[Definitions]) -> str:
        """A name surely has a definition only if every snapshot gives it one."""
        header = {
            "snapshots": listing,
            "files": list(self.marks),
            "marks": list(self.marks.values()),
            "options": sorted(self.options),
        }
        lines = [jsontext.dumps(header)]
        for (sort, name), places in self.places.items():
            is_sure = snapshots and all((sort, name) in snapshot.spans for snapshot in snapshots)
            meanings = [*places.values()] if is_sure else [*places.values(), UNDEFINED.decode()]
            lines.append("\t".join([f"{sort} {name.decode(errors='replace')}", *meanings]))
        return "\n".join(lines) + "\n"
