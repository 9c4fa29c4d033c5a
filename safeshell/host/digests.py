"""Tells files apart by their content, without handing that content to anyone."""

from __future__ import annotations

from safeshell.system import os

try:
    from _sha1 import sha1  # type: ignore[import-not-found]  # hashlib is slow to import.
except ImportError:  # Some builds leave it out.
    from hashlib import sha1

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host

COMPARED_BYTES = 16_000_000  # Larger files count as different.


def are_alike(host: Host, one: str, other: str) -> bool:
    """Whether two regular files surely have the same content."""
    first, second = host.stat(one), host.stat(other)
    if not first or not second or first.st_size != second.st_size or first.st_size > COMPARED_BYTES:
        return False
    content = blob_id(one, first.st_size, "sha1")
    return content is not None and content == blob_id(other, first.st_size, "sha1")


def blob_id(path: str, size: int, algorithm: str) -> str | None:
    """The id that git gives to a regular file's bytes. None if it can't be read, or is no longer of this size."""
    try:
        with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            content = file.read(size + 1)
    except OSError:
        return None
    if content is None or len(content) != size:
        return None
    blob = b"blob %d\0" % size + content
    if algorithm == "sha256":
        from hashlib import sha256  # lazy

        return sha256(blob).hexdigest()
    return str(sha1(blob, usedforsecurity=False).hexdigest())
