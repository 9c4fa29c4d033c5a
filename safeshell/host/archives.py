"""The names inside an archive."""

from __future__ import annotations

import itertools
import tarfile
import zipfile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host

MAX_BYTES = 20_000_000  # how far into a tar file's unpacked content its names are read
MAX_NAMES = 5_000


def member_names(host: Host, path: str) -> list[str]:
    """The first names in a zip or tar file; none if it is neither, or is broken."""
    if host.kind(path) != "file":
        return []
    try:
        return _zip_names(path) if zipfile.is_zipfile(path) else _tar_names(path)
    except (OSError, EOFError, tarfile.TarError, zipfile.BadZipFile):
        return []


def _zip_names(path: str) -> list[str]:
    with zipfile.ZipFile(path) as archive:
        return archive.namelist()[:MAX_NAMES]


def _tar_names(path: str) -> list[str]:
    """A tar file has no index, so reaching a name means unpacking all that comes before it."""
    names = []
    with tarfile.open(path, "r|*") as archive:
        for member in itertools.islice(archive, MAX_NAMES):
            names.append(member.name)
            if member.offset_data + member.size > MAX_BYTES:
                break
    return names
