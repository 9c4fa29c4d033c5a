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
    from collections.abc import Callable, Iterable, Iterator

IS_WINDOWS = False
HOME_VARIABLE = "HOME"
MANAGED_FOLDER = "/etc/safeshell"  # which only an administrator can change
GIT = "git"  # its file's name
PROGRAM_FOLDERS = """/opt/homebrew/bin /usr/local/bin /usr/bin /bin /opt/local/bin /run/current-system/sw/bin
    ~/.nix-profile/bin""".split()  # where git usually is
PROGRAM_VARIABLES: dict[str, str] = {}  # those that no program starts without
CLOCK_TICK = 10_000_000  # nanoseconds within which two changes of a file may get the same time
PIPE_BYTES = 1 << 16
LAST_CHANCE = 0.1  # seconds past a deadline in which output that is already there is still taken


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


class Child:
    """A program that runs from the moment that it is made, until its `output` ends or `stop`. Raises OSError."""

    def __init__(self, argv: list[str], environment: dict[str, str]) -> None:
        self.status = 0  # These two are filled in when its output ends.
        self.complaint = b""
        its_input, self._feed = os.pipe()
        self._output, its_output = os.pipe()
        self._errors, its_errors = os.pipe()
        self._open = {self._feed, self._output, self._errors}
        streams = (its_input, its_output, its_errors)
        try:
            actions = [(os.POSIX_SPAWN_DUP2, stream, number) for number, stream in enumerate(streams)]
            self._pid = os.posix_spawn(argv[0], argv, environment, file_actions=actions)
        except OSError:
            self._close(*self._open)
            raise
        finally:
            for stream in streams:
                os.close(stream)

    def stop(self) -> None:
        self._close(*self._open)
        os.kill(self._pid, SIGKILL)
        os.waitpid(self._pid, 0)

    def output(self, given: Iterable[bytes], deadline: float) -> Iterator[bytes]:
        """Gives it its input, and yields what it prints. It is stopped at the deadline, with TimeoutError."""
        try:
            yield from self._exchange(filter(None, given), deadline)
        except BaseException:
            self.stop()
            raise
        self._close(*self._open)
        self.status = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])

    def _exchange(self, given: Iterator[bytes], deadline: float) -> Iterator[bytes]:
        import select  # lazy

        pipes = select.poll()  # `select.select` fails in a program with many open files.
        for pipe in self._open:
            pipes.register(pipe, select.POLLOUT if pipe == self._feed else select.POLLIN)
        os.set_blocking(self._feed, False)
        unsent = memoryview(b"")
        while self._open - {self._feed}:
            seconds = deadline - time.monotonic()
            ready = pipes.poll(None if seconds == float("inf") else max(seconds, 0) * 1000)
            if not ready or seconds < -LAST_CHANCE:
                raise TimeoutError
            for pipe, _ in ready:
                if pipe == self._feed:
                    unsent = unsent or memoryview(next(given, b""))
                    count = _send(pipe, unsent)
                    unsent = unsent[count:]
                else:
                    chunk = os.read(pipe, PIPE_BYTES)
                    count = len(chunk)
                    if pipe == self._errors:
                        self.complaint += chunk
                    elif chunk:
                        yield chunk
                if not count:
                    pipes.unregister(pipe)
                    self._close(pipe)

    def _close(self, *pipes: int) -> None:
        for pipe in pipes:
            self._open.remove(pipe)
            os.close(pipe)


def _send(pipe: int, data: memoryview) -> int:
    """How many bytes a pipe with room has taken. It is 0 if the program has given up, and will say why."""
    try:
        return os.write(pipe, data[:PIPE_BYTES])
    except BrokenPipeError:
        return 0
