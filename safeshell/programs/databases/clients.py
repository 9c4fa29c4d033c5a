"""The clients and administration tools of SQL databases."""

from __future__ import annotations

from safeshell.base.holes import DOWNLOADED, fill, is_known, labels, unknown
from safeshell.languages import sql
from safeshell.programs import program
from safeshell.programs.subcommands import by_table, destroys
from safeshell.world.effects import Act, Code, Print, Unread, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

DROPS = """
    dropdb|dropuser|pg_dropcluster|pg_resetwal unless -V|--version
    pg_restore -c -d unless -l
    mysqladmin|mariadb-admin ... drop
    mongorestore|mongoimport --drop unless --dryRun
"""
destroys("database.destroy", DROPS)
program("pg_restore", "-c|--clean -d|--dbname= -l|--list -f|-F|-I|-j|-L|-n|-N|-P|-S|-t|-T|-h|-p|-U=")(by_table)

# A client's own commands, which stand on a line each among the SQL.
SHELL_COMMANDS = ("\\!", ".shell", ".system", "system")
INCLUDE_COMMANDS = ("\\i", "\\ir", "\\include", "\\.", ".read", "source")
OUTPUT_COMMANDS = (".backup", ".save", ".output", ".once")
INCLUDE_DEPTH = 8  # A file may include itself.


def run_sql(call: Call, texts: list[str], scratch: bool = False, depth: int = 0) -> Effects:
    """Follows what a client is given: SQL, among the client's own commands. A `scratch` database is no loss."""
    for given in texts:
        yield from sql.in_excerpts(given, call, lambda excerpt: run_sql(call, [excerpt], scratch, depth))
    lines = []
    for line in ";\n".join([sql.readable_part(given, call) for given in texts]).split("\n"):
        command, _, argument = line.strip().rstrip(";").partition(" ")
        if command.startswith(("\\", ".")) or command.lower() in ("source", "system"):
            yield from _own_command(call, command, argument, scratch, depth)
            if command == ".open":
                scratch = scratch and sql.is_scratch(argument, call)
            lines.append(";")
        else:
            lines.append(line)
    text = "\n".join(lines)

    generated = _generated_statements(text)
    if generated and call.wanted:
        yield Print(generated + unknown(call.name))
    if any("\\gexec" in given for given in texts):
        text += f";{generated}"

    is_only_download = labels(text, DOWNLOADED) and not fill(text, "").strip("; \n")
    if is_only_download:
        yield Unread(text)
    elif not scratch or "ATTACH " in text.upper():
        yield from sql.effects(text, call)


def _own_command(call: Call, command: str, argument: str, scratch: bool, depth: int) -> Effects:
    path = argument.strip("'\" ")
    if command in SHELL_COMMANDS:
        yield Code().of("shell", argument)
    elif command.lower() in INCLUDE_COMMANDS:
        yield from _include(call, path, scratch, depth)
    elif command in OUTPUT_COMMANDS and argument not in ("", "stdout") and not argument.startswith(("|", "-")):
        yield Write(path)
    elif command == ".restore" and not scratch:
        yield Act("database.destroy", f"Replaces the whole database with {argument}")


def _include(call: Call, path: str, scratch: bool, depth: int) -> Effects:
    text = call.data(path) or ""
    if depth < INCLUDE_DEPTH:
        call.disk.host.budget.spend("STEPS")
        yield from run_sql(call, [text], scratch, depth + 1)
    elif text:
        yield Unread(unknown(f"{path}, which is included too deeply"), "SQL")


def _generated_statements(text: str) -> str:
    """The destructive statements that a query writes, to be run by `\\gexec` or by the next client in a pipe."""
    strings = text.split("'")[1::2]
    return "".join([f"{string} …;" for string in strings if string.upper().startswith(("DROP ", "TRUNC"))])


def client(names: str, *, code: str, file: str, others: str) -> None:
    """Registers a client by the spellings of its options for SQL and for a file of it, and its other options."""

    @program(names, f"{code}= {file}= {others}")
    def describe(call: Call) -> Effects:
        texts = call.values(*code.split("|"))
        texts += [call.data(path) or "" for path in call.values(*file.split("|"))]
        on_connecting = call.values("--init-command") if "--init-command" in others else []
        yield from run_sql(call, on_connecting + (texts or [call.stdin or ""]))


client(
    "psql pgcli usql ysqlsh vsql",
    code="-c|--command",
    file="-f|--file",
    others="-d= -h= -p= -U= -v= -P= -F= -o= -L= -R= -T=",
)
client("mysql mariadb mycli", code="-e|--execute", file="--source", others="--init-command= -u= -h= -P= -D= -S= -p=?")
client(
    "clickhouse clickhouse-client snowsql snow impala-shell",
    code="-q|--query",
    file="-f|--filename|--queries-file",
    others="-h= -u= -d=",
)
client(
    "cockroach cqlsh ycqlsh trino presto hive beeline spark-sql",
    code="-e|--execute",
    file="-f|--file",
    others="-u= -p= -k=",
)
client("sqlcmd sqlplus", code="-Q|-q|--query", file="-i|--input-file", others="-S= -U= -P= -d=")

SQLITE = """-cmd|--cmd|-c|-s= -init|--init|-f= -readonly|--readonly -lookaside|-pagecache== -mmap|-maxsize|-nonce=
    -separator|--separator|-newline|--newline|-nullvalue|--nullvalue|-vfs|--vfs="""


@program("sqlite sqlite3 duckdb litecli", SQLITE, "words")
def sqlite(call: Call) -> Effects:
    database = call.operand(0)
    texts = [call.data(path) or "" for path in call.values("-init")]
    texts += call.values("-cmd")
    texts += call.operands[1:] or [call.stdin or ""]
    # A script that sets up a new database allows for missing tables. Any other expects the file to be there by then.
    is_missing = is_known(database) and not call.disk.kind(call.path(database)) and not call.disk.place
    sets_up = is_missing and "if exists" in "".join(texts).lower()
    yield from run_sql(call, texts, scratch=call.has("-readonly") or sets_up or sql.is_scratch(database, call))
