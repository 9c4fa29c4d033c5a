"""Justfiles: runs the named recipes, with their parameters and dependencies.

`reader` turns a file into a `tree`, `modules` joins the files, `expressions` works out values, and `runner` follows
the recipes.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


def effects(text: str, call: Call) -> Effects:
    """The call's arguments are just's own."""
    from safeshell.languages.just.runner import follow  # lazy

    return follow(text, call)
