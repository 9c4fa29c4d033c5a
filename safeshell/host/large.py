"""Reads a file that is too large to hold at once."""

from __future__ import annotations

import bz2
import gzip
import lzma
import zlib

from safeshell.host import FileError, TooLargeError, failure
from safeshell.system import native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from io import BufferedIOBase, BufferedReader

    from safeshell.host import Host

# In bytes.
LARGEST = 256 << 20
BLOCK = 1 << 20
LONGEST_LINE = 16 << 20

ZSTANDARD = b"\x28\xb5\x2f\xfd"


def blocks(host: Host, path: str) -> Iterator[bytes]:
    """A regular file's content, unpacked if it is compressed, in pieces that end where a line does."""
    path = host.real(path)
    found = host.stat(path)
    if found is None or host.kind(path) != "file":
        raise FileError(path, "is not a regular file")
    if found.st_size > LARGEST:
        raise TooLargeError(path, "is too large")
    try:
        with open(native(path), "rb") as stored, _unpacked(path, stored) as file:
            while block := file.read(BLOCK):
                rest = file.readline(LONGEST_LINE)
                if len(rest) == LONGEST_LINE:
                    raise TooLargeError(path, "has too long a line")
                if file.tell() > LARGEST:
                    raise TooLargeError(path, "is too large")
                yield block + rest
    except OSError as error:
        raise failure(path, error, "read") from error
    except (EOFError, zlib.error, lzma.LZMAError) as error:
        raise FileError(path, "is damaged") from error


def _unpacked(path: str, file: BufferedReader) -> BufferedIOBase:
    """Each format is known by its first bytes."""
    head = file.peek()
    if head.startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=file)
    if head.startswith(b"BZh"):
        return bz2.BZ2File(file)
    if head.startswith(b"\xfd7zXZ"):
        return lzma.LZMAFile(file)
    if head.startswith(ZSTANDARD):
        raise FileError(path, "is packed in a way that we can't read")
    return file
