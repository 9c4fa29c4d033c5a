"""Linux and macOS."""

from __future__ import annotations

import os
import time

try:  # `signal` imports `enum`, which is slow. What it wraps is private, so it may go.
    from _signal import SIGALRM, SIGKILL, alarm, signal  # type: ignore[import-not-found]
except ImportError:
    from signal import SIGALRM, SIGKILL, alarm, signal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from io import FileIO
    from typing import IO

__all__ = [
    "CLOCK_TICK",
    "GIT",
    "HOME_VARIABLE",
    "IS_WINDOWS",
    "MANAGED_FOLDER",
    "PROGRAM_FOLDERS",
    "PROGRAM_VARIABLES",
    "Child",
    "as_it_comes",
    "from_native",
    "lock",
    "native",
    "set_deadline",
    "try_lock",
    "use_utf8",
    "with_native_paths",
]

IS_WINDOWS = False
HOME_VARIABLE = "HOME"
MANAGED_FOLDER = "/etc/safeshell"  # which only an administrator can change
GIT = "git"  # its file's name
PROGRAM_FOLDERS = """/opt/homebrew/bin /usr/local/bin /usr/bin /bin /opt/local/bin /run/current-system/sw/bin
    ~/.nix-profile/bin""".split()  # where git usually is
PROGRAM_VARIABLES: dict[str, str] = {}  # those that no program starts without
CLOCK_TICK = 10_000_000  # nanoseconds within which two changes of a file may get the same time
PIPE_BYTES = 1 << 16


def from_native(path: str) -> str:
    """A path from an event, a variable, an argument or a file, in our spelling. One in ours stays as it is."""
    return path


def native(path: str) -> str:
    """A path as the system and other programs take it."""
    return path


def with_native_paths(text: str) -> str:
    """A message with its paths as the user writes them."""
    return text


def use_utf8() -> None:
    """Has the standard streams take UTF-8, where they don't follow the user's locale."""


def set_deadline(seconds: int, give_up: Callable[[], object]) -> None:
    """Calls `give_up` after so long, whatever the process is then waiting for. It has to end the process."""
    signal(SIGALRM, lambda *_: give_up())
    alarm(seconds)


def lock(descriptor: int) -> None:
    """Waits until it alone holds an open file's lock, which lasts until the file is closed."""
    import fcntl  # lazy

    fcntl.flock(descriptor, fcntl.LOCK_EX)


def try_lock(descriptor: int) -> bool:
    """As `lock`, but False at once if another holds it."""
    import fcntl  # lazy

    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def as_it_comes(pipes: list[IO[bytes]], deadline: float) -> Iterator[tuple[IO[bytes], bytes]]:
    """Each chunk after the pipe that it came from, until all are closed. Raises TimeoutError at the deadline."""
    import select  # lazy

    while pipes:
        timeout = None if deadline == float("inf") else max(deadline - time.monotonic(), 0)
        ready, _, _ = select.select(pipes, [], [], timeout)
        if not ready or timeout == 0:
            raise TimeoutError
        for pipe in ready:
            if chunk := os.read(pipe.fileno(), PIPE_BYTES):
                yield pipe, chunk
            else:
                pipes.remove(pipe)


class Child:
    """A program that runs from the moment that it is made, until `finish` or `stop`. Raises OSError."""

    def __init__(self, argv: list[str], environment: dict[str, str]) -> None:
        (its_input, self._feed), (self._output, its_output), (self._complaint, its_complaint) = [
            os.pipe() for _ in range(3)
        ]
        streams = (its_input, its_output, its_complaint)
        try:
            actions = [(os.POSIX_SPAWN_DUP2, stream, number) for number, stream in enumerate(streams)]
            self._pid = os.posix_spawn(argv[0], argv, environment, file_actions=actions)
        except OSError:
            self._close()
            raise
        finally:
            for stream in streams:
                os.close(stream)

    def stop(self) -> None:
        self._close()
        self._kill()

    def finish(self, given: bytes, deadline: float) -> tuple[int, bytes, bytes]:
        """Gives it its input. Then gives its status, its output and its complaint, or raises TimeoutError."""
        with (
            open(self._feed, "wb", 0) as feeder,
            open(self._output, "rb", 0) as reader,
            open(self._complaint, "rb", 0) as listener,
        ):
            try:
                output, complaint = _exchange(feeder, given, [reader, listener], deadline)
            except TimeoutError:
                self._kill()
                raise
        _, status = os.waitpid(self._pid, 0)
        return os.waitstatus_to_exitcode(status), output, complaint

    def _close(self) -> None:
        for stream in (self._feed, self._output, self._complaint):
            os.close(stream)

    def _kill(self) -> None:
        os.kill(self._pid, SIGKILL)
        os.waitpid(self._pid, 0)


def _exchange(feed: FileIO, given: bytes, pipes: list[FileIO], deadline: float) -> list[bytes]:
    """Writes to one pipe, and reads the others to their ends."""
    import select  # lazy

    outputs = {pipe: bytearray() for pipe in pipes}
    os.set_blocking(feed.fileno(), False)
    while pipes:
        if not given:
            feed.close()
        readable, writable, _ = select.select(pipes, [feed] if given else [], [], max(0, deadline - time.monotonic()))
        if not readable and not writable:
            raise TimeoutError
        try:
            given = given[feed.write(given[:PIPE_BYTES]) or 0 :] if writable else given
        except BrokenPipeError:
            given = b""  # It has given up, and will say why.
        for pipe in readable:
            if chunk := pipe.read(PIPE_BYTES):
                outputs[pipe] += chunk
            else:
                pipes = [other for other in pipes if other is not pipe]
    return [bytes(output) for output in outputs.values()]
