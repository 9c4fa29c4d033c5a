"""Our own files, in the state directory. Only the hook and the user's commands write them, never an analysis."""

from __future__ import annotations

from safeshell.base import jsontext
from safeshell.base.paths import parent
from safeshell.host import FileError
from safeshell.host.locations import state_dir
from safeshell.system import lock, native, os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from safeshell.host import Host

NAME_SIZE = 100  # characters of an id that go into a file's name


def file_name(text: str) -> str:
    """An id from a client, as a part of a file's name."""
    plain = text.replace("-", "").replace("_", "")
    return (text if plain.isascii() and plain.isalnum() else text.encode(errors="replace").hex())[-NAME_SIZE:]


def path_of(host: Host, name: str) -> str:
    return f"{state_dir(host)}/{name}"


def names_in(host: Host, folder: str) -> list[str]:
    """Those of a folder's files, with the folder's own in front."""
    try:
        return [f"{folder}/{name}" for name in os.listdir(path_of(host, folder))]
    except OSError:
        return []


def read(host: Host, name: str) -> bytes | None:
    """None if it is missing, or can't be read."""
    try:
        with open(native(path_of(host, name)), "rb", buffering=0) as file:
            return file.readall()
    except (OSError, FileError):
        return None


def load(host: Host, name: str) -> Any:
    """What a JSON file holds, or None if it is missing or damaged."""
    content = read(host, name)
    try:
        return jsontext.loads(content.decode()) if content else None
    except ValueError:
        return None


def save(host: Host, name: str, value: object) -> None:
    """As JSON. Raises OSError."""
    write(host, name, jsontext.dumps(value).encode())


def write(host: Host, name: str, content: bytes, time_ns: int = 0) -> None:
    """Replaces a file in one step, so that no reader sees half of it. Raises OSError.

    With `time_ns`, that is the time of its last change.
    """
    draft = f"{name}.{os.urandom(6).hex()}"
    descriptor = open_private(host, draft, os.O_WRONLY | os.O_EXCL)
    draft = path_of(host, draft)
    try:
        with open(descriptor, "wb") as file:
            file.write(content)
        if time_ns:
            os.utime(draft, ns=(time_ns, time_ns))
        os.replace(draft, path_of(host, name))
    except OSError:
        os.unlink(draft)
        raise


def open_private(host: Host, name: str, flags: int) -> int:
    """Makes the file and its folder if need be. Raises OSError."""
    path = path_of(host, name)
    try:
        return os.open(path, flags | os.O_CREAT, 0o600)
    except FileNotFoundError:
        make_private(state_dir(host))
        make_private(parent(path))
        return os.open(path, flags | os.O_CREAT, 0o600)


def remove(host: Host, name: str) -> None:
    """Another hook may have been quicker."""
    try:
        os.unlink(path_of(host, name))
    except FileNotFoundError:
        pass


def make_private(folder: str) -> None:
    """Makes the folder if need be, and closes it to other users."""
    os.makedirs(folder, 0o700, exist_ok=True)
    os.chmod(folder, 0o700)


class Lock:
    """Inside `with`, no other hook holds the lock of this name. Raises OSError."""

    def __init__(self, host: Host, name: str) -> None:
        self._file = open_private(host, f"{name}.lock", os.O_RDWR)

    def __enter__(self) -> None:
        lock(self._file)

    def __exit__(self, *_: object) -> None:
        os.close(self._file)
