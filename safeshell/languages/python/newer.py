"""Reads what it can of Python code in a syntax that is newer than our own Python's."""

from __future__ import annotations

import re

from safeshell.languages.python.respelling import UNREAD, Respelling

TYPE_CHECKING = False
if TYPE_CHECKING:
    import ast

MAX_REPAIRS = 20


def readable_part(source: str) -> tuple[list[ast.stmt], bool]:
    """The statements, with each line that we can't read made unknown, and whether there was no such line."""
    if "\0" in source:
        return [], False
    respelling = Respelling(source)
    lines = respelling.text.split("\n")
    for repairs in range(MAX_REPAIRS):
        try:
            return respelling.tree("\n".join(lines)), repairs == 0
        except SyntaxError as error:
            index = min(error.lineno or 1, len(lines)) - 1
        except (ValueError, MemoryError):
            break
        if lines[index] == _unknown(lines[index]):
            break
        lines[index] = _unknown(lines[index])
    return [], False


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
