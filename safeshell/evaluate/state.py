"""What the shell knows at one point of a command. Where branches disagree, a name keeps each possible value.

Besides variables, `names` holds all else that a subshell inherits, under keys that no variable can have.
"""

from __future__ import annotations

from safeshell.base.holes import NAME, UNKNOWN, fill, labels, taints, unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    Choices = tuple[Any, ...]
    Outcome = tuple["State | None", "State | None"]  # the state after success, and after failure; None if that can't be

ARGUMENTS = "@"  # a tuple of texts
CWD = "."
DIRECTORIES = "pushd "
ALIAS, EXPORT, FUNCTION, OPTION, TRAP, ATTRIBUTE = "alias ", "export ", "function ", "set ", "trap ", "declare "

INHERITED = (...,)  # the choices of a name that the command has not touched
MISHAP = "mishap"  # in `streams`: only an unlikely failure leads here, so the state yields to any other
MAX_CHOICES = 8


class State:
    """Never changed once made. A variable's value is a text, an array as a tuple of pairs, or None if it is unset."""

    __slots__ = ("names", "streams", "surely", "possibly")

    def __init__(self, names: dict[str, Choices], streams: dict[object, Choices], surely: int, possibly: int) -> None:
        self.names = names
        self.streams = streams  # what each pipe holds so far, and how far each input has been read
        self.surely, self.possibly = surely, possibly  # see `disk`

    def with_names(self, names: dict[str, Choices]) -> State:
        return State(names, self.streams, self.surely, self.possibly)

    def with_stream(self, stream: object, choices: Choices | None) -> State:
        streams = {**self.streams, stream: choices or ()}
        if choices is None:
            del streams[stream]
        return State(self.names, streams, self.surely, self.possibly)

    def with_change(self, bit: int, sure: bool = True) -> State:
        return State(self.names, self.streams, self.surely | bit if sure else self.surely, self.possibly | bit)


def join(a: State | None, b: State | None) -> State | None:
    if a is None or b is None or a is b:
        return a or b
    if (MISHAP in a.streams) != (MISHAP in b.streams):
        return b if MISHAP in a.streams else a
    names = a.names if a.names is b.names else _merge(a.names, b.names, INHERITED)
    streams = a.streams if a.streams is b.streams else _merge(a.streams, b.streams, ())
    return State(names, streams, a.surely & b.surely, a.possibly | b.possibly)


def _merge(a: dict[Any, Choices], b: dict[Any, Choices], default: Choices) -> dict[Any, Choices]:
    merged = a | b
    for key, _ in a.items() ^ b.items():
        choices = tuple(dict.fromkeys(a.get(key, default) + b.get(key, default)))
        merged[key] = choices if len(choices) <= MAX_CHOICES else (widen(key, choices),)
    return merged


def widen(key: object, choices: Choices) -> Any:
    """One value that stands for all of these."""
    texts = [choice for choice in choices if isinstance(choice, str)]
    if not isinstance(key, str):  # For a pipe, any line that it may hold; for an input, the furthest position.
        lines = dict.fromkeys(line for text in texts for line in text.splitlines(keepends=True))
        return "".join(lines) if texts else max(choices)
    if key == ARGUMENTS:
        return (unknown("one of many arguments"),)
    if " " in key:
        return choices[-1]
    is_number = texts and all(fill(text, "0", NAME).isdigit() for text in texts if text)
    label = "the directory" if key == CWD else f"${key}"
    return taints("".join(texts)) or unknown(label, NAME if is_number else UNKNOWN)


def forget_changes(before: Mapping[str, Choices], after: State) -> State:
    """Widens what a round of a loop has changed, so that one more round stands for all the rest."""
    changed = {key: choices for key, choices in after.names.items() - before.items() if " " not in key}
    values = {key: (widen(key, choices),) for key, choices in changed.items() if not _is_vague(choices)}
    return after.with_names(after.names | values)


def _is_vague(choices: Choices) -> bool:
    return len(choices) == 1 and isinstance(choices[0], str) and bool(labels(choices[0], UNKNOWN))
