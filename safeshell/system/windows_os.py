"""The part of `os` that we use, for Windows: it takes and gives paths in our spelling, and acts as on POSIX.

A junction counts as a symbolic link. What `os` already does right is passed on as it is.
"""

from __future__ import annotations

import sys

assert sys.platform == "win32"

import errno
import os
import posixpath
import stat as modes
import time
from os import (  # noqa: F401
    O_APPEND,
    O_CREAT,
    O_EXCL,
    O_RDONLY,
    O_RDWR,
    O_TRUNC,
    O_WRONLY,
    R_OK,
    SEEK_CUR,
    W_OK,
    X_OK,
    PathLike,
    _exit,
    dup,
    dup2,
    environ,
    fdopen,
    fspath,
    fsync,
    ftruncate,
    getpid,
    isatty,
    lseek,
    pathsep,
    read,
    urandom,
    write,
)

from safeshell.base.paths import child, normal, within
from safeshell.base.windows_paths import root_of
from safeshell.system.windows import HOME_VARIABLE, from_native, is_above_drives, lock, native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

devnull = os.devnull
F_LOCK = 1
O_NONBLOCK = 0  # No file on a disk keeps its reader waiting.
O_NOFOLLOW = 1 << 28  # These two are ours, and never reach the system.
O_DIRECTORY = 1 << 29
SECOND = 1_000_000_000  # nanoseconds
PATIENCE = 1.0  # seconds to wait for another process, such as a virus scanner, to close a file
POLL = 0.01  # seconds
NO_SUCH_NAME = (123, 161, 267, 21)  # Windows' errors for a bad name, a bad path, a file as a folder and an empty drive
PROFILE = 40  # Windows' number for the user's folder
LONGEST_PROFILE = 260  # characters

_opened: dict[int, str] = {}  # the path of each descriptor, since no call here takes one in place of a path


class stat_result:
    """`st_ctime` is the later of the file's making and its last write: Python doesn't give the time of any change."""

    def __init__(self, found: os.stat_result) -> None:
        self.st_mode = found.st_mode & ~(modes.S_IWGRP | modes.S_IWOTH)  # Python makes those bits up.
        if found.st_reparse_tag == modes.IO_REPARSE_TAG_MOUNT_POINT:
            self.st_mode = modes.S_IFLNK | modes.S_IMODE(self.st_mode)
        self.st_ino = found.st_ino
        self.st_dev = found.st_dev
        self.st_rdev = 0
        self.st_nlink = found.st_nlink
        self.st_uid = found.st_uid
        self.st_size = found.st_size
        self.st_mtime = found.st_mtime
        self.st_mtime_ns = found.st_mtime_ns
        self.st_ctime_ns = max(found.st_ctime_ns, found.st_mtime_ns)
        self.st_ctime = self.st_ctime_ns / SECOND


def stat(path: str, *, follow_symlinks: bool = True) -> stat_result:
    try:
        return stat_result(os.stat(native(path), follow_symlinks=follow_symlinks))
    except OSError as error:
        raise _as_on_posix(error) from None


def lstat(path: str) -> stat_result:
    return stat(path, follow_symlinks=False)


def fstat(descriptor: int) -> stat_result:
    return stat_result(os.fstat(descriptor))


def _as_on_posix(error: OSError) -> OSError:
    if error.winerror in NO_SUCH_NAME:
        return FileNotFoundError(errno.ENOENT, error.strerror, error.filename)
    return error


def _kind(path: str, follow: bool) -> int:
    """The type bits of a mode, or 0 if nothing can be seen there."""
    try:
        return modes.S_IFMT(stat(path, follow_symlinks=follow).st_mode)
    except (OSError, ValueError):
        return 0


def access(path: str, mode: int) -> bool:
    return os.access(native(path), mode)


def readlink(path: str) -> str:
    return from_native(os.readlink(native(path)))


def getcwd() -> str:
    return from_native(os.getcwd())


def fsencode(text: str) -> bytes:
    """Python's own pair fails on bytes that are not UTF-8, which git prints."""
    return text.encode(errors="surrogateescape")


def fsdecode(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


# Listing.


class DirEntry:
    def __init__(self, folder: str, name: str, is_link: bool, is_folder: bool) -> None:
        self.name = name
        self.path = child(folder, name)
        self._is_link = is_link
        self._is_folder = is_folder

    def is_symlink(self) -> bool:
        return self._is_link

    def is_dir(self, follow_symlinks: bool = True) -> bool:
        return follow_symlinks and path.isdir(self.path) if self._is_link else self._is_folder


class scandir:
    """The root holds the drives."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        try:
            self._listing = None if is_above_drives(folder) else os.scandir(native(folder))
        except OSError as error:
            raise _as_on_posix(error) from None

    def __enter__(self) -> Iterator[DirEntry]:
        if self._listing is None:
            drives = _drive_letters() if self._folder == "/" else ""
            return (DirEntry("/", letter, is_link=False, is_folder=True) for letter in drives)
        return map(self._entry, self._listing)

    def _entry(self, found: os.DirEntry[str]) -> DirEntry:
        mode = stat_result(found.stat(follow_symlinks=False)).st_mode  # The listing has brought it along.
        return DirEntry(self._folder, found.name, modes.S_ISLNK(mode), modes.S_ISDIR(mode))

    def __exit__(self, *_: object) -> None:
        if self._listing:
            self._listing.close()


def _drive_letters() -> list[str]:
    if sys.version_info >= (3, 12):
        return [drive[0].lower() for drive in os.listdrives()]
    import ctypes  # lazy

    present = ctypes.windll.kernel32.GetLogicalDrives()
    return [letter for bit, letter in enumerate("abcdefghijklmnopqrstuvwxyz") if present >> bit & 1]


def listdir(folder: str) -> list[str]:
    with scandir(folder) as entries:
        return [entry.name for entry in entries]


def walk(top: str) -> Iterator[tuple[str, list[str], list[str]]]:
    for folder, folders, files in os.walk(native(top)):
        yield from_native(folder), folders, files


# Open files.


def open(path: str, flags: int, mode: int = 0o777, *, dir_fd: int | None = None) -> int:
    """A folder's descriptor only remembers its path. A file for appending is locked, or two writers would collide."""
    path = _from(dir_fd, path)
    if flags & O_NOFOLLOW and _kind(path, follow=False) == modes.S_IFLNK:
        raise OSError(errno.ELOOP, "Is a link", native(path))
    if flags & O_DIRECTORY:
        if not modes.S_ISDIR(stat(path).st_mode):
            raise NotADirectoryError(errno.ENOTDIR, "Not a directory", native(path))
        descriptor = os.open(devnull, O_RDONLY)
    else:
        descriptor = os.open(native(path), flags & ~O_NOFOLLOW | os.O_BINARY, mode)
    _opened[descriptor] = path
    if flags & O_APPEND:
        lock(descriptor)
    return descriptor


def _from(folder: int | None, path: str) -> str:
    return path if folder is None else child(_opened[folder], path)


def close(descriptor: int) -> None:
    _opened.pop(descriptor, None)
    os.close(descriptor)


def lockf(descriptor: int, _command: int, _length: int) -> None:
    lock(descriptor)


def pread(descriptor: int, size: int, offset: int) -> bytes:
    lseek(descriptor, offset, os.SEEK_SET)
    return read(descriptor, size)


def pwrite(descriptor: int, data: bytes, offset: int) -> int:
    lseek(descriptor, offset, os.SEEK_SET)
    return write(descriptor, data)


def fchmod(descriptor: int, mode: int) -> None:
    chmod(_opened[descriptor], mode)


# Changes.


def chmod(path: str, mode: int) -> None:
    os.chmod(native(path), mode)


def utime(path: str, *, ns: tuple[int, int] | None = None) -> None:
    now = time.time_ns()
    os.utime(native(path), ns=ns or (now, now))


def mkdir(path: str, mode: int = 0o777, *, dir_fd: int | None = None) -> None:
    os.mkdir(native(_from(dir_fd, path)), mode)


def makedirs(path: str, mode: int = 0o777, exist_ok: bool = False) -> None:
    os.makedirs(native(path), mode, exist_ok)


def rmdir(path: str, *, dir_fd: int | None = None) -> None:
    os.rmdir(native(_from(dir_fd, path)))


def symlink(target: str, path: str, *, dir_fd: int | None = None) -> None:
    """It takes a privilege that most users lack, but any of them can make a junction."""
    path = _from(dir_fd, path)
    pointee = normal(target, posixpath.dirname(path))
    is_folder = _kind(pointee, follow=True) == modes.S_IFDIR
    try:
        os.symlink(native(target).replace("/", "\\"), native(path), is_folder)
    except OSError:
        if not is_folder:
            raise
        import _winapi  # lazy

        _winapi.CreateJunction(native(pointee), native(path))


def unlink(path: str, *, dir_fd: int | None = None) -> None:
    path = _from(dir_fd, path)
    _insist(lambda: os.unlink(native(path)), path)


def replace(source: str, target: str, *, src_dir_fd: int | None = None, dst_dir_fd: int | None = None) -> None:
    source = _from(src_dir_fd, source)
    target = _from(dst_dir_fd, target)
    _insist(lambda: os.replace(native(source), native(target)), target)


rename = replace


def _insist(change: Callable[[], None], doomed: str) -> None:
    """Windows lets no file go that is read-only, or that anyone has open."""
    deadline = time.monotonic() + PATIENCE
    mode = 0  # the file's own, once it has been made writable
    while True:
        try:
            return change()
        except PermissionError:
            if time.monotonic() > deadline:
                if mode:
                    chmod(doomed, mode)
                raise
            if _kind(doomed, follow=False) == modes.S_IFREG and not access(doomed, W_OK):
                mode = lstat(doomed).st_mode
                chmod(doomed, mode | modes.S_IWUSR)
            else:
                time.sleep(POLL)


class path:
    """As `os.path`."""

    basename = staticmethod(posixpath.basename)
    dirname = staticmethod(posixpath.dirname)
    normpath = staticmethod(posixpath.normpath)
    split = staticmethod(posixpath.split)

    @staticmethod
    def join(folder: str, name: str) -> str:
        return posixpath.join(from_native(folder), from_native(name))

    @staticmethod
    def relpath(path: str, start: str) -> str:
        return from_native(os.path.relpath(native(path), native(start)))

    @staticmethod
    def abspath(path: str | PathLike[str]) -> str:
        return normal(from_native(fspath(path)), getcwd())

    @staticmethod
    def realpath(given: str) -> str:
        """Also with each name in full and in its real letter case."""
        spelled = path.abspath(given)
        root = root_of(spelled, drives="")
        if not root or not path.isdir(root):
            return spelled
        real = _final_path(spelled)
        real_root = _final_path(root)
        # A drive that stands for a folder or a share keeps its letter, since it is not seen as a link.
        return root + real.removeprefix(real_root) if within(real, real_root) else real

    @staticmethod
    def expanduser(path: str) -> str:
        if path == "~" and not environ.get(HOME_VARIABLE):
            return _account_home()
        return from_native(os.path.expanduser(path))

    @staticmethod
    def exists(path: str) -> bool:
        return bool(_kind(path, follow=True))

    @staticmethod
    def lexists(path: str) -> bool:
        return bool(_kind(path, follow=False))

    @staticmethod
    def isdir(path: str) -> bool:
        return _kind(path, follow=True) == modes.S_IFDIR

    @staticmethod
    def isfile(path: str) -> bool:
        return _kind(path, follow=True) == modes.S_IFREG

    @staticmethod
    def islink(path: str) -> bool:
        return _kind(path, follow=False) == modes.S_IFLNK

    @staticmethod
    def getsize(path: str) -> int:
        return stat(path).st_size


def _final_path(spelled: str) -> str:
    """Some file systems can't name every file. Only for a link does that matter."""
    try:
        return from_native(os.path.realpath(native(spelled)))
    except OSError:
        if path.islink(spelled):
            raise
        folder, name = posixpath.split(spelled)
        return spelled if is_above_drives(folder) else child(_final_path(folder), name)


def _account_home() -> str:
    import ctypes  # lazy

    answer = ctypes.create_unicode_buffer(LONGEST_PROFILE)
    if ctypes.windll.shell32.SHGetFolderPathW(None, PROFILE, None, 0, answer):
        raise OSError("Windows doesn't say where the user's folder is")
    return from_native(answer.value)
