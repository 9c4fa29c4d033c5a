"""The expressions of just. Strings and variables joined by `+` and `/` are worked out, and anything else is unknown."""

from __future__ import annotations

import re

from safeshell.base.holes import unknown
from safeshell.base.limits import LimitError

TERM = re.compile(
    r"""  "[^"\n]*" | '[^'\n]*'         # a string
        | `[^`\n]*`                     # a command
        | [\w-]+ (?: \([^()\n]*\) )?    # a variable, or a call of a function
        | \S""",
    re.VERBOSE,
)
INTERPOLATION = re.compile(r"\{\{([^{}\n]*)\}\}")
CONSTANTS = {"+": "", "/": "/", "just_executable()": "just"}
DIRECTORIES = ("justfile_directory()", "justfile_dir()", "invocation_directory()", "source_directory()")
# Variables that each repeat the one before would grow without bound.
MAX_TERMS = 100
MAX_LENGTH = 10_000
MAX_INTERPOLATIONS = 1000


def evaluate(expression: str, scope: dict[str, str], cwd: str) -> str:
    terms = TERM.findall(expression.partition(" #")[0])
    if len(terms) <= MAX_TERMS:
        values = [value for term in terms if (value := _term(term, scope, cwd)) is not None]
        if len(values) == len(terms) and sum(map(len, values)) <= MAX_LENGTH:
            return "".join(values)
    return unknown(expression.strip())


def _term(term: str, scope: dict[str, str], cwd: str) -> str | None:
    if term[0] in "\"'":
        return term[1:-1]
    if term in DIRECTORIES:
        return cwd
    return scope.get(term, CONSTANTS.get(term))


def interpolate(text: str, scope: dict[str, str], cwd: str) -> str:
    """The text with a value for each `{{ expression }}`."""
    if text.count("{{") > MAX_INTERPOLATIONS:
        raise LimitError(f"more than {MAX_INTERPOLATIONS:,} interpolations in a recipe")
    return INTERPOLATION.sub(lambda found: evaluate(found[1], scope, cwd), text)
