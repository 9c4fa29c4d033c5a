"""Which of the changes to files between two checkpoints are losses."""

from __future__ import annotations

from safeshell.base.limits import LimitError, UnanswerableError
from safeshell.base.paths import basename, parent, relative, within
from safeshell.known.secrets import is_precious
from safeshell.net.stamps import look_at, may_share_inode, stamp_of
from safeshell.net.worth import IGNORED
from safeshell.system import os
from safeshell.undo.databases import JOURNAL_ENDS, LOG_ENDS, files_of
from safeshell.undo.items import File
from safeshell.undo.save import is_blank
from safeshell.undo.store import MB
from safeshell.undo.versions import FOLDER, GONE, UNSAVED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.config import Config
    from safeshell.host import Host
    from safeshell.net.changes import Change
    from safeshell.undo.checkpoints import Checkpoint
    from safeshell.undo.store import Store

COMPARED_BYTES = 32 * MB  # A larger file is not looked for in git.
# Programs make and remove these as they run: a database's journal, a lock, an editor's backup.
PASSING_ENDS = (*JOURNAL_ENDS, ".lock", ".lck", ".sock", "~")


class Losses:
    """Tells losses from ordinary edits, builds, moves and commits."""

    def __init__(self, host: Host, config: Config, store: Store, earlier: Checkpoint, now: Checkpoint) -> None:
        self._host = host
        self._config = config
        self._store = store
        self._earlier = earlier
        self._now = now

    def among(self, changes: Sequence[Change], moved: Sequence[str], has_run: bool) -> list[Change]:
        """`moved` has the paths that the call is known to move to somewhere that lasts.

        Unless it `has_run`, a file that was written over may be the user's doing.
        """
        replaced = [change for change in changes if change.had_only_copy]
        ended = [change for change in replaced if self._has_ended(change) or (has_run and self._is_gutted(change))]
        if not ended:
            return []
        still_here = {seen["version"] for seen in self._now.files.values()} - {UNSAVED}
        rebuilt = {parent(change.path) for change in changes if not change.had_only_copy}
        ranks = self._earlier_ranks()
        lost = []
        for change in ended:
            is_elsewhere = change.before and change.before.version in still_here
            is_rebuilt = ranks.get(change.path) == IGNORED and parent(change.path) in rebuilt
            if not is_elsewhere and not is_rebuilt and not any(within(change.path, source) for source in moved):
                lost.append(change)
        files = [change.before for change in lost if isinstance(change.before, File)]
        kept = self._in_git(files)
        kept |= self._renamed([file for file in files if file.path not in kept], changes)
        return [change for change in lost if change.path not in kept]

    def _is_gutted(self, change: Change) -> bool:
        """Whether a precious file is still there, but without what made it so."""
        old = change.before
        new = self._now.item(change.path)
        if not isinstance(old, File) or not isinstance(new, File) or change.path not in self._earlier.files:
            return False
        if not is_precious(change.path) or change.path.endswith(PASSING_ENDS):
            return False
        from safeshell.net.precious import is_gutted  # lazy

        is_same_inode = may_share_inode(self._earlier.files[old.path]["stamp"], self._now.files[new.path]["stamp"])
        old_copy = self._store.object_path(old.digest)
        return is_gutted(change.path, old_copy, self._store.object_path(new.digest), is_same_inode)

    def _renamed(self, files: Sequence[File], changes: Sequence[Change]) -> set[str]:
        """The paths of those that live on under another name, a little changed. In a precious one, that matters."""
        gone = [file for file in files if file.path not in self._now.files and not is_precious(file.path)]
        new_items = [self._now.item(change.path) for change in changes if not change.had_only_copy]
        arrived = [item for item in new_items if isinstance(item, File)]
        if not gone or not arrived:
            return set()
        from safeshell.net.renames import renamed  # lazy

        return renamed(self._store, gone, arrived)

    def _has_ended(self, change: Change) -> bool:
        """Whether a file with something in it is gone, blank, or back to what is committed."""
        from safeshell.known.outputs import is_test_database  # lazy

        seen = self._earlier.files.get(change.path)
        if (seen and not seen["size"]) or is_test_database(basename(change.path).lower()):
            return False
        if change.path.endswith(PASSING_ENDS):
            return change.path.endswith(LOG_ENDS) and change.after == GONE and self._is_database_as_it_was(change.path)
        if change.after in (GONE, FOLDER) or is_blank(change.path):
            return True
        if seen is not None and change.path not in self._now.files:
            return self._has_same_head(change.path)
        return self._is_unwatched_and_clean(change.path)

    def _is_unwatched_and_clean(self, path: str) -> bool:
        """A file that git was told not to look at stays in the checkpoint, edited or not."""
        root = next((root for root, status in self._now.statuses.items() if path in status["unwatched"]), "")
        try:
            return bool(root) and relative(path, root) not in self._host.git(root).unwatched_edits()
        except (LimitError, UnanswerableError):
            return False

    def _is_database_as_it_was(self, log: str) -> bool:
        """If so, the log went without having been written into it."""
        database = files_of(log)[0]
        seen = self._earlier.files.get(database)
        return seen is not None and seen["stamp"] == stamp_of(look_at(database))

    def _has_same_head(self, path: str) -> bool:
        """If not, the file was most likely committed, after a formatter had been at it."""
        root = max([root for root in self._earlier.statuses if within(path, root)], key=len, default="")
        old, new = self._earlier.statuses.get(root), self._now.statuses.get(root)
        return bool(old and new and old["head"] and old["head"] == new["head"])

    def _earlier_ranks(self) -> dict[str, int]:
        trees = [*self._earlier.trees.values(), *[status["tree"] for status in self._earlier.statuses.values()]]
        return {path: rank for tree in trees for path, rank in tree["files"].items()}

    def _in_git(self, files: list[File]) -> set[str]:
        """The paths of those whose saved content a ref or a stash holds."""
        from safeshell.host.digests import blob_id  # lazy
        from safeshell.losses.survivors import Survivors  # lazy
        from safeshell.losses.twins import History  # lazy
        from safeshell.losses.zones import Zones  # lazy

        by_root: dict[str, list[File]] = {}
        held = set()
        try:
            for file in files:
                # A work tree that has been removed had its commits in the project's repository.
                if root := self._host.git_root(parent(file.path)) or self._host.git_root(self._now.root or "/"):
                    by_root.setdefault(root, []).append(file)
            for root, in_root in by_root.items():
                history = History(Zones(self._host, self._config), Survivors(self._host, ()), root)
                blobs = {}
                for file in in_root:
                    stored = self._store.object_path(file.digest)
                    if (size := os.path.getsize(stored)) <= COMPARED_BYTES:
                        blobs[file.path] = blob_id(stored, size, history.algorithm)
                reachable = history.holding(set(filter(None, blobs.values())), has_secrets=True)
                held |= {path for path, blob in blobs.items() if blob in reachable}
        except (OSError, LimitError, UnanswerableError):
            pass  # The rest count as lost, which at worst is a needless notice.
        return held
