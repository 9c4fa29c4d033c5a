"""One look at several of a project's roots. Each has a checkpoint of its own, and a call has one story across them."""

from __future__ import annotations

from safeshell.base.paths import within
from safeshell.net.changes import changes_between
from safeshell.net.stamps import look_at
from safeshell.undo.checkpoints import Checkpoint

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.net.changes import Change
    from safeshell.net.checkpoint import Checkpointer
    from safeshell.undo.store import Store


class Look:
    """Joins checkpoints that have just been taken. `main` is that of the root in which the call runs."""

    def __init__(self, store: Store, main: Checkpointer, others: Sequence[Checkpointer]) -> None:
        self.main = main
        self._parts = [main, *others]
        self.earlier = _joined([part.earlier for part in self._parts])
        self.now = _joined([part.now for part in self._parts])
        self.has_new_history = any(part.has_new_history for part in self._parts)
        changes = [change for part in self._parts for change in _changes_in(part, store)]
        self.changes = list({change.path: change for change in changes}.values())

    def commit(self) -> None:
        for part in self._parts:
            part.commit()


def _changes_in(part: Checkpointer, store: Store) -> list[Change]:
    """A root that is only looked in on leaves a work tree inside it to that tree's own checkpoint."""
    changes = changes_between(part.earlier, part.now)
    if not part.is_aside:
        return changes
    inner = [root for root in part.now.statuses if root != part.now.root and look_at(store.checkpoint_path(root))]
    return [change for change in changes if not any(within(change.path, root) for root in inner)]


def _joined(checkpoints: Sequence[Checkpoint]) -> Checkpoint:
    """Where they overlap, the first counts."""
    if len(checkpoints) == 1:
        return checkpoints[0]
    whole = Checkpoint(checkpoints[0].root)
    for part in reversed(checkpoints):
        whole.files |= part.files
        whole.trees |= part.trees
        whole.statuses |= part.statuses
        whole.histories |= part.histories
        whole.pointed |= part.pointed
        whole.gaps |= part.gaps
    return whole
