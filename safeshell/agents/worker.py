"""A process that answers calls one by one, and that can be stopped at any point with all that it has started."""

from __future__ import annotations

import os
import signal
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn

GRACE = 2  # seconds past the deadline, after which a worker that has lost its server ends itself
MOST_CALLS = 2_000  # Then a new worker takes over, since Python gives back little of the memory that it has used.


class Worker:
    """It is forked when first needed, and then kept, since what it has imported makes the later calls fast."""

    def __init__(self, answer: Callable[[object], str], seconds: int) -> None:
        self._answer = answer
        self._seconds = seconds
        self._pid = 0
        self._calls = 0
        self._connection: Connection | None = None

    def ask(self, event: object) -> str:
        """Raises TimeoutError at the deadline, and OSError if the worker dies. The next call then gets a new one."""
        has_died_idle = self._connection and self._connection.poll()
        if has_died_idle or self._calls >= MOST_CALLS:
            self.stop()
        self._calls += 1
        connection = self._connection or self._start()
        try:
            connection.send(event)
            if not connection.poll(self._seconds):
                raise TimeoutError(f"no verdict in {self._seconds} seconds")
            return str(connection.recv())
        except (EOFError, ConnectionError):
            self.stop()
            raise OSError("its process ended early") from None
        except BaseException:
            self.stop()
            raise

    def stop(self) -> None:
        """Kills its whole group, and so any git too. Their locks are the system's, which lets them go."""
        if self._connection:
            with suppress(ProcessLookupError, PermissionError):  # macOS says the latter if all in it are dead.
                os.killpg(self._pid, signal.SIGKILL)
            os.waitpid(self._pid, 0)
            self._connection.close()
            self._connection = None
        self._calls = 0

    def _start(self) -> Connection:
        ours, theirs = Pipe()
        self._pid = os.fork()
        if self._pid == 0:
            ours.close()
            self._work(theirs)
        theirs.close()
        self._connection = ours
        os.setpgid(self._pid, self._pid)  # It starts nothing before its first call.
        return ours

    def _work(self, connection: Connection) -> NoReturn:
        try:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            while True:
                event = connection.recv()
                signal.alarm(self._seconds + GRACE)
                connection.send(self._answer(event))
                signal.alarm(0)
        finally:
            os._exit(0)
