"""The calls that have been let through or asked about, and whose end we have not yet seen.

Each is a small file. While there is none, the entry for the event after a call doesn't even start Python.
"""

from __future__ import annotations

import time

from safeshell.base import jsontext
from safeshell.host import locations
from safeshell.system import native, os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from safeshell.host import Host

    class Pending(TypedDict):
        session: str
        actor: str  # the subagent, if it is one
        id: str  # the client's, or else made from the call
        turn: str  # the client's id of the user's last prompt
        time: float
        root: str  # of the project that has a checkpoint, if any
        other_roots: list[str]  # the work trees and added directories that it runs in or names too
        idle_roots: list[str]  # and the rest, which were there when it began
        cwd: str
        named: list[str]  # the paths that its words name
        command: str  # redacted
        only: str  # the one file that it can change, for a file tool
        moved: list[str]  # the paths that it moves to somewhere that lasts
        brings_work: bool  # whether files that appear during it may be the user's, as from a stash
        creates: list[str]  # the paths at which all that it leaves is the agent's own
        snapshot: str  # of its foreseen losses
        claimed: list[str]  # the paths that other calls have been seen to change since
        was_asked: bool
        is_background: bool  # whether it runs on after the client has reported it
        leaves_running: bool  # whether it starts something whose end the client won't report, as with `&`
        withheld: list[str]  # the files that it shreds, which must not be copied meanwhile
        untold: list[str]  # notices that wait for its session's next event


FOLDER = "pending"  # in the state directory
CALL = "call."  # how the name of a call's file starts
LIFETIME = 12 * 3_600  # seconds, after which a call is taken to have been declined


def _name(session: str, id: str) -> str:
    return f"{FOLDER}/{CALL}{locations.file_name(session)}.{locations.file_name(id)}"


def file_names(host: Host) -> list[str]:
    try:
        return [f"{FOLDER}/{name}" for name in os.listdir(f"{locations.state_dir(host)}/{FOLDER}")]
    except OSError:
        return []


def has_any(host: Host, session: str) -> bool:
    start = _name(session, "")
    return any(name.startswith(start) for name in file_names(host))


def put(host: Host, call: Pending) -> None:
    locations.write_state(host, _name(call["session"], call["id"]), jsontext.dumps(call))


def drop(host: Host, call: Pending) -> None:
    locations.remove_file(f"{locations.state_dir(host)}/{_name(call['session'], call['id'])}")


def find(host: Host, session: str, id: str) -> Pending | None:
    return _read(f"{locations.state_dir(host)}/{_name(session, id)}")


def every(host: Host) -> list[Pending]:
    """Those of all sessions, the oldest first."""
    names = [name for name in file_names(host) if name.startswith(f"{FOLDER}/{CALL}")]
    calls = [_read(f"{locations.state_dir(host)}/{name}") for name in names]
    return sorted(filter(None, calls), key=lambda call: call["time"])


def _read(path: str) -> Pending | None:
    """Removes a file that is too old, whatever it holds."""
    try:
        with open(native(path), "rb") as file:
            if time.time() - os.fstat(file.fileno()).st_mtime > LIFETIME:
                locations.remove_file(path)
                return None
            call: Pending = jsontext.loads(file.read().decode())
        return call if path.endswith(_name(call["session"], call["id"])) else None  # Else it is a draft.
    except (OSError, ValueError, KeyError, TypeError):
        return None
