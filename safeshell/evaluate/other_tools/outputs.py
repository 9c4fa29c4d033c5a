"""Tools that save their result in a file, as one that takes a screenshot does."""

from __future__ import annotations

from safeshell.evaluate.other_tools.files import is_here, local_path
from safeshell.evaluate.other_tools.places import place_of
from safeshell.evaluate.other_tools.uses import output_of
from safeshell.world.effects import Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.other_tools.uses import Use
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


def effects(use: Use, call: Call) -> Effects:
    word = output_of(use)
    if "\0" in word or place_of(use):
        return
    path = local_path(word, call)
    if is_here(path, call) and call.disk.kind(call.path(path)) != "dir":
        yield Write(path, None)
