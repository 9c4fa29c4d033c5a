"""`-eq`, `-like`, `-match`, `-in` and their kin. The answer is None where it rests on something unknown."""

from __future__ import annotations

from safeshell.base.holes import actual, is_known
from safeshell.evaluate.powershell.values import (
    Loose,
    Moment,
    Mutable,
    any_of,
    as_value,
    chained,
    is_opaque,
    is_partial,
    negated,
    number_of,
    text_of,
    truth,
)
from safeshell.evaluate.process import PARSING_COST

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Truth, Value, Values

ORDERS = {"lt": (-1,), "le": (-1, 0), "gt": (1,), "ge": (0, 1)}  # the signs of the difference that each accepts


def comparison(ps: Session, left: Value, test: str, right: Value, any_case: bool) -> Value:
    """With an array on the left, most tests give the items that pass."""
    is_array = isinstance(left, tuple) or (isinstance(left, Mutable) and left.kind == "list")
    if not is_array or test.removeprefix("not") in ("in", "contains"):
        return as_value(compare(ps, left, test, right, any_case))
    items = ps.enumerated(left)
    kept: list[Values] = []
    for item in items:
        answer = compare(ps, item, test, right, any_case)
        if answer is not False:
            kept.append(Loose([item]) if answer is None or is_partial(items) else (item,))
    return chained(kept)


def compare(ps: Session, left: Value, test: str, right: Value, any_case: bool = True) -> Truth:
    ps.trace.spend("OPERATIONS")
    if test == "ne" or test.startswith("not"):
        return negated(compare(ps, left, "eq" if test == "ne" else test.removeprefix("not"), right, any_case))
    if test == "in":
        return compare(ps, right, "contains", left, any_case)
    if test == "contains":
        items = ps.enumerated(left)
        answer = any_of([compare(ps, item, "eq", right, any_case) for item in items])
        return None if answer and is_partial(items) else answer
    if test == "match":
        from safeshell.evaluate.powershell.texts import match  # lazy

        return match(ps, text_of(left), text_of(right), any_case)
    if test == "like":
        from safeshell.evaluate.powershell.paths import wildcard  # lazy

        text = real(ps, left)
        pattern = real(ps, right)
        if text is None or pattern is None:
            return None
        ps.trace.spend("TEXT", PARSING_COST * len(pattern) + pattern.count("*") * len(text))
        return wildcard(pattern, any_case)(text)
    if test == "eq":
        return _equals(ps, left, right, any_case)
    sign = _sign(ps, left, right) if test in ORDERS else None
    return None if sign is None else sign in ORDERS[test]


def real(ps: Session, value: Value) -> str | None:
    """A value's text, with the secrets that we have put back. It is only for tests, and None if it is unknown."""
    text = actual(text_of(value))
    if is_known(text):
        return text
    journal = ps.trace.journal
    return journal.hidden.real(text) if journal.is_exact(text) else None


def _equals(ps: Session, left: Value, right: Value, any_case: bool) -> Truth:
    """The right side is converted to the left side's type."""
    if left is None or right is None:
        other = right if left is None else left
        return None if is_opaque(other) or is_partial(other) else other is None or other == ()
    if isinstance(left, bool):
        answer = truth(right)
        return None if answer is None else answer == left
    if isinstance(left, int | float | Moment):
        sign = _sign(ps, left, right)
        return None if sign is None else sign == 0
    one = real(ps, left)
    another = real(ps, right)
    if one is None or another is None:
        return None
    return one.lower() == another.lower() if any_case else one == another


def _sign(ps: Session, left: Value, right: Value) -> int | None:
    """Of the difference. How texts are ordered depends on the locale, so that is unknown."""
    if isinstance(left, Moment) and isinstance(right, Moment):
        one: float | None = left.seconds
        other: float | None = right.seconds
    else:
        one = number_of(left) if isinstance(left, int | float) else None
        other = None if right is None else number_of(right)
    if one is None or other is None:
        return None
    return (one > other) - (one < other)
