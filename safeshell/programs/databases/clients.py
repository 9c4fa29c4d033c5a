"""The clients and administration tools of SQL databases."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.languages import sql
from safeshell.languages.sql.locations import at_location, in_file
from safeshell.programs import program
from safeshell.programs.databases.connections import MYSQL, POSTGRES, mysql_database, postgres_database
from safeshell.programs.subcommands import destroys
from safeshell.world.database_effects import ChangeData, Database
from safeshell.world.effects import Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.database_effects import Engine
    from safeshell.world.effects import Effects

DROPS = """
    dropuser|pg_dropcluster|pg_resetwal unless -V|--version
    pgloader mysql://*|sqlite://*|mssql://* * unless --dry-run
"""
destroys("database.destroy", DROPS)


def run_sql(call: Call, texts: list[str], database: Database | None = None) -> Effects:
    """Follows what a client is given: SQL, among the client's own commands."""
    return sql.follow(texts, call, database or _hosted(call))


def _hosted(call: Call) -> Database:
    """The database that a platform's own client is pointed at. Without --remote, wrangler works on a local copy."""
    options = call.sub(call.args, "--remote -e|--env= --db-url= --project_id= -c|--command= -f|--file=")
    if options.has("--db-url"):
        return at_location(options.value("--db-url"), call)
    if call.name == "bq":
        return Database("bigquery", options.value("--project_id"))
    if call.name == "turso" or (call.name == "wrangler" and options.has("--remote")):
        database = Database("", call.name, options.operand(2))  # as in `turso db shell NAME`
        database.environment = options.value("--env")
        return database
    return Database("", call.name)


def _scripts(call: Call, code: str, file: str) -> list[str]:
    """The texts of the option for SQL and of that for a file, in the order given, or else standard input."""
    code_name, file_name = call.grammar.name_of(code), call.grammar.name_of(file)
    texts = [
        value if name == code_name else call.data(value) or ""
        for name, value in call.given
        if name in (code_name, file_name)
    ]
    return texts or [call.stdin or ""]


PSQL = f"""{POSTGRES} -c|--command= -f|--file= -o|--output= -v|--set|--variable= -1|--single-transaction -P|--pset=
    -F|--field-separator= -R|--record-separator= -L|--log-file= -T|--table-attr="""


@program("psql pgcli ysqlsh vsql", PSQL)
def psql(call: Call) -> Effects:
    if call.value("--output"):
        yield Write(call.value("--output"))
    texts = _scripts(call, "--command", "--file")
    is_one_request = call.has("--command") and len(texts) == 1 and not texts[0].lstrip().startswith("\\")
    stops = not {"on_error_stop=1", "on_error_stop=on"}.isdisjoint(map(str.lower, call.values("--set")))
    in_transaction = call.has("--single-transaction") and call.has("--command", "--file")
    halts = is_one_request or stops or in_transaction
    manner = sql.Manner(halts, in_transaction, folder=call.value("--file").rpartition("/")[0])
    yield from sql.follow(texts, call, postgres_database(call, call.operand(0)), manner)


@program("mysql mariadb mycli mysqlsh", f"{MYSQL} -e|--execute= --source= --init-command= -f|--force")
def mysql(call: Call) -> Effects:
    texts = call.values("--init-command") + _scripts(call, "--execute", "--source")
    yield from sql.follow(texts, call, mysql_database(call, call.operand(0)), sql.Manner(not call.has("--force")))


@program("dropdb", f"{POSTGRES} --maintenance-db= -V|--version")
def dropdb(call: Call) -> Effects:
    if call.operands and not call.has("--version"):
        database = postgres_database(call, call.value("--maintenance-db")).named(call.operand(0))
        yield ChangeData(database, f"Drops the database {database.name}", destroys=True)


PGBENCH = """-c|--client= -j|--jobs= -t|--transactions= -T|--time= -s|--scale= -F|--fillfactor= -I|--init-steps=
    -f|--file= -b|--builtin= -M|--protocol= -P|--progress= -R|--rate= -D|--define= -S|--select-only
    -V|--version|--help"""


@program("pgbench", f"{POSTGRES} {PGBENCH}")
def pgbench(call: Call) -> Effects:
    """The tables that it drops and fills are its own."""
    database = postgres_database(call, call.operand(0))
    if call.has("--file"):
        texts = [call.data(word.partition("@")[0]) or "" for word in call.values("--file")]
        yield from sql.follow(texts, call, database)
    elif not call.has("--select-only", "--version") and not call.value("--builtin").startswith("se"):
        yield ChangeData(database, "Writes to pgbench's tables")


@program("mysqladmin mariadb-admin", MYSQL)
def mysqladmin(call: Call) -> Effects:
    for verb, name in zip(call.operands, [*call.operands[1:], ""], strict=False):
        if verb.lower() == "drop":
            yield ChangeData(mysql_database(call, name), f"Drops the database {name}", destroys=True)


def client(names: str, engine: Engine, *, code: str, file: str, host: str, database: str, others: str) -> None:
    """Registers a client by the spellings of its options. A URL may stand for the host, or be an operand."""

    @program(names, f"{code}= {file}= {host}= {database}= {others}")
    def describe(call: Call) -> Effects:
        server = call.value(host.partition("|")[0])
        target = Database(engine, server, call.value(database.partition("|")[0]))
        for url in [word for word in [server, *call.operands] if "://" in word][:1]:
            target = at_location(url, call, target)
        texts = _scripts(call, code.partition("|")[0], file.partition("|")[0])
        texts += [word for word in call.operands if word.startswith("@")]  # SQL*Plus runs such a file.
        yield from sql.follow(texts, call, target)


def _query_client(names: str, engine: Engine) -> None:
    files = "-f|--filename|--queries-file"
    client(names, engine, code="-q|--query", file=files, host="-h|--host", database="-d|--database", others="-u=")


def _execute_client(names: str, engine: Engine) -> None:
    host, database = "--host|--server|--url|-u", "-d|--database|-k|--keyspace|--catalog"
    client(names, engine, code="-e|--execute", file="-f|--file", host=host, database=database, others="-p=")


def _batch_client(names: str, engine: Engine) -> None:
    code, file = "-Q|-q|--query", "-i|--input-file"
    host = "-S|--server" if engine == "sqlserver" else "--server"  # To SQL*Plus, -S means silent.
    client(names, engine, code=code, file=file, host=host, database="-d|--database-name", others="-U= -P=")


_query_client("clickhouse clickhouse-client", "clickhouse")
_query_client("snowsql snow", "snowflake")
_query_client("impala-shell", "spark")
_execute_client("cockroach", "postgres")
_execute_client("cqlsh ycqlsh", "cassandra")
_execute_client("trino presto", "trino")
_execute_client("hive beeline spark-sql", "spark")
_batch_client("sqlcmd", "sqlserver")
_batch_client("sqlplus", "oracle")
client("usql", "", code="-c|--command", file="-f|--file", host="--host", database="--dbname", others="-v= -o=")

SETTING_UP = ("if exists", "or replace", "create table")
SQLITE = """-cmd|--cmd|-c|-s= -init|--init|-f= -readonly|--readonly -bail|--bail -lookaside|-pagecache==
    -mmap|-maxsize|-nonce= -separator|--separator|-newline|--newline|-nullvalue|--nullvalue|-vfs|--vfs="""


@program("sqlite sqlite3 duckdb litecli", SQLITE, "words")
def sqlite(call: Call) -> Effects:
    texts = [call.data(path) or "" for path in call.values("-init")]
    texts += call.values("-cmd")
    texts += call.operands[1:] or [call.stdin or ""]
    database = in_file("duckdb" if call.name == "duckdb" else "sqlite", call.operand(0), call)
    # A script that sets up a new database allows for missing tables. Any other expects the file to be there by then.
    path = database.path
    is_missing = bool(path) and is_known(path) and not call.disk.kind(path) and not call.disk.place
    sets_up = is_missing and any(phrase in "".join(texts).lower() for phrase in SETTING_UP)
    database.is_scratch = database.is_scratch or sets_up or call.has("-readonly")
    # An error in an argument ends the run. One in a file or on standard input doesn't.
    is_argument = not call.has("-init") and call.stdin is None and ".read" not in "".join(texts)
    yield from sql.follow(texts, call, database, sql.Manner(is_argument or call.has("-bail")))


@program("sqlite-utils", "-p|--param|--attach== --functions|--load-extension|--fmt=")
def sqlite_utils(call: Call) -> Effects:
    """With no verb, it runs a query."""
    match call.operands:
        case ["drop-table", file, table]:
            yield from sql.follow([f"DROP TABLE {table}"], call, in_file("sqlite", file, call))
        case ["query", file, text] | [file, text] if "." in file:
            yield from sql.follow([text], call, in_file("sqlite", file, call))
