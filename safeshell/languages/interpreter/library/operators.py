"""Arithmetic and joining."""

from __future__ import annotations

from safeshell.base.holes import fill
from safeshell.languages.interpreter.calling import call_builtin
from safeshell.languages.interpreter.library import attribute_of, changes, computes
from safeshell.languages.interpreter.values import (
    MAX_INTEGER,
    NUMBER,
    Bytes,
    Fixed,
    UnmodelledError,
    choices_of,
    is_number,
    is_placed,
    items_of,
    joined,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.arguments import Arguments
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value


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
    if machine.language == "python" and arguments.name == "-" and isinstance(left, list):
        return call_builtin(machine, "op-set-difference", arguments)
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
    if isinstance(left, Fixed) and arguments.name == "+=":
        return Fixed(left + items_of(right))
    if isinstance(left, list) and arguments.name == "+=":
        call_builtin(machine, ".extend", [left, right])
        return left
    if any(isinstance(one, list | dict) for one in choices_of(left)):
        raise UnmodelledError
    return call_builtin(machine, arguments.name.removesuffix("="), arguments)
