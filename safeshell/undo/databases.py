"""A database on disk may be several files, which are only of use together."""

JOURNAL_ENDS = ("-wal", "-shm", "-journal", ".wal")  # SQLite's three, and DuckDB's


def files_of(path: str) -> list[str]:
    """For a database or one of its journals: the database, and then every journal that it could have."""
    database = next((path.removesuffix(end) for end in JOURNAL_ENDS if path.endswith(end)), path)
    return [database, *[database + end for end in JOURNAL_ENDS]]
