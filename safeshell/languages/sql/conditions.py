"""Whether the condition of a DELETE or an UPDATE leaves any row alone."""

from __future__ import annotations

from collections.abc import Iterator

from safeshell.base.holes import is_known
from safeshell.languages.sql.words import QUOTED, split_words

EVERY_ROW = ("TRUE", "1", "NOT FALSE", "ID > 0", "ID >= 0", "ID IS NOT NULL", "1 > 0", "0 < 1", "1 <> 0", "1 != 0")
BEFORE_A_CONDITION = ("WHERE", "ON")
AFTER_A_CONDITION = ("RETURNING", "ORDER", "LIMIT")
LOOK_BACK = 50  # words searched for what narrows a bracketed OR, which keeps the time linear


def spares_rows(words: list[str]) -> bool:
    """`words` are those after the verb."""
    alternatives = _alternatives(words)
    takes_all = any(all(map(_always_holds, split_words(alternative, "AND"))) for alternative in alternatives)
    return bool(alternatives) and not takes_all


def _alternatives(words: list[str]) -> list[list[str]]:
    """The condition without its brackets, cut at each OR that widens the whole of it. Empty if there is none."""
    alternatives: list[list[str]] = []
    seen: list[str] = []
    for word, depth in _with_depths(words):
        if not alternatives:
            if depth == 0 and word in BEFORE_A_CONDITION:
                alternatives.append([])
            continue
        if word == "OR" and (depth == 0 or {"AND", "SELECT"}.isdisjoint(seen[:LOOK_BACK])):
            alternatives.append([])
        else:
            alternatives[-1].append(word)
        seen.append(word)
    return alternatives


def _with_depths(words: list[str]) -> Iterator[tuple[str, int]]:
    """Each word up to the end of the condition, with the number of brackets around it."""
    depth = 0
    for word in words:
        if word == "(":
            depth += 1
        elif depth == 0 and (word == ")" or word in AFTER_A_CONDITION):
            return
        elif word == ")":
            depth -= 1
        else:
            yield word, depth


def _always_holds(test: list[str]) -> bool:
    match test:
        case [left, "=", right] if left == right:
            return is_known(left)
        case [_, "LIKE", pattern]:
            return pattern == QUOTED + "%"
    return " ".join(test) in EVERY_ROW
