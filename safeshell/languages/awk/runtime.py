"""What awk has that other languages don't: records, fields, and `print` with its redirections."""

from __future__ import annotations

import operator
import re

from safeshell.base.holes import NAME, SECRET, fill, is_known, labels, lines_of, unknown
from safeshell.languages.interpreter.arguments import Arguments
from safeshell.languages.interpreter.binding import bind
from safeshell.languages.interpreter.calling import call_builtin
from safeshell.languages.interpreter.library import acts
from safeshell.languages.interpreter.library.files import opened, read
from safeshell.languages.interpreter.library.text import fields
from safeshell.languages.interpreter.values import (
    NUMBER,
    Pattern,
    UnmodelledError,
    Unplaced,
    candidates,
    contents,
    is_placed,
    vague,
)
from safeshell.languages.tokens import RECORD
from safeshell.world.effects import Print

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Handle, Value

COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
DECIMAL = re.compile(r"-?[0-9]{1,15}(\.[0-9]{1,9})?")
MAX_FIELDS = 1_000  # that assigning to a later one adds


@acts("awk:records")
def records(machine: Machine, arguments: Arguments) -> Value:
    """Each line of the input with its number, which is unknown if a hole hides how many lines there are."""
    texts = [read(machine, word) for word in machine.call.args or ["-"]]
    text = "".join([one.removesuffix("\n") + "\n" for one in texts if one])
    # The names in a secret file are no secret. Plain text in their place lets a program tell them from the values.
    lines = lines_of(fill(text, "NAME", NAME) if labels(text, SECRET) else text)
    is_exact = is_known(text)
    return [[number if is_exact else NUMBER, line] for number, line in enumerate(lines, 1)]


@acts("awk:doubt")
def doubt(machine: Machine, arguments: Arguments) -> Value:
    """Says that the output may not be what we make of it."""
    machine.print(unknown("what awk prints") + "\n")
    return None


@acts("awk:selects")
def selects(machine: Machine, arguments: Arguments) -> Value:
    """A rule's test. If we can't decide it, the action is followed, and the lines that it prints may not come."""
    test = arguments.get(0)
    if machine.truth(test) is None:
        only_prints_lines = arguments.get(1)
        if not only_prints_lines:
            doubt(machine, arguments)
        machine.emit(Print("", shuffled=True))
    return test


@acts("awk:compare")
def compare(machine: Machine, arguments: Arguments) -> Value:
    """A comparison with a number. A field that looks like a number is one; with any other, we leave it open."""
    left = contents(arguments.get(1))
    if not DECIMAL.fullmatch(left):
        return NUMBER
    return bool(COMPARISONS[arguments.text(0)](float(left), float(contents(arguments.get(2)))))


def _record(machine: Machine) -> str:
    return contents(machine.variable("$_"))


def _separator(machine: Machine) -> str:
    """One character stands for itself, and more are a regular expression."""
    separator = contents(machine.variable("FS", " "))
    if len(separator) <= 1:
        return separator
    return Pattern(separator.strip("[]") if len(separator) == len("[x]") else separator)


def _fields(machine: Machine) -> list[Value]:
    record = _record(machine)
    separator = _separator(machine)
    if not record:
        return []
    splits_at_blanks = separator == " " and not isinstance(separator, Pattern)
    has_other_spaces = any(char.isspace() for char in set(record) - {" ", "\t"})  # At those, Python splits too.
    if not separator or (splits_at_blanks and has_other_spaces):
        return [Unplaced(vague(record))]
    try:
        return fields(record, separator, keep_empty_end=True)
    except UnmodelledError:
        return [Unplaced(vague(record))]


@acts("awk:NF")
def field_count(machine: Machine, arguments: Arguments) -> Value:
    found = _fields(machine)
    return len(found) if is_placed(found) else NUMBER


@acts("awk:getline")
def get_line(machine: Machine, arguments: Arguments) -> Value:
    return vague(read(machine, arguments.text(0)))


@acts("awk:exit")
def leave(machine: Machine, arguments: Arguments) -> Value:
    machine.jump = "break"
    return None


@acts("awk:$")
def field(machine: Machine, arguments: Arguments) -> Value:
    """With a second argument, assigns to the field."""
    number = arguments.get(0)
    record = _record(machine)
    if number == 0:
        bind(machine, RECORD, arguments.get(1, default=record))
        return record
    if not isinstance(number, int) or number < 0:
        return vague(record)
    found = _fields(machine)
    if len(arguments) > 1:
        found += [""] * min(number - len(found), MAX_FIELDS)
        found[number - 1 : number] = [arguments.text(1)]
        bind(machine, RECORD, contents(machine.variable("OFS", " ")).join(map(contents, candidates(found))))
    if not is_placed(found[:number]):  # A hole hides where this field starts, so it may be any of the rest.
        return vague(found[number - 1 :] or record)
    return found[number - 1] if number <= len(found) else ""


@acts("awk:print awk:printf")
def output(machine: Machine, arguments: Arguments) -> Value:
    sign, target = arguments.text(0), arguments.text(1)
    text = _formatted(machine, arguments.name, arguments[2:] or [machine.variable("$_")])
    if not sign:
        machine.print(text)
        return None
    handles = machine.notes.redirections  # A file or a pipe stays open.
    if target not in handles:
        handles[target] = _redirection(machine, sign, target)
    handles[target].write(text)
    return None


def _formatted(machine: Machine, statement: str, values: list[Value]) -> str:
    if statement == "printf":
        return contents(call_builtin(machine, "sprintf", values))
    between = contents(machine.variable("OFS", " "))
    end = contents(machine.variable("ORS", "\n"))
    return between.join(map(contents, values)) + end


def _redirection(machine: Machine, sign: str, target: str) -> Handle:
    if sign != "|":
        return opened(machine, target, "a" if sign == ">>" else "w")
    from safeshell.languages.interpreter.library.commands import start  # lazy

    return start(machine, Arguments(), [target], in_shell=True, capture=False)
