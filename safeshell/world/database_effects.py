"""What a call would do to a database."""

from __future__ import annotations

from safeshell.world.effects import Effect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from safeshell.world.trace import Trace

    Engine = Literal[
        "", "postgres", "mysql", "sqlite", "duckdb", "sqlserver", "oracle", "clickhouse", "snowflake", "bigquery",
        "spark", "trino", "cassandra",
    ]  # fmt: skip


class Database:
    """A database, as far as the call says which. A part that it doesn't give is "", and any part may have holes.

    `host` may also be a socket's path or the name of a stored connection. `path` is the resolved path of a database
    that is a file. One that `is_scratch` holds nothing to lose, or can't be written.
    """

    environment = ""  # the name of the environment or settings file that it belongs to
    is_tests_own = False  # whether the project's settings give it to the test environment alone

    def __init__(
        self, engine: Engine = "", host: str = "", name: str = "", path: str = "", is_scratch: bool = False
    ) -> None:
        self.engine: Engine = engine
        self.host = host
        self.name = name
        self.path = path
        self.is_scratch = is_scratch

    def named(self, name: str) -> Database:
        """Another database of the same server."""
        other = Database(self.engine, self.host, name)
        other.environment = self.environment
        return other

    def __repr__(self) -> str:
        return f"Database({self.engine!r}, {self.host!r}, {self.name!r}, {self.path!r})"


class ChangeData(Effect):
    """A lasting change to a database that isn't scratch. It `destroys` if data goes in bulk, and is else a write.

    `what` is a short sentence. In a container or on another machine, `at.frame.place` says where the client runs.
    """

    def __init__(self, database: Database, what: str, destroys: bool = False) -> None:
        self.database = database
        self.what = what
        self.destroys = destroys

    def may_lose(self, trace: Trace) -> bool:
        return bool(self.database.path)


class RunTests(ChangeData):
    """A test suite, which may write anything. It `is_script` if we go by a script's name, as for `npm test`.

    Unless it `has_lead`, nothing in its variables or settings mentions production, and they weren't read.
    """

    def __init__(self, database: Database, is_script: bool, has_lead: bool) -> None:
        super().__init__(database, "Runs tests")
        self.is_script = is_script
        self.has_lead = has_lead

    def may_lose(self, trace: Trace) -> bool:
        return False
