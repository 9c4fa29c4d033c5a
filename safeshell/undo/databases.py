"""A database on disk may be several files, which are only of use together."""

from __future__ import annotations

from safeshell.system import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from safeshell.undo.items import OnDisk

SQLITE = b"SQLite format 3\0"  # how its files begin
LOG_ENDS = ("-wal", ".wal")  # SQLite's and DuckDB's, which hold what is committed but not yet in the database
JOURNAL_ENDS = ("-wal", "-shm", "-journal", ".wal")
TELLING_ENDS = (*JOURNAL_ENDS, ".db", ".db3", ".s3db", ".sqlite", ".sqlite3", ".duckdb", ".ddb")
ATTEMPTS = 3  # at copying a database that is being written
IN_USE = "the database changed each time that it was copied"


def files_of(path: str) -> list[str]:
    """For a database or one of its journals: the database, and then every journal that it could have."""
    database = next((path.removesuffix(end) for end in JOURNAL_ENDS if path.endswith(end)), path)
    return [database, *[database + end for end in JOURNAL_ENDS]]


def existing_files_of(path: str) -> list[str]:
    """Those that exist, if there is a journal among them. Else the path stands alone, and this is empty."""
    found = list(filter(os.path.isfile, files_of(path)))
    return found if len(found) > 1 else []


def groups_among(paths: Iterable[str]) -> list[list[str]]:
    """The files of each database with a journal that the names of these point to."""
    databases = dict.fromkeys([files_of(path)[0] for path in paths if path.endswith(TELLING_ENDS)])
    return list(filter(None, map(existing_files_of, databases)))


def at_one_moment(path: str, copy: Callable[[str], OnDisk | None]) -> list[OnDisk]:
    """Copies all of a database's files, and again if any changed meanwhile. Raises OSError if it never holds still."""
    for _ in range(ATTEMPTS):
        before = _state(path)
        items = [copy(file) for file in files_of(path)]
        if _state(path) == before:
            return list(filter(None, items))
    raise OSError(None, IN_USE, path)


def _state(path: str) -> list[str]:
    """Mere readers change the `-shm`, which is made afresh from the others."""
    found = [os.lstat(file) for file in files_of(path) if os.path.lexists(file) and not file.endswith("-shm")]
    return [f"{one.st_ino} {one.st_size} {one.st_mtime_ns}" for one in found]
