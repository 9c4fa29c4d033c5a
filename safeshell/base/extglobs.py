"""The groups of extended shell patterns: `?(a|b)`, `*(…)`, `+(…)`, `@(…)` and `!(…)`."""

from __future__ import annotations

from safeshell.base.limits import LimitError
from safeshell.base.patterns import read_pieces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.base.patterns import Subject

ROUND_COST = 20  # Starting a round of matching takes about as long as comparing this many characters.


class Group:
    """`operator` is the character before the bracket. A branch is read only when a match reaches it."""

    def __init__(self, operator: str, branches: list[str]) -> None:
        self.operator = operator
        self.branches = branches

    def ends(self, subject: Subject, starts: set[int]) -> set[int]:
        branches = [read_pieces(branch) for branch in self.branches]

        def once(offsets: set[int]) -> set[int]:
            subject.work_left -= len(subject.text) + ROUND_COST
            if subject.work_left < 0:
                raise LimitError("a pattern with too many groups")
            return {end for branch in branches for end in subject.ends(branch, offsets)}

        if self.operator == "!":
            return {end for start in starts for end in set(range(start, len(subject.text) + 1)) - once({start})}
        ends = newest = once(starts)
        may_repeat = self.operator in "*+"
        while may_repeat and (newest := once(newest) - ends):
            ends |= newest
        may_be_absent = self.operator in "?*"
        return ends | starts if may_be_absent else ends


def read_group(operator: str, pattern: str, start: int) -> tuple[Group, int]:
    """Reads from just after the `(`, and gives the group and its end."""
    branches = []
    depth = 0
    pos = start
    while pos < len(pattern) and (depth or pattern[pos] != ")"):
        char = pattern[pos]
        if char == "\\":
            pos += 1
        elif char == "(":
            depth += 1
        elif char == ")":
            depth -= 1
        elif char == "|" and not depth:
            branches.append(pattern[start:pos])
            start = pos + 1
        pos += 1
    return Group(operator, [*branches, pattern[start:pos]]), pos + 1
