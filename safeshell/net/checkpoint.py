"""Brings a project's checkpoint up to date. A file is read only if it has changed, and the most valuable go first."""

from __future__ import annotations

import stat
import time

from safeshell.base.limits import LimitError, cause_of
from safeshell.base.paths import lineage, within
from safeshell.net.histories import Histories, differs, has_stayed
from safeshell.net.pointed import Pointers
from safeshell.net.stamps import TOO_FRESH, all_hold, is_unchanged_since, look_at, stamp_of, stamp_to_keep
from safeshell.net.status import start_status
from safeshell.net.survey import Survey
from safeshell.net.worth import EDITED, VALUABLE
from safeshell.system import os
from safeshell.undo import databases
from safeshell.undo.checkpoints import NO_TIME, Checkpoint
from safeshell.undo.store import MB
from safeshell.undo.versions import UNSAVED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from safeshell.config import Config
    from safeshell.host import Host
    from safeshell.net.status import Ahead
    from safeshell.undo.checkpoints import Seen
    from safeshell.undo.items import File, OnDisk, Symlink
    from safeshell.undo.store import Writer

SECONDS = 2.0  # for saving in one call. The next call goes on from there.
SHARE = 0.5  # of the store, that one project's checkpoint may fill
SHARE_ASIDE = 0.1  # and that of a root in which no call runs
LARGE = 10 * MB  # Such a file waits for all smaller ones, whatever it is worth.
WITHHELD = "it was to be shredded"


class Checkpointer:
    """Looks at the project at `root`. Then `earlier` and `now` differ by what has happened since the last look."""

    def __init__(self, host: Host, config: Config, writer: Writer, root: str, is_aside: bool = False) -> None:
        self.is_aside = is_aside  # whether it is not the root in which the call runs
        self.is_current = True  # False if `now` has a file as it was, and not as it is
        self._host = host
        self._config = config
        self._writer = writer
        self.earlier = self.now = Checkpoint(root)
        self.ranks: dict[str, int] = {}  # of the files that were looked at
        self._withheld: list[File | Symlink] = []  # the earlier copies of what is to be shredded
        self._found: dict[str, os.stat_result | None] = {}

    def take(self, only: str = "", withheld: Collection[str] = (), ahead: Ahead | None = None) -> None:
        """With `only`, the call can change just that file. If we know how that stands, git is not asked."""
        root = self.now.root
        stored = look_at(self._writer.store.checkpoint_path(root))
        status = ahead.take(root, stored.st_mtime if stored else 0) if ahead and not only else None
        self.earlier = self._writer.store.checkpoint(root)
        self.now = Checkpoint(root)
        is_new = bool(only and self.earlier.statuses) and not look_at(only)
        is_one_enough = is_new or only in self.earlier.files or self._is_still_clean(only)
        if is_one_enough:
            self._take_one(only)
            if only not in self.earlier.files:
                self.ranks = {}
        else:
            status = status or start_status(self._host, root)
            self._found = {path: look_at(path) for path in self.earlier.files}  # while git is at work
            survey = Survey(self._host, self._config, self.earlier, self.now)
            self.ranks = survey.ranks(status)
            self._leave_out_disposable()
        self._save(withheld)
        self._withheld = list(filter(None, map(self.earlier.item, withheld)))
        if not is_one_enough:
            histories = Histories(self._host, self._writer, self.earlier, self.now)
            histories.update(self._room(), largest=self._config.undo_max_mb * MB)

    def take_after_edit(self, path: str, copy: str = "") -> None:
        """Looks at the one file that a call has written, which needs no git. A `copy` has it as the call left it."""
        self.earlier = self._writer.store.checkpoint(self.now.root)
        self.now = Checkpoint(self.now.root)
        self._take_one(path)
        self._save(withheld=())
        if copy:
            self._go_back_to(copy, path)

    def _go_back_to(self, copy: str, path: str) -> None:
        """If a file no longer is as its copy has it, `now` takes the copy. The next look finds what happened since."""
        try:
            version = self._keep(copy)
        except LimitError as error:  # Every later hook would meet the same copy, and fail at it again.
            version = UNSAVED
            self.now.gaps[path] = cause_of(error)
        seen = self.now.files.get(path)
        if seen and seen["version"] == version != UNSAVED:
            return
        self.is_current = False
        found = os.lstat(copy)
        model = self.earlier.files.get(path) or seen
        mode = model["mode"] if model else stat.S_IMODE(found.st_mode)
        self.now.files[path] = {"stamp": TOO_FRESH, "version": version, "mode": mode, "size": found.st_size}

    @property
    def has_new_history(self) -> bool:
        """Whether anything may have left a repository."""
        return any(differs(old, self.now.histories.get(root)) for root, old in self.earlier.histories.items())

    def commit(self) -> None:
        if self.now.as_record() != self.earlier.as_record():
            self._writer.commit_checkpoint(self.now)
        if self._withheld:
            from safeshell.undo.upkeep import erase  # lazy

            erase(self._writer.store, self._withheld)

    def _is_still_clean(self, path: str) -> bool:
        """Whether git did not name a file when last asked, and neither it nor its repository has changed since."""
        root = max([root for root in self.earlier.statuses if within(path, root)], key=len, default="")
        history = self.earlier.histories.get(root)
        if not history or not self.earlier.covers(path) or not has_stayed(history):
            return False
        since = self.earlier.statuses[root]["since"]
        return all(is_unchanged_since(one, since) for one in lineage(path) if within(one, root))

    def _take_one(self, path: str) -> None:
        self.now.trees = self.earlier.trees
        self.now.statuses = self.earlier.statuses
        self.now.histories = self.earlier.histories
        self.now.pointed = {other: stamp for other, stamp in self.earlier.pointed.items() if other != path}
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
        groups = databases.groups_among(self.ranks)
        self.ranks |= {path: VALUABLE for group in groups for path in group if path not in self.ranks}
        edited = {path for path, rank in self.ranks.items() if rank == EDITED}
        pointers = Pointers(self._host, self.earlier, self.now.statuses, edited, self._config.undo_max_mb * MB)
        for path in self.ranks:
            found = self._found.get(path) or look_at(path)
            seen = self.earlier.files.get(path)
            if path in withheld:
                self.now.gaps[path] = WITHHELD
            elif seen and seen["stamp"] == stamp_of(found) and seen["version"] != UNSAVED:
                self.now.files[path] = seen
            elif found and pointers.stand_for(path, found):
                self.now.pointed[path] = stamp_to_keep(found)
            elif found and (stat.S_ISREG(found.st_mode) or stat.S_ISLNK(found.st_mode)):
                due[path] = found
        if due:
            self._save_by_worth(due)
        for group in groups:
            if not due.keys().isdisjoint(group):
                self._settle_database(group)

    def _settle_database(self, group: list[str]) -> None:
        """Its files are saved as they were at one moment, or not at all."""
        files = {path: self.now.files[path] for path in group if path in self.now.files}
        gap = next((self.now.gaps[path] for path in group if path in self.now.gaps), "")
        if not gap and not all_hold({path: seen["stamp"] for path, seen in files.items()}):
            try:
                versions = {item.path: item.version for item in databases.at_one_moment(group[0], self._copy)}
                for path, seen in files.items():
                    self.now.files[path] = _with_version(seen, versions.get(path, UNSAVED))
            except (OSError, LimitError) as error:
                gap = cause_of(error)
        for path, seen in files.items() if gap else ():
            self.now.files[path] = _with_version(seen, UNSAVED)
            self.now.gaps[path] = gap

    def _save_by_worth(self, due: dict[str, os.stat_result]) -> None:
        def order(path: str) -> tuple[bool, int, int]:
            return due[path].st_size > LARGE, max(self.ranks[path], VALUABLE), due[path].st_size

        deadline = time.monotonic() + SECONDS
        room = self._room()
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

    def _room(self) -> float:
        """What the saved files leave of the project's share of the store."""
        used = sum([seen["size"] for seen in self.now.files.values() if seen["version"] != UNSAVED])
        return self._config.undo_store_mb * MB * (SHARE_ASIDE if self.is_aside else SHARE) - used

    def _too_large(self, size: int, room: float) -> str:
        if size > self._config.undo_max_mb * MB:
            return f"it is more than {self._config.undo_max_mb:,} MB (undo_max_mb)"
        return "the project's share of the store is full (undo_store_mb)" if size > room else ""

    def _keep(self, path: str) -> str:
        item = self._copy(path)
        return item.version if item and item.kind != "dir" else UNSAVED

    def _copy(self, path: str) -> OnDisk | None:
        from safeshell.undo.save import item_at  # lazy

        return item_at(path, self._writer.keep)


def _with_version(seen: Seen, version: str) -> Seen:
    changed = seen.copy()
    changed["version"] = version
    return changed
