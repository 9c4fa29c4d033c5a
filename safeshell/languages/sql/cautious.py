"""Reads a statement that the parser can't. A destructive verb counts, unless the words around it plainly spare rows."""

from __future__ import annotations

from collections.abc import Iterator

from safeshell.languages.sql import losses
from safeshell.languages.sql.conditions import takes_every_row
from safeshell.languages.sql.grammar import parse
from safeshell.languages.sql.losses import DEFINITIONS, VERBS, Loss, names_at
from safeshell.languages.sql.scanning import QUOTED, Statement

NOT_BEFORE_A_VERB = ("ON", "FOR", "DO", "KEY", ".", ",", "AS", "SELECT", "BY", "OR", "AFTER", "BEFORE")
NOT_AFTER_A_VERB = ("(", ")", ",", "=", "SET", "STATISTICS")  # as in `TRUNCATE(x, 2)`, or MERGE's `UPDATE SET`
AFTER_A_CONDITION = ("RETURNING", "ORDER", ")")
MAX_VERBS = 20  # of one statement, since the rest of it is read for each
MAX_ALTERNATIVES = 20  # of one condition


def losses_of(statement: Statement) -> Iterator[Loss]:
    words = statement.words
    if statement.verb in ("CREATE", "REPLACE") and "REPLACE" in words[:3] and "TABLE" in words[:6]:
        if {"TEMP", "TEMPORARY"}.isdisjoint(words[:6]):
            yield Loss(losses.REPLACES, names_at(words, words.index("TABLE"))[0])
    elif words[:2] == ["INSERT", "OVERWRITE"]:
        yield Loss(losses.OVERWRITES, names_at(words, 2)[0])
    verbs = [index for index, word in enumerate(words) if word in VERBS and _is_verb(words, index)]
    for index in verbs[:MAX_VERBS]:
        yield from _of_verb(statement, index)
    if len(verbs) > MAX_VERBS:
        yield Loss("Changes more than can be checked in", names_at(words, 1)[0])


def _is_verb(words: list[str], index: int) -> bool:
    after = words[index + 1] if index + 1 < len(words) else ""
    if words[index] == "DROP" and after in DEFINITIONS:
        return words[-1] == "CASCADE" and not index
    if words[0] == "ALTER" and index and words[index - 1] == ",":
        return True
    return after not in NOT_AFTER_A_VERB and not (index and words[index - 1] in NOT_BEFORE_A_VERB)


def _of_verb(statement: Statement, index: int) -> Iterator[Loss]:
    words = statement.words
    verb, *rest = words[index : index + 2]
    is_alteration = words[:2] == ["ALTER", "TABLE"]
    names = names_at(words, 1 if is_alteration or statement.verb == "MERGE" else index + 1)
    if verb == "DROP" and is_alteration and rest == ["COLUMN"]:
        yield Loss(f"Drops the column {names_at(words, index + 2)[0]} of", names[0])
    elif verb == "DROP" and is_alteration:
        yield Loss(losses.DROPS_PART, names[0])
    elif verb == "DROP" and rest == ["OWNED"]:
        yield Loss("Drops all that is owned by", names_at(words, index + 3)[0])
    elif verb == "DROP" and rest:
        yield from (Loss(f"Drops the {rest[0].lower()}", name) for name in names_at(words, index + 2))
    elif names[0] and (verb == "TRUNCATE" or not _spares_rows(statement.part(index))):
        yield from (Loss(losses.OVERWRITES if verb == "UPDATE" else losses.DELETES, name) for name in names)


def _spares_rows(statement: Statement) -> bool:
    """Whether it has a limit, or a condition of which no alternative is known to hold for every row."""
    cuts: list[int] = []
    end = len(statement.words)
    for index, word in statement.outer_words():
        if word == "LIMIT" or (word == "TOP" and "PERCENT" not in statement.words):
            return True
        if word in AFTER_A_CONDITION:
            end = index
            break
        if word == "WHERE" or (word == "ON" and not cuts):
            cuts = [index]
        elif word == "OR" and cuts:
            cuts.append(index)
    bounds = list(zip(cuts, [*cuts[1:], end], strict=False))
    alternatives = bounds[:MAX_ALTERNATIVES] + bounds[MAX_ALTERNATIVES:][-1:]
    return bool(alternatives) and all(_narrows(statement, start + 1, stop) for start, stop in alternatives)


def _narrows(statement: Statement, start: int, stop: int) -> bool:
    match statement.words[start:stop]:
        case [column, "=", value] if column.isidentifier() and (value.isdecimal() or value.startswith(QUOTED)):
            return True  # The usual case, which a long script may have thousands of.
    tree = parse(statement.part(start, stop))
    return not tree or not takes_every_row(tree)
