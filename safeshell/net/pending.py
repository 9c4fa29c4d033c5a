"""The calls that have been let through or asked about, and whose end we have not yet seen. Each is a small file."""

from __future__ import annotations

import time

from safeshell.host import state_files
from safeshell.net import awaiting, edits
from safeshell.net.stamps import look_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from safeshell.host import Host
    from safeshell.net.awaiting import Awaited

    class Pending(TypedDict):
        session: str
        actor: str  # the subagent, if it is one
        id: str  # the client's, or else made from the call
        turn: str  # the client's id of the user's last prompt
        time: float
        ended: float  # if that is known to be earlier than when its books are done
        root: str  # of the project that has a checkpoint, if any
        other_roots: list[str]  # the work trees and added directories that it runs in or names too
        idle_roots: list[str]  # and the rest, which were there when it began
        cwd: str
        named: list[str]  # the paths that its words name
        command: str  # redacted
        only: str  # the one file that it can change, for a file tool
        is_plain_edit: bool  # whether that is an edit of which there can be nothing to tell, as `net/edits.py` has it
        moved: list[str]  # the paths that it moves to somewhere that lasts
        brings_work: bool  # whether files that appear during it may be the user's, as from a stash
        creates: list[str]  # the paths at which all that it leaves is the agent's own
        writes: list[str]  # the paths at or below which it is known to write
        is_described: bool  # whether it can write nowhere else
        doubted: list[str]  # once it has run, the changed files that the user may have saved
        snapshot: str  # of its foreseen losses
        claimed: list[str]  # the paths that other calls have been seen to change since
        was_asked: bool
        is_background: bool  # whether it runs on after the client has reported it
        leaves_running: bool  # whether it starts something whose end the client won't report, as with `&`
        withheld: list[str]  # the files that it shreds, which must not be copied meanwhile
        untold: list[str]  # notices that wait for its session's next event


LIFETIME = 12 * 3_600  # seconds, after which a call is taken to have been declined
LONGEST_RUN = 600  # seconds that a client lets a call in the foreground take


def put(host: Host, call: Pending) -> None:
    if call["is_background"]:
        drop(host, call)  # From now on it waits for another event.
    state_files.save(host, _name(call), call)


def drop(host: Host, call: Pending) -> None:
    for name in _possible_names(call["session"], call["id"]):
        state_files.remove(host, name)
    if call["is_plain_edit"]:
        edits.forget(host, call)


def find(host: Host, session: str, id: str) -> Pending | None:
    return next(filter(None, (_read(host, name) for name in _possible_names(session, id))), None)


def every(host: Host) -> list[Pending]:
    """Those of all sessions, the oldest first."""
    calls = [_read(host, name) for name in awaiting.names(host, "call")]
    return sorted(filter(None, calls), key=lambda call: call["time"])


def may_be_running(call: Pending) -> bool:
    """If not, it waits for the user's answer, or its client has gone."""
    return time.time() - call["time"] < LONGEST_RUN


def _name(call: Pending) -> str:
    if call["is_plain_edit"]:
        return awaiting.name_of("", "call", call["session"], call["id"])
    return awaiting.name_of("prompt" if call["is_background"] else "after", "call", call["session"], call["id"])


def _possible_names(session: str, id: str) -> list[str]:
    events: tuple[Awaited, ...] = ("after", "", "prompt")
    return [awaiting.name_of(event, "call", session, id) for event in events]


def _read(host: Host, name: str) -> Pending | None:
    """Removes a file that is too old, whatever it holds, unless that is an edit which has run."""
    found = look_at(state_files.path_of(host, name))
    if not found:
        return None
    call: Pending | None = state_files.load(host, name)
    try:
        call = call if call and name == _name(call) else None  # Else it is a draft.
    except (KeyError, TypeError):
        call = None
    if host.age(found) < LIFETIME or (call and edits.has_run(host, call)):
        return call
    state_files.remove(host, name)
    if call:
        drop(host, call)
    return None
