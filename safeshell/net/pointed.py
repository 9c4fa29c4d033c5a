"""Files that only look edited. Git is asked with its filters off, so an LFS file does once its time has changed."""

from __future__ import annotations

import stat
import time

from safeshell.base.paths import within
from safeshell.host.git_folder import GitFolder
from safeshell.net.stamps import stamp_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    import os
    from collections.abc import Collection

    from safeshell.host import Host
    from safeshell.undo.checkpoints import Checkpoint

SECONDS = 2.0  # for comparing in one call. What is left counts as edited.


class Pointers:
    """For the files that git calls `edited`, in the repositories at `roots`. None of over `largest` bytes is read."""

    def __init__(self, host: Host, earlier: Checkpoint, roots: Collection[str], edited: set[str], largest: int) -> None:
        self._host = host
        self._earlier = earlier
        self._roots = roots
        self._edited = edited
        self._largest = largest
        self._deadline = time.monotonic() + SECONDS
        self._staged: dict[str, dict[str, str]] = {}  # by root and path

    def stand_for(self, path: str, found: os.stat_result) -> bool:
        """Whether the index has a pointer to just what the file holds."""
        if path not in self._edited or not stat.S_ISREG(found.st_mode):
            return False
        if self._earlier.pointed.get(path) == stamp_of(found):
            return True
        root = max([root for root in self._roots if within(path, root)], key=len, default="")
        if not root or found.st_size > self._largest:
            return False
        if not self._host.kind(GitFolder(self._host, root).common + "/lfs/objects"):
            return False
        from safeshell.undo import lfs  # lazy

        if root not in self._staged:
            in_root = [one for one in self._edited if within(one, root)]
            self._staged[root] = lfs.staged_pointers(root, in_root, self._deadline)
        return time.monotonic() < self._deadline and lfs.stands_for(self._staged[root].get(path, ""), path)
