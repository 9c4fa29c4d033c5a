"""Goes over something once for each way in which its unknown tests may come out."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

MAX_ROUNDS = 16


class Guesses:
    """Within one of the `rounds`, a question always gets the same answer. Later rounds give the other answers."""

    def __init__(self) -> None:
        self._queue: list[dict[str, int]] = [{}]
        self._answers: dict[str, int] = {}

    def rounds(self) -> Iterator[None]:
        for self._answers in self._queue:  # noqa: B020  It grows as questions are asked.
            yield

    @property
    def has_guessed(self) -> bool:
        return len(self._queue) > 1

    def choose(self, question: str, count: int, is_minor: bool = False) -> int | None:
        """Which of `count` answers holds in this round, or None if there is no room to try them all.

        There is room for a minor question only if it is the first.
        """
        if question not in self._answers:
            if len(self._queue) + count - 1 > MAX_ROUNDS or (is_minor and self.has_guessed):
                return None
            self._queue += [self._answers | {question: answer} for answer in range(1, count)]
            self._answers[question] = 0
        return min(self._answers[question], count - 1)
