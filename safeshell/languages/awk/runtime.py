"""What awk has that other languages don't: records, fields, and `print` with its redirections."""

from __future__ import annotations

from safeshell.base.holes import NAME, SECRET, fill, is_known, labels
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

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Handle, Value


@acts("awk:records")
def records(machine: Machine, arguments: Arguments) -> Value:
    """Each line of the input with its number, which is unknown if a hole hides how many lines there are."""
    text = "".join([read(machine, word) for word in machine.call.args or ["-"]])
    # The names in a secret file are no secret. Plain text in their place lets a program tell them from the values.
    lines = (fill(text, "NAME", NAME) if labels(text, SECRET) else text).splitlines()
    is_exact = is_known(text)
    return [[number if is_exact else NUMBER, line] for number, line in enumerate(lines, 1)]


def _record(machine: Machine) -> str:
    return contents(machine.variable("$_"))


def _separator(machine: Machine) -> str:
    """One character stands for itself, and more are a regular expression."""
    separator = contents(machine.variable("FS", " "))
    if len(separator) <= 1:
        return separator
    return Pattern(separator.strip("[]") if len(separator) == len("[x]") else separator)


def _fields(machine: Machine) -> list[Value]:
    try:
        return fields(_record(machine), _separator(machine), keep_empty_end=True)
    except UnmodelledError:
        return [Unplaced(vague(_record(machine)))]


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
