"""`ifeq` and the like. Where a test rests on something unknown, each branch is read, and their variables are joined."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.languages.make.text import split_arguments
from safeshell.languages.make.variables import Branches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.make.expansion import Expander
    from safeshell.languages.recipe_shell import Computed


class Conditional:
    """One that is open. With `is_skipped`, it stands in a branch that is not taken."""

    def __init__(self, expander: Expander, is_skipped: bool) -> None:
        self._expander = expander
        self.counts = False  # the branch being read
        self.is_settled = is_skipped  # whether no later branch can be taken
        self.is_fresh = False  # whether no rule or directive has come since a later branch began
        self._is_in_doubt = False
        self._branches = Branches(expander.journals)  # those that may not be taken

    def enter_branch(self, condition: str, text: str) -> Computed[None]:
        """A plain `else` has no condition."""
        self._leave_branch()
        self.is_fresh = bool(self._branches.outcomes)
        if self.is_settled:
            self.counts = False
            return
        holds = (yield from _holds(self._expander, condition, text)) if condition else True
        self.counts = holds is not False
        self.is_settled = holds is True
        if self.counts and (holds is None or self._branches.outcomes):
            self._is_in_doubt = True
            self._expander.doubts += 1
            self._branches.enter()

    def _leave_branch(self) -> None:
        if self._is_in_doubt:
            self._is_in_doubt = False
            self._expander.doubts -= 1
            self._branches.leave()

    def end(self) -> None:
        self._leave_branch()
        if not self.is_settled:  # It may be that no branch is taken.
            self._branches.outcomes.insert(0, {})
        self._branches.join()


def _holds(expander: Expander, condition: str, text: str) -> Computed[bool | None]:
    """None if it rests on something unknown."""
    test = _is_set(expander, text) if condition in ("ifdef", "ifndef") else _are_equal(expander, text)
    answers = yield from test
    if len(answers) > 1 or None in answers:
        return None
    return answers.pop() == (condition in ("ifdef", "ifeq"))


def _is_set(expander: Expander, text: str) -> Computed[set[bool | None]]:
    answers: set[bool | None] = set()
    for _ in expander.rounds():
        variable = expander.lookup((yield from expander.expand(text)).strip())
        answers.add(expander.is_true(variable.text if variable else ""))
    return answers


def _are_equal(expander: Expander, text: str) -> Computed[set[bool | None]]:
    answers: set[bool | None] = set()
    sides = _sides(text.strip())
    if sides is None:
        return {None}
    left_side, right_side = sides
    for _ in expander.rounds():
        left = yield from expander.expand(left_side)
        right = yield from expander.expand(right_side)
        if is_known(left + right):
            answers.add(left == right)
        else:  # All that we may know is that one is empty and the other is not.
            answers.add(False if {expander.is_true(left), expander.is_true(right)} == {True, False} else None)
    return answers


def _sides(text: str) -> tuple[str, str] | None:
    """What `(a,b)`, `"a" "b"` or `'a' 'b'` compares. Blanks around the comma don't count."""
    if text.startswith("(") and text.endswith(")"):
        left, *right = split_arguments(text[1:-1], "(", most=2)
        return (left.rstrip(), right[0].lstrip()) if right else None
    if text.startswith(('"', "'")):
        left, _, rest = text[1:].partition(text[0])
        return left, rest.strip()[1:-1]
    return None
