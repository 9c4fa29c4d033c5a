"""PowerShell's values. None is `$null`, a tuple is an array, and a `str` that is all holes is a value of any type."""

from __future__ import annotations

from safeshell.base.holes import NAME, SOME_NUMBER, UNKNOWN, actual, fill, is_known, taints, unknown
from safeshell.base.limits import LimitError
from safeshell.base.wording import joined
from safeshell.evaluate.state import Inherited

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from typing import Literal, TypeAlias

    from safeshell.syntax.powershell.nodes import ScriptBlock
    from safeshell.world.trace import Frame

    Value: TypeAlias = "bool | int | float | str | tuple[Value, ...] | Item | Block | Mutable | Record | Moment | None"
    Values: TypeAlias = tuple[Value, ...]
    Truth = bool | None  # None if it may be either
    RecordKind = Literal["object", "type", "instance", "process", "managed", "job", "match", "writer"]

EITHER = unknown("a condition", NAME)
LONGEST_NUMBER = 30  # characters
LONGEST_VALUE = 10_000_000  # characters of a text, or of all in an array
MOST_ITEMS = 500_000  # of an array, with those of the arrays in it


class Loose(tuple["Value", ...]):
    """An array whose order we don't know. Unless it `is_whole`, any of its items may also be missing."""

    is_whole = False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Loose) and self.is_whole == other.is_whole and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return tuple.__hash__(self)


class Unordered(Loose):
    is_whole = True


class Dashed(str):
    """A parameter's name in `$args`. It is one again when that is splatted."""


class Item:
    """A file or a folder, by its absolute path. `text` is that path as the script sees it."""

    __slots__ = ("path", "is_folder", "text")

    def __init__(self, path: str, is_folder: bool, text: str) -> None:
        self.text = text
        self.path = path
        self.is_folder = is_folder

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Item) and self.path == other.path

    def __hash__(self) -> int:
        return hash(self.path)


class Block:
    """A script block or a function, with the code that it stands in and that code's file.

    A closure also sees the `scope` that it was made in.
    """

    def __init__(self, node: ScriptBlock, frame: Frame, file: str, scope: str = "") -> None:
        self.node = node
        self.frame = frame
        self.file = file
        self.scope = scope


class Mutable:
    """A hashtable, a custom object or a list. Its content is in the state, under `address`."""

    def __init__(self, kind: Literal["table", "object", "list"], address: str) -> None:
        self.kind = kind
        self.address = address


class Record:
    """Any other object: its text, and the properties that we know, by their names in lower case."""

    def __init__(self, kind: RecordKind, text: str, fields: Mapping[str, Value] | None = None) -> None:
        self.kind = kind
        self.text = text
        self.fields = fields or {}


class Moment:
    """A date, in seconds from now."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


def check_value_size(characters: int = 0, items: int = 0) -> None:
    if characters > LONGEST_VALUE:
        raise LimitError(f"a value of more than {LONGEST_VALUE:,} characters")
    if items > MOST_ITEMS:
        raise LimitError(f"a value of more than {MOST_ITEMS:,} items")


def items_of(value: Value) -> Values:
    """As an array, in which `$null` is no item."""
    if isinstance(value, tuple):
        return value
    return () if value is None else (value,)


def collapsed(values: Values) -> Value:
    """What a pipeline's output is as a value."""
    if len(values) > 1 or is_partial(values):
        return values
    return values[0] if values else None


def is_partial(values: Value) -> bool:
    return isinstance(values, Loose) and bool(values) and not values.is_whole


def is_opaque(value: Value) -> bool:
    """Whether nothing is known of a value, not even that it is one item."""
    return isinstance(value, str) and not is_known(actual(value)) and not fill(value, "")


def is_counted(values: Values) -> bool:
    return not is_partial(values) and _first_opaque(values) == len(values)


def placed_count(values: Values) -> int:
    """How many items at the start surely stand where we have them."""
    return 0 if isinstance(values, Loose) else _first_opaque(values)


def _first_opaque(values: Values) -> int:
    """Its place, or the count if there is none. A loop may ask at every turn, so plain text is passed over quickly."""
    with_holes = [value for value in values if isinstance(value, str) and not value.isascii()]
    return next((values.index(value) for value in with_holes if is_opaque(value)), len(values))


def like(model: Values, values: Iterable[Value]) -> Values:
    """An array that was made item by item from another, and shares its doubts."""
    return type(model)(values)


def chained(arrays: Sequence[Values]) -> Values:
    check_value_size(items=sum(map(len, arrays)))
    values = [value for array in arrays for value in array]
    if any(map(is_partial, arrays)):
        return Loose(values)
    return Unordered(values) if any(isinstance(array, Loose) and array for array in arrays) else tuple(values)


def union(arrays: Sequence[Values]) -> Values:
    """One array that stands for any of these."""
    if len(arrays) == 1:
        return arrays[0]
    return Loose(dict.fromkeys([value for array in arrays for value in array]))


def blur(label: str, choices: Sequence[object]) -> Value:
    """One value that stands for many."""
    values = [choice for choice in choices if not isinstance(choice, Inherited)]
    if any(isinstance(value, tuple) for value in values):
        return union([items_of(value) for value in values] + [()])  # type: ignore[arg-type]
    texts = [value for value in values if isinstance(value, str)]
    is_number = all(isinstance(value, int | float) or value in (SOME_NUMBER, EITHER, None) for value in values)
    return taints("".join(texts)) or (SOME_NUMBER if is_number else unknown("$" + label.rpartition(" ")[2]))


def truth(value: Value) -> Truth:
    if isinstance(value, str):
        return None if is_opaque(value) else bool(actual(value))
    if isinstance(value, tuple):
        if not is_counted(value):
            return None
        return truth(value[0]) if len(value) == 1 else bool(value)
    return bool(value)


def as_value(answer: Truth) -> Value:
    return EITHER if answer is None else answer


def negated(answer: Truth) -> Truth:
    return None if answer is None else not answer


def any_of(answers: Iterable[Truth]) -> Truth:
    seen = set(answers)
    if True in seen:
        return True
    return None if None in seen else False


def text_of(value: Value) -> str:
    """As in a string. An unset variable that went into it is still a hole."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, tuple):
        return joined_by(" ", value)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, int | float):
        return str(value)
    if isinstance(value, Item | Record):
        return value.text
    if isinstance(value, Block):
        return value.frame.text[value.node.start : value.node.end].strip().removeprefix("{").removesuffix("}")
    return unknown("a date", NAME) if isinstance(value, Moment) else unknown("an object")


def joined_by(separator: str, values: Values) -> str:
    texts = []
    characters = 0
    for value in values:
        texts.append(text_of(value))
        characters += len(texts[-1]) + len(separator)
        check_value_size(characters)
    if isinstance(values, Loose) and len(values) > 1 and "\n" not in separator:
        return vague("a list that can't be worked out", "".join(texts))
    return joined([piece for text in texts for piece in (separator, text)][1:])


def vague(label: str, source: str = "", kind: int = UNKNOWN) -> str:
    """A hole for something that was made from `source`, whose taints it keeps."""
    return taints(source) or unknown(label, kind)


def number_of(value: Value) -> int | float | None:
    """None if it isn't a number that we know."""
    if value is None or isinstance(value, int | float):
        return (value or 0) if abs(value or 0) < 10**LONGEST_NUMBER else None
    if not isinstance(value, str) or len(value) > LONGEST_NUMBER:
        return None
    text = actual(value).strip() or "0"
    if not text.isascii() or not text.removeprefix("-").replace(".", "", 1).isdigit():
        return None
    return float(text) if "." in text else int(text)


def integer_of(value: Value) -> int | None:
    number = number_of(value)
    return None if number is None else round(number)
