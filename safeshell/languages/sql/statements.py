"""Finds what a list of SQL statements destroys."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from safeshell.languages.sql import VERBS
from safeshell.languages.sql.conditions import spares_rows
from safeshell.languages.sql.words import QUOTED, split_words

# Dropping one of these loses no rows.
DEFINITIONS = frozenset(
    """INDEX VIEW MATERIALIZED FUNCTION PROCEDURE TRIGGER POLICY RULE TYPE EXTENSION TEMPORARY PREPARE MACRO CONSTRAINT
    DEFAULT NOT KEY FOREIGN PRIMARY CHECK IDENTITY EXPRESSION""".split()
)
BEFORE_A_NAME = ("TABLE", "FROM", "ONLY", "IF", "EXISTS", "TEMP", "TEMPORARY")
BEFORE_A_STATEMENT = ("(", ")", "BEGIN", "THEN", "ELSE", "LOOP", "ANALYZE")
NOT_AFTER_A_VERB = ("(", ")", ",", "SET")  # as in the function `TRUNCATE(x, 2)`, or `DO UPDATE SET`
MAX_VERBS = 20  # of one statement, since the rest of it is read for each
MAX_NAME_WORDS = 12


class Loss(NamedTuple):
    action: str  # as in "Drops the table"
    name: str


def losses_in(words: list[str]) -> list[Loss]:
    """Leaves out what is only stored or explained, is rolled back, or befalls a table that these statements made."""
    losses: list[Loss] = []
    made: set[str] = set()
    before_transaction: int | None = None  # how many losses there were when the open transaction began
    for statement in _executed(words):
        first, *rest = statement
        if first == "CREATE":
            if _makes_new_table(statement):
                made.add(_name(rest))
        elif first in ("BEGIN", "START", "COMMIT") and rest in ([], ["TRANSACTION"]):
            before_transaction = None if first == "COMMIT" else len(losses)
        elif statement == ["ROLLBACK"]:
            losses = losses[:before_transaction]
        elif first != "EXPLAIN" or "ANALYZE" in rest[:2]:
            losses += [loss for loss in _destroyed(statement) if loss.name not in made]
    return losses


def _executed(words: list[str]) -> Iterator[list[str]]:
    """The statements, without those in the body of a trigger or a procedure, which is only stored."""
    in_body = False
    for statement in filter(None, split_words(words, ";", "GO")):
        if statement[0] == "CREATE":
            in_body = "BEGIN" in statement
            yield statement
        elif not in_body:
            yield statement
        elif statement[0] == "END" and statement[1:2] not in (["IF"], ["LOOP"]):
            in_body = False


def _makes_new_table(statement: list[str]) -> bool:
    """After `CREATE [TEMP] TABLE IF NOT EXISTS`, the table may be an old one."""
    return "TABLE" in statement[:3] and "EXISTS" not in statement[:6]


def _name(words: list[str]) -> str:
    """The name, or the list of names, that the words start with: `a . b , c` gives "a.b,c"."""
    parts = [word.lstrip(QUOTED).lower() for word in words[:MAX_NAME_WORDS] if word not in BEFORE_A_NAME]
    end = 1
    while end < len(parts) and parts[end] in (".", ","):
        end += 2
    return "".join(parts[:end])


def _destroyed(statement: list[str]) -> Iterator[Loss]:
    verbs = [index for index, word in enumerate(statement[:-1]) if word in VERBS]
    for index in verbs[:MAX_VERBS]:
        verb, *rest = statement[index:]
        before = statement[index - 1] if index else None
        if rest[0] in NOT_AFTER_A_VERB:
            continue
        if statement[:2] == ["ALTER", "TABLE"] and before != "ON":  # `ON DELETE` only describes a foreign key.
            yield from _altered(_name(statement[1:]), verb, rest)
        elif before is None or before in BEFORE_A_STATEMENT:
            yield from _dropped(rest) if verb == "DROP" else _emptied(_name(rest), verb, rest)


def _altered(table: str, verb: str, rest: list[str]) -> Iterator[Loss]:
    if verb != "DROP":
        yield from _emptied(table, verb, rest)
    elif rest[0] not in DEFINITIONS:
        yield Loss("Drops a part of", table)


def _dropped(words: list[str]) -> Iterator[Loss]:
    kind, *rest = words
    if kind == "OWNED":
        yield Loss("Drops all that is owned by", _name(rest[1:]))
    elif kind not in DEFINITIONS or words[-1] == "CASCADE":
        yield Loss(f"Drops the {kind.lower()}", _name(rest))


def _emptied(table: str, verb: str, rest: list[str]) -> Iterator[Loss]:
    if verb == "TRUNCATE" or not spares_rows(rest):
        yield Loss("Overwrites every row of" if verb == "UPDATE" else "Deletes every row of", table)
