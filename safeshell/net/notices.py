"""The line that tells the user and the model of a loss."""

from __future__ import annotations

from safeshell.base.paths import relative
from safeshell.base.verdict import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.net.changes import Change
    from safeshell.undo.snapshots import Snapshot

NAMED = 5  # files
COMMAND_WIDTH = 60


def of_files(snapshot: Snapshot, lost: Sequence[Change]) -> str:
    saved = [change.path for change in lost if change.before]
    unsaved = [change.path for change in lost if not change.before]
    count = f"{len(lost):,} files" if len(lost) > 1 else "1 file"
    parts = [f"safeshell: {_during(snapshot)}, the only copy of {count} went: {_names(snapshot, saved + unsaved)}."]
    if saved:
        parts.append(_undo(snapshot.id))
    if unsaved:
        parts.append(f"Not saved (see `safeshell doctor`): {_names(snapshot, unsaved)}.")
    return printable(" ".join(parts))


def of_waived(snapshot_id: str, reasons: Sequence[str]) -> str:
    """For losses in git that `on_loss` has let through."""
    return f"safeshell: This passed since it was saved first. {'. '.join(reasons)}. {_undo(snapshot_id)}"


def _during(snapshot: Snapshot) -> str:
    command = " ".join(snapshot.command.split())
    if len(command) > COMMAND_WIDTH:
        command = command[:COMMAND_WIDTH] + "…"
    return f"With `{command}`" if snapshot.outcome == "ran" else f"Since `{command}` was started"


def _undo(snapshot_id: str) -> str:
    return f"If that was not meant, this brings it back: `safeshell undo --yes {snapshot_id}`"


def _names(snapshot: Snapshot, paths: Sequence[str]) -> str:
    """One from each folder comes before a second from any, so that a large folder hides no other."""
    names = [relative(path, snapshot.project) for path in paths]
    firsts = {name.partition("/")[0]: name for name in reversed(names)}
    shown = sorted(list(dict.fromkeys([*firsts.values(), *names]))[:NAMED])
    return ", ".join(shown) + (f" and {len(names) - NAMED:,} more" if len(names) > NAMED else "")
