"""What a statement destroys, and the names that it does it by."""

from __future__ import annotations

import re
from typing import NamedTuple

from safeshell.languages.sql.scanning import QUOTED, Statement

VERBS = ("DROP", "TRUNCATE", "DELETE", "UPDATE")
MAY_DESTROY = re.compile(rf"\b(?:{'|'.join(VERBS)}|OVERWRITE|OR\s+REPLACE|REPLACE\s+TABLE)\b", re.IGNORECASE)
# Dropping one of these loses no rows.
DEFINITIONS = frozenset(
    """INDEX VIEW MATERIALIZED FUNCTION PROCEDURE PROC ROUTINE TRIGGER POLICY RULE TYPE EXTENSION TEMPORARY PREPARE
    MACRO CONSTRAINT DEFAULT NOT KEY FOREIGN PRIMARY CHECK IDENTITY EXPRESSION SEQUENCE DOMAIN STATISTICS AGGREGATE CAST
    COLLATION OPERATOR SYNONYM EVENT PROJECTION""".split()
)
BEFORE_A_NAME = frozenset("TABLE FROM INTO ONLY IF NOT EXISTS TEMP TEMPORARY LOW_PRIORITY QUICK IGNORE".split())
MAX_NAME_WORDS = 12

DROPS_TABLE = "Drops the table"
DROPS_PART = "Drops a part of"
DELETES = "Deletes every row of"
OVERWRITES = "Overwrites every row of"
REPLACES = "Replaces the table"


class Loss(NamedTuple):
    action: str  # as in "Drops the table"
    name: str  # in lower case
    columns: tuple[str, ...] = ()  # if it is known to befall only these


def names_at(words: list[str], start: int) -> list[str]:
    """The names that stand there, at least one: `TABLE a . b , c` gives "a.b" and "c"."""
    nearby = words[start : start + MAX_NAME_WORDS]
    parts = [word.removeprefix(QUOTED).lower() for word in nearby if word not in BEFORE_A_NAME]
    end = 1
    while end < len(parts) and parts[end] in (".", ","):
        end += 2
    return "".join(parts[:end]).split(",")


def may_destroy(statement: Statement) -> bool:
    """Whether a word outside its strings makes the statement worth parsing."""
    if statement.verb in ("GRANT", "REVOKE", "DENY", "SHOW") or not MAY_DESTROY.search(statement.text):
        return False
    words = statement.words
    if statement.verb in ("CREATE", "REPLACE"):
        return ("REPLACE" in words[:3] and "TABLE" in words[:6]) or ("AS" in words and "RETURNING" in words)
    pairs = zip(["", *words], words, strict=False)
    return any(word in (*VERBS, "OVERWRITE") and before not in ("FOR", "ON", "DO", "KEY") for before, word in pairs)


def of_administration(statement: Statement) -> list[Loss]:
    """The losses of statements that sqlglot has no grammar for."""
    if statement.verb not in ("RESET", "PURGE", "RESTORE"):
        return []
    match statement.words:
        case ["RESET", "MASTER" | "BINARY", *_] | ["PURGE", "MASTER" | "BINARY", *_]:
            return [Loss("Deletes", "the binary logs")]
        case ["RESTORE", "DATABASE", *_]:
            return [Loss("Restores a backup over", names_at(statement.words, 2)[0])]
    return []
