"""Database drivers and mappers. What is done to a `scratch` database, one that is new or in memory, loses nothing."""

from __future__ import annotations

from safeshell.base.holes import fill, is_known, unknown
from safeshell.languages.interpreter.library import acts, computes
from safeshell.languages.interpreter.library.cloud import CLOUD_SDKS
from safeshell.languages.interpreter.values import NUMBER, Foreign, Pattern, UnmodelledError, outgoing
from safeshell.world.call import BYTE_ORDER_MARK
from safeshell.world.effects import Act, Code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.arguments import Arguments
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value


DESTRUCTIVE_SQL = {"drop", "delete", "truncate", "update", "alter", "replace", "merge", "overwrite"}
ATTACHED = ""  # in place of a URL: a database that an ATTACH has opened
CONNECTION = "database_"  # With its index in the notes, this starts the name of all that comes of a connection.


@acts("sqlite3.connect|Database duckdb.connect better-sqlite3 sqlite.DatabaseSync SQLite3.Database")
def open_database(machine: Machine, arguments: Arguments) -> Value:
    path = machine.located(arguments.text(0, "database").removeprefix("file:").partition("?")[0])
    if is_known(path) and not machine.call.kind(path):
        return Foreign("scratch")
    engine = "duckdb" if arguments.name.startswith("duckdb") else "sqlite"
    return _connection(machine, f"{engine}:///{path}")


@acts("""psycopg2.connect psycopg.connect asyncpg.connect sqlalchemy.create_engine pg.Client|Pool pymysql.connect
    MySQLdb.connect mysql.connect|createConnection|createPool mysql2.createConnection|createPool pymssql.connect""")
def connect(machine: Machine, arguments: Arguments) -> Value:
    """A driver takes a URL, or the parts of one as keywords or as `host=… dbname=…`."""
    first = arguments.get(0, "dsn", "conninfo", "url", "connectionString", "uri")
    text = first if isinstance(first, str) else ""
    if "://" in text:
        return _connection(machine, text)
    pairs = {key: value.strip("'") for key, _, value in (word.partition("=") for word in text.split())}
    host = arguments.option_text("host", "hostaddr", "server") or pairs.get("host", "")
    name = arguments.option_text("dbname", "database", "db") or pairs.get("dbname", "")
    if not host and not name:
        raise UnmodelledError
    driver = arguments.dotted.partition(".")[0].lower()
    scheme = next((scheme for scheme in ("mysql", "mssql") if scheme in driver), "postgresql")
    return _connection(machine, f"{scheme}:///{name}?host={host or unknown('the default host')}")


def _connection(machine: Machine, url: str) -> Foreign:
    urls = machine.notes.databases
    if url not in urls:
        urls.append(url)
    return Foreign(f"{CONNECTION}{urls.index(url)}")


def _url_of(machine: Machine, owner: Value) -> list[str]:
    """The URL of the connection that a cursor or the like came from, if that is known."""
    if not isinstance(owner, Foreign):
        return []
    if owner.name == "duckdb" and ATTACHED not in machine.notes.databases:  # The module itself works in memory.
        return ["duckdb://"]
    root = owner.name.partition(".")[0]
    return [url for index, url in enumerate(machine.notes.databases) if root == f"{CONNECTION}{index}"]


@computes("sqlalchemy.text psycopg2.SQL psycopg.SQL", takes=1)
def statement(machine: Machine, arguments: Arguments) -> Value:
    return arguments.get(0)


@acts(""".execute|executemany|executescript|exec_driver_sql|query|exec|run|prepare|raw|sql|unsafe|do|execute_batch
    .$executeRaw|$executeRawUnsafe|$queryRaw|$queryRawUnsafe""")
def execute(machine: Machine, arguments: Arguments) -> Value:
    owner, text = arguments.get(0), outgoing(arguments.text(1, "text", "sql"))
    is_unread = "\0" in text or machine.call.disk.unread_in(text)  # UTF-16, or a file that is large or closed
    words = fill(text, " ").replace(BYTE_ORDER_MARK, " ").lower().replace(";", " ").split()
    is_harmless = isinstance(owner, Pattern) or (isinstance(owner, Foreign) and owner.name.startswith("scratch"))
    if "attach" in words:
        _connection(machine, ATTACHED)
    url = _url_of(machine, owner)
    # Other objects have methods of these names too, so without a connection the text must look like SQL.
    is_sql = bool(url) or not DESTRUCTIVE_SQL.isdisjoint(words) or words[:2] == ["insert", "into"]
    if not is_harmless and (is_unread or (len(words) > 1 and is_sql)):
        machine.emit(Code(url, capture=True).of("sql", text))
    raise UnmodelledError


@acts(""".drop_all|drop_database|dropDatabase|drop_collection|flushall|flushdb|flushAll|flushDb
    .deleteMany|delete_many pymongo.drop mongodb.drop mongoose.drop""")
def wipe(machine: Machine, arguments: Arguments) -> Value:
    has_filter = "many" in arguments.name.lower() and arguments[1:] not in ([], [{}])
    if not has_filter:
        machine.emit(Act("database.destroy", f"Calls {arguments.name}, which empties a database or a part of it"))
    return NUMBER


@acts("python:.delete")
def delete_rows(machine: Machine, arguments: Arguments) -> Value:
    """A query of Django's or SQLAlchemy's with no filter."""
    owner = arguments.get(0)
    name = owner.name if isinstance(owner, Foreign) else ""
    if name.endswith((".objects.all", ".query")) and name.partition(".")[0] not in (*CLOUD_SDKS, "scratch"):
        machine.emit(Act("database.destroy", "Deletes every row of a table"))
    raise UnmodelledError
