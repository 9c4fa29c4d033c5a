"""`apply_patch`, which Codex also takes as a shell command."""

from __future__ import annotations

from safeshell.base.holes import actual, unknown
from safeshell.languages import patch
from safeshell.programs import program
from safeshell.world.effects import DONE, Print

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


@program("apply_patch applypatch", style="raw")
def apply_patch(call: Call) -> Effects:
    yield from patch.effects(actual(call.args[0] if call.args else call.stdin or ""), call)
    yield Print(unknown(call.name))
    yield DONE
