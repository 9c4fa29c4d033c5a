"""What a call would do to this machine's running processes."""

from __future__ import annotations

from safeshell.world.effects import Lossless

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


class OnProcesses(Lossless):
    """Judged by the process table."""


class Signal(OnProcesses):
    """Sends a signal that ends or stops a process unless it is caught. `name` is as "TERM".

    `unknown` has the holes among its targets. `detached` has the first process of each terminal that is being closed
    and that nobody is looking at.
    """

    def __init__(
        self, pids: Sequence[int], name: str = "TERM", *, unknown: str = "", detached: Sequence[int] = ()
    ) -> None:
        self.pids = pids
        self.name = name
        self.unknown = unknown
        self.detached = detached


class Listed(OnProcesses):
    """Lists these processes. If a filter that we can't follow picks from them, any may be the one signalled."""

    is_judged = False

    def __init__(self, pids: Sequence[int]) -> None:
        self.pids = pids


class Unlisted(OnProcesses):
    """Lists processes, and we can't tell which. That matters only if some are then signalled.

    With `needs_root`, they are hidden from the call too unless it runs as root.
    """

    def __init__(self, why: str, needs_root: bool = False) -> None:
        self.why = why
        self.needs_root = needs_root
