"""Turns what has changed since the last checkpoint into snapshots, each laid at the door of its call."""

from __future__ import annotations

from safeshell.net import notices
from safeshell.net.changes import Change
from safeshell.net.credit import is_own
from safeshell.net.endings import Losses
from safeshell.undo.databases import files_of
from safeshell.undo.items import OnDisk, label
from safeshell.undo.save import folder_modes, new_snapshot, version_at
from safeshell.undo.store import MB

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Sequence

    from safeshell.config import Config
    from safeshell.host import Host
    from safeshell.host.sessions import Session
    from safeshell.net.history_changes import HistoryChanges
    from safeshell.net.look import Look
    from safeshell.net.pending import Pending
    from safeshell.undo.items import Item
    from safeshell.undo.snapshots import Outcome, Snapshot
    from safeshell.undo.store import Writer

NO_CALL = "(between calls)"


class Ledger:
    def __init__(self, host: Host, config: Config, writer: Writer, look: Look) -> None:
        self._host = host
        self._writer = writer
        self._look = look
        self._config = config
        self._losses = Losses(host, config, writer.store, look.earlier, look.now)

    def between_calls(self, changes: Sequence[Change], with_history: bool) -> None:
        """The user's changes, or those of a program that was left running. What they replaced is kept all the same."""
        snapshot = self._snapshot(NO_CALL, [change for change in changes if change.before], "between")
        if with_history and self._look.has_new_history:
            self._add_history(snapshot, None, with_history)
        if snapshot.items:
            self._writer.commit(snapshot)

    def of_call(
        self,
        call: Pending,
        session: Session,
        changes: Sequence[Change],
        outcome: Outcome,
        is_over: bool,
        with_history: bool,
    ) -> None:
        """Adds the notices that are due to those that the call has yet to tell."""
        foreseen = self._writer.store.archive.snapshot(call["snapshot"]) if is_over and call["snapshot"] else None
        if foreseen:
            changes = self._with_foreseen(changes, foreseen, claimed=call["claimed"])
        snapshot = self._snapshot(call["command"], changes, outcome, foreseen)
        snapshot.project = call["root"] or snapshot.project
        snapshot.time = call["ended"] or snapshot.time
        snapshot.cwd = call["cwd"]
        snapshot.session = call["session"]
        snapshot.was_asked = call["was_asked"]
        has_run = outcome == "ran" or not (call["was_asked"] or session["has_later_events"])
        lost = self._losses.among(changes, call["moved"], has_run)
        snapshot.lost = [change.path for change in lost if change.before]
        if outcome == "ran":  # A loss is told, whoever's doing it was.
            snapshot.doubted = sorted(set(call["doubted"]).difference(snapshot.lost))
        history = None
        if (with_history and self._look.has_new_history) or (foreseen and foreseen.packs):
            history = self._add_history(snapshot, foreseen, with_history)
        if foreseen:
            self._take_over(snapshot, foreseen)
        snapshot.own = [label(item) for item in snapshot.items if is_own(self._host, session, item)]
        if snapshot.items or snapshot.left:
            self._writer.commit(snapshot)
        elif foreseen:
            self._writer.forget(foreseen)

        approved = foreseen.items if foreseen and call["was_asked"] else []
        call["untold"] += _notices(snapshot, session, lost, history, approved)

    def _snapshot(
        self, command: str, changes: Sequence[Change], outcome: Outcome, foreseen: Snapshot | None = None
    ) -> Snapshot:
        items = {change.path: change.before for change in changes if change.before}
        left = {change.path: change.after for change in changes}
        for item in self._companions(changes, foreseen):
            items.setdefault(item.path, item)
            left.setdefault(item.path, item.version)
        snapshot = new_snapshot(self._host, command, list(items.values()), {})
        snapshot.project = self._look.now.root or snapshot.project
        snapshot.outcome = outcome
        snapshot.left = left
        return snapshot

    def _companions(self, changes: Sequence[Change], foreseen: Snapshot | None) -> list[OnDisk]:
        """All the files that a database had, if any of them has changed."""
        saved_first = {item.path: item for item in foreseen.items if isinstance(item, OnDisk)} if foreseen else {}
        paths = [path for change in changes for path in files_of(change.path)]
        return list(filter(None, [self._look.earlier.item(path) or saved_first.get(path) for path in paths]))

    def _add_history(self, snapshot: Snapshot, foreseen: Snapshot | None, with_history: bool) -> HistoryChanges:
        from safeshell.net.history_changes import HistoryChanges  # lazy

        history = HistoryChanges(self._host, self._config, self._writer, self._look.earlier, self._look.now)
        if with_history:
            history.compare(snapshot.lost)
        if foreseen:
            history.add_foreseen(foreseen)
        is_loss = history.lost or history.gone or snapshot.lost or snapshot.was_asked
        if is_loss or snapshot.outcome == "between":
            self._fill(snapshot, history, foreseen)
        elif history.items:  # As after an amend: it is kept, but apart, since it is nothing for a bare undo to take.
            aside = self._snapshot(snapshot.command, [], "between")
            self._fill(aside, history, foreseen)
            self._writer.commit(aside)
        return history

    def _fill(self, snapshot: Snapshot, history: HistoryChanges, foreseen: Snapshot | None) -> None:
        from safeshell.net.history_packs import packs_for  # lazy

        known = {item.key for item in snapshot.items}
        items = [item for item in history.items if item.key not in known]
        snapshot.items = [*snapshot.items, *items]
        snapshot.left |= {item.path: version_at(item.path) for item in items if isinstance(item, OnDisk)}
        snapshot.packs = packs_for(history, self._look, foreseen, self._writer, self._config.undo_max_mb * MB)
        if snapshot.outcome != "between":
            snapshot.lost = list(dict.fromkeys([*snapshot.lost, *history.lost_paths()]))

    def _with_foreseen(self, changes: Sequence[Change], foreseen: Snapshot, claimed: Container[str]) -> list[Change]:
        """Adds what the checkpoint doesn't cover, such as files outside the project.

        The `claimed` paths have been put down to other calls while this one was waiting.
        """
        by_path = {change.path: change for change in changes}
        for item in foreseen.items:
            if isinstance(item, OnDisk) and not (item.path in by_path and by_path[item.path].before):
                is_covered = self._look.earlier.item(item.path) is not None or item.path in claimed
                if not is_covered and (after := version_at(item.path)) != item.version:
                    by_path[item.path] = Change(item.path, item, after, had_only_copy=_is_work(item))
        return list(by_path.values())

    def _take_over(self, snapshot: Snapshot, foreseen: Snapshot) -> None:
        """One call has one snapshot, under the id that it was first given."""
        snapshot.id = foreseen.id
        if foreseen.outcome == "awaited":
            snapshot.follow_on(foreseen)
        snapshot.folders = folder_modes(self._host, snapshot.items) | foreseen.folders


def _notices(
    snapshot: Snapshot,
    session: Session,
    lost: Sequence[Change],
    history: HistoryChanges | None,
    approved: Sequence[Item],
) -> list[str]:
    """Of the losses that were neither approved nor the agent's own."""
    no_news = {*snapshot.own, *[item.path for item in approved]}
    files = [change for change in lost if change.path not in no_news]
    found = [notices.of_files(snapshot, files)] if files else []
    if history:
        history.pass_over(approved)
        history.lost = [item for item in history.lost if label(item) not in no_news]
        history.gone = [root for root in history.gone if root not in session["repositories"]]
        if history.lost or history.gone:
            found.append(notices.of_history(snapshot, history))
    return found


def _is_work(item: OnDisk) -> bool:
    """A merge's own files are saved too, but it is no loss when they go."""
    return item.kind != "dir" and ("/.git/" not in item.path or "/.git/hooks/" in item.path)
