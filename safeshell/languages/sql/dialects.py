"""How the engines differ, in what matters here."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from safeshell.world.database_effects import Engine


class Dialect(NamedTuple):
    grammar: str  # sqlglot's name for it
    undoes: Literal["all", "rows", "nothing"]  # what ROLLBACK can; with "rows", a change to the schema commits
    has_escapes: bool = False  # a backslash escapes a quote
    has_brackets: bool = False  # [a name]
    nests_comments: bool = False
    has_savepoints: bool = True
    refuses: tuple[str, ...] = ()  # first words that other engines take. Relying on one here would hide a loss.


NOT_IN_MYSQL = ("BEGIN TRANSACTION", "ROLLBACK TRANSACTION", "CREATE TEMP")
NOT_IN_SQLITE = ("START TRANSACTION", "BEGIN WORK", "ROLLBACK WORK")
ONLY_IN_TSQL = ("NOCOUNT", "XACT_ABORT", "IDENTITY_INSERT", "ANSI_NULLS", "QUOTED_IDENTIFIER")

DIALECTS: dict[Engine, Dialect] = {
    "": Dialect("postgres", "rows"),
    "postgres": Dialect("postgres", "all", nests_comments=True),
    "mysql": Dialect("mysql", "rows", has_escapes=True, refuses=NOT_IN_MYSQL),
    "sqlite": Dialect("sqlite", "all", has_brackets=True, refuses=NOT_IN_SQLITE),
    "duckdb": Dialect("duckdb", "all", nests_comments=True, has_savepoints=False),
    "sqlserver": Dialect("tsql", "all", has_brackets=True, nests_comments=True, refuses=("START TRANSACTION",)),
    "oracle": Dialect("oracle", "rows"),
    "clickhouse": Dialect("clickhouse", "nothing", has_escapes=True),
    "snowflake": Dialect("snowflake", "rows", has_escapes=True, has_savepoints=False),
    "bigquery": Dialect("bigquery", "rows", has_escapes=True, has_savepoints=False),
    "spark": Dialect("spark", "nothing", has_escapes=True),
    "trino": Dialect("trino", "nothing"),
    "cassandra": Dialect("", "nothing"),
}


def dialects_for(engine: Engine, text: str) -> list[Dialect]:
    """The ways to read a text. For an unknown engine, that is each way that might cut it up differently."""
    dialects = [DIALECTS[engine]]
    if not engine and any(sign in text for sign in ("\\'", '\\"', "#", "/*!")):
        dialects.append(DIALECTS["mysql"])
    if not engine and any(map(text.upper().__contains__, ONLY_IN_TSQL)):
        dialects.append(DIALECTS["sqlserver"])
    return dialects
