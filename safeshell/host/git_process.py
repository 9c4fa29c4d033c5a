"""One run of git, to a deadline."""

from __future__ import annotations

import time

from safeshell.base import limits
from safeshell.system import Child, os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host

SAY_NO_WITH_ONE = ("rev-parse", "symbolic-ref", "merge-base", "check-ignore")  # as their status, and in silence
# How git says that a name leads to nothing.
NO_SUCH_NAME = """does not exist|exists on disk, but not in|not a valid object name|not a valid commit name
    |invalid object name|needed a single revision|unknown revision|bad revision|dereferences to|no upstream configured
    |does not point to a branch|no such branch|not stored as a remote-tracking|only has|no merge base
    |invalid revision range|invalid symmetric difference|not a tree object"""
FATAL = 128  # the status with which git dies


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
        try:
            self._child = Child(argv, environment)
        except OSError as error:
            raise limits.UnanswerableError(f"git can't be started ({error.strerror})") from error

    def stop(self) -> None:
        self._child.stop()

    def reply(self, given: bytes = b"") -> Reply:
        """Gives it its input, and waits for its end."""
        start = time.monotonic()
        try:
            output = b"".join(self._child.output([given], deadline=start + limits.DEADLINE - self._host.waited))
        except TimeoutError:
            raise limits.LimitError(f"git did not answer within {limits.DEADLINE:g} seconds") from None
        finally:
            self._host.waited += time.monotonic() - start
        return Reply(self._child.status, os.fsdecode(output), os.fsdecode(self._child.complaint))
