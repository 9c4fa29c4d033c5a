"""What is remembered of each session's turn: the time since the user last spoke."""

from __future__ import annotations

from safeshell.base import jsontext
from safeshell.host import FileError, locations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from safeshell.host import Host

    class Session(TypedDict):
        has_later_events: bool  # whether the client has told us of more than calls that are about to run
        prompts: list[str]  # the client's ids for this turn
        made: dict[str, str]  # the files that its calls have made in this turn, each with its version


FOLDER = "sessions"  # in the state directory


def load(host: Host, name: str) -> Session:
    """A new one if there is none, or a damaged one."""
    session: Session = {"has_later_events": False, "prompts": [], "made": {}}
    try:
        session.update(jsontext.loads(host.read(f"{locations.state_dir(host)}/{_file(name)}", -1) or "{}"))
    except (ValueError, TypeError, FileError):
        pass
    return session


def save(host: Host, name: str, session: Session) -> None:
    locations.write_state(host, _file(name), jsontext.dumps(session))


def _file(name: str) -> str:
    return f"{FOLDER}/session.{locations.file_name(name)}.json"
