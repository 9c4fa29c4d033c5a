"""Starts git's status, which is most of a checkpoint's time, so that the rest can be done meanwhile."""

from __future__ import annotations

import time

from safeshell.base.limits import LimitError, UnanswerableError
from safeshell.base.paths import child
from safeshell.host import state_files
from safeshell.host.git_runner import GitRunner
from safeshell.net import index_copy
from safeshell.net.stamps import look_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host
    from safeshell.host.git_process import Reply

STATUS = """status --porcelain=v2 -z --branch --no-ahead-behind --no-renames --ignore-submodules=all
    --ignored=matching --untracked-files=normal""".split()
FRESH_SECONDS = 2.0  # for which a status that was started ahead may wait to be taken


class StatusRun:
    """Git's status of one repository. Whoever makes one must ask for its `reply`, or `stop` it."""

    def __init__(self, host: Host, root: str) -> None:
        self.started = time.time_ns()
        self._git = GitRunner(host, root)
        self._copy = index_copy.copy_of(host, self._git.folder.path + "/index")
        self._index = self._copy and state_files.path_of(host, self._copy)
        self._process = self._git.start(*STATUS, reads_files=True, index=self._index)

    def stop(self) -> None:
        self._process.stop()
        if self._copy:  # A lock that is left would keep git from ever refreshing the copy.
            state_files.remove(self._git.host, self._copy + ".lock")

    def reply(self) -> Reply:
        """If the copy of the index has been damaged or cleared away, git is asked again with its own."""
        reply = self._process.reply()
        if not self._index or (not reply.status and look_at(self._index)):
            return reply
        state_files.remove(self._git.host, self._copy)
        return self._git.start(*STATUS, reads_files=True).reply()


def start_status(host: Host, root: str) -> StatusRun | None:
    """None if there is no repository, or no git that can be started."""
    try:
        return StatusRun(host, root) if host.kind(child(root, ".git")) else None
    except (LimitError, UnanswerableError):
        return None


class Ahead:
    """A project's status, started before the rest of the net is even loaded. Leaving `with` ends it if it is unused."""

    def __init__(self, host: Host, root: str) -> None:
        self._root = root
        self._started = time.time()
        self._process = start_status(host, root) if root else None

    def __enter__(self) -> Ahead:
        return self

    def __exit__(self, *_: object) -> None:
        if self._process:
            self._process.stop()

    def take(self, root: str, last_look: float) -> StatusRun | None:
        """None if it is of another project, or older than the `last_look`, which another hook may have had since."""
        if root != self._root or last_look >= self._started or time.time() > self._started + FRESH_SECONDS:
            return None
        process = self._process
        self._process = None
        return process
