"""Python's own settings that an analysis needs changed while it runs."""

from __future__ import annotations

import gc
import sys
from _thread import allocate_lock  # Despite its name, this module is public. `threading` is slow to import.

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

RECURSION = 10_000  # frames, so that our own nesting limit is met first
ROOM = 1 << 15  # words; a block is a power of two, so this claim leaves as many again


class Tuning:
    """A context with a deep stack and no garbage collection. The last thread to leave puts the settings back.

    Nearly all that an analysis makes lives to its end, so collecting would only triple the time of a long one.
    """

    def __init__(self) -> None:
        self._lock = allocate_lock()
        self._users = 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._recursion = sys.getrecursionlimit()
                self._was_collecting = gc.isenabled()
                sys.setrecursionlimit(max(self._recursion, RECURSION))
                gc.disable()
            self._users += 1

    def __exit__(self, *_error: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                sys.setrecursionlimit(self._recursion)
                if self._was_collecting:
                    gc.enable()


FOR_ANALYSIS = Tuning()


def with_room(work: Callable[[], None]) -> None:
    """Does the work with a roomy stack.

    Python keeps frames in blocks of 16 KB, which it maps and unmaps whenever a call crosses a block's end. That can be
    a quarter of a deep analysis. A frame that claims to be large gets a larger block, and the calls below use the rest.
    """
    work()


with_room.__code__ = with_room.__code__.replace(co_stacksize=ROOM)
