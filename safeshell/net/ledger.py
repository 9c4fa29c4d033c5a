"""Turns what has changed since the last checkpoint into snapshots, each laid at the door of its call."""

from __future__ import annotations

from safeshell.net import notices, turns
from safeshell.net.changes import Change, Losses, version_at
from safeshell.undo.items import InGit, OnDisk
from safeshell.undo.save import folder_modes, new_snapshot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.config import Config
    from safeshell.host import Host
    from safeshell.host.sessions import Session
    from safeshell.net.checkpoint import Checkpointer
    from safeshell.net.pending import Pending
    from safeshell.undo.snapshots import Outcome, Snapshot
    from safeshell.undo.store import Writer

NO_CALL = "(between calls)"


class Ledger:
    def __init__(self, host: Host, config: Config, writer: Writer, look: Checkpointer) -> None:
        self._host = host
        self._writer = writer
        self._look = look
        self._losses = Losses(host, config, writer.store, look.earlier, look.now)

    def between_calls(self, changes: Sequence[Change]) -> None:
        """The user's changes, or those of a program that was left running. What they replaced is kept all the same."""
        if replaced := [change for change in changes if change.before]:
            self._writer.commit(self._snapshot(NO_CALL, replaced, "between"))

    def of_call(
        self, call: Pending, session: Session, changes: Sequence[Change], outcome: Outcome, is_over: bool
    ) -> None:
        """Adds the notice, if one is due, to those that the call has yet to tell."""
        foreseen = self._writer.store.snapshot(call["snapshot"]) if is_over and call["snapshot"] else None
        if foreseen:
            changes = self._with_foreseen(changes, foreseen)
        snapshot = self._snapshot(call["command"], changes, outcome)
        snapshot.cwd = call["cwd"]
        snapshot.session = call["session"]
        snapshot.was_asked = call["was_asked"]
        if foreseen:
            self._take_over(snapshot, foreseen)
        lost = self._losses.among(changes, call["moved"])
        snapshot.lost = [change.path for change in lost if change.before]
        if snapshot.items or snapshot.left:
            self._writer.commit(snapshot)
        elif foreseen:
            self._writer.forget(foreseen)

        approved = {item.path for item in foreseen.items} if foreseen and call["was_asked"] else set()
        news = [change for change in lost if change.path not in approved and not turns.is_own(session, change)]
        if news:
            call["untold"].append(notices.of_files(snapshot, news))

    def _snapshot(self, command: str, changes: Sequence[Change], outcome: Outcome) -> Snapshot:
        snapshot = new_snapshot(self._host, command, [change.before for change in changes if change.before], {})
        snapshot.project = self._look.now.root or snapshot.project
        snapshot.outcome = outcome
        snapshot.left = {change.path: change.after for change in changes}
        return snapshot

    def _with_foreseen(self, changes: Sequence[Change], foreseen: Snapshot) -> list[Change]:
        """Adds what the checkpoint doesn't cover, such as files outside the project."""
        by_path = {change.path: change for change in changes}
        for item in foreseen.items:
            if isinstance(item, OnDisk) and not (item.path in by_path and by_path[item.path].before):
                is_covered = self._look.earlier.item(item.path) is not None
                if not is_covered and (after := version_at(item.path)) != item.version:
                    by_path[item.path] = Change(item.path, item, after, had_only_copy=item.kind != "dir")
        return list(by_path.values())

    def _take_over(self, snapshot: Snapshot, foreseen: Snapshot) -> None:
        """One call has one snapshot, under the id that it was first given."""
        snapshot.id = foreseen.id
        snapshot.restored = foreseen.restored
        snapshot.items = [*snapshot.items, *[item for item in foreseen.items if isinstance(item, InGit)]]
        snapshot.packs = foreseen.packs
        snapshot.folders = folder_modes(self._host, snapshot.items) | foreseen.folders
