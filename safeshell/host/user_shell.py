"""The user's aliases, functions and options, which apply to the commands that Claude Code runs.

Every such command asks, so the answers come from an index. It has names and places, and none of their text.
"""

from __future__ import annotations

from safeshell.base import jsontext
from safeshell.base.holes import without_holes
from safeshell.host import failure, locations, state_files
from safeshell.known.clients import CLAUDE
from safeshell.system import native, os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host
    from safeshell.known.shell_definitions import Sort

NOT_THERE = (FileNotFoundError, NotADirectoryError, PermissionError)  # for the client, any more than for us
UNDEFINED = b"-"  # in the index, in place of a definition: the name may also have none


def mark_at(path: str) -> str:
    """It changes with the file, and is empty if there is none to be seen."""
    try:
        found = os.stat(path)
    except NOT_THERE:
        return ""
    except OSError as error:
        raise failure(path, error, "looked at") from error
    return f"{found.st_size} {found.st_mtime_ns}"


def _key(sort: Sort, name: str) -> bytes:
    return f"\n{sort} {name}\t".encode(errors="replace")


class UserShell:
    """The index is a line of JSON, then a line for each name: `alias ll`, and `FILE START END` for each meaning."""

    def __init__(self, host: Host) -> None:
        self.folder = locations.client_folder(host, CLAUDE.folder) + "/shell-snapshots"
        is_zsh = (host.environ.get("CLAUDE_CODE_SHELL") or host.environ.get("SHELL", "")).endswith("zsh")
        self.start_up = host.home + ("/.zshrc" if is_zsh else "/.bashrc")
        self.name = "shells/" + state_files.file_name(self.folder + os.path.basename(self.start_up))  # in our state
        self.options: list[str] = []  # that may be on
        self._files: list[str] = []
        self._index = b""
        try:
            self.snapshots = sorted(os.listdir(self.folder))
        except NOT_THERE:
            self.snapshots = []
        except OSError as error:
            raise failure(self.folder, error, "listed") from error
        try:
            with open(native(f"{locations.state_dir(host)}/{self.name}"), "rb", buffering=0) as file:
                if self._adopt(file.read()):
                    return
        except (OSError, ValueError, LookupError, TypeError):
            if not self.snapshots and not mark_at(self.start_up):
                return
        from safeshell.host.user_shell_index import rebuild  # lazy

        self._adopt(rebuild(host, self))

    def _adopt(self, index: bytes) -> bool:
        """Says whether the index is up to date."""
        header = jsontext.loads(index[: index.index(b"\n")].decode())
        self._index = index
        self._files = header["files"]
        self.options = header["options"]
        return bool(header["snapshots"] == self.snapshots and header["marks"] == list(map(mark_at, self._files)))

    def defines(self, sort: Sort, name: str) -> bool:
        return _key(sort, name) in self._index

    def meanings(self, sort: Sort, name: str) -> tuple[str | None, ...]:
        """The source of each definition that a name may have, and None if it may have none. Empty if it has none."""
        key = _key(sort, name)
        start = self._index.find(key)
        if start < 0:
            return ()
        places = self._index[start + len(key) : self._index.find(b"\n", start + len(key))].split(b"\t")
        return tuple([None if place == UNDEFINED else self._read(*map(int, place.split())) for place in places])

    def _read(self, number: int, start: int, end: int) -> str | None:
        try:
            with open(native(self._files[number]), "rb", buffering=0) as file:
                file.seek(start)
                return without_holes(os.fsdecode(file.read(end - start)).replace("\r\n", "\n"))
        except FileNotFoundError:  # Its client has just ended, so it was another's.
            return None
        except OSError as error:
            raise failure(self._files[number], error, "read") from error
