"""Which database a URL, a connection string or a file's name leads to."""

from __future__ import annotations

from safeshell.base.addresses import host_of
from safeshell.base.holes import NAME, fill, is_known
from safeshell.base.paths import AWAY, VOLUME, within
from safeshell.known.places import is_in_temp
from safeshell.world.database_effects import Database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.database_effects import Engine

HOSTED = "md:"  # DuckDB's prefix for a database at MotherDuck
SCHEMES: dict[str, Engine] = {
    "postgres": "postgres",
    "postgresql": "postgres",
    "pg": "postgres",
    "mysql": "mysql",
    "mysql2": "mysql",
    "mariadb": "mysql",
    "sqlite": "sqlite",
    "sqlite3": "sqlite",
    "duckdb": "duckdb",
    "mssql": "sqlserver",
    "sqlserver": "sqlserver",
    "oracle": "oracle",
    "clickhouse": "clickhouse",
    "snowflake": "snowflake",
    "bigquery": "bigquery",
    "hive2": "spark",
    "trino": "trino",
}


def at_location(location: str, call: Call, default: Database | None = None) -> Database:
    """Reads a URL, `host=… dbname=…`, or a bare name. `default` has what it leaves out. No password is kept."""
    default = default or Database()
    scheme, is_url, rest = location.removeprefix("jdbc:").partition("://")
    if not is_url:
        if "=" not in location:
            return default.named(location or default.name)
        return _with_settings(default, location.split())
    engine = SCHEMES.get(scheme.lower().partition("+")[0], default.engine)
    if engine in ("sqlite", "duckdb"):
        return in_file(engine, rest.removeprefix("/"), call)
    address, _, query = rest.partition("?")
    server, _, name = address.rpartition("@")[2].partition("/")
    return _with_settings(Database(engine, host_of(server) or default.host, name or default.name), query.split("&"))


def _with_settings(database: Database, pairs: list[str]) -> Database:
    settings = {key: value.strip("'") for key, _, value in (pair.partition("=") for pair in pairs)}
    host = settings.get("host") or settings.get("hostaddr") or settings.get("service") or database.host
    return Database(database.engine, host, settings.get("dbname", database.name))


def in_file(engine: Engine, word: str, call: Call) -> Database:
    """A database of SQLite's or DuckDB's, by its file's name or `file:` URI."""
    name, _, query = word.removeprefix("file:").partition("?")
    if not name or name.startswith(":memory:"):
        return Database(engine, is_scratch=True)
    if name.startswith(HOSTED):
        return Database(engine, "motherduck", name.removeprefix(HOSTED))
    path = call.path(name)
    is_read_only = word.startswith("file:") and "mode=ro" in query.split("&")
    return Database(engine, path=path, is_scratch=is_read_only or _is_scratch(path, call))


def _is_scratch(path: str, call: Call) -> bool:
    """Whether a file holds nothing to lose: it is new, a copy, or in a temp directory."""
    disk = call.disk
    if not is_known(fill(path, "", NAME)):
        return False
    if disk.place and path.startswith((AWAY, VOLUME)):
        return is_in_temp(path.removeprefix(AWAY)) or (disk.place.throwaway and path.startswith(AWAY))
    origin = disk.entry(path).origin
    is_new = not origin and disk.is_made(path)
    is_copy = bool(origin) and origin != path and not disk.loses(origin, path)
    # The project or the home may itself lie in a temp directory.
    is_users = within(path, disk.host.project or disk.host.home) or within(path, disk.host.home)
    return is_new or is_copy or (is_in_temp(path) and not is_users)
