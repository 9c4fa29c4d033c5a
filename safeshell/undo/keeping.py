"""Makes the snapshot of a command's foreseen losses. What can't be saved is left out, and the rest is still saved."""

from __future__ import annotations

from safeshell.base.limits import LimitError, UnanswerableError, cause_of
from safeshell.undo import databases
from safeshell.undo.save import item_at, new_snapshot, stamp_at
from safeshell.undo.store import MB, Store, Writer, check_deadline, check_size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.config import Config
    from safeshell.undo.items import Item, OnDisk
    from safeshell.undo.snapshots import Snapshot
    from safeshell.undo.stakes import Stakes

IN_GIT = "what only git has"  # stands among the unsaved for staged content, refs and stashes


class Keeper:
    def __init__(self, stakes: Stakes, config: Config, deadline: float) -> None:
        self._stakes = stakes
        self._config = config
        self._deadline = deadline
        self._items: list[Item] = []
        self._packs: dict[str, str] = {}
        self._size = 0
        self.unsaved: dict[str, str] = {}  # paths, each with the cause

    def save(self, command: str) -> Snapshot:
        """Raises OSError or LimitError, having saved nothing."""
        host = self._stakes.host
        # Saving stops early enough for the record to be written.
        with Writer(Store(host), self._config, self._deadline + 1) as writer:
            if self._stakes.in_git:
                self._keep_in_git(writer)
            for group in sorted(self._groups(), key=self._order):
                try:
                    self._keep(group, writer)
                except (OSError, LimitError) as error:
                    self.unsaved |= dict.fromkeys(group, cause_of(error))
            snapshot = new_snapshot(host, command, self._items, self._packs)
            if self._items:
                writer.commit(snapshot)
        return snapshot

    def _groups(self) -> list[list[str]]:
        """Each file alone, but a database's together."""
        files = self._stakes.files
        together = databases.groups_among([*files, *self._stakes.journals])
        grouped = {path for group in together for path in group}
        return together + [[path] for path in files if path not in grouped]

    def _order(self, group: list[str]) -> tuple[bool, int]:
        return self._stakes.needed.keys().isdisjoint(group), self._size_of(group)

    def _size_of(self, group: list[str]) -> int:
        return sum([found.st_size for found in map(self._stakes.host.stat, group) if found])

    def _keep(self, group: list[str], writer: Writer) -> None:
        config = self._config
        size = self._size_of(group)
        check_deadline(self._deadline)
        if len(self._items) >= config.undo_max_files:
            raise LimitError(f"it is more than {config.undo_max_files:,} files (undo_max_files)")
        check_size(self._size + size, config)

        def copy(path: str) -> OnDisk | None:
            return item_at(path, writer.keep)

        items = databases.at_one_moment(group[0], copy) if len(group) > 1 else filter(None, map(copy, group))
        for item in items:
            item.stamp = stamp_at(item.path) if self._stakes.files.get(item.path) else None
            self._items.append(item)
        self._size += size

    def _keep_in_git(self, writer: Writer) -> None:
        from safeshell.undo import git  # lazy
        from safeshell.undo.packs import keep_packs  # lazy

        try:
            items = git.items_for(self._stakes.in_git, self._deadline)
            self._packs = keep_packs(items, self._stakes.moving, writer, room=self._config.undo_max_mb * MB / 2)
            self._items += items
        except (OSError, LimitError, UnanswerableError) as error:
            self.unsaved[IN_GIT] = cause_of(error)
