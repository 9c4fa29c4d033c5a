"""The order in which only copies are saved."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.undo.checkpoints import Tree

EDITED = 0  # a tracked file
VALUABLE = 1  # source, notes, or a precious file
UNTRACKED = 2
IGNORED = 3


def new_tree() -> Tree:
    return {"stamps": {}, "files": {}, "repositories": [], "bulk": [], "is_bulk": False, "is_output": False}
