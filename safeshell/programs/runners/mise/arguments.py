"""The arguments that a task declares, in its `usage` or by `arg()` and the like, and the words that they get."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from safeshell.base.holes import unknown
from safeshell.programs.runners.mise.templates import argument_calls, keywords_of

DECLARATION = re.compile(r'^[ \t]*(arg|flag)[ \t]+"([^"\n]*)"((?:[^{"\n]|"[^"\n]*")*+(?:\{[^}]*)?)', re.MULTILINE)
NESTED_DEFAULT = re.compile(r'\bdefault\s+"([^"]*)"')
UNBOUND = unknown("the task's arguments")


class Parameter(NamedTuple):
    name: str
    spellings: list[str]  # none for one that goes by position
    keywords: dict[str, str]
    takes_value: bool = True
    takes_many: bool = False


def declared(usage: str, scripts: Sequence[str]) -> list[Parameter]:
    found = [_from_usage(kind, shape, rest) for kind, shape, rest in DECLARATION.findall(usage)]
    for script in scripts:
        for kind, keywords in argument_calls(script):
            name = keywords.get("name", "")
            spellings = [] if kind == "arg" else [f"--{name}"]
            found.append(Parameter(name, spellings, keywords, kind != "flag", keywords.get("var") == "true"))
    return list({parameter.name: parameter for parameter in found}.values())


def _from_usage(kind: str, shape: str, rest: str) -> Parameter:
    keywords = keywords_of(rest)
    if nested := NESTED_DEFAULT.search(rest):
        keywords["default"] = nested[1]
    takes_many = keywords.get("var") == "true" or "..." in shape
    if kind == "arg":
        return Parameter(shape.strip("<>[]. "), [], keywords, takes_many=takes_many)
    spellings = [word for word in shape.split() if word.startswith("-")] or [shape]
    takes_value = "<" in shape or "[" in shape or 'arg "' in rest
    return Parameter(max(spellings, key=len).lstrip("-"), spellings, keywords, takes_value, takes_many)


def bind(parameters: list[Parameter], args: Sequence[str], environment: Mapping[str, str | None]) -> dict[str, str]:
    """The values by name, without those that have none. If a word fits no parameter, all are unknown."""
    options = {spelling: parameter for parameter in parameters for spelling in parameter.spellings}
    positions = [parameter for parameter in parameters if not parameter.spellings]
    given: dict[str, list[str]] = {}
    words = iter(args)
    for word in words:
        spelling, equals, attached = word.partition("=")
        if option := options.get(spelling):
            value = attached if equals or not option.takes_value else next(words, "")
            given.setdefault(option.name, []).append(value if option.takes_value else "true")
        elif word.startswith("-") or not positions:
            return {parameter.name: UNBOUND for parameter in parameters}
        else:
            parameter = positions[0] if positions[0].takes_many else positions.pop(0)
            given.setdefault(parameter.name, []).append(word)
    values = {}
    for parameter in parameters:
        fallback = environment.get(parameter.keywords.get("env", "")) or parameter.keywords.get("default")
        if own := given.get(parameter.name):
            values[parameter.name] = shlex.join(own) if parameter.takes_many else own[-1]
        elif fallback is not None:
            values[parameter.name] = fallback
    return values
