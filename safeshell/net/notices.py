"""The line that tells the user and the model of a loss."""

from __future__ import annotations

from safeshell.base.paths import relative
from safeshell.base.verdict import printable
from safeshell.undo.items import SHORT_OID, Ref, Staged, Stash

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.net.changes import Change
    from safeshell.net.history_changes import HistoryChanges
    from safeshell.undo.items import Item
    from safeshell.undo.snapshots import Snapshot

NAMED = 5  # files
COMMAND_WIDTH = 60


def of_files(snapshot: Snapshot, lost: Sequence[Change]) -> str:
    saved = [change.path for change in lost if change.before]
    unsaved = [change.path for change in lost if not change.before]
    count = (
        f"{len(lost):,} files that existed nowhere else were"
        if len(lost) > 1
        else "a file that existed nowhere else was"
    )
    parts = [f"safeshell: {_during(snapshot)}, {count} lost: {_names(snapshot, saved + unsaved)}."]
    if saved:
        parts.append(_undo(snapshot.id))
    if unsaved:
        parts.append(f"Not saved (see `safeshell doctor`): {_names(snapshot, unsaved)}.")
    return printable(" ".join(parts))


def of_history(snapshot: Snapshot, history: HistoryChanges) -> str:
    names = [f"the repository {relative(root + '/.git', snapshot.project)}" for root in history.gone]
    names += [_name_in_git(snapshot, item) for item in history.lost]
    shown = _listed(names[:NAMED], len(names))
    parts = [f"safeshell: {_during(snapshot)}, work in git was lost: {shown}.", _undo(snapshot.id)]
    if history.has_gap:
        parts.append("Some of that history was not saved (see `safeshell doctor`).")
    return printable(" ".join(parts))


def _name_in_git(snapshot: Snapshot, item: Item) -> str:
    if not isinstance(item, Ref | Stash):
        return relative(item.path, snapshot.project) + (" as staged" if isinstance(item, Staged) else "")
    where = "" if item.root == snapshot.project else f" in {relative(item.root, snapshot.project)}"
    if isinstance(item, Stash):
        return f"stash {item.oid[:SHORT_OID]}{where}"
    name = "a detached head" if item.name == "HEAD" else item.name.split("/", 2)[-1]
    return f"commits of {name}{where}"


def _during(snapshot: Snapshot) -> str:
    command = " ".join(snapshot.command.split())
    if len(command) > COMMAND_WIDTH:
        command = command[:COMMAND_WIDTH] + "…"
    return f"While `{command}` ran" if snapshot.outcome == "ran" else f"Since `{command}` was started"


def _undo(snapshot_id: str) -> str:
    return f"If that was not meant, this brings it back: `safeshell undo --yes {snapshot_id}`"


def _names(snapshot: Snapshot, paths: Sequence[str]) -> str:
    """One from each folder comes before a second from any, so that a large folder hides no other."""
    names = [relative(path, snapshot.project) for path in paths]
    firsts = {name.partition("/")[0]: name for name in reversed(names)}
    shown = sorted(list(dict.fromkeys([*firsts.values(), *names]))[:NAMED])
    return _listed(shown, len(names))


def _listed(shown: Sequence[str], total: int) -> str:
    return ", ".join(shown) + (f" and {total - len(shown):,} more" if total > len(shown) else "")
