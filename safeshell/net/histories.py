"""Sees which of a project's repositories have changed, and gives each of those its turn at being saved."""

from __future__ import annotations

import time

from safeshell.base.limits import LimitError, UnanswerableError, cause_of
from safeshell.base.paths import within
from safeshell.host import locations
from safeshell.net.stamps import all_hold, look_at
from safeshell.undo.checkpoints import NO_TIME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host
    from safeshell.undo.checkpoints import Checkpoint, History
    from safeshell.undo.store import Writer

SECONDS = 2.0  # for packing one repository's history, after which that is a gap
STARTING_SECONDS = 2.0  # after which no more new repositories are started on


class Histories:
    """Fills in the histories of the checkpoint `now`."""

    def __init__(self, host: Host, writer: Writer, earlier: Checkpoint, now: Checkpoint) -> None:
        self._host = host
        self._writer = writer
        self._earlier = earlier
        self._now = now
        self._deadline = time.monotonic() + STARTING_SECONDS

    def update(self, room: float, largest: int) -> None:
        """They may take `room` bytes in all, and each the `largest`. The project's own comes first.

        One in which nothing has changed costs only a few looks at files.
        """
        histories = self._now.histories
        for root in dict.fromkeys([*self._now.statuses, *self._earlier.histories]):
            history = self._earlier.histories.get(root)
            is_due = _is_due(history) if history else look_at(root + "/.git")
            if is_due and not within(root, locations.state_dir(self._host)):
                used = sum([one["size"] for one in histories.values()])
                history = self._updated(root, history, min(room - used, largest))
            if history:
                histories[root] = history
            if history and history["gap"]:
                self._now.gaps[root + "/.git"] = history["gap"]

    def _updated(self, root: str, earlier: History | None, room: float) -> History | None:
        from safeshell.net.historian import Historian  # lazy

        try:
            if time.monotonic() > self._deadline and not earlier:
                raise LimitError(NO_TIME)
            historian = Historian(self._host, self._writer, root, time.monotonic() + SECONDS, room)
            return historian.update(earlier, taken=[one["common"] for one in self._now.histories.values()])
        except (LimitError, UnanswerableError) as error:
            self._now.gaps[root + "/.git"] = cause_of(error)
            return earlier


def differs(old: History, new: History | None) -> bool:
    """In more than its stamps, which any `git status` changes."""
    return new is not old and (new is None or new != {**old, "stamps": new["stamps"], "ref_stamps": new["ref_stamps"]})


def _is_due(history: History) -> bool:
    is_worth_retrying = bool(history["gap"]) and time.time() > history["retry"]
    return is_worth_retrying or not has_stayed(history)


def has_stayed(history: History) -> bool:
    """Whether the repository's refs, index and settings are as they were."""
    return all_hold(history["stamps"]) and all_hold(history["ref_stamps"])
