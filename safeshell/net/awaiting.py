"""The files by which the hook before a call tells the entries for later events that it waits for them.

Those entries are sh, which `install/shortcuts.py` writes, and they start Python only for such a file. Its name is
`EVENT.KIND.SESSION.CALL`. One that names no event is hidden from them, and one that is empty waits no longer.
"""

from __future__ import annotations

from safeshell.host import state_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from safeshell.host import Host
    from safeshell.known.client_record import Moment

    Awaited = Moment | Literal[""]
    Kind = Literal["call", "edit", "output"]

FOLDER = "pending"  # in the state directory


def name_of(awaited: Awaited, kind: Kind, session: str, id: str) -> str:
    """What follows its last dot stands in the call's events. So it ends in a dot if the id doesn't."""
    end = "" if is_in_events(id) else "."
    return f"{FOLDER}/{awaited}.{kind}.{state_files.file_name(session)}.{state_files.file_name(id)}{end}"


def is_in_events(id: str) -> bool:
    """Whether a call's id is the client's, and is spelt in a file's name as it is in an event."""
    return state_files.file_name(id) == id


def names(host: Host, kind: Kind, session: str | None = None) -> list[str]:
    """Those of a kind, for one session or for all."""
    start = f"{kind}." if session is None else f"{kind}.{state_files.file_name(session)}."
    return [name for name in state_files.names_in(host, FOLDER) if name.partition(".")[2].startswith(start)]
