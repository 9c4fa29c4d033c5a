"""Bounds the work on a runner's tasks."""

from __future__ import annotations

from safeshell.base.limits import NESTING, LimitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call


def enter_task(call: Call, depth: int) -> None:
    """Counts a task as a step, so that tasks which only start one another meet a limit too."""
    call.disk.host.budget.spend("STEPS")
    if depth > NESTING:
        raise LimitError(f"more than {NESTING} levels of tasks")
