"""The names inside an archive."""

from __future__ import annotations

import lzma
import tarfile
import zipfile
import zlib

from safeshell.host import FileError, TooLargeError, failure
from safeshell.system import native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host

MAX_BYTES = 100_000_000  # of a compressed tar file's content that are unpacked to reach its names
MAX_NAMES = 20_000  # of a tar file
BROKEN = (EOFError, ValueError, NotImplementedError, tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)


def member_names(host: Host, path: str) -> list[str]:
    """All the names in a zip or tar file. None come from a file that is missing, or plain text and so no archive."""
    head = host.read(path, tarfile.BLOCKSIZE) or ""
    if "".join(head.split()).isprintable() and not head.startswith("#!"):  # A script may have an archive at its end.
        return []
    try:
        is_plain_tar = _starts_with_tar_header(head)  # It may end with a zip file, and so pass for one.
        if not is_plain_tar and zipfile.is_zipfile(native(path)):
            with zipfile.ZipFile(native(path)) as archive:
                return archive.namelist()
        return _tar_names(path, is_compressed=not is_plain_tar)
    except OSError as error:
        raise failure(path, error, "listed") from error
    except BROKEN as error:
        raise FileError(path, "is damaged, or packed in a way that we can't read") from error


def _starts_with_tar_header(head: str) -> bool:
    try:
        tarfile.TarInfo.frombuf(head.encode(errors="surrogateescape"), "utf-8", "surrogateescape")
    except tarfile.HeaderError:
        return False
    return True


def _tar_names(path: str, is_compressed: bool) -> list[str]:
    """A tar file has no index, so reaching a name means passing all that comes before it."""
    names = []
    # Where tar meets a damaged header it goes on to the next, so we must not stop there either.
    with tarfile.open(native(path), ignore_zeros=True) as archive:
        for member in archive:
            names.append(member.name)
            if len(names) > MAX_NAMES or (is_compressed and member.offset_data + member.size > MAX_BYTES):
                raise TooLargeError(path, "is too large to list")
    if not names:  # Whatever else a file holds is passed over as damage.
        raise tarfile.ReadError(path)
    return names
