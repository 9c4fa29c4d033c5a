"""Notes that a call's output is to be masked, and the masked copies that calls read.

The notes lie among the pending calls, so that the entry after a call starts Python for them too.
"""

from __future__ import annotations

from safeshell.base import jsontext
from safeshell.host import locations
from safeshell.net.pending import FOLDER, file_names
from safeshell.system import native, os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host

COPIES = "masked"  # in the state directory, with a folder for each call
OUTPUT = "output."  # how the name of a note starts that is only about a call's output
OUTPUT_LIFETIME = 3_600  # seconds, after which such a note and its copy are cleared away


def _output_name(session: str, id: str) -> str:
    return f"{OUTPUT}{locations.file_name(session)}.{locations.file_name(id)}"


def expect_output(host: Host, session: str, id: str, approved: list[str]) -> None:
    """Notes that a call's output is to be masked, but for the secrets that the user is asked about. Raises OSError."""
    clear_outputs(host)
    locations.write_state(host, f"{FOLDER}/{_output_name(session, id)}", jsontext.dumps(approved))


def put_copy(host: Host, session: str, id: str, name: str, text: str) -> str:
    """Writes a masked copy for a call to read, and gives its path. It goes when the call's note does."""
    expect_output(host, session, id, [])
    copy = f"{COPIES}/{_output_name(session, id)}/{name}"
    locations.write_state(host, copy, text.encode(errors="surrogateescape").decode(errors="replace"))
    return f"{locations.state_dir(host)}/{copy}"


def take_output(host: Host, session: str, id: str) -> list[str] | None:
    """What `expect_output` was told is approved, or None if the output isn't expected."""
    name = _output_name(session, id)
    try:
        with open(native(f"{locations.state_dir(host)}/{FOLDER}/{name}"), "rb") as file:
            approved = [str(item) for item in jsontext.loads(file.read().decode())]
    except OSError:
        return None
    except (ValueError, TypeError):
        approved = []
    _remove_output(host, name)
    return approved


def clear_outputs(host: Host, session: str | None = None) -> None:
    """Removes the notes of output that are too old, and all those of a session whose calls are over."""
    state = locations.state_dir(host)
    for name in [name.removeprefix(FOLDER + "/") for name in file_names(host)]:
        try:
            is_over = session is not None and name.startswith(_output_name(session, ""))
            if name.startswith(OUTPUT) and (is_over or host.age(os.stat(f"{state}/{FOLDER}/{name}")) > OUTPUT_LIFETIME):
                _remove_output(host, name)
        except FileNotFoundError:
            continue  # Another hook has been quicker.


def _remove_output(host: Host, name: str) -> None:
    state = locations.state_dir(host)
    folder = f"{state}/{COPIES}/{name}"
    try:
        for copy in os.listdir(folder):
            locations.remove_file(f"{folder}/{copy}")
        os.rmdir(folder)
    except FileNotFoundError:
        pass
    locations.remove_file(f"{state}/{FOLDER}/{name}")
