"""AppleScript: the shell commands that it holds, and its orders to power off."""

from __future__ import annotations

from safeshell.base.holes import unknown
from safeshell.programs import program
from safeshell.world.effects import Act, Code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


APPLESCRIPT_SHELLS = ("do shell script", "do script", "doShellScript")
# These stand in for AppleScript's two escapes while its code is cut at the quotes.
BACKSLASH = "\1"
QUOTE = "\2"


@program("osascript", "-e= -l= -s=", "ordered")
def osascript(call: Call) -> Effects:
    code = "\n".join(call.values("-e")) or call.text(call.operand(0, "-")) or ""
    pieces = code.replace("\\\\", BACKSLASH).replace('\\"', QUOTE).split('"')
    outside = pieces[::2]
    strings = pieces[1::2]
    for before, string, after in zip(outside, strings, outside[1:], strict=False):
        if before.rstrip("( ").endswith(APPLESCRIPT_SHELLS):
            command = string.replace(BACKSLASH, "\\").replace(QUOTE, '"')
            if after.lstrip().startswith("&"):
                command += unknown("an AppleScript value")
            yield Code().of("shell", command)
        elif string in ("System Events", "Finder", "loginwindow") and _tells_to_power_off(after):
            yield Act("system.power", "Powers off or restarts the machine")


def _tells_to_power_off(rest: str) -> bool:
    """Of what follows the name in `tell application "Finder" to shut down`."""
    return rest.split()[1:2] in (["shut"], ["restart"])
