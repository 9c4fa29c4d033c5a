"""Reads Python code with its own compiler, holes and all."""

from __future__ import annotations

from safeshell.base.holes import pieces, unknown
from safeshell.base.limits import LimitError
from safeshell.languages.interpreter.machine import RISKS
from safeshell.languages.interpreter.tree import Block, Builtin, Constant, Name
from safeshell.languages.interpreter.values import mentions
from safeshell.languages.python.converter import MARK, Converter, syntax_tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.tree import Node

DESTRUCTIVE = RISKS + """ 'w' "w" 'wb' "wb" write_ copy popen spawn terminate drop DROP DELETE TRUNCATE"""
FORMATTED = """f" f' fr" fr' t" t'"""  # how the strings start that may hold code
UNPARSED = unknown("Python syntax that is wrong, or newer than safeshell's own Python")


def parse(code: str) -> Node:
    """A hole is no valid name, so each is numbered for the compiler and put back afterwards."""
    parts = pieces(code)
    holes = {str(index): part for index, (kind, part) in enumerate(parts) if kind is not None}
    source = "".join([part if kind is None else f"{MARK}{index}{MARK}" for index, (kind, part) in enumerate(parts)])
    converter = Converter({} if MARK in code else holes)
    try:
        return converter.block(syntax_tree(source))
    except (SyntaxError, ValueError) as error:
        found: list[Node] = [Name(hole) for hole in holes.values()]
        # The Python that runs it may understand it. None takes an open bracket, unless a newer f-string holds it.
        if "was never closed" not in str(error) or mentions(code.lower(), FORMATTED):
            from safeshell.languages.python.newer import readable_part  # lazy

            statements, is_whole = readable_part(source)
            if not is_whole and mentions(code, DESTRUCTIVE):
                found.append(Builtin("eval", Constant(UNPARSED)))
            found.append(converter.block(statements))
        return Block(found)
    except MemoryError:
        raise LimitError("too many levels of nesting in python code") from None
