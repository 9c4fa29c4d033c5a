"""Reads a file that is too large to hold at once."""

from __future__ import annotations

from safeshell.host import FileError, TooLargeError, failure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from safeshell.host import Host

# In bytes.
LARGEST = 256 << 20
BLOCK = 1 << 20
LONGEST_LINE = 16 << 20


def blocks(host: Host, path: str) -> Iterator[bytes]:
    """A regular file's content, in pieces that end where a line does."""
    path = host.real(path)
    found = host.stat(path)
    if found is None or host.kind(path) != "file":
        raise FileError(path, "is not a regular file")
    if found.st_size > LARGEST:
        raise TooLargeError(path, "is too large")
    try:
        with open(path, "rb") as file:
            while block := file.read(BLOCK):
                rest = file.readline(LONGEST_LINE)
                if len(rest) == LONGEST_LINE:
                    raise TooLargeError(path, "has too long a line")
                yield block + rest
    except OSError as error:
        raise failure(path, error, "read") from error
