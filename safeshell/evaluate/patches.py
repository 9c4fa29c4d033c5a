"""A patch, as the effects that applying it has."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.requests import Patch
    from safeshell.world.trace import Trace


def evaluate_patch(patch: Patch, trace: Trace) -> None:
    pass
