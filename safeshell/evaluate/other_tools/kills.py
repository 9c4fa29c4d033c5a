"""Tools that end a process."""

from __future__ import annotations

from safeshell.evaluate.other_tools.places import place_of
from safeshell.known.tool_words import PID_KEYS
from safeshell.world.effects import Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.other_tools.uses import Use
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


def effects(use: Use, _call: Call) -> Effects:
    if pids := use.texts(*PID_KEYS):
        yield Run(["kill", "-TERM", *pids], place=place_of(use))
    elif name := use.text("name", "processname"):
        yield Run(["pkill", "-x", "--", name], place=place_of(use))
