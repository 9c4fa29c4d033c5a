"""What SQL and a client's own commands do outside the database: write files, and run commands."""

from __future__ import annotations

import re

from safeshell.base.addresses import is_loopback
from safeshell.languages.sql.scanning import QUOTED, Command, Statement
from safeshell.world.effects import Code, Place, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.database_effects import Database
    from safeshell.world.effects import Effects

SHELL_COMMANDS = ("\\!", ".shell", ".system", "system", "!", "!!")
OUTPUT_COMMANDS = (
    "\\o", "\\out", "\\g", "\\gx", "\\w", "\\write", ".output", ".once", ".backup", ".save", ":out", "spool",
)  # fmt: skip
NOT_FILES = ("stdout", "stderr", "pstdout", "off", "-", "/dev/stdout", "/dev/stderr")
WORD = re.compile(r"""'([^']*)'|"([^"]*)"|([^\s;]+)""")


def words_of(argument: str) -> list[str]:
    return ["".join(forms) for forms in WORD.findall(argument)]


def of_command(command: Command, operands: list[str]) -> Effects:
    if command.name in SHELL_COMMANDS:
        yield Code().of("shell", command.argument)
    elif command.name in OUTPUT_COMMANDS and operands:
        if command.argument.lstrip("'\"").startswith("|"):
            is_quoted = not command.argument.startswith("|")
            yield Code().of("shell", (operands[0] if is_quoted else command.argument).removeprefix("|"))
        elif operands[-1].lower() not in (*NOT_FILES, "append") and not operands[-1].endswith(")"):
            yield Write(operands[-1])


def of_statement(statement: Statement, database: Database) -> Effects:
    """MySQL's INTO OUTFILE and SQLite's VACUUM INTO refuse a file that has content, so they lose none."""
    if statement.verb == "COPY":
        is_here = database.engine == "duckdb" or database.host[:1] in ("", "/") or is_loopback(database.host)
        yield from of_copy(statement, None if is_here else Place(database.host))


def of_copy(statement: Statement, server: Place | None = None) -> Effects:
    """COPY writes its file, or runs its program, on the `server` if that is another machine."""
    index = next((index for index, word in statement.outer_words() if word in ("TO", "FROM")), None)
    if index is None or index + 1 == len(statement.words):
        return
    direction, place = statement.words[index : index + 2]
    if place == "PROGRAM":
        yield Code(place=server).of("shell", statement.value(index + 2))
    elif direction == "TO" and not server:
        # psql's \copy also takes a name with no quotes.
        path = statement.value(index + 1) if place.startswith(QUOTED) else statement.part(index + 1).text.split()[0]
        if path.lower().rstrip(";") not in NOT_FILES and "://" not in path and "PARTITION_BY" not in statement.words:
            yield Write(path.rstrip(";"))
