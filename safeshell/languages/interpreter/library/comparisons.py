"""Comparing values, and looking for one in another."""

from __future__ import annotations

from safeshell.base.holes import fill, is_known
from safeshell.languages.interpreter.library import computes
from safeshell.languages.interpreter.values import (
    NUMBER,
    Absent,
    Bytes,
    Class,
    Either,
    Handle,
    Instance,
    PathText,
    Unplaced,
    choices_of,
    is_exact,
    is_surely_set,
    items_of,
    text_of,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.arguments import Arguments
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value


MAX_DIGITS = 15  # of text that is taken as a number


def answer(holds: bool | None) -> Value:
    return NUMBER if holds is None else holds


def any_of(answers: list[bool | None]) -> bool | None:
    if True in answers:
        return True
    return None if None in answers else False


def equals(machine: Machine, left: Value, right: Value) -> bool | None:
    """As Python's `==` or JavaScript's `===`. None if we can't tell."""
    if machine.is_strict and type(left) is str and type(right) is str:  # the commonest case, kept quick
        return left == right if is_known(left + right) else None
    if isinstance(left, Either) or isinstance(right, Either):
        answers = {equals(machine, one, other) for one in choices_of(left) for other in choices_of(right)}
        return answers.pop() if len(answers) == 1 else None
    if not machine.is_strict:
        return _equals_loosely(left, right)
    if _is_nothing(left) and _is_nothing(right):
        return machine.language == "python" or (left is None) == (right is None)
    if _is_nothing(left) or _is_nothing(right):
        other = right if _is_nothing(left) else left
        return None if isinstance(other, str) and other and not fill(other, "") else False
    if not isinstance(left, str | int) or not isinstance(right, str | int) or not is_exact([left, right]):
        return None
    if isinstance(left, Bytes) != isinstance(right, Bytes):
        return None
    if isinstance(left, PathText) != isinstance(right, PathText):  # Some of what we take for a string may be a path.
        return None if left == right else False
    return left == right and (machine.language == "python" or isinstance(left, bool) == isinstance(right, bool))


def _is_nothing(value: Value) -> bool:
    return value is None or isinstance(value, Absent)


def _equals_loosely(left: Value, right: Value) -> bool | None:
    if not isinstance(left, str | int | None) or not isinstance(right, str | int | None):
        return None
    first, second = ["" if _is_nothing(value) else text_of(value) for value in (left, right)]
    if not is_known(first + second):
        return None
    may_be_one_number = all(not text.strip("0123456789.+- ") for text in (first, second))
    if first != second and may_be_one_number and not (first + second).isdecimal():
        return None
    return first == second or (may_be_one_number and first.lstrip("0") == second.lstrip("0"))


@computes("== === eq", takes=2)
def equality(machine: Machine, arguments: Arguments) -> Value:
    left, right = arguments.pair()
    converts = machine.language == "javascript" and arguments.name == "=="
    if converts and _is_nothing(left) and _is_nothing(right):
        return True
    if converts and type(left) is not type(right) and not _is_nothing(left) and not _is_nothing(right):
        return NUMBER
    return answer(equals(machine, left, right))


@computes("op-is", takes=2)
def sameness(machine: Machine, arguments: Arguments) -> Value:
    left, right = arguments.pair()
    if _is_nothing(left) or _is_nothing(right) or (isinstance(left, bool) and isinstance(right, bool)):
        return answer(equals(machine, left, right))
    return NUMBER


@computes("< > <= >= perl:==", takes=2)
def order(machine: Machine, arguments: Arguments) -> Value:
    first, second = arguments.pair()
    if machine.is_strict and type(first) is str and type(second) is str and (first + second).isascii():
        rank = (first > second) - (first < second)  # Text is ordered by its characters' codes.
        first = rank
        second = 0
    left, right = _as_integer(machine, first), _as_integer(machine, second)
    if left is None or right is None:
        return NUMBER
    outcomes = {"<": left < right, ">": left > right, "<=": left <= right, ">=": left >= right, "==": left == right}
    return outcomes[arguments.name]


def _as_integer(machine: Machine, value: Value) -> int | None:
    if isinstance(value, str) and not machine.is_strict and value.isdecimal() and len(value) <= MAX_DIGITS:
        return int(value)
    return value if isinstance(value, int) else None


@computes("op-in .includes|include?|has|key?", takes=2)
def contains(machine: Machine, arguments: Arguments) -> Value:
    whole, part = arguments.get(0), arguments.get(1)
    if isinstance(whole, Instance | Class | Handle):
        return NUMBER
    if isinstance(whole, dict) and type(part) is str and is_surely_set(whole, part):
        return True
    if isinstance(whole, list | dict):
        return answer(any_of([_is_item(machine, item, part) for item in items_of(whole)]))
    if isinstance(whole, str) and isinstance(part, str) and is_known(part):
        return part in whole or (False if is_known(whole) else NUMBER)
    return NUMBER


def _is_item(machine: Machine, item: Value, wanted: Value) -> bool | None:
    if not isinstance(item, Unplaced):
        return equals(machine, item, wanted)
    is_equal = equals(machine, item.item, wanted)
    return None if is_equal and not item.is_sure else is_equal
