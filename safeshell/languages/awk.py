"""awk."""

from __future__ import annotations

from safeshell.base.holes import NAME, SECRET, fill, is_known, labels
from safeshell.languages.interpreter import interpret
from safeshell.languages.interpreter.arguments import Arguments
from safeshell.languages.interpreter.binding import bind
from safeshell.languages.interpreter.calling import call_builtin
from safeshell.languages.interpreter.library import acts
from safeshell.languages.interpreter.library.files import opened, read
from safeshell.languages.interpreter.library.text import fields
from safeshell.languages.interpreter.tree import (
    NOTHING,
    Assign,
    Block,
    Builtin,
    Constant,
    For,
    If,
    Invoke,
    ListOf,
    Name,
    Unmodelled,
)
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
from safeshell.languages.loose import JOINING, POWERS, Parser, as_test
from safeshell.languages.tokens import RECORD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.tree import Node
    from safeshell.languages.interpreter.values import Value
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


def effects(code: str, call: Call) -> Effects:
    """The arguments are files and assignments."""
    settings = [word.partition("=") for word in call.args if word.partition("=")[0].isidentifier() and "=" in word]
    call.args = [word for word in call.args if word.partition("=") not in settings]
    before = [Assign(Name(name), Constant(value)) for name, _, value in [("$_", "", ""), *settings]]
    return interpret("awk", lambda text: Block([*before, Awk(text).program()]), code, call)


class Awk(Parser):
    language = "awk"

    def program(self) -> Node:
        parts: dict[str, list[Node]] = {"BEGIN": [], "": [], "END": []}
        while self.has_more:
            start = self.at
            if self.peek() == "function":
                parts["BEGIN"].insert(0, self.statement())
            elif when := self.accept("BEGIN", "END"):
                parts[when].append(self.body())
            elif not self.accept(";"):
                test = Constant(True) if self.peek() == "{" else as_test(self.expression())
                test = Builtin("op-number", test, self.expression()) if self.accept(",") else test
                action = self.body() if self.peek() == "{" else Builtin("print", Constant(""), NOTHING)
                parts[""].append(If(test, action))
            self.skip_if_stuck(start)
        records = For(ListOf([Name("NR"), RECORD]), Builtin("records"), Block(parts[""]))
        return Block([*parts["BEGIN"], records, *parts["END"]])

    def expression(self, power: int = 0) -> Node:
        """Operands side by side are joined."""
        node = super().expression(power)
        while power < JOINING and self.starts_operand():
            node = Builtin("op-concat", node, super().expression(JOINING))
        if power == 0 and self.peek() == "|" and self.peek(1) == "getline":
            self.at += 2
            return Assign(self.primary() if self.starts_operand() else RECORD, Builtin("`", node))
        return node

    def word(self, name: str) -> Node:
        if name == "$":
            return Builtin("$", self.primary())
        if name == "getline":
            target = self.primary() if self.starts_operand() else RECORD
            return Assign(target, Builtin("getline", self.primary()) if self.accept("<") else RECORD)
        if name in ("print", "printf"):
            values: list[Node] = []
            while not values or self.accept(","):
                value = self.expression(POWERS[">"])
                values += value.items if isinstance(value, ListOf) else [value]
            sign = self.accept(">", ">>", "|")
            target = self.expression(POWERS[">"])
            return Builtin(name, Constant(sign), target, *[one for one in values if one is not NOTHING])
        if self.peek() != "(" or not self.is_attached:
            return Builtin(name) if name in ("NF", "exit") else Name(name.replace("FNR", "NR"))
        given = self.arguments()
        if name in ("sub", "gsub"):
            target = given[2] if given[2:] else RECORD
            return Assign(target, Builtin("." + name, target, *given[:2]))
        if name == "split" and given[1:]:
            return Assign(given[1], Unmodelled(given[:1]))
        return Invoke(Name(name), given)


@acts("awk:records")
def records(machine: Machine, arguments: Arguments) -> Value:
    text = "".join([read(machine, word) for word in machine.call.args or ["-"]])
    lines = (fill(text, "NAME", NAME) if labels(text, SECRET) else text).splitlines()
    return [[number if is_known(text) else NUMBER, line] for number, line in enumerate(lines, 1)]


def _record(machine: Machine) -> str:
    return contents(machine.variable("$_"))


def _fields(machine: Machine) -> list[Value]:
    separator = contents(machine.variable("FS", " "))
    if len(separator) > 1:
        separator = Pattern(separator.strip("[]") if len(separator) == 3 else separator)
    try:
        return fields(_record(machine), separator, keep_empty_end=True)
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
    number, record, found = arguments.get(0), _record(machine), _fields(machine)
    if number == 0:
        bind(machine, RECORD, arguments.get(1, default=record))
        return record
    if not isinstance(number, int) or number < 0:
        return vague(record)
    if arguments[1:]:
        found[number - 1 : number] = [arguments.text(1)]
        bind(machine, RECORD, contents(machine.variable("OFS", " ")).join(map(contents, candidates(found))))
    if not is_placed(found[:number]):
        return vague(found[number - 1 :] or record)
    return found[number - 1] if number <= len(found) else ""


@acts("awk:print awk:printf")
def output(machine: Machine, arguments: Arguments) -> Value:
    sign, target, values = arguments.text(0), arguments.text(1), arguments[2:] or [machine.variable("$_")]
    if arguments.name == "printf":
        text = contents(call_builtin(machine, "sprintf", values))
    else:
        text = contents(machine.variable("OFS", " ")).join(map(contents, values))
        text += contents(machine.variable("ORS", "\n"))
    if not sign:
        machine.print(text)
        return None
    handles = machine.notes.redirections  # A file or a pipe stays open.
    if target not in handles and sign == "|":
        from safeshell.languages.interpreter.library.commands import start  # lazy

        handles[target] = start(machine, Arguments(), [target], in_shell=True, capture=False)
    elif target not in handles:
        handles[target] = opened(machine, target, "a" if sign == ">>" else "w")
    handles[target].write(text)
    return None
