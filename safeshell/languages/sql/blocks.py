"""Procedural SQL: which statements of a block run now, and which are only stored."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from safeshell.languages.sql.scanning import END_OF_BATCH, Command, Statement

ROUTINE = re.compile(
    r"\s*(?:CREATE|ALTER)\s+(?:(?:OR\s+\w+|TEMP\w*|CONSTRAINT|DEFINER\s*=\s*\S+)\s+){0,3}"
    r"(?:TRIGGER|PROC|PROCEDURE|FUNCTION|EVENT|PACKAGE)\b",
    re.IGNORECASE,
)
UNCOUNTED_ENDS = ("IF", "LOOP", "WHILE", "REPEAT", "FOR")  # as in END IF
OPENERS = frozenset("BEGIN DECLARE IF ELSE ELSIF ELSEIF FOR FOREACH WHILE LOOP EXCEPTION WHEN".split())
BEFORE_A_STATEMENT = ("BEGIN", "THEN", "ELSE", "LOOP", "DO", "BATCH")
STARTERS = frozenset(
    """SELECT INSERT UPDATE DELETE MERGE TRUNCATE DROP CREATE ALTER EXEC EXECUTE RESTORE BEGIN COMMIT ROLLBACK SAVE IF
    ELSE END WHILE PRINT DECLARE USE GRANT REVOKE DENY""".split()
)
TSQL_STARTERS = STARTERS.union(
    "SET WAITFOR RETURN RAISERROR THROW GOTO DBCC BACKUP CHECKPOINT RECONFIGURE DEALLOCATE".split()
)
KEY_ACTIONS = ("CASCADE", "SET", "NO", "RESTRICT")  # what follows a foreign key's ON DELETE or ON UPDATE
WITH_SET = ("MERGE", "ALTER", "CREATE")  # These may have any number of SET clauses.
INSIDE_A_STATEMENT = ("FOR", "THEN", ",", "GRANT", "REVOKE", "DENY", "WITH", ".")  # what follows starts nothing
DROPPED_WHOLE = ("TABLE", "DATABASE", "SCHEMA")


def running(pieces: Iterable[Statement | Command]) -> Iterator[Statement | Command]:
    """Takes blocks apart, and leaves out the body of a routine that is being defined."""
    body: list[Statement] = []
    depth = 0
    is_batch_stored = False
    for piece in pieces:
        if isinstance(piece, Command):
            is_batch_stored = is_batch_stored and piece != END_OF_BATCH
            yield piece
        elif is_batch_stored:
            continue
        elif depth > 0:
            depth += _blocks_opened(piece)
            body.append(piece)
            if depth <= 0:
                body.clear()
        elif ROUTINE.match(piece.text):
            is_batch_stored = piece.dialect.grammar == "tsql"
            depth = 0 if is_batch_stored else _blocks_opened(piece)
            yield piece.part(0, 2)
        else:
            yield from _parts(piece)
    yield from body  # It never ended, so it may have been no body.


def _blocks_opened(statement: Statement) -> int:
    words = statement.words
    count = 0
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        if word == "BEGIN" or (word == "CASE" and before != "END"):
            count += 1
        elif word == "END" and after not in UNCOUNTED_ENDS:
            count -= 1
    return count


def _parts(statement: Statement) -> Iterator[Statement]:
    if statement.dialect.grammar == "tsql":
        starts = list(_starts_without_semicolons(statement))
    elif statement.verb in OPENERS:
        starts = list(_starts_in_block(statement))
    else:
        starts = []
    if not starts:
        yield statement
        return
    if statement.dialect.grammar != "tsql":
        yield Statement("IF", statement.dialect)  # This BEGIN opens no transaction, and what follows may not run.
    else:
        starts.insert(0, 0)
    for start, stop in zip(starts, [*starts[1:], None], strict=True):
        yield statement.part(start, stop)


def _starts_in_block(statement: Statement) -> Iterator[int]:
    """Where the statement starts that follows `BEGIN`, `IF … THEN` or the like."""
    for index, word in statement.outer_words():
        is_statement = word in STARTERS - OPENERS or word == "WITH"
        if index and is_statement and statement.words[index - 1] in BEFORE_A_STATEMENT:
            yield index
            return


def _starts_without_semicolons(statement: Statement) -> Iterator[int]:
    """In T-SQL, only its first word tells where the next statement starts."""
    words = [*statement.words, ""]
    verb = statement.verb
    for index, word in statement.outer_words():
        if not index or word not in TSQL_STARTERS or words[index - 1] in INSIDE_A_STATEMENT:
            continue
        if words[index - 1] == "ON" and words[index + 1] in KEY_ACTIONS:  # Any other ON ends a statement.
            continue
        if verb == "WITH" or (verb, word) in (("INSERT", "SELECT"), ("UPDATE", "SET")):
            verb = word
        elif not _continues(verb, word, words[index + 1]):
            verb = word
            yield index


def _continues(verb: str, word: str, after: str) -> bool:
    if word == "SET":
        return verb in WITH_SET
    if word == "IF":
        return after == "EXISTS" and verb in ("DROP", "ALTER")
    return verb == "ALTER" and word in ("ALTER", "DROP") and after not in DROPPED_WHOLE
