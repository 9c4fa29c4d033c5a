"""Remembers what a stopped call would have lost, until the user speaks or the call turns out to have run."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.host import FileError, sessions
from safeshell.host.state_files import Lock
from safeshell.known.rules import LOSING_FILES
from safeshell.policy.targets import path_of
from safeshell.world.effects import Delete

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.base.verdict import Finding
    from safeshell.host import Host
    from safeshell.world.trace import Trace

HELD = set(LOSING_FILES) - {"files.outside"}  # Outside the project, every spelling is stopped anyway.
IDENTIFIED = 1_000  # files of one call, that are still known after a move


def note(call_id: str, trace: Trace, findings: Sequence[Finding]) -> None:
    """Where the client never says that the user has spoken, a refusal could never end, so none is noted."""
    host = trace.host
    paths = _at_stake(trace, findings)
    if not paths or not host.session or not (host.turn or sessions.current(host)["has_later_events"]):
        return
    try:
        found = filter(None, map(host.stat, paths[:IDENTIFIED]))
        stakes = [*paths, *map(sessions.identity_of, found)]
        with Lock(host, sessions.FOLDER):
            session = sessions.current(host)
            session["refused"][call_id] = stakes
            sessions.save(host, host.session, session)
    except (OSError, FileError):
        pass  # The call itself is still stopped.


def lift(host: Host, call_id: str) -> None:
    """The user has approved the call, which answers each refusal of the same files."""
    with Lock(host, sessions.FOLDER):
        session = sessions.load(host, host.session)
        if approved := set(session["refused"].get(call_id, ())):
            session["refused"] = {
                id: [one for one in stakes if one not in approved] for id, stakes in session["refused"].items()
            }
            sessions.save(host, host.session, session)


def _at_stake(trace: Trace, findings: Sequence[Finding]) -> list[str]:
    host = trace.host
    names = [name for finding in findings if finding.rule in HELD for name in finding.items]
    paths = [path_of(name, host) for name in names]
    critical = {finding.span for finding in findings if finding.rule == "files.critical"}
    wholes = [effect.path for effect in trace.effects if isinstance(effect, Delete) and effect.at.span in critical]
    return list(filter(is_known, paths + [path for path in wholes if path == host.project]))
