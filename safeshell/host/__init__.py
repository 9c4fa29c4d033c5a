"""Facts about this machine: the only part of the analysis that does I/O. It changes nothing and runs only git."""

from __future__ import annotations

import os
import stat
import sys
import time

from safeshell.base import limits
from safeshell.base.holes import without_holes
from safeshell.base.paths import lineage
from safeshell.known.clients import CLAUDE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Literal

    from safeshell.host.git import Git

    Kind = Literal["file", "dir", "link", "other", ""]  # of what is at a path: "" if nothing is

KINDS: dict[int, Kind] = {stat.S_IFREG: "file", stat.S_IFDIR: "dir", stat.S_IFLNK: "link"}
LISTING_COST = 4  # Opening a directory takes about as long as this many of its entries.


def _kind_of(entry: os.DirEntry[str]) -> Kind:
    """From the listing alone, with no further call to the system. So a FIFO or a device counts as a file."""
    if entry.is_symlink():
        return "link"
    return "dir" if entry.is_dir() else "file"


class Host:
    """Answers are remembered, so a host serves one command and is then dropped.

    `workspace` is the project's directory and any others, for clients that name them in the event.
    """

    bsd = sys.platform == "darwin"  # BSD tools, and disks that ignore letter case

    def __init__(
        self,
        cwd: str | os.PathLike[str] | None = None,
        environ: Mapping[str, str] | None = None,
        workspace: Sequence[str] = (),
    ) -> None:
        self.environ = os.environ if environ is None else environ
        self.cwd = os.path.abspath("." if cwd is None else cwd)
        self.workspace = workspace
        self.budget = limits.Budget()
        self.waited = 0.0  # seconds, for git in all repositories
        self.gits: dict[str, Git] = {}  # by root
        self._stats: dict[str, os.stat_result | None] = {}
        self._listings: dict[str, dict[str, Kind]] = {}
        self._home: str | None = None
        self._project: str | None = None

    # The user's places.

    @property
    def home(self) -> str:
        if self._home is None:
            self._home = self.real(self.environ.get("HOME") or os.path.expanduser("~"))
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
        return self.workspace[0] if self.workspace else self.environ.get(CLAUDE.project_variable) or self.cwd

    def can_be_project(self, path: str) -> bool:
        """Neither the home nor a directory above it can."""
        return not (self.home + "/").startswith(path.rstrip("/") + "/")

    def home_of(self, user: str) -> str:
        """As `~user` expands: unchanged if there is no such user."""
        return os.path.expanduser("~" + user)

    # Files.

    def real(self, path: str) -> str:
        """An absolute path with its symbolic links followed."""
        is_normal = path.startswith("/") and {"", ".", ".."}.isdisjoint(path[1:].split("/"))
        if is_normal and all(self.kind(above) != "link" for above in lineage(path)):
            return path  # The usual case, from answers that are remembered.
        return os.path.realpath(path)

    def stat(self, path: str) -> os.stat_result | None:
        """Of the link itself, for a symbolic link."""
        if path not in self._stats:
            try:
                self._stats[path] = os.lstat(path)
            except (OSError, ValueError):
                self._stats[path] = None
        return self._stats[path]

    def kind(self, path: str) -> Kind:
        found = self.stat(path)
        return KINDS.get(stat.S_IFMT(found.st_mode), "other") if found else ""

    def age(self, found: os.stat_result) -> float:
        """Seconds since a file was last changed."""
        return time.time() - found.st_mtime

    def link_target(self, path: str) -> str:
        try:
            return os.readlink(path)
        except OSError as error:
            raise limits.UnanswerableError(f"the link {path} can't be read") from error

    def entries(self, path: str) -> dict[str, Kind]:
        """The names in a directory, with their kinds. Empty if it can't be listed."""
        if path not in self._listings:
            try:
                with os.scandir(path) as found:
                    listing = {entry.name: _kind_of(entry) for entry in found}
            except (OSError, ValueError):
                listing = {}
            self._listings[path] = listing
            self.budget.spend("FILES", LISTING_COST + len(listing))
        return self._listings[path]

    def read(self, path: str, size: int = limits.SIZE + 1) -> str | None:
        """Up to `size` bytes of a regular file, as text. FIFOs and devices are never opened."""
        path = self.real(path)
        if self.kind(path) != "file":
            return None
        try:
            with open(path, "rb") as file:
                return without_holes(file.read(size).decode(errors="surrogateescape"))
        except OSError:
            return None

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
