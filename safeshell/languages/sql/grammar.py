"""Hands a statement to sqlglot's parser."""

from __future__ import annotations

import logging
import re

import sqlglot
from sqlglot import exp

from safeshell.languages.sql.scanning import Statement

LONGEST = 20_000  # characters of a statement that is parsed
PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[sIL]\b")  # of a driver, or of `format`

# Without a handler, its warning about each statement that it doesn't know would go to standard error.
logging.getLogger("sqlglot").addHandler(logging.NullHandler())


def parse(statement: Statement) -> exp.Expression | None:
    """The tree, or None if a part of the statement is beyond the parser."""
    if len(statement.text) > LONGEST:
        return None
    try:
        trees = sqlglot.parse(PLACEHOLDER.sub("…", statement.text), read=statement.dialect.grammar)
    except Exception:  # Besides its own errors, it raises ordinary ones on some odd or deeply nested input.
        return None
    match trees:
        case [exp.Expression() as tree] if not tree.find(exp.Command):
            return tree
    return None
