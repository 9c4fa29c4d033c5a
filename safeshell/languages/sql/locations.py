"""Which database a URL, a connection string or a file's name leads to."""

from __future__ import annotations

from safeshell.base.addresses import host_of, is_loopback
from safeshell.base.holes import NAME, SECRET, fill, is_known, labels, unknown
from safeshell.base.paths import AWAY, VOLUME, within
from safeshell.known.places import is_in_temp
from safeshell.known.stages import SERVICES, outline, says_production
from safeshell.world.database_effects import Database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.database_effects import Engine

HOSTED = "md:"  # DuckDB's prefix for a database at MotherDuck
HOST_KEYS = ("host", "hostaddr", "service", "server", "data source")
NAME_KEYS = ("dbname", "database", "databasename", "initial catalog")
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
    database = _parsed(location, call, default)
    if not is_known(database.host + database.name) and (real := _revealed(location, call)) != location:
        database = _parsed(real, call, default)
        database.host = _disguised(database.host)
        database.name = database.name and outline(database.name)
    database.environment = _origin(location) or default.environment
    return database


def on_server(call: Call, engine: Engine, host: str, name: str) -> Database:
    """A database by its host and its name, either of which may count as a secret."""
    real_host, real_name = _revealed(host, call), _revealed(name, call)
    database = Database(engine, host, name)
    if real_host != host:
        database.host = _disguised(real_host)
    if real_name != name:
        database.name = outline(real_name)
    database.environment = _origin(host + name)
    return database


def _revealed(text: str, call: Call) -> str:
    """The text with the values of the secrets that we have. Only an outline of it may end up in an effect."""
    if call.disk.journal.hides_in(text):
        text = call.disk.journal.hidden.real(text)
    for label in labels(text, SECRET):
        if label.startswith("$") and (value := call.disk.host.environ.get(label[1:])):
            text = text.replace(unknown(label, SECRET), value)
    return text


def _disguised(host: str) -> str:
    if not is_known(host) or host in ("", *SERVICES):
        return host
    return "localhost" if is_loopback(host) or host.startswith("/") else outline(host)


def _origin(text: str) -> str:
    """The settings file that a secret in the text is from, if its name says production."""
    return next(filter(says_production, [label.partition(" in ")[2] for label in labels(text, SECRET)]), "")


def _parsed(location: str, call: Call, default: Database) -> Database:
    scheme, is_url, rest = location.removeprefix("jdbc:").partition("://")
    if location.startswith(("file:", "sqlite:")) and not (is_url and scheme == "sqlite"):
        return in_file("sqlite", location.removeprefix("sqlite:"), call)
    if not is_url:
        if "=" not in location:
            return default.named(location or default.name)
        return _with_settings(default, location.split(";" if ";" in location else None))
    engine = SCHEMES.get(scheme.lower().partition("+")[0], default.engine)
    if engine in ("sqlite", "duckdb"):
        return in_file(engine, rest.removeprefix("/"), call)
    address, _, query = _without_login(rest).replace(";", "?", 1).partition("?")
    server, _, name = address.partition("/")
    database = Database(engine, host_of(server) or default.host, name or default.name)
    return _with_settings(database, query.replace(";", "&").split("&"))


def _without_login(address: str) -> str:
    """People leave any sign unescaped in a password, and an `@` may also stand in the query."""
    before, has_query, query = address.partition("?")
    port = before.partition("/")[0].partition(":")[2]
    if "@" in before or not port or port.isdecimal():
        return before.rpartition("@")[2] + has_query + query
    return address.rpartition("@")[2]


def _with_settings(database: Database, pairs: list[str]) -> Database:
    settings = {key.strip().lower(): value.strip("'") for key, _, value in (pair.partition("=") for pair in pairs)}
    host = next(filter(None, map(settings.get, HOST_KEYS)), database.host)
    return Database(database.engine, host, next(filter(None, map(settings.get, NAME_KEYS)), database.name))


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
