"""How much work one analysis may do. All but the deadline count work, so a busy machine changes no verdict."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    Resource = Literal["STEPS", "EFFECTS", "WORDS", "TEXT", "OPERATIONS", "SCRIPTS", "FILES", "LOOKUPS", "QUESTIONS"]

SIZE = 2_000_000  # characters of one command, script or patch
TOKENS = 200_000  # its words, operators, quotes and expansions
NESTING = 64  # constructs, calls and scripts inside one another
RECURSION = 8  # calls of one function or script inside itself
DEADLINE = 5.0  # seconds spent waiting for git

# These are shared by the command and all that it starts.
BUDGETS: dict[Resource, tuple[int, str]] = {
    "STEPS": (25_000, "commands to follow"),
    "EFFECTS": (15_000, "effects to judge"),
    "WORDS": (200_000, "words from braces, globs and splitting"),
    "TEXT": (20_000_000, "characters to expand, filter or parse again"),
    "OPERATIONS": (400_000, "operations in other languages"),
    "SCRIPTS": (200, "script files to follow"),
    "FILES": (400_000, "files to visit"),
    "LOOKUPS": (1_000_000, "look-ups among the command's own changes to files"),
    "QUESTIONS": (200, "questions for git"),
}
_FULL = {name: amount for name, (amount, _) in BUDGETS.items()}


class LimitError(Exception):
    """The analysis went past a limit. The message names it, as in "more than 64 levels of nesting"."""


class UnanswerableError(Exception):
    """A fact that the verdict needs can't be had. The message says why."""


def cause_of(error: Exception) -> str:
    """Why something could not be done, to follow a colon."""
    if isinstance(error, OSError):
        return error.strerror or str(error)
    return str(error) if isinstance(error, LimitError | UnanswerableError) else f"safeshell failed with {error!r}"


def check_length(text: str) -> None:
    if len(text) > SIZE:
        raise LimitError(f"more than {SIZE:,} characters")


def too_deep() -> LimitError:
    return LimitError(f"more than {NESTING} levels of nesting")


class Budget:
    def __init__(self) -> None:
        self.left = _FULL.copy()

    def spend(self, name: Resource, amount: int = 1) -> None:
        self.left[name] -= amount
        if self.left[name] < 0:
            full, what = BUDGETS[name]
            raise LimitError(f"more than {full:,} {what}")

    def top_up(self) -> None:
        """Makes sure that a tenth of each budget is left."""
        self.left = {name: max(left, _FULL[name] // 10) for name, left in self.left.items()}
