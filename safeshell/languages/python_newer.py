"""Reads what it can of Python code in a syntax that is newer than our own Python's."""

from __future__ import annotations

import re

from safeshell.languages.python_tree import syntax_tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    import ast

MAX_REPAIRS = 20
UNREAD = "__unread__"  # a function that nothing defines, so that what it gives and what it is given become unknown
# Each gives an older spelling of the same line.
RESPELLINGS = [
    (r"^(\s*(?:async\s+)?(?:def|class)\s+\w+)\[[^()]{0,200}?\](?=\s*[(:])", r"\1"),  # type parameters
    (r"^(\s*except\*?)\s[\w., ]+:", r"\1 Exception:"),  # several exceptions without brackets
    (r"^(\s*)lazy\s+(?=import\b|from\b)", r"\1"),
    (
        r"""\b[ft](["'])((?:(?!\1)[^{]|\{[^{}]{0,200}\})*+)\1""",
        r"f\1\1\1\2\1\1\1",
    ),  # an f-string's own quotes in a field
]


def readable_part(source: str) -> list[ast.stmt]:
    """The statements, with each line that we can't read respelt or made unknown."""
    lines = source.split("\n")
    respelt: set[int] = set()
    for _ in range(MAX_REPAIRS):
        try:
            return syntax_tree("\n".join(lines))
        except SyntaxError as error:
            index = min(error.lineno or 1, len(lines)) - 1
        except (ValueError, MemoryError):
            break
        lines[index] = _unknown(lines[index]) if index in respelt else _respelt(lines[index])
        respelt.add(index)
    return []


def _respelt(line: str) -> str:
    for pattern, replacement in RESPELLINGS:
        line = re.sub(pattern, replacement, line)
    return line


def _unknown(line: str) -> str:
    """A line of the same shape, which hands unknown code the objects that this one may have changed."""
    code = line.lstrip()
    indent = line.removesuffix(code)
    objects = [word for word in re.findall(r"(?<![\w.])(\w+)[.\[]", code) if word.isidentifier()]
    call = f"{UNREAD}({', '.join(objects)})"
    if code.rstrip().endswith(":"):
        return f"{indent}if {call}:"
    assigned = re.match(r"(\w+)\s*[-+|]?=(?!=)", code)
    return f"{indent}{assigned[1]} = {call}" if assigned else indent + call
