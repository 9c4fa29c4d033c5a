"""Arithmetic, comparisons and joining."""

from __future__ import annotations

from safeshell.base.holes import fill, is_known
from safeshell.languages.interpreter.calling import call_builtin
from safeshell.languages.interpreter.library import attribute_of, changes, computes
from safeshell.languages.interpreter.values import (
    MAX_INTEGER,
    NUMBER,
    Absent,
    Bytes,
    Class,
    Either,
    Handle,
    Instance,
    UnmodelledError,
    Unplaced,
    choices_of,
    is_exact,
    is_number,
    is_placed,
    is_surely_set,
    items_of,
    joined,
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


@computes("op-not", takes=1)
def negation(machine: Machine, arguments: Arguments) -> Value:
    holds = machine.truth(arguments.get(0))
    return NUMBER if holds is None else not holds


@computes(
    """op-number bool int float isinstance hash length defined scalar strlen count isset empty Boolean Number parseInt
    .length|size|count|index|indexOf|rfind|hexdigest|digest|strftime|isoformat|toISOString|getTime|to_i|isdigit
    .nil?|empty?|timestamp time time.time Date.now os.getpid uuid.uuid4 random.randint crypto.randomUUID type""",
    takes=None,
    keywords=None,
)
@attribute_of(".size|status|status_code|statusCode|ok|returncode process.pid")
def some_number(machine: Machine, arguments: Arguments) -> Value:
    """A number, a truth value, a date or a digest: it is no path and gives no secret away."""
    return NUMBER


@computes("len", takes=1)
@attribute_of(".length")
def length(machine: Machine, arguments: Arguments) -> Value:
    value = arguments.get(0)
    is_counted = (isinstance(value, list) and is_placed(value)) or (type(value) is str and value.isascii())
    return len(value) if is_counted and isinstance(value, list | str) else NUMBER


@computes("op-concat", takes=None)
def concat(machine: Machine, arguments: Arguments) -> Value:
    return joined([machine.as_text(value) for value in arguments])


@computes("+", takes=2)
def plus(machine: Machine, arguments: Arguments) -> Value:
    left, right = arguments.pair()
    if is_number(left) and is_number(right):
        return arithmetic(machine, arguments)
    if machine.language != "javascript" and (isinstance(left, list) or isinstance(right, list)):
        return items_of(left) + items_of(right)
    if isinstance(left, Bytes) and isinstance(right, Bytes):
        return Bytes(joined([left, right]))
    has_text = any(isinstance(value, str) and fill(value, "") for value in arguments)
    if (isinstance(left, str) and isinstance(right, str)) or (has_text and machine.language == "javascript"):
        return concat(machine, arguments)
    raise UnmodelledError


@computes("- *", takes=2)
def arithmetic(machine: Machine, arguments: Arguments) -> Value:
    left, right = arguments.pair()
    if isinstance(left, int) and isinstance(right, int):
        result = {"+": left + right, "-": left - right, "*": left * right}[arguments.name]
        return result if abs(result) < MAX_INTEGER else NUMBER
    # Python and Ruby also subtract sets, and multiply text and lists.
    has_number = is_number(left) or is_number(right)
    is_numeric = has_number if arguments.name == "-" else is_number(left) and is_number(right)
    if is_numeric or machine.language not in ("python", "ruby"):
        return NUMBER
    raise UnmodelledError


@changes("+= -= *= /= %=", takes=2)
def in_place(machine: Machine, arguments: Arguments) -> Value:
    """In Python these change a list or a set itself, and so for everything that holds it."""
    left, right = arguments.pair()
    if isinstance(left, list) and arguments.name == "+=":
        call_builtin(machine, ".extend", [left, right])
        return left
    if any(isinstance(one, list | dict) for one in choices_of(left)):
        raise UnmodelledError
    return call_builtin(machine, arguments.name.removesuffix("="), arguments)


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
    left, right = [_as_integer(machine, value) for value in arguments.pair()]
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
    if isinstance(whole, dict) and isinstance(part, str) and is_surely_set(whole, part):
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
