"""Any other tool, by its name and its arguments."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.requests import OtherTool
    from safeshell.world.trace import Trace


def evaluate_other_tool(tool: OtherTool, trace: Trace) -> None:
    pass
