"""Whether a folder that is closed to us is closed to the command too."""

from __future__ import annotations

from safeshell.base.paths import child
from safeshell.known.users import OPEN_FOLDERS, SWITCH_USER
from safeshell.programs import lookup
from safeshell.world.effects import Permit, Unread
from safeshell.world.trace import Overrun

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.trace import Trace


def has_only_our_rights(trace: Trace) -> bool:
    """Whether all of the command surely runs as we do, and opens no folder on its way."""
    # Code may hand `chmod` to a library, as for the errors of `shutil.rmtree`.
    if not trace.parsed or "chmod" in trace.request.text:
        return False
    if any(isinstance(effect, Permit | Unread | Overrun) for effect in trace.effects):
        return False
    for call, at in trace.calls:
        if at.frame.place or call.name in SWITCH_USER | OPEN_FOLDERS or lookup(call.name) is None:
            return False
    # A `cd` into a closed folder fails, and what follows it then runs somewhere else.
    return all(trace.host.may_look_at(child(cwd, ".")) for cwd in {call.cwd for call, _ in trace.calls})
