"""Facts about this machine: the only part of the analysis that does I/O. It changes nothing.

It runs only git and, to judge a kill, the programs that list processes.
An empty answer always means that nothing is there. A look-up that fails in any other way raises UnanswerableError.
"""

from __future__ import annotations

import errno
import stat
import sys
import time

from safeshell.base import limits
from safeshell.base.holes import is_known, pieces, without_holes
from safeshell.base.paths import WSL_DRIVES, lineage
from safeshell.known.clients import CLAUDE
from safeshell.system import HOME_VARIABLE, IS_WINDOWS, from_native, native, os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Literal

    from safeshell.host.git import Git

    Kind = Literal["file", "dir", "link", "other", ""]  # of what is at a path: "" if nothing is

KINDS: dict[int, Kind] = {stat.S_IFREG: "file", stat.S_IFDIR: "dir", stat.S_IFLNK: "link"}
LISTING_COST = 4  # Opening a directory takes about as long as this many of its entries.
NOTHING_THERE = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP)
LONGEST_NAME = 255  # bytes
WSL_SYSTEM = "/c/windows/system32"


class FileError(limits.UnanswerableError):
    """A look-up of one path failed. `why` follows the file's name in a sentence, as "is too large" does."""

    def __init__(self, path: str, why: str) -> None:
        super().__init__(f"{path} {why}")
        self.path = path
        self.why = why


class ForbiddenError(FileError):
    """We lack the permission. So does the client, which runs as the same user; a command under sudo doesn't."""


class TooLargeError(FileError):
    """A file is past the limit for reading it whole."""


def failure(path: str, error: OSError, action: str) -> FileError:
    """Our error for the system's. `action` is what the path can't be, such as "read"."""
    why = f"can't be {action} ({(error.strerror or str(error)).lower()})"
    return ForbiddenError(path, why) if isinstance(error, PermissionError) else FileError(path, why)


def _is_absence(path: str, error: OSError) -> bool:
    if error.errno == errno.ENAMETOOLONG:  # A file may lie deeper than a path can spell, but no name is that long.
        return not is_known(path) or any(len(os.fsencode(name)) > LONGEST_NAME for name in path.split("/"))
    return error.errno in NOTHING_THERE


def _kind_of(entry: os.DirEntry[str]) -> Kind:
    """From the listing alone, with no further call to the system. So a FIFO or a device counts as a file."""
    if entry.is_symlink():
        return "link"
    return "dir" if entry.is_dir() else "file"


def _wsl_drives(environ: Mapping[str, str]) -> str:
    """WSL's settings can move them from /mnt. Its PATH shows where to."""
    folders = environ.get("PATH", "").split(":") if "WSL_DISTRO_NAME" in environ else []
    mounted = (folder[: -len(WSL_SYSTEM)] for folder in folders if folder.lower().endswith(WSL_SYSTEM))
    return next(mounted, WSL_DRIVES)


def _own_environ() -> Mapping[str, str]:
    """Git Bash sets HOME for itself, where Windows has none."""
    return {"HOME": os.path.expanduser("~"), **os.environ} if IS_WINDOWS else os.environ


class Host:
    """Answers are remembered, so a host serves one command and is then dropped.

    `workspace` is the project's directory and any others, for clients that name them in the event.
    """

    bsd = sys.platform == "darwin"  # BSD tools, and disks that ignore letter case
    windows = IS_WINDOWS  # native Windows, where our paths are those of `base.windows_paths`

    def __init__(
        self,
        cwd: str | os.PathLike[str] | None = None,
        environ: Mapping[str, str] | None = None,
        workspace: Sequence[str] = (),
    ) -> None:
        self.environ = _own_environ() if environ is None else environ
        self.cwd = os.path.abspath("." if cwd is None else cwd)
        self.workspace = [from_native(path) if isinstance(path, str) else path for path in workspace]
        self.drives = "" if self.windows else _wsl_drives(self.environ)  # where Windows' drives are mounted
        self.session = ""  # the client's id, if a client is about to make the call
        self.turn = ""  # and its id for the user's last prompt, if it gives one
        self.budget = limits.Budget()
        self.waited = 0.0  # seconds, for git in all repositories
        self.gits: dict[str, Git] = {}  # by root
        self.program_folders: list[str] | None = None  # for `programs`
        self._stats: dict[str, os.stat_result | None] = {}
        self._listings: dict[str, dict[str, Kind]] = {}
        self._unlisted: dict[str, FileError] = {}  # the directories that we have failed to list
        self.has_met_closed = False  # whether a look-up has failed for lack of permission
        self._is_shut_out = False
        self._home: str | None = None
        self._project: str | None = None

    def shut_out(self) -> None:
        """From now on, a folder that we can't enter holds nothing, as for any program with only our rights."""
        self._is_shut_out = True
        self._unlisted.clear()
        self.budget = limits.Budget()

    # The user's places.

    @property
    def home(self) -> str:
        if self._home is None:
            self._home = self.real(self.environ.get(HOME_VARIABLE) or os.path.expanduser("~"))
        return self._home

    @property
    def project(self) -> str:
        """The project's root, or "" if that would be the home or a parent of it."""
        if self._project is None:
            start = self.real(self.client_directory)
            roots = (self.git_root(start), start)
            self._project = next((root for root in roots if root and self.can_be_project(root)), "")
        return self._project

    @property
    def client_directory(self) -> str:
        """Where the client was started, and so where its project settings are."""
        if self.workspace:
            return self.workspace[0]
        return from_native(self.environ.get(CLAUDE.project_variable) or self.cwd)

    def can_be_project(self, path: str) -> bool:
        """Neither the home nor a directory above it can."""
        return not (self.home + "/").startswith(path.rstrip("/") + "/")

    def home_of(self, user: str) -> str:
        """As `~user` expands: unchanged if there is no such user."""
        return os.path.expanduser("~" + user)

    # Files.

    def real(self, path: str) -> str:
        """An absolute path with its symbolic links followed, as far as they can be seen.

        On Windows, each name is also as it is stored.
        """
        is_normal = path.startswith("/") and {"", ".", ".."}.isdisjoint(path[1:].split("/"))
        try:
            if is_normal and not IS_WINDOWS and all(self.kind(above) != "link" for above in lineage(path)):
                return path  # The usual case, from answers that are remembered.
        except ForbiddenError:
            pass  # Any question about what is at the path will fail in its turn.
        try:
            return os.path.realpath(path)
        except OSError as error:
            raise failure(path, error, "followed") from error

    def stat(self, path: str) -> os.stat_result | None:
        """Of the link itself, for a symbolic link. None if nothing is there."""
        if self._unlisted and not is_known(path):
            self._refuse_unlisted(path)
        if path not in self._stats:
            try:
                self._stats[path] = os.lstat(path)
            except ValueError:  # No file can have such a name.
                self._stats[path] = None
            except OSError as error:
                if not _is_absence(path, error) and not self._is_out_of_reach(path, error):
                    raise failure(path, error, "looked at") from error
                self._stats[path] = None
        return self._stats[path]

    def _is_out_of_reach(self, path: str, error: OSError) -> bool:
        """A folder that can be entered but not listed hides nothing from a program that knows the names."""
        if error.errno != errno.EACCES or self.may_look_at(path):
            return False
        self.has_met_closed = True
        return self._is_shut_out

    def may_look_at(self, path: str) -> bool:
        """Whether we may enter all the folders on the way to a path."""
        try:
            os.lstat(path)
        except OSError as error:
            return error.errno != errno.EACCES
        return True

    def _refuse_unlisted(self, path: str) -> None:
        """A hole stands for the names in a directory that can't be listed, so there it is not simply missing."""
        _, start = pieces(path)[0]
        if error := self._unlisted.get(start.rpartition("/")[0] or "/"):
            raise error.with_traceback(None)

    def kind(self, path: str) -> Kind:
        found = self.stat(path)
        return KINDS.get(stat.S_IFMT(found.st_mode), "other") if found else ""

    def may_exist(self, path: str) -> bool:
        try:
            return bool(self.kind(path))
        except FileError:
            return True

    def age(self, found: os.stat_result) -> float:
        """Seconds since a file was last changed."""
        return time.time() - found.st_mtime

    def link_target(self, path: str) -> str:
        try:
            return os.readlink(path)
        except OSError as error:
            raise failure(path, error, "followed") from error

    def entries(self, path: str) -> dict[str, Kind]:
        """The names in a directory, with their kinds. Empty if no directory is there."""
        if path not in self._listings:
            try:
                listing = self._list(path)
            except FileError as error:
                self._unlisted[path] = error
                raise
            self._listings[path] = listing
            self.budget.spend("FILES", LISTING_COST + len(listing))
        return self._listings[path]

    def first_entries(self, path: str, most: int) -> dict[str, Kind]:
        """As `entries`, but only the first so many, for a directory that may hold millions. They aren't remembered."""
        return self._list(path, most)

    def _list(self, path: str, most: int = sys.maxsize) -> dict[str, Kind]:
        if self._unlisted and not is_known(path):
            self._refuse_unlisted(path)
        try:
            with os.scandir(path) as found:
                return {entry.name: _kind_of(entry) for _, entry in zip(range(most), found, strict=False)}
        except ValueError:
            return {}
        except OSError as error:
            if _is_absence(path, error) or self._is_out_of_reach(path + "/.", error):
                return {}
            raise failure(path, error, "listed") from error

    def read(self, path: str, size: int | None = None) -> str | None:
        """A file's text, or None if no file is there. FIFOs and devices are never opened.

        With `size`, it is the first so many bytes, or with -1 all of them. Without, a large file is an error.
        """
        path = self.real(path)
        found = self.stat(path)
        if found is None or stat.S_ISDIR(found.st_mode):
            return None
        if not stat.S_ISREG(found.st_mode):
            if stat.S_ISCHR(found.st_mode) and found.st_rdev == os.stat("/dev/null").st_rdev:
                return ""  # Sandboxes lay the null device over the files that they hide.
            raise FileError(path, "is not a regular file")
        try:
            with open(native(path), "rb") as file:
                data = file.read(limits.SIZE + 1 if size is None else size)
        except OSError as error:
            raise failure(path, error, "read") from error
        if size is None and len(data) > limits.SIZE:
            raise TooLargeError(path, "is too large")
        return without_holes(data.decode(errors="surrogateescape"))

    # Repositories.

    def git_root(self, path: str) -> str:
        """The nearest directory at or above `path` that has a `.git`, or ""."""
        while path and not self.kind(path + "/.git"):
            path = path.rpartition("/")[0]
        return path

    def git(self, root: str) -> Git:
        """The repository whose work tree, or bare directory, is `root`."""
        if root not in self.gits:
            from safeshell.host.git import Git  # lazy

            self.gits[root] = Git(self, root)
        return self.gits[root]
