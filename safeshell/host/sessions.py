"""What is remembered of each session's turn: the time since the user last spoke."""

from __future__ import annotations

import stat

from safeshell.base import jsontext
from safeshell.host import state_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    import os
    from typing import TypedDict

    from safeshell.host import Host

    class Made(TypedDict):
        """A file as the agent left it."""

        version: str  # as the undo store has it
        mark: str  # what `mark_of` gave
        call: str  # its key in the session's `sources`, or ""

    class Session(TypedDict):
        has_later_events: bool  # whether the client has told us of more than calls that are about to run
        prompts: list[str]  # the client's ids for this turn
        made: dict[str, Made]  # the agent's own files
        sources: dict[str, list[str]]  # for each call, the user's files that it may have copied into those
        commits: list[str]  # and its own commits and stashes
        repositories: dict[str, str]  # and those that it started, each with the commit that it left checked out
        refused: dict[str, list[str]]  # for each stopped call, the path and the identity of all that it would have lost


FOLDER = "sessions"  # in the state directory


def new_turn(prompt: str, has_later_events: bool) -> Session:
    return {
        "has_later_events": has_later_events,
        "prompts": [prompt] if prompt else [],
        "made": {},
        "sources": {},
        "commits": [],
        "repositories": {},
        "refused": {},
    }


def load(host: Host, name: str) -> Session:
    """A new one if there is none, or a damaged one. The entry for a prompt ends a turn by emptying the file."""
    content = state_files.read(host, file_of(state_files.file_name(name)))
    session = new_turn("", has_later_events=content == b"")
    try:
        session.update(jsontext.loads((content or b"{}").decode()))
    except (ValueError, TypeError):
        pass
    return session


def current(host: Host) -> Session:
    """The turn of the call that the host serves. A prompt that we have not heard of shows that the user has spoken."""
    session = load(host, host.session) if host.session else new_turn("", has_later_events=False)
    if host.turn and host.turn not in session["prompts"]:
        return new_turn(host.turn, session["has_later_events"])
    return session


def save(host: Host, name: str, session: Session) -> None:
    state_files.save(host, file_of(state_files.file_name(name)), session)


def save_credit(host: Host, name: str, session: Session) -> None:
    """As `save`, but the refusals stay that other calls of the same turn have met since the session was loaded."""
    with state_files.Lock(host, FOLDER):
        stored = load(host, name)
        if stored["prompts"][:1] == session["prompts"][:1]:
            session["refused"] = stored["refused"]
        save(host, name, session)


def has_sources(host: Host, session: Session, made: Made) -> bool:
    """Whether the user's files that went into it are still there. If not, it may be their last copy."""
    found = map(host.stat, session["sources"].get(made["call"], ()))
    return all(one and one.st_size for one in found)


def mark_of(found: os.stat_result) -> str:
    """It stays when a file is moved or its mode is changed, and goes when it is written to."""
    return "folder" if stat.S_ISDIR(found.st_mode) else f"{found.st_size} {found.st_mtime_ns}"


def identity_of(found: os.stat_result) -> str:
    """It stays when a file is moved."""
    return f"{found.st_dev} {found.st_ino}"


def file_of(name: str) -> str:
    return f"{FOLDER}/session.{name}.json"
