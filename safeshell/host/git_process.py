"""One run of git, to a deadline."""

from __future__ import annotations

import os
import select
import time

from safeshell.base import limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from io import FileIO

    from safeshell.host import Host

SAY_NO_WITH_ONE = ("rev-parse", "symbolic-ref", "merge-base", "check-ignore")  # as their status, and in silence
# How git says that a name leads to nothing.
NO_SUCH_NAME = """does not exist|exists on disk, but not in|not a valid object name|not a valid commit name
    |invalid object name|needed a single revision|unknown revision|bad revision|dereferences to|no upstream configured
    |does not point to a branch|no such branch|not stored as a remote-tracking|only has|no merge base
    |invalid revision range|invalid symmetric difference|not a tree object"""
FATAL = 128  # the status with which git dies
PIPE_BYTES = 1 << 16
SIGKILL = 9  # The signal module is slow to import.


class Reply:
    def __init__(self, status: int, output: str, complaint: str) -> None:
        self.status = status
        self.output = output
        self.complaint = complaint

    def is_no(self, args: tuple[str, ...]) -> bool:
        """Whether git has answered in the negative, as opposed to failing."""
        complaint = self.complaint.lower()
        if "broken" in complaint or "corrupt" in complaint:
            return False
        is_silent_no = self.status == 1 and not complaint and args[0] in SAY_NO_WITH_ONE
        is_past_reflog = self.status == FATAL and not complaint and args[0] == "rev-parse" and "@{" in args[-1]
        # A commit that is named by its id may be fetched yet.
        lacks_id = any(f"bad object {word}\n" in complaint for word in args if not word.strip("0123456789abcdef"))
        if is_silent_no or is_past_reflog or lacks_id:
            return True
        return any(phrase.strip() in complaint for phrase in NO_SUCH_NAME.split("|"))


class GitProcess:
    """It runs from the moment that it is made. Whoever makes one must ask for its `reply`, or `stop` it."""

    def __init__(self, host: Host, argv: list[str], environment: dict[str, str]) -> None:
        self._host = host
        (its_input, self._feed), (self._output, its_output), (self._complaint, its_complaint) = [
            os.pipe() for _ in range(3)
        ]
        streams = (its_input, its_output, its_complaint)
        try:
            actions = [(os.POSIX_SPAWN_DUP2, stream, number) for number, stream in enumerate(streams)]
            self._pid = os.posix_spawn(argv[0], argv, environment, file_actions=actions)
        except OSError as error:
            for stream in (self._feed, self._output, self._complaint):
                os.close(stream)
            raise limits.UnanswerableError(f"git can't be started ({error.strerror})") from error
        finally:
            for stream in streams:
                os.close(stream)

    def stop(self) -> None:
        for stream in (self._feed, self._output, self._complaint):
            os.close(stream)
        self._kill()

    def _kill(self) -> None:
        os.kill(self._pid, SIGKILL)
        os.waitpid(self._pid, 0)

    def reply(self, given: bytes = b"") -> Reply:
        """Gives it its input, and waits for its end."""
        start = time.monotonic()
        with (
            open(self._feed, "wb", 0) as feeder,
            open(self._output, "rb", 0) as reader,
            open(self._complaint, "rb", 0) as listener,
        ):
            texts = _exchange(feeder, given, [reader, listener], deadline=start + limits.DEADLINE - self._host.waited)
        self._host.waited += time.monotonic() - start
        if texts is None:
            self._kill()
            raise limits.LimitError(f"git did not answer within {limits.DEADLINE:g} seconds")
        _, status = os.waitpid(self._pid, 0)
        return Reply(os.waitstatus_to_exitcode(status), *texts)


def _exchange(feed: FileIO, given: bytes, pipes: list[FileIO], deadline: float) -> list[str] | None:
    """Writes to one pipe, and reads the others to their ends. None if one is still open at the deadline."""
    outputs = {pipe: bytearray() for pipe in pipes}
    os.set_blocking(feed.fileno(), False)
    while pipes:
        if not given:
            feed.close()
        readable, writable, _ = select.select(pipes, [feed] if given else [], [], max(0, deadline - time.monotonic()))
        if not readable and not writable:
            return None
        try:
            given = given[feed.write(given[:PIPE_BYTES]) or 0 :] if writable else given
        except BrokenPipeError:
            given = b""  # Git has given up, and will say why.
        for pipe in readable:
            if chunk := pipe.read(PIPE_BYTES):
                outputs[pipe] += chunk
            else:
                pipes = [other for other in pipes if other is not pipe]
    return [os.fsdecode(bytes(output)) for output in outputs.values()]
