"""The values of interpreted code: text with holes, numbers, lists and dicts as themselves, and the kinds below."""

from __future__ import annotations

from safeshell.base.holes import DECODED, NAME, fill, is_known, taints, unknown
from safeshell.base.limits import SIZE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from safeshell.languages.model.machine import Machine

    Value = Any
    Node = tuple[Any, ...]
    Parse = Callable[[str], Node]
    Builtin = Callable[[Machine, "Arguments"], Value]

COMPUTED = unknown("a value that the code computes", DECODED)
NUMBER = unknown("a number", NAME)  # also a truth value that we don't know
NOTHING = ("const", None)
PRESENT = unknown("facts about a file that is there", DECODED)
MAX_CHOICES = 8

# A name is "module.function", ".method" with the receiver as first argument, or either after "language:".
LIBRARY: dict[str, Builtin] = {}
CONSTANTS: dict[str, Builtin] = {}


def library(names: str, table: dict[str, Builtin] = LIBRARY) -> Callable[[Builtin], Builtin]:
    """Registers a function under each name. `fs.rm|unlink` stands for `fs.rm fs.unlink`."""

    def register(builtin: Builtin) -> Builtin:
        for group in names.split():
            module, dot, members = group.rpartition(".")
            table.update({module + dot + member: builtin for member in members.split("|")})
        return builtin

    return register


class Foreign(str):
    """Something that the code didn't define, or what came of calling it. `name` is dotted, as in "os.path"."""

    name = ""

    @staticmethod
    def named(name: str) -> Foreign:
        value = Foreign(unknown(name, DECODED))
        value.name = name[:200]
        return value


class Absent(str):
    """A variable or an argument that is not set: false, and a hole wherever it is used."""


class Pattern(str):
    """A regular expression."""

    flags = ""

    @staticmethod
    def of(text: str, flags: str) -> Pattern:
        pattern = Pattern(text)
        pattern.flags = flags
        return pattern


class Handle(str):
    """An open file or connection. Its text is what can be read, and `sink` takes what is written."""

    sink: Callable[[str], object]

    @staticmethod
    def of(content: str, sink: Callable[[str], object]) -> Handle:
        handle = Handle(content)
        handle.sink = sink
        return handle


class Environment(dict[str, "Value"]):
    """The process's variables."""


class Either(tuple["Value", ...]):
    """What branches disagree on."""


class Yielded(list["Value"]):
    """What a generator gives, and the directory that it was in by then."""

    cwd = ""


class Function:
    def __init__(self, parameters: Sequence[Node], body: Node, scopes: list[dict[str, Value]], is_getter: bool = False):
        self.parameters, self.body, self.scopes, self.is_getter = parameters, body, scopes, is_getter


class Bound:
    """A function that already has its first arguments, or its object."""

    def __init__(self, function: Value, arguments: Arguments, this: Value = None) -> None:
        self.function, self.arguments, self.this = function, arguments, this


class Arguments(list["Value"]):
    def __init__(self, values: Sequence[Value] = (), named: dict[str, Value] | None = None, name: str = "") -> None:
        super().__init__(values)
        self.named, self.name = named or {}, name  # `name` is the function's, without its module
        self.dotted = name

    def get(self, index: int, names: str = "", default: Value = None) -> Value:
        """An argument by its name, also within an object of options, or else by its place."""
        if names:
            for options in (self.named, *self):
                if isinstance(options, dict) and (given := [name for name in names.split() if name in options]):
                    return options[given[0]]
        return self[index] if 0 <= index < len(self) else default

    def text(self, index: int, names: str = "") -> str:
        return text_of(self.get(index, names, ""))

    def words(self) -> list[str]:
        """The arguments with lists flattened, and without options and callbacks."""
        flat = [item for value in self for item in (value if isinstance(value, list) else [value])]
        return [text_of(item) for item in flat if isinstance(item, str | int | Either)]


def builtin(name: str, *arguments: Node) -> Node:
    """The node that calls a function of the library, or an operator."""
    return ("call", ("const", Foreign.named(name)), list(arguments), {})


def otherwise(target: Node, default: Node | None) -> Node:
    """A parameter, or a part of a pattern, with its default if it has one."""
    return ("default", target, default) if default else target


def either(values: Sequence[Value]) -> Value:
    flat = [one for value in values for one in (value if isinstance(value, Either) else [value])]
    choices = list({(type(one), one) if isinstance(one, str | int) else id(one): one for one in flat}.values())
    if len(choices) == 1:
        return choices[0]
    if all(isinstance(one, int) or one == NUMBER for one in choices):
        return NUMBER
    return Either(choices) if len(choices) <= MAX_CHOICES else vague(choices)


def text_of(value: Value) -> str:
    """A container gives all that it holds. One that is met twice, as in a cycle, is a hole the second time."""
    if isinstance(value, str):
        return value
    found, pending, seen = [], [value], set()
    while pending:
        value = pending.pop()
        if isinstance(value, list | dict | Either) and id(value) not in seen:
            seen.add(id(value))
            if isinstance(value, Either):
                found.append(COMPUTED)
            pending += reversed([x for pair in value.items() for x in pair] if isinstance(value, dict) else value)
        elif value is not None:
            found.append(str(value) if isinstance(value, str | int | float) else COMPUTED)
    return joined(found, " ")


def part_of(value: Value) -> str:
    """A value as a part of a path or a string. An object or a missing value is unknown there, and never empty."""
    return vague(value) if value is None or isinstance(value, dict) else text_of(value)


def joined(texts: Sequence[str], separator: str = "") -> str:
    if sum(map(len, texts)) + len(separator) * len(texts) > SIZE:
        return "".join(dict.fromkeys(map(taints, dict.fromkeys(texts)))) or COMPUTED
    return separator.join(texts)


def vague(value: Value) -> str:
    """What is made of a value in a way that we don't follow. Taints carry over."""
    return taints(text_of(value)) or COMPUTED


def is_exact(value: Value) -> bool:
    return is_known(text_of(value))


def truth(value: Value) -> bool | None:
    """None if we can't tell, or if the languages disagree."""
    if isinstance(value, Absent):
        return False
    if isinstance(value, Either):
        answers = set(map(truth, value))
        return answers.pop() if len(answers) == 1 else None
    if isinstance(value, str) and value:
        return True if fill(value, "") not in ("", "0") else None
    return (bool(value) or None) if isinstance(value, list | dict) else bool(value)


def items_of(value: Value) -> list[Value]:
    """What a loop over the value visits."""
    if isinstance(value, Either):
        return [item for one in value for item in items_of(one)]
    if isinstance(value, Handle):
        return list(value.splitlines(keepends=True))
    if isinstance(value, list | dict):
        return list(value)
    return [value if isinstance(value, str) else COMPUTED]


def mentions(code: str, words: str) -> bool:
    return any(word in code for word in words.split())
