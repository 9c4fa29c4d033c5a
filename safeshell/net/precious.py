"""Tells a precious file whose content was replaced wholesale from one that was written to in the ordinary way."""

import time
from contextlib import closing

from safeshell.base.paths import basename
from safeshell.known.outputs import is_precious_among_output
from safeshell.known.secrets import is_readable
from safeshell.known.settings_text import secrets_in
from safeshell.system import native
from safeshell.undo.databases import SQLITE
from safeshell.undo.likeness import SURVIVING, is_replaced
from safeshell.undo.store import CHUNK

# In SQLite's header.
WRITE_VERSION = slice(18, 19)
WITH_LOG = b"\2"  # Then a transaction need not be counted.
CHANGE_COUNTER = slice(24, 28)
PAGE_COUNT = slice(28, 32)
SCHEMA_COUNTER = slice(40, 44)

MOST_TABLES = 200
SAMPLED_ROWS = 100  # the first of each table
SECONDS = 0.5  # for reading one database
STEPS = 10_000  # of SQLite's, between two looks at the clock
TABLES = (
    f"select name from sqlite_master where type = 'table' and rootpage and name not like 'sqlite%' limit {MOST_TABLES}"
)


def is_gutted(path: str, old_copy: str, new_copy: str, is_same_inode: bool) -> bool:
    """The copies are the files in which the store has the two versions. What can't be read counts as an edit."""
    try:
        old = _start_of(old_copy)
        new = _start_of(new_copy)
    except OSError:
        return False
    if old.startswith(SQLITE):
        if not is_precious_among_output(basename(path)):  # Tools and tests make their own afresh.
            return False
        if not new.startswith(SQLITE):
            return True
        return not (is_same_inode and _was_only_written_to(old, new)) and _has_lost_rows(old_copy, new_copy)
    old_secrets = _secrets(path, old)
    if not old_secrets:
        return is_replaced(old, new)
    kept = [secret for secret in old_secrets if secret in new]
    is_rotated = len(_secrets(path, new)) >= len(old_secrets)
    return len(kept) < len(old_secrets) * SURVIVING and not is_rotated


def _start_of(path: str) -> bytes:
    with open(native(path), "rb") as file:
        return file.read(CHUNK)


def _secrets(path: str, content: bytes) -> list[bytes]:
    text = content.decode(errors="replace")
    return [text[one.start : one.end].encode() for one in secrets_in(path, text)] if is_readable(text) else []


def _was_only_written_to(old: bytes, new: bytes) -> bool:
    """By their headers, since a new file often gets the inode of one that has just been deleted."""
    is_later = new[CHANGE_COUNTER] > old[CHANGE_COUNTER] or (
        new[CHANGE_COUNTER] == old[CHANGE_COUNTER] and new[WRITE_VERSION] == WITH_LOG
    )
    return is_later and new[PAGE_COUNT] >= old[PAGE_COUNT] and new[SCHEMA_COUNTER] == old[SCHEMA_COUNTER]


def _has_lost_rows(old_copy: str, new_copy: str) -> bool:
    """Whether most of some table's values are nowhere now. A migration may move them to another table or column."""
    old_tables = _sample(old_copy)
    new_tables = _sample(new_copy)
    if old_tables is None or new_tables is None:
        return False
    left = {value for values in new_tables for value in values}
    emptied = [values for values in old_tables if len(values & left) < len(values) * SURVIVING]
    # A lone value is the schema's version or the like, unless there is nothing else.
    return sum(map(len, emptied)) > 1 or (bool(emptied) and not left)


def _sample(copy: str) -> list[set[object]] | None:
    """The values in the first rows of each table, or None if they can't be read."""
    try:
        import sqlite3  # lazy
    except ImportError:  # Python can be built without it.
        return None
    from pathlib import Path  # lazy

    deadline = time.monotonic() + SECONDS
    try:
        with closing(sqlite3.connect(Path(copy).as_uri() + "?immutable=1", uri=True)) as database:
            database.text_factory = bytes
            database.set_progress_handler(lambda: time.monotonic() > deadline, STEPS)
            names = [name.decode().replace('"', '""') for (name,) in database.execute(TABLES)]
            tables = [database.execute(f'select * from "{name}" limit {SAMPLED_ROWS}') for name in names]
            return [{value for row in rows for value in row if value is not None} for rows in tables]
    except (sqlite3.Error, UnicodeError):
        return None
