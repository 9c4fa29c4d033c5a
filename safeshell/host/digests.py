"""Tells files apart by their content, without handing that content to anyone."""

from __future__ import annotations

import os

try:
    from _sha1 import sha1  # type: ignore[import-not-found]  # hashlib is slow to import.
except ImportError:  # Some builds leave it out.
    from hashlib import sha1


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
