"""awk."""

from __future__ import annotations

from safeshell.base.holes import NAME, SECRET, fill, is_known, labels
from safeshell.languages.loose import JOINING, POWERS, RECORD, Parser, as_test
from safeshell.languages.model import interpret
from safeshell.languages.model.data import fill_in, split
from safeshell.languages.model.files import opened, read
from safeshell.languages.model.objects import NOTHING, NUMBER, Arguments, Pattern, builtin, library, text_of, vague
from safeshell.languages.model.outside import start

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.model.machine import Machine
    from safeshell.languages.model.objects import Node, Value
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


def effects(code: str, call: Call) -> Effects:
    """The arguments are files and assignments."""
    settings = [word.partition("=") for word in call.args if word.partition("=")[0].isidentifier() and "=" in word]
    call.args = [word for word in call.args if word.partition("=") not in settings]
    before = [("set", ("name", name), ("const", value)) for name, _, value in [("$_", "", ""), *settings]]
    return interpret("awk", lambda text: ("block", [*before, Awk(text).program()]), code, call)


class Awk(Parser):
    language = "awk"

    def program(self) -> Node:
        parts: dict[str, list[Node]] = {"BEGIN": [], "": [], "END": []}
        while self.at < len(self.tokens):
            start = self.at
            if self.peek() == "function":
                parts["BEGIN"].insert(0, self.statement())
            elif when := self.accept("BEGIN", "END"):
                parts[when].append(self.body())
            elif not self.accept(";"):
                test = ("const", True) if self.peek() == "{" else as_test(self.expression())
                test = builtin("number", test, self.expression()) if self.accept(",") else test
                action = self.body() if self.peek() == "{" else builtin("print", NOTHING, NOTHING)
                parts[""].append(("if", test, action))
            self.skip_if_stuck(start)
        records = ("for", ("list", [("name", "NR"), RECORD]), builtin("records"), ("block", parts[""]))
        return ("block", [*parts["BEGIN"], records, *parts["END"]])

    def expression(self, power: int = 0) -> Node:
        """Operands side by side are joined."""
        node = super().expression(power)
        while power < JOINING and self.starts_operand():
            node = builtin("concat", node, super().expression(JOINING))
        if power == 0 and self.peek() == "|" and self.peek(1) == "getline":
            self.at += 2
            return ("set", self.primary() if self.starts_operand() else RECORD, builtin("`", node))
        return node

    def word(self, name: str) -> Node:
        if name == "$":
            return builtin("$", self.primary())
        if name == "getline":
            target = self.primary() if self.starts_operand() else RECORD
            return ("set", target, builtin("getline", self.primary()) if self.accept("<") else RECORD)
        if name in ("print", "printf"):
            values: list[Node] = []
            while not values or self.accept(","):
                value = self.expression(POWERS[">"])
                values += value[1] if value[0] == "list" else [value]
            sign = self.accept(">", ">>", "|")
            target = self.expression(POWERS[">"])
            return builtin(name, ("const", sign), target, *[one for one in values if one != NOTHING])
        if self.peek() != "(" or self.tokens[self.at][2]:
            return builtin(name) if name in ("NF", "exit") else ("name", name.replace("FNR", "NR"))
        given = self.arguments()
        if name in ("sub", "gsub"):
            target = given[2] if given[2:] else RECORD
            return ("set", target, builtin("." + name, target, *given[:2]))
        if name == "split" and given[1:]:
            return ("set", given[1], ("other", given[:1]))
        return ("call", ("name", name), given, {})


@library("awk:records")
def records(m: Machine, a: Arguments) -> Value:
    text = "".join([read(m, word) for word in m.call.args or ["-"]])
    lines = (fill(text, "NAME", NAME) if labels(text, SECRET) else text).splitlines()
    return [[number if is_known(text) else NUMBER, line] for number, line in enumerate(lines, 1)]


def _fields(m: Machine) -> Value:
    separator = text_of(m.variable("FS", " "))
    separator = Pattern(separator.strip("[]") if len(separator) == 3 else separator) if separator[1:] else separator
    return split(m, Arguments([text_of(m.variable("$_")), separator.strip(" ") and separator], name="split"))


library("awk:NF")(lambda m, a: len(_fields(m)) if is_known(text_of(m.variable("$_"))) else NUMBER)
library("awk:getline")(lambda m, a: vague(read(m, a.text(0))))
library("awk:exit")(lambda m, a: setattr(m, "jump", "break"))


@library("awk:$")
def field(m: Machine, a: Arguments) -> Value:
    """With a second argument, assigns to the field."""
    number, record, fields = a.get(0), m.variable("$_"), _fields(m)
    if number == 0:
        m.bind(RECORD, a.get(1, default=record))
        return record
    if not isinstance(number, int) or not isinstance(fields, list):
        return vague(record)
    if a[1:]:
        fields[number - 1 : number] = [a.text(1)]
        m.bind(RECORD, text_of(m.variable("OFS", " ")).join(fields))
    if number <= len(fields):
        return fields[number - 1]
    return "" if is_known(text_of(record)) else vague(record)


@library("awk:print awk:printf")
def output(m: Machine, a: Arguments) -> Value:
    sign, target, values = a.text(0), a.text(1), a[2:] or [m.variable("$_")]
    line = text_of(m.variable("OFS", " ")).join(map(text_of, values)) + text_of(m.variable("ORS", "\n"))
    text = fill_in(m, Arguments(values)) if a.name == "printf" else line
    if sign and "to " + target not in m.notes:  # A file or a pipe stays open.
        mode = "a" if sign == ">>" else "w"
        handle = start(m, Arguments(), [target], True, False) if sign == "|" else opened(m, target, mode)
        m.notes["to " + target] = handle
    (m.notes["to " + target].sink if sign else m.print)(text)
