"""Unary and binary operators. Comparisons are in `comparisons`, and what works on text in `texts`."""

from __future__ import annotations

from safeshell.base.holes import NAME, SOME_NUMBER, taints
from safeshell.evaluate.powershell.expressions import evaluate, store
from safeshell.evaluate.powershell.values import (
    EITHER,
    Loose,
    Moment,
    Mutable,
    Record,
    as_value,
    blur,
    chained,
    check_value_size,
    integer_of,
    is_opaque,
    joined_by,
    negated,
    number_of,
    text_of,
    truth,
    vague,
)
from safeshell.syntax.powershell import nodes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Value

LONGEST_RANGE = 300  # past which an unknown number stands for the middle
SECONDS = {"days": 86_400, "hours": 3_600, "minutes": 60, "seconds": 1}


def operate(ps: Session, node: nodes.Expression) -> Value:
    match node:
        case nodes.Unary():
            return _unary(ps, node)
        case nodes.Binary() if node.operator in ("-and", "-or"):
            return _logical(ps, node)
        case nodes.Binary():
            left = evaluate(ps, node.left)
            if node.operator == "??" and left is not None and not is_opaque(left):
                return left
            return binary(ps, left, node.operator, evaluate(ps, node.right))
        case nodes.Ternary():
            answer = truth(evaluate(ps, node.condition))
            if answer is None:
                return _either(ps, evaluate(ps, node.if_true), evaluate(ps, node.if_false))
            return evaluate(ps, node.if_true if answer else node.if_false)
        case nodes.Cast():
            from safeshell.evaluate.powershell.conversions import convert  # lazy

            if node.target.name.lower() == "ref" and isinstance(node.operand, nodes.Variable):
                store(ps, node.operand, vague(f"${node.operand.name}"))  # What gets the reference may set it.
            return convert(ps, node.target.name, evaluate(ps, node.operand))
    return vague("an expression")


def _either(ps: Session, one: Value, other: Value) -> Value:
    return ps.reading.choose((one, other), lambda values: blur("a choice", values))


def _unary(ps: Session, node: nodes.Unary) -> Value:
    value = evaluate(ps, node.operand)
    match node.operator:
        case "!" | "-not":
            return as_value(negated(truth(value)))
        case "++" | "--":
            stepped = _arithmetic(value, node.operator[0], 1)
            store(ps, node.operand, stepped)
            return value if node.postfix else stepped
        case "-" | "+":
            return _arithmetic(0, node.operator, value)
        case "-join":
            return joined_by("", ps.enumerated(value))
        case "-split":
            return binary(ps, text_of(value).strip(), "-split", r"\s+")
    return SOME_NUMBER


def _logical(ps: Session, node: nodes.Binary) -> Value:
    settles = node.operator == "-or"  # the answer of either side that is the answer of both
    left = truth(evaluate(ps, node.left))
    if left is settles:
        return settles
    if left is not None:
        return as_value(truth(evaluate(ps, node.right)))
    answers = []
    ps.perhaps(lambda: answers.append(truth(evaluate(ps, node.right))))
    return settles if answers == [settles] else EITHER


def binary(ps: Session, left: Value, operator: str, right: Value) -> Value:
    if operator == "+":
        return _add(ps, left, right)
    if operator == "*" and isinstance(left, str | tuple):
        return _repeated(left, integer_of(right))
    if operator in ("-", "*", "/", "%"):
        return _arithmetic(left, operator, right)
    if operator == "..":
        return _range(integer_of(left), integer_of(right))
    if operator == "??":
        if is_opaque(left):
            return _either(ps, left, right)
        return right if left is None else left
    if operator == "-join":
        return joined_by(text_of(right), ps.enumerated(left))
    return _named(ps, left, operator.removeprefix("-"), right)


def _named(ps: Session, left: Value, name: str, right: Value) -> Value:
    """An operator that is a word. Most also have a form with `c` or `i` first, which says whether case matters."""
    any_case = True
    if name[0] in "ci" and name[1:] in nodes.CASED_OPERATORS:
        any_case = name[0] == "i"
        name = name[1:]
    if name in nodes.TESTS:
        from safeshell.evaluate.powershell.comparisons import comparison  # lazy

        return comparison(ps, left, name, right, any_case)
    if name in ("replace", "split", "f"):
        from safeshell.evaluate.powershell.texts import text_operator  # lazy

        return text_operator(ps, left, name, right, any_case)
    if name in ("as", "is", "isnot"):
        from safeshell.evaluate.powershell.conversions import convert, is_of_type  # lazy

        if name == "as":
            return convert(ps, text_of(right), left)
        answer = is_of_type(left, text_of(right))
        return as_value(answer if name == "is" else negated(answer))
    return vague("a number", text_of(left) + text_of(right), NAME)


def _add(ps: Session, left: Value, right: Value) -> Value:
    """The left side's type decides."""
    if left is None:
        return right
    if isinstance(left, Mutable) and left.kind == "table" and isinstance(right, Mutable):
        ps.trace.spend("TEXT", len(ps.content(left)))
        return ps.new("table", chained([ps.content(left), ps.content(right)]))
    if isinstance(left, tuple | Mutable):
        return chained([ps.enumerated(left), (None,) if right is None else ps.enumerated(right)])
    if isinstance(left, int | float | Moment) or left == SOME_NUMBER:
        return _arithmetic(left, "+", right)
    return text_of(left) + text_of(right)


def _repeated(value: str | tuple[Value, ...], times: int | None) -> Value:
    if times is None or times > LONGEST_RANGE:
        return vague("a repeated text", text_of(value))
    size = len(value) * times
    if isinstance(value, str):
        check_value_size(characters=size)
    else:
        check_value_size(items=size)
    return value * times


def _arithmetic(left: Value, operator: str, right: Value) -> Value:
    if isinstance(left, Moment):
        return _with_dates(left, operator, right)
    one = number_of(left)
    other = number_of(right)
    if one is None or other is None:
        return taints(text_of(left) + text_of(right)) or SOME_NUMBER
    if operator in "+-":
        return one + other if operator == "+" else one - other
    if operator == "*":
        return one * other
    if not other or (operator == "%" and min(one, other) < 0):
        return SOME_NUMBER
    return one / other if operator == "/" else one % other


def _with_dates(left: Moment, operator: str, right: Value) -> Value:
    if operator != "-" or not isinstance(right, Moment):
        return SOME_NUMBER
    seconds = left.seconds - right.seconds
    fields: dict[str, Value] = {f"total{unit}": seconds / size for unit, size in SECONDS.items()}
    return Record("object", SOME_NUMBER, fields | {"days": int(seconds / SECONDS["days"])})


def _range(first: int | None, last: int | None) -> Value:
    if first is None or last is None:
        return Loose([SOME_NUMBER])
    if abs(last - first) > LONGEST_RANGE:
        return (first, SOME_NUMBER, last)
    step = 1 if last >= first else -1
    return tuple(range(first, last + step, step))
