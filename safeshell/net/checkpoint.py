"""Brings a project's checkpoint up to date. A file is read only if it has changed, and the most valuable go first."""

from __future__ import annotations

import stat
import time

from safeshell.base.limits import LimitError, cause_of
from safeshell.net.stamps import look_at, stamp_of, stamp_to_keep
from safeshell.net.survey import Survey, start_status
from safeshell.net.worth import EDITED, VALUABLE
from safeshell.undo.checkpoints import Checkpoint
from safeshell.undo.items import UNSAVED
from safeshell.undo.store import MB

TYPE_CHECKING = False
if TYPE_CHECKING:
    import os
    from collections.abc import Collection

    from safeshell.config import Config
    from safeshell.host import Host
    from safeshell.undo.checkpoints import Seen
    from safeshell.undo.store import Writer

SECONDS = 2.0  # for saving in one call. The next call goes on from there.
SHARE = 0.5  # of the store, that one project's checkpoint may fill
LARGE = 10 * MB  # Such a file waits for all smaller ones, whatever it is worth.
NO_TIME = "there has been no time to save it yet"
WITHHELD = "it was to be shredded"


class Checkpointer:
    """Looks at the project at `root`. Then `earlier` and `now` differ by what has happened since the last look."""

    def __init__(self, host: Host, config: Config, writer: Writer, root: str) -> None:
        self._host = host
        self._config = config
        self._writer = writer
        self.earlier = self.now = Checkpoint(root)
        self.ranks: dict[str, int] = {}  # of the files that were looked at
        self._found: dict[str, os.stat_result | None] = {}

    def take(self, only: str = "", withheld: Collection[str] = ()) -> None:
        """With `only`, the call can change just that file. If it is covered already, nothing else is looked at."""
        root = self.now.root
        status = None if only else start_status(self._host, root)
        self.earlier = self._writer.store.checkpoint(root)
        self.now = Checkpoint(root)
        if only in self.earlier.files:
            self._take_one(only)
        else:
            self._found = {path: look_at(path) for path in self.earlier.files}  # while git is at work
            survey = Survey(self._host, self._config, self.earlier, self.now)
            self.ranks = survey.ranks(start_status(self._host, root) if only else status)
            self._leave_out_disposable()
        self._save(withheld)

    def take_after_edit(self, path: str) -> None:
        """Looks at the one file that a call has written, which needs no git."""
        self.earlier = self._writer.store.checkpoint(self.now.root)
        self.now = Checkpoint(self.now.root)
        self._take_one(path)
        self._save(withheld=())

    def commit(self) -> None:
        if self.now.as_record() != self.earlier.as_record():
            self._writer.commit_checkpoint(self.now)

    def _take_one(self, path: str) -> None:
        self.now.trees = self.earlier.trees
        self.now.statuses = self.earlier.statuses
        self.now.files = {other: seen for other, seen in self.earlier.files.items() if other != path}
        self.now.gaps = {other: why for other, why in self.earlier.gaps.items() if other != path}
        self.ranks = {path: EDITED}

    def _leave_out_disposable(self) -> None:
        if self._config.disposable_paths:
            from safeshell.losses.zones import Zones  # lazy

            zones = Zones(self._host, self._config)
            self.ranks = {path: rank for path, rank in self.ranks.items() if not zones.is_configured_disposable(path)}

    def _save(self, withheld: Collection[str]) -> None:
        due: dict[str, os.stat_result] = {}
        for path in self.ranks:
            found = self._found.get(path) or look_at(path)
            seen = self.earlier.files.get(path)
            if path in withheld:
                self.now.gaps[path] = WITHHELD
            elif seen and seen["stamp"] == stamp_of(found) and seen["version"] != UNSAVED:
                self.now.files[path] = seen
            elif found and (stat.S_ISREG(found.st_mode) or stat.S_ISLNK(found.st_mode)):
                due[path] = found
        if due:
            self._save_by_worth(due)

    def _save_by_worth(self, due: dict[str, os.stat_result]) -> None:
        def order(path: str) -> tuple[bool, int, int]:
            return due[path].st_size > LARGE, max(self.ranks[path], VALUABLE), due[path].st_size

        deadline = time.monotonic() + SECONDS
        used = sum([seen["size"] for seen in self.now.files.values() if seen["version"] != UNSAVED])
        room = self._config.undo_store_mb * MB * SHARE - used
        halt = ""  # why nothing more can be saved
        for path in sorted(due, key=order):
            found = due[path]
            seen: Seen = {
                "stamp": stamp_to_keep(found),
                "version": UNSAVED,
                "mode": stat.S_IMODE(found.st_mode),
                "size": found.st_size,
            }
            self.now.files[path] = seen
            if time.monotonic() > deadline:
                halt = halt or NO_TIME
            if gap := self._too_large(found.st_size, room) or halt:
                self.now.gaps[path] = gap
                continue
            try:
                seen["version"] = self._keep(path)
                room -= found.st_size
            except (OSError, LimitError) as error:
                self.now.gaps[path] = cause_of(error)
                if not isinstance(error, OSError) or error.filename != path:  # The store is at fault.
                    halt = cause_of(error)

    def _too_large(self, size: int, room: float) -> str:
        if size > self._config.undo_max_mb * MB:
            return f"it is more than {self._config.undo_max_mb:,} MB (undo_max_mb)"
        return "the project's share of the store is full (undo_store_mb)" if size > room else ""

    def _keep(self, path: str) -> str:
        from safeshell.undo.save import item_at  # lazy

        item = item_at(path, self._writer.keep)
        return item.version if item and item.kind != "dir" else UNSAVED
