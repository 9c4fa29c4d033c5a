"""The Go templates of a Taskfile. Variables, `default`, quoting and `if` are worked out, and the rest is unknown."""

from __future__ import annotations

import re

from safeshell.base.holes import is_known, quote, unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Lookup = Callable[[str], str]

ACTION = re.compile(r"\{\{((?:[^{}]|\{(?!\{)|\}(?!\}))*+)\}\}")
WORD = re.compile(r'"[^"]*"|`[^`]*`|\||[^\s|]+')
FIELD = re.compile(r"\.\w+")
OPENING = ("if", "range", "with")
UNCHANGING = ("toSlash", "fromSlash", "osClean", "trim")


def renderings(template: str, lookup: Lookup) -> list[str]:
    """Where a condition can't be decided, there are two: one takes each `if`, and the other each `else`."""
    if "{{" not in template:
        return [template]
    return list(dict.fromkeys([_render(template, lookup, guess) for guess in (True, False)]))


def _render(template: str, lookup: Lookup, guess: bool) -> str:
    parts = ACTION.split(template)
    output = [parts[0]]
    taken: list[bool] = []  # whether the current branch of each open block is
    hidden = 0  # how many of them are not
    for action, text in zip(parts[1::2], parts[2::2], strict=True):
        if action.startswith("- "):
            output[-1] = output[-1].rstrip()
        keyword, *rest = words = WORD.findall(action.removeprefix("- ").removesuffix(" -")) or ['""']
        if keyword in OPENING:
            value = _pipeline(rest, lookup)
            taken.append(bool(value) if is_known(value) else guess)
            hidden += not taken[-1]
        elif keyword == "else" and taken:
            hidden += 1 if taken[-1] else -1
            taken[-1] = not taken[-1]
        elif keyword == "end" and taken:
            hidden -= not taken.pop()
        elif not hidden and not keyword.startswith("/*"):
            output.append(_pipeline(words, lookup))
        if not hidden:
            output.append(text.lstrip() if action.endswith(" -") else text)
    return "".join(output)


def _pipeline(words: list[str], lookup: Lookup) -> str:
    """Each stage's value is the last argument of the next."""
    stages: list[list[str]] = [[]]
    for word in words:
        if word == "|":
            stages.append([])
        else:
            stages[-1].append(word)
    piped: list[str] = []
    for name, *args in filter(None, stages):
        values = [_operand(word, lookup) for word in args] + piped
        piped = [_function(name, values) if values else _operand(name, lookup)]
    return "".join(piped)


def _operand(word: str, lookup: Lookup) -> str:
    if word.startswith(('"', "`")):
        return word[1:-1]
    if FIELD.fullmatch(word):
        return lookup(word[1:])
    return "" if word == "exeExt" else unknown(f"{{{{{word}}}}}")


def _function(name: str, values: list[str]) -> str:
    if name == "default":
        return values[-1] or values[0]
    if name in ("shellQuote", "q", "squote", "quote"):
        return quote(values[-1])
    if name == "joinPath":
        return "/".join(values)
    if name in ("eq", "ne") and is_known("".join(values)):
        return "true" if (values[0] in values[1:]) == (name == "eq") else ""
    return values[-1] if name in UNCHANGING else unknown(f"{{{{{name}}}}}")
