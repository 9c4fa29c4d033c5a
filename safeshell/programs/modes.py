"""Programs that change a file's permissions or its owner."""

from __future__ import annotations

from safeshell.programs import program
from safeshell.world.effects import DONE, Permit
from safeshell.world.owners import Give

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


CHMOD = "-R|--recursive --reference= -v|--verbose -f|--silent|--quiet -c|--changes -h"
REMOVALS = ("-r", "-w", "-x", "-X", "-s", "-t")  # modes that look like options


@program("chmod gchmod", CHMOD, "prefixes")
def chmod(call: Call) -> Effects:
    removed = "".join([option.removeprefix("-") for option in call.unlisted if option in REMOVALS])
    if removed or call.has("--reference"):  # No operand is the mode.
        mode = "-" + removed
        words = call.operands
    else:
        mode = call.operand(0)
        words = call.operands[1:]
    for word in words:
        yield Permit(word, mode, recursive=call.has("-R"))
    yield DONE


@program("chown chgrp gchown", "-R|--recursive --reference= --from=", "system")
def chown(call: Call) -> Effects:
    starts_with_owner = not call.has("--reference")
    words = call.operands[1:] if starts_with_owner else call.operands
    owner = call.operand(0).partition(":")[0] if starts_with_owner and call.name != "chgrp" else ""
    for word in words:
        yield Give(word, owner, recursive=call.has("-R"))
