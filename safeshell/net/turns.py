"""Follows a session's turns, and credits the agent with the files that it makes in one."""

from __future__ import annotations

from safeshell.net.stamps import look_at
from safeshell.undo.items import GONE, UNSAVED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.host import Host
    from safeshell.host.sessions import Session
    from safeshell.net.changes import Change
    from safeshell.net.checkpoint import Checkpointer
    from safeshell.net.pending import Pending

CLOCK_SLACK = 0.05  # seconds by which a file's time may lag the clock


def begin(session: Session, prompt: str) -> None:
    """The user has spoken, so all that the agent has made is theirs."""
    session["prompts"] = [prompt] if prompt else []
    session["made"] = {}


def is_own(session: Session, change: Change) -> bool:
    """Whether what was there before is the agent's own work."""
    return change.before is not None and session["made"].get(change.path) == change.before.version


def credit(host: Host, session: Session, call: Pending, changes: Sequence[Change], look: Checkpointer) -> None:
    """Notes what a call has made. The user's work doesn't become the agent's by being moved, copied or edited."""
    made = session["made"]
    earlier = look.earlier
    users = {
        seen["version"] for path, seen in earlier.files.items() if seen["size"] and made.get(path) != seen["version"]
    }
    took_users_work = any(one.had_only_copy and one.after == GONE and not is_own(session, one) for one in changes)
    own_versions = set(made.values())
    for change in changes:
        if change.after in (GONE, UNSAVED) or change.after in users:
            continue
        is_new = not change.had_only_copy and not took_users_work and _was_written_by(call, change.path)
        has_come_back = not change.had_only_copy and change.after in own_versions
        if is_new or has_come_back or is_own(session, change):
            made[change.path] = change.after


def _was_written_by(call: Pending, path: str) -> bool:
    """A file that is older than the call has been moved here."""
    found = look_at(path)
    return not call["brings_work"] and found is not None and found.st_mtime >= call["time"] - CLOCK_SLACK
