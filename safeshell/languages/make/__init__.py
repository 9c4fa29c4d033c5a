"""Makefiles: works out which recipes the goals would run. Even `make -n` runs code, so make itself is never asked.

`reader` turns the text into rules and variables, `variables` expands text, and `build` follows the goals.
"""

from __future__ import annotations

from safeshell.languages.make.build import Build
from safeshell.languages.make.reader import Makefile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


def effects(text: str, call: Call) -> Effects:
    """The call's arguments are goals, assignments, and the options -n and -B."""
    goals = [word for word in call.operands if "=" not in word]
    assignments = [word.partition("=") for word in call.operands if "=" in word]
    given = {name.rstrip(":+"): value for name, _, value in assignments}
    makefile = Makefile(call, goals, given)
    makefile.read(text)
    yield from Build(makefile, call).run(goals or makefile.default_goals())
