"""Tilde expansion: `~`, `~user`, `~+`, `~-` and `~1`."""

from __future__ import annotations

from safeshell.base.options import number
from safeshell.evaluate.shell import DIRECTORIES
from safeshell.syntax.nodes import Literal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.shell import Shell
    from safeshell.evaluate.words.expand import Chunk
    from safeshell.syntax.nodes import Part

VARIABLES = {"": "HOME", "+": "PWD", "-": "OLDPWD"}


def expand_tildes(sh: Shell, part: Literal, parts: list[Part], assigned: bool) -> list[Chunk]:
    """Expands `~` at the start of a word, and after the `=` and each `:` of one that looks like an assignment."""
    first = parts[0]
    head = ""  # the `name=`, if this part has it
    if not assigned and isinstance(first, Literal) and not first.quoted:
        name, equals, _ = first.text.partition("=")
        assigned = bool(equals) and name.removesuffix("+").isidentifier()
        head = name + equals if assigned and part is first else ""
    pieces = part.text.removeprefix(head).split(":")
    found: list[Chunk] = [(head, "bare")]
    for index, piece in enumerate(pieces):
        if index:
            found.append((":", "bare"))
        prefix, slash, rest = piece.partition("/")
        starts_a_path = assigned if index else part is first
        is_complete = slash or index < len(pieces) - 1 or part is parts[-1]  # No other part adds to the prefix.
        if prefix[:1] == "~" and starts_a_path and is_complete:
            found += [(_directory(sh, prefix[1:]), "quoted"), (slash + rest, "bare")]
        else:
            found.append((piece, "bare"))
    return found


def _directory(sh: Shell, user: str) -> str:
    """What `~user` stands for."""
    if (digits := user.removeprefix("+")).isdecimal():
        stack = [sh.cwd, *reversed(sh.get(DIRECTORIES))]
        place = number(digits, 0)
        return stack[place] if place < len(stack) else "~" + user
    value = sh.variable(VARIABLES[user]) if user in VARIABLES else None
    if isinstance(value, str):
        return value
    return sh.host.home if user in ("", sh.host.environ.get("USER")) else sh.host.home_of(user)
