"""Finding the file that holds a runner's tasks, and bounding the work on them."""

from __future__ import annotations

from safeshell.base.limits import NESTING, LimitError
from safeshell.base.paths import lineage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.world.call import Call


def nearest(call: Call, names: Sequence[str], start: str = ".") -> str:
    """The path of the first of these files in `start` or the closest directory above it that has one, or else ""."""
    paths = (f"{directory}/{name}" for directory in lineage(call.path(start)) for name in names)
    return next(filter(call.kind, paths), "")


def enter_task(call: Call, depth: int) -> None:
    """Counts a task as a step, so that tasks which only start one another meet a limit too."""
    call.disk.host.budget.spend("STEPS")
    if depth > NESTING:
        raise LimitError(f"more than {NESTING} levels of tasks")
