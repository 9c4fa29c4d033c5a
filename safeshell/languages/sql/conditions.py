"""Whether the condition of a DELETE or an UPDATE leaves any row alone."""

from __future__ import annotations

import operator
from collections.abc import Callable

from sqlglot import exp

from safeshell.base.holes import is_known

COMPARISONS: dict[type, Callable[[float, float], bool]] = {
    exp.EQ: operator.eq,
    exp.NEQ: operator.ne,
    exp.GT: operator.gt,
    exp.GTE: operator.ge,
    exp.LT: operator.lt,
    exp.LTE: operator.le,
}
KEYS = ("id", "rowid")  # never null, and counted from 1
PAST_TIMES = ("created_at", "createdat", "created", "inserted_at", "updated_at", "updatedat")


def takes_every_row(condition: exp.Expression, table: str = "") -> bool:
    match condition:
        case exp.Where() | exp.Paren():
            return takes_every_row(condition.this, table)
        case exp.And():
            return all(takes_every_row(part, table) for part in _operands(condition))
        case exp.Or():
            parts = _operands(condition)
            return any(takes_every_row(part, table) for part in parts) or _has_opposites(parts)
        case exp.Boolean():
            return bool(condition.this)
        case exp.Literal():
            return bool(_number(condition))
        case exp.Not() if isinstance(condition.this, exp.Boolean):
            return not condition.this.this
        case exp.Like() | exp.ILike():
            return not condition.args.get("negate") and set(condition.expression.name) == {"%"}
        case exp.In():
            return _lists_own_rows(condition, table)
        case exp.Binary() if type(condition) in COMPARISONS:
            return _always_compares(condition)
    denied = _denied(condition)
    return isinstance(denied, exp.Is) and isinstance(denied.expression, exp.Null) and _is_column(denied.this, KEYS)


def _operands(chain: exp.Expression) -> list[exp.Expression]:
    return [part for part in chain.flatten() if isinstance(part, exp.Expression)]


def _denied(test: exp.Expression) -> exp.Expression | None:
    """The test that this one is the opposite of, if it is written as a denial."""
    if isinstance(test, exp.Not):
        inner: exp.Expression = test.this.unnest()
        return inner
    if isinstance(test, exp.NEQ):
        return exp.EQ(this=test.this.copy(), expression=test.expression.copy())
    if isinstance(test, exp.Is) and test.args.get("negate"):
        return exp.Is(this=test.this.copy(), expression=test.expression.copy())
    return None


def _has_opposites(tests: list[exp.Expression]) -> bool:
    spelled = {test.sql() for test in tests if _is_fixed(test)}
    return any(denied and denied.sql() in spelled for denied in map(_denied, tests))


def _is_fixed(node: exp.Expression) -> bool:
    """Whether the same spelling means the same value. Two holes or two `?` may differ."""
    text = node.sql()
    return is_known(text) and "…" not in text and not node.find(exp.Placeholder)


def _always_compares(test: exp.Expression) -> bool:
    left, right = test.this, test.expression
    holds = COMPARISONS[type(test)]
    if left == right:
        return holds(0, 0) and _is_fixed(left)
    if isinstance(right, exp.CurrentTimestamp) or (isinstance(right, exp.Anonymous) and right.name.upper() == "NOW"):
        return isinstance(test, exp.LT | exp.LTE) and _is_column(left, PAST_TIMES)
    bound = _number(right)
    if bound is None:
        return False
    if _is_column(left, KEYS):
        return bound <= 1 and holds(1, bound) and holds(float("inf"), bound)
    value = _number(left)
    return value is not None and holds(value, bound)


def _number(node: exp.Expression) -> float | None:
    if isinstance(node, exp.Neg):
        value = _number(node.this)
        return value and -value
    is_plain = isinstance(node, exp.Literal) and node.name.replace(".", "", 1).isdecimal()
    return float(node.name) if is_plain else None


def _is_column(node: exp.Expression, names: tuple[str, ...]) -> bool:
    return isinstance(node, exp.Column) and node.name.lower() in names


def _lists_own_rows(test: exp.In, table: str) -> bool:
    """As in `id IN (SELECT id FROM the_same_table)`."""
    query = test.args.get("query")
    column = test.this.name
    return query is not None and query.unnest().sql().lower() == f"select {column} from {table}".lower()
