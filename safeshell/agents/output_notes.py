"""Notes that a call's output is to be masked, and the masked copies that calls read."""

from __future__ import annotations

from safeshell.base.paths import basename
from safeshell.host import state_files
from safeshell.net import awaiting
from safeshell.system import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host

COPIES = "masked"  # in the state directory, with a folder for each call
LIFETIME = 3_600  # seconds, after which a note and its copy are cleared away


def expect_output(host: Host, session: str, id: str, approved: list[str]) -> None:
    """Notes that a call's output is to be masked, but for the secrets that the user is asked about. Raises OSError."""
    clear_outputs(host)
    state_files.save(host, _note(session, id), approved)


def put_copy(host: Host, session: str, id: str, name: str, text: str) -> str:
    """Writes a masked copy for a call to read, and gives its path. It goes when the call's note does."""
    expect_output(host, session, id, [])
    copy = f"{_folder(_note(session, id))}/{name}"
    state_files.write(host, copy, text.encode(errors="surrogateescape").decode(errors="replace").encode())
    return state_files.path_of(host, copy)


def take_output(host: Host, session: str, id: str) -> list[str] | None:
    """What `expect_output` was told is approved, or None if the output isn't expected."""
    note = _note(session, id)
    if not os.path.exists(state_files.path_of(host, note)):
        return None
    approved = state_files.load(host, note)
    _remove(host, note)
    return [str(item) for item in approved] if isinstance(approved, list) else []


def clear_outputs(host: Host, session: str | None = None) -> None:
    """Removes the notes that are too old, and all those of a session whose calls are over."""
    over = [] if session is None else awaiting.names(host, "output", session)
    for note in awaiting.names(host, "output"):
        try:
            if note in over or host.age(os.stat(state_files.path_of(host, note))) > LIFETIME:
                _remove(host, note)
        except FileNotFoundError:
            continue  # Another hook has been quicker.


def _note(session: str, id: str) -> str:
    return awaiting.name_of("after", "output", session, id)


def _folder(note: str) -> str:
    return f"{COPIES}/{basename(note).rstrip('.')}"


def _remove(host: Host, note: str) -> None:
    for copy in state_files.names_in(host, _folder(note)):
        state_files.remove(host, copy)
    try:
        os.rmdir(state_files.path_of(host, _folder(note)))
    except FileNotFoundError:
        pass
    state_files.remove(host, note)
