"""Plain edits, after which no Python need start. They are a quarter of all calls.

Before one, the hook leaves a note with the file's path. After it, the entry's sh copies the file to beside the note,
and empties the note. The next hook that takes the store's lock then does the books, from that copy.
"""

from __future__ import annotations

from safeshell.host import state_files
from safeshell.net import awaiting
from safeshell.net.stamps import look_at
from safeshell.system import native, os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host
    from safeshell.net.pending import Pending


def expect(host: Host, call: Pending) -> None:
    state_files.write(host, _note(call), os.fsencode(call["only"]) + b"\n")


def finish(host: Host, call: Pending) -> None:
    """The part of sh, for the entries that have none. The books wait all the same, for a formatter may be at work."""
    if os.path.isfile(call["only"]):
        with open(native(call["only"]), "rb") as file:
            state_files.write(host, _copy(call), file.read())
    state_files.write(host, _note(call), b"")


def has_run(host: Host, call: Pending) -> bool:
    note = call["is_plain_edit"] and look_at(state_files.path_of(host, _note(call)))
    return bool(note and not note.st_size)


def copy_of(host: Host, call: Pending) -> str:
    """The path of the file as the edit left it. Nothing is there if it left none."""
    return state_files.path_of(host, _copy(call))


def forget(host: Host, call: Pending) -> None:
    state_files.remove(host, _note(call))
    state_files.remove(host, _copy(call))


def forget_all_but(host: Host, calls: list[Pending]) -> None:
    """A second entry may copy a file after its books are done, and a damaged call leaves its copy too."""
    kept = {name for call in calls for name in (_note(call), _copy(call))}
    for name in awaiting.names(host, "edit"):
        if name not in kept:
            state_files.remove(host, name)


def _note(call: Pending) -> str:
    return awaiting.name_of("after", "edit", call["session"], call["id"])


def _copy(call: Pending) -> str:
    return awaiting.name_of("", "edit", call["session"], call["id"])
