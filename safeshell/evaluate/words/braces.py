"""Brace expansion: `{a,b}` and `{1..9}`."""

from __future__ import annotations

from safeshell.base import limits
from safeshell.syntax.nodes import Literal, Parameter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.syntax.nodes import Part
    from safeshell.world.trace import Trace

    Items = list[str | Part]  # unquoted characters, and the parts that braces can't see into


def expand_braces(parts: list[Part], trace: Trace) -> list[list[Part]]:
    items: Items = []
    for part in parts:
        items += list(part.text) if isinstance(part, Literal) and not part.quoted else [part]
    return [_parts(variant) for variant in _expand(items, trace, 0)]


def _parts(items: Items) -> list[Part]:
    parts: list[Part] = []
    run: list[str] = []
    for item in [*items, None]:
        if not isinstance(item, str):
            parts += ([Literal("".join(run), False)] if run else []) + ([item] if item else [])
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


def _expand(items: Items, trace: Trace, depth: int) -> list[Items]:
    if depth > limits.NESTING:
        raise limits.LimitError(f"more than {limits.NESTING} levels of nesting")
    groups: dict[int, list[int]] = {}  # each opening brace, with its commas and its closing brace
    opened: list[list[int]] = []
    for index, item in enumerate(items):
        if item == "{":
            opened.append([index])
        elif opened and item in (",", "}"):
            opened[-1].append(index)
            if item == "}":
                groups[opened[-1][0]] = opened[-1]
                opened.pop()
    variants: list[Items] = [[]]
    done = 0
    for start in sorted(groups):
        if start < done:
            continue
        marks = groups[start]
        if len(marks) > 2:
            inner = [items[left + 1 : right] for left, right in zip(marks, marks[1:], strict=False)]
            options = [variant for one in inner for variant in _expand(one, trace, depth + 1)]
        else:
            options = _sequence(items[start + 1 : min(marks[1], start + 64)], trace)
        if options:
            trace.spend("WORDS", len(variants) * len(options) * (1 + (len(variants[0]) + start - done) // 16))
            variants = [variant + items[done:start] + option for variant in variants for option in options]
            done = marks[-1] + 1
    trace.spend("TEXT", 8 * len(variants) * (len(items) - done))
    return [variant + items[done:] for variant in variants]


def _sequence(items: Items, trace: Trace) -> list[Items]:
    ends = "".join([item if isinstance(item, str) else "?" for item in items]).split("..")
    numeric = [end[end[:1] in "+-" :].isdecimal() and len(end) < 19 for end in ends]
    letters = all(len(end) == 1 and end.isalpha() for end in ends[:2])
    if len(ends) not in (2, 3) or not all(numeric[2:]) or not (letters or all(numeric)):
        return []
    first, last = (ord(end) if letters else int(end) for end in ends[:2])
    step = (abs(int(ends[2])) or 1) if ends[2:] else 1
    values = range(first, last + 1, step) if first <= last else range(first, last - 1, -step)
    trace.spend("WORDS", len(values))
    padded = any(len(end.lstrip("-")) > 1 and end.lstrip("-")[0] == "0" for end in ends[:2])
    width = max(map(len, ends[:2])) if padded else 0
    return [[chr(value) if letters else str(value).zfill(width)] for value in values]
