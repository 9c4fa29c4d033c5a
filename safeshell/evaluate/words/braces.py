"""Brace expansion: `{a,b}` and `{1..9}`."""

from __future__ import annotations

from safeshell.base import limits
from safeshell.syntax.nodes import Literal, Parameter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.syntax.nodes import Part
    from safeshell.world.trace import Trace

    Items = list[str | Part]  # unquoted characters, and the parts that braces can't see into

MAX_SEQUENCE = 64  # characters between the braces of a sequence: room for its three numbers
MAX_NUMBER = 18  # characters of one of them, so that it fits in 64 bits
ITEMS_PER_WORD = 16  # Each variant is copied for each group, so a long one counts as several words.
ITEM_COST = 8  # in the TEXT budget, as `_parts` looks at each in turn


def expand_braces(parts: list[Part], trace: Trace) -> list[list[Part]]:
    items: Items = []
    for part in parts:
        items += list(part.text) if isinstance(part, Literal) and not part.quoted else [part]
    return [_parts(variant) for variant in _expand(items, trace, 0)]


def _parts(items: Items) -> list[Part]:
    """Joins the runs of characters into literals again."""
    parts: list[Part] = []
    run: list[str] = []
    for item in [*items, None]:
        if not isinstance(item, str):
            if run:
                parts.append(Literal("".join(run), False))
            if item:
                parts.append(item)
            run = []
        elif not run and parts and (name := _open_name(parts[-1])) and (name + item).isidentifier():
            parts[-1] = Parameter(name + item, False)  # Braces come first, so `$x{a,b}` is `$xa $xb`.
            parts[-1].end = 1 + len(name + item)
        else:
            run.append(item)
    return parts


def _open_name(part: Part) -> str:
    """The name of an unquoted `$name` that has no braces of its own."""
    if isinstance(part, Parameter) and not part.quoted and part.end - part.start == 1 + len(part.name):
        return part.name
    return ""


def _groups(items: Items) -> list[list[int]]:
    """The places of each opening brace, its commas and its closing brace, from left to right."""
    closed = []
    opened: list[list[int]] = []
    for index, item in enumerate(items):
        if item == "{":
            opened.append([index])
        elif opened and item in (",", "}"):
            opened[-1].append(index)
            if item == "}":
                closed.append(opened.pop())
    return sorted(closed)


def _expand(items: Items, trace: Trace, depth: int) -> list[Items]:
    if depth > limits.NESTING:
        raise limits.too_deep()
    variants: list[Items] = [[]]
    done = 0
    for start, *commas, end in _groups(items):
        if start < done:  # It lies inside a group that has been expanded.
            continue
        if commas:
            inner = [items[left + 1 : right] for left, right in zip([start, *commas], [*commas, end], strict=True)]
            options = [variant for one in inner for variant in _expand(one, trace, depth + 1)]
        else:
            options = _sequence(items[start + 1 : min(end, start + MAX_SEQUENCE)], trace)
        if options:
            length = len(variants[0]) + start - done
            trace.spend("WORDS", len(variants) * len(options) * (1 + length // ITEMS_PER_WORD))
            variants = [variant + items[done:start] + option for variant in variants for option in options]
            done = end + 1
    trace.spend("TEXT", ITEM_COST * len(variants) * (len(items) - done))
    return [variant + items[done:] for variant in variants]


def _is_number(text: str) -> bool:
    digits = text[1:] if text.startswith(("+", "-")) else text
    return digits.isdecimal() and len(text) <= MAX_NUMBER


def _sequence(items: Items, trace: Trace) -> list[Items]:
    """The values of `first..last` or `first..last..step`; none if it is something else."""
    terms = "".join([item if isinstance(item, str) else "?" for item in items]).split("..")
    if len(terms) == 2:
        terms.append("1")
    if len(terms) != 3:
        return []
    *ends, stride = terms
    are_letters = all(len(end) == 1 and end.isalpha() for end in ends)
    if not _is_number(stride) or not (are_letters or all(map(_is_number, ends))):
        return []
    first, last = (ord(end) if are_letters else int(end) for end in ends)
    step = abs(int(stride)) or 1
    values = range(first, last + 1, step) if first <= last else range(first, last - 1, -step)
    trace.spend("WORDS", len(values))
    is_padded = any(len(end.lstrip("-")) > 1 and end.lstrip("-")[0] == "0" for end in ends)
    width = max(map(len, ends)) if is_padded else 0
    return [[chr(value) if are_letters else str(value).zfill(width)] for value in values]
