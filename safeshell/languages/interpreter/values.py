"""The values of interpreted code: text with holes, numbers, lists and dicts as themselves, and the kinds below.

Doubt has three forms. A hole is text, or any other value, that we don't know. An `Either` is one of a few values. An
`Unplaced` is an item of a list whose position we don't know.
"""

from __future__ import annotations

from safeshell.base.holes import DECODED, MAYBE, NAME, SOME_NUMBER, TAINTS, fill, is_known, taints, unknown
from safeshell.base.limits import SIZE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Literal, TypeAlias

    from safeshell.languages.interpreter.arguments import Arguments
    from safeshell.languages.interpreter.tree import Lambda, Language, Node

    Value: TypeAlias = (
        "str | int | float | list[Value] | dict[str, Value] | Either | Unplaced | Function | Bound | None"
    )
    Container: TypeAlias = "list[Value] | dict[str, Value]"

COMPUTED = unknown("a value that the code computes", DECODED)
NUMBER = SOME_NUMBER  # also a truth value that we don't know
PRESENT = unknown("facts about a file that is there", DECODED)
# These two are holes only to the code itself. See `outgoing`. As they are no taints, `vague` puts a lasting
# hole in their place.
ANY_ORDER = unknown("words in an order that isn't known")
RANDOM = unknown("a random name", NAME)
MAX_CHOICES = 8
MAX_INTEGER = 2**53  # Up to here, all the languages count alike.
MAX_NAME = 200  # characters of a chain of attributes and calls
MAX_GROWTH = 100 * SIZE  # a text's length times that of what may be put into it


class UnmodelledError(Exception):
    """A model was given something that it doesn't cover, so the result of the call is unknown."""


class Foreign(str):
    """Something that the code didn't define, or what came of calling it. `name` is dotted, as in "os.path"."""

    name: str

    def __new__(cls, name: str) -> Foreign:
        value = super().__new__(cls, unknown(name, DECODED))
        value.name = name[:MAX_NAME].lstrip(".") or "module"  # A leading dot would make it a method's name.
        return value


class Absent(str):
    """A variable, an argument or an entry that is not set: false, and a hole wherever it is used."""


UNDEFINED = Absent(unknown("a missing value", DECODED))


class Bytes(str):
    """Bytes that spell this text."""


class PathText(str):
    """One of Python's path objects. It is never equal to a string."""


class Pattern(str):
    """A regular expression."""

    flags: str

    def __new__(cls, text: str, flags: str = "") -> Pattern:
        pattern = super().__new__(cls, text)
        pattern.flags = flags
        return pattern


class Handle(str):
    """An open file or connection. Its text is what can be read, and `sink` takes what is written."""

    sink: Callable[[str], None] | None
    is_at_start = True

    def __new__(cls, content: str, sink: Callable[[str], None] | None = None) -> Handle:
        handle = super().__new__(cls, content)
        handle.sink = sink
        return handle

    def read(self) -> str:
        """All that is left, which is unknown once some of it has been read."""
        text = str(self) if self.is_at_start else vague(self)
        self.is_at_start = False
        return text

    def write(self, text: str) -> None:
        if self.sink:
            self.sink(outgoing(text))


class Either:
    """One of a few values: what branches disagree on. Made by `either`.

    With `may_be_missing` it comes from a list that may be too short. Only a test or a default can make use of that.
    """

    def __init__(self, choices: list[Value], may_be_missing: bool = False) -> None:
        self.choices = choices
        self.may_be_missing = may_be_missing


class Unplaced:
    """An item that may be anywhere among its unplaced neighbours. Unless `is_sure`, it may be missing or repeated."""

    def __init__(self, item: Value, is_sure: bool = False) -> None:
        self.item: Value = item.item if isinstance(item, Unplaced) else item
        self.is_sure: bool = is_sure and (not isinstance(item, Unplaced) or item.is_sure)


class Fixed(list["Value"]):
    """A tuple."""


class Yielded(list["Value"]):
    """What a generator or an iterator gives, and the directory that it was in by then."""

    cwd = ""
    is_stale: Callable[[], bool] | None = None  # whether what the items were worked out from has changed since


class Scope(dict[str, "Value"]):
    """The names of a module or a function, of a block, or of the body of a class."""

    def __init__(self, kind: Literal["function", "block", "class"] = "function") -> None:
        self.kind = kind


class Environment(dict[str, "Value"]):
    """The process's variables."""


class Class(dict[str, "Value"]):
    """The members of a class, with those of its bases."""

    def __init__(self) -> None:
        self.own: set[str] = set()  # the names that aren't inherited
        self.ancestors: list[Class] = []  # the nearest first
        self.heirs: list[Class] = []


class Instance(dict[str, "Value"]):
    """The fields of an object."""

    def __init__(self, of: Class) -> None:
        self.of = of


class Function:
    def __init__(self, definition: Lambda, parameters: Sequence[Node], scopes: list[Scope]) -> None:
        self.definition = definition
        self.parameters = parameters
        self.scopes = scopes


class Bound:
    """A function that already has its first arguments, or its object."""

    def __init__(self, function: Value, arguments: Arguments, this: Value = None) -> None:
        self.function = function
        self.arguments = arguments
        self.this = this


def choices_of(value: Value) -> list[Value]:
    return value.choices if isinstance(value, Either) else [value]


def tested_choices(value: Value) -> list[Value]:
    """The choices that a test of the value may meet."""
    return [*value.choices, UNDEFINED] if isinstance(value, Either) and value.may_be_missing else choices_of(value)


def identity(value: Value) -> object:
    """Equal for two values only if one can stand for the other."""
    return (type(value), value) if isinstance(value, str | int) else id(value)


def either(values: Sequence[Value], may_be_missing: bool = False) -> Value:
    choices = list({identity(one): one for value in values for one in choices_of(value)}.values())
    may_be_missing = may_be_missing or any(isinstance(value, Either) and value.may_be_missing for value in values)
    if len(choices) == 1 and not may_be_missing:
        return choices[0]
    if choices and all(map(is_number, choices)):
        return NUMBER
    return Either(choices, may_be_missing) if 0 < len(choices) <= MAX_CHOICES else vague(choices)


def is_number(value: Value) -> bool:
    return isinstance(value, int | float) or value == NUMBER


def joined(texts: Sequence[str], separator: str = "") -> str:
    """As `separator.join`, but too long a text is only its taints."""
    if sum(map(len, texts)) + len(separator) * len(texts) > SIZE:
        return "".join(dict.fromkeys(map(taints, dict.fromkeys(texts)))) or COMPUTED
    return separator.join(texts)


def contents(value: Value) -> str:
    """All the text that a value holds, however deep, with a hole for each doubt. It is no language's way to show it."""
    if isinstance(value, str):
        return value
    found: list[str] = []
    pending: list[Value] = [value]
    seen: set[int] = set()
    while pending:
        value = pending.pop()
        if isinstance(value, str | int | float):
            found.append(str(value))
        elif isinstance(value, Function | Bound) or id(value) in seen:
            found.append(COMPUTED)
        elif value is not None:
            seen.add(id(value))
            pending += reversed(_parts(value))
    return joined(found, " ")


def _parts(value: Container | Either | Unplaced) -> list[Value]:
    if isinstance(value, dict):
        return [part for pair in value.items() for part in pair]
    if isinstance(value, Either):
        return [COMPUTED, *value.choices]
    return [COMPUTED, value.item] if isinstance(value, Unplaced) else value


def vague(value: Value) -> str:
    """What is made of a value in a way that we don't follow. Taints carry over."""
    return taints(contents(value)) or COMPUTED


def text_of(value: Value) -> str:
    """Text or an integer as itself. The languages spell anything else each in its own way, so that is a hole."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool | float):
        return NUMBER
    return str(value) if isinstance(value, int) else vague(value)


def outgoing(text: str) -> str:
    """For a command or a stream: each word counts wherever it stands, and a random name gets a made-up spelling."""
    return text if text.isascii() else text.replace(ANY_ORDER, "").replace(RANDOM, "XXX")


def hedged(text: str) -> str:
    """Text that may never be written. It stays, for what it names, and holes around it say that it is not sure."""
    hole = MAYBE + "\n" if text.endswith("\n") else MAYBE
    is_only_holes = not is_known(text) and not fill(text, "", *TAINTS).strip()
    return text if is_only_holes or not text else hole + text + hole


def is_exact(value: Value) -> bool:
    return is_known(contents(value))


def truth(value: Value, language: Language) -> bool | None:
    """Whether the language takes the value as true, or None if we can't tell."""
    if value is None or isinstance(value, Absent):
        return False
    if isinstance(value, bool):
        return value
    if isinstance(value, Either):
        answers = {truth(one, language) for one in tested_choices(value)}
        return answers.pop() if len(answers) == 1 else None
    if isinstance(value, Handle | Instance | Unplaced) or (isinstance(value, str) and value and not fill(value, "")):
        return None
    if language == "ruby" or (language == "javascript" and isinstance(value, list | dict)):
        return True
    if isinstance(value, list | dict):
        items = value if isinstance(value, list) else items_of(value)
        if isinstance(value, Yielded) or any(not isinstance(item, Unplaced) or item.is_sure for item in items):
            return True
        return False if not value and language == "python" else None
    if isinstance(value, str) and language not in ("python", "javascript") and fill(value, "") == "0":
        return None
    return bool(value)


def pieces_of(texts: Sequence[str]) -> list[Value]:
    """The parts that a text was cut into. One with a hole may really be several."""
    return [text if is_known(fill(text, "", NAME)) else Unplaced(text, is_sure=True) for text in texts]


def items_of(value: Value) -> list[Value]:
    """What a loop over the value visits, as a new list."""
    if isinstance(value, Yielded):
        items = list(value)
        if value.is_stale and value.is_stale():
            items = [Unplaced(item) for item in (*items, COMPUTED)]
        value[:] = [Unplaced(item) for item in items]  # They may be used up now.
        return items
    if isinstance(value, list):
        return list(value)
    if isinstance(value, Either):
        return [Unplaced(item) for one in value.choices for item in items_of(one)]
    if isinstance(value, Handle):
        *lines, rest = value.read().split("\n")
        return pieces_of([line + "\n" for line in lines] + ([rest] if rest else []))
    if isinstance(value, dict) and not isinstance(value, Instance | Class):
        return [key if is_surely_set(value, key) else Unplaced(key) for key in value]
    if isinstance(value, str) and not is_known(value):
        return [Unplaced(value)]
    return [Unplaced(vague(value))]


def is_surely_set(owner: dict[str, Value], key: str) -> bool:
    return key in owner and is_known(key) and not any(one is UNDEFINED for one in choices_of(owner[key]))


def candidates(items: Sequence[Value]) -> list[Value]:
    """Everything that may be in a list."""
    return [item.item if isinstance(item, Unplaced) else item for item in items]


def is_placed(items: Sequence[Value]) -> bool:
    """Whether the length and the order are known."""
    return Unplaced not in map(type, items)


def shuffled(items: Sequence[Value]) -> list[Value]:
    """The same items in an order that we don't know."""
    return [Unplaced(item, is_sure=True) for item in items]


def mentions(code: str, words: str) -> bool:
    return any(word in code for word in words.split())


def unplaced_once(items: Sequence[Value]) -> list[Value]:
    """Each of the items once, with no place and no certainty."""
    return [Unplaced(item) for item in {identity(item): item for item in candidates(items)}.values()]
