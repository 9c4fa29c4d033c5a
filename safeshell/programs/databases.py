"""SQL clients, and the tools that reset a database."""

from __future__ import annotations

from safeshell.base.holes import DOWNLOADED, fill, is_known, labels, unknown
from safeshell.languages import sql
from safeshell.programs import program
from safeshell.programs.subcommands import by_table, table
from safeshell.world.effects import Act, Code, Print, Unread, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

RESETS = """
    dropdb dropuser pg_dropcluster pg_resetwal: !-V|--version
    pg_restore: -c -d !-l
    mysqladmin mariadb-admin: ... drop
    mongorestore mongoimport: --drop !--dryRun
    prisma: migrate reset; db push --accept-data-loss|--force-reset
    drizzle-kit: drop; push* --force
    rails rake: ... db:drop*|db:reset*|db:purge*|db:truncate_all|db:schema:load*|db:structure:load !RAILS_ENV=test
    rails rake: ... db:migrate:reset|db:seed:replant|db:setup|db:rollback* !RAILS_ENV=test
    rails rake: ... db:migrate:down*|db:migrate:redo; db:migrate VERSION=0
    manage.py django-admin django: flush|reset_db|reset_schema; migrate * zero !--fake|--plan
    artisan sail: ... migrate:fresh|migrate:reset|migrate:refresh|migrate:rollback|db:wipe !--env=testing
    console symfony: ... doctrine:*:drop|d:d:d|d:s:d -f|--force; ... doctrine:fixtures:load !--append
    alembic: downgrade !--sql
    flask aerich: ... downgrade !--sql; db drop*|reset; drop*db|drop*all
    flyway: ... clean|undo
    liquibase: dropAll|drop-all|rollback|rollback-count|rollbackCount|rollback-to-date
    mvn mvnw gradle gradlew: ... flyway:clean|*flywayClean|liquibase:dropAll
    sequelize sequelize-cli: db:drop|db:migrate:undo*|db:seed:undo:all
    typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm: schema:drop|*:fresh|migration:revert
    knex: migrate:rollback|migrate:down
    mix: ... ecto.drop|ecto.reset|ecto.rollback
    dotnet dotnet-ef: ... database drop; ef database update 0
    diesel sqlx: database|db drop|reset; migration|migrate revert|redo
    dbmate migrate goose: ... drop|down|down-to|reset|rollback
    atlas: schema clean; schema apply --auto-approve; ... delete
    wp drush: db drop|reset|clean; site empty; sql-drop|sql:drop
"""
table("database.destroy", RESETS)
program("pg_restore", "-c|--clean -d|--dbname= -l|--list -f|-F|-I|-j|-L|-n|-N|-P|-S|-t|-T|-h|-p|-U=")(by_table)

# Each client with its options. The first holds SQL, and the second names a file of it.
CLIENTS = {
    "psql pgcli usql ysqlsh vsql": "-c|--command= -f|--file= -d= -h= -p= -U= -v= -P= -F= -o= -L= -R= -T=",
    "mysql mariadb mycli": "-e|--execute= --source= --init-command= -u= -h= -P= -D= -S= -p=?",
    "clickhouse clickhouse-client snowsql snow impala-shell": "-q|--query= -f|--filename|--queries-file= -h= -u= -d=",
    "cockroach cqlsh ycqlsh trino presto hive beeline spark-sql": "-e|--execute= -f|--file= -u= -p= -k=",
    "sqlcmd sqlplus": "-Q|-q|--query= -i|--input-file= -S= -U= -P= -d=",
}
FILE_OPTIONS = """-cmd|--cmd|-c|-s= -init|--init|-f= -readonly|--readonly -lookaside|-pagecache== -mmap|-maxsize|-nonce=
    -separator|--separator|-newline|--newline|-nullvalue|--nullvalue|-vfs|--vfs="""


def run_sql(call: Call, texts: list[str], scratch: bool = False, depth: int = 0) -> Effects:
    """Follows what a client is given: SQL, among lines that are the client's own commands."""
    lines = ";\n".join(texts).split("\n")
    for index, line in enumerate(lines):
        command, _, rest = line.strip().rstrip(";").partition(" ")
        if command[:1] in ("\\", ".") or command.lower() in ("source", "system"):
            lines[index] = ";"
            if command in ("\\!", ".shell", ".system", "system"):
                yield Code().of("shell", rest)
            elif command.lower() in ("\\i", "\\ir", "\\include", "\\.", ".read", "source") and depth < 2:
                yield from run_sql(call, [call.text(rest.strip("'\" ")) or ""], scratch, depth + 1)
            elif command in (".backup", ".save", ".output", ".once") and rest[:1] not in "|-" and rest != "stdout":
                yield Write(rest.strip("'\" "))
            elif command == ".restore" and not scratch:
                yield Act("database.destroy", f"Replaces the whole database with {rest}")
            scratch = scratch and (command != ".open" or sql.is_scratch(rest, call))
    text = "\n".join(lines)
    # A query can write statements, to be run by `\gexec` or by the next client in a pipe.
    written = "".join([f"{part} …;" for part in text.split("'")[1::2] if part.upper().startswith(("DROP ", "TRUNC"))])
    if written and call.wanted:
        yield Print(written + unknown(call.name))
    if any("\\gexec" in given for given in texts):
        text += f";{written}"
    if labels(text, DOWNLOADED) and not fill(text, "").strip("; \n"):
        yield Unread(text)
    elif not scratch or "ATTACH " in text.upper():
        yield from sql.effects(text, call)


def client(call: Call) -> Effects:
    code, file = [entry.partition("|")[0].rstrip("=") for entry in call.grammar.spec.split()[:2]]
    texts = call.values(code) + [call.text(path) or "" for path in call.values(file)]
    yield from run_sql(call, call.values("--init-command") + (texts or [call.stdin or ""]))


for _names, _spec in CLIENTS.items():
    program(_names, _spec)(client)


@program("sqlite sqlite3 duckdb litecli", FILE_OPTIONS, "words")
def sqlite(call: Call) -> Effects:
    database, *texts = call.operands or [""]
    texts = [call.text(path) or "" for path in call.values("-f")] + call.values("-c") + (texts or [call.stdin or ""])
    # A script that sets up a new database allows for missing tables. Any other expects the file to be there by then.
    sets_up = is_known(database) and not call.kind(database) and "if exists" in "".join(texts).lower()
    scratch = call.has("-readonly") or (sets_up and not call.disk.place) or sql.is_scratch(database, call)
    yield from run_sql(call, texts, scratch)


@program("prisma", "--file= --schema= --url=")
def prisma(call: Call) -> Effects:
    if call.operands[:2] == ["db", "execute"]:
        yield from run_sql(call, [call.text(call.value("--file", "-")) or ""])
    yield from by_table(call)


@program("manage.py django-admin django rails rake artisan", "-c|--command|--execute= -e|--environment=")
def framework(call: Call) -> Effects:
    if "test" in (call.value("-e"), call.assigned().get("RAILS_ENV")):
        return  # That database is rebuilt for every run of the tests.
    if call.assigned().get("VERSION") == "0":  # Rails takes it as a variable or as an operand.
        call.args.append("VERSION=0")
    if call.operand(0) in ("dbshell", "dbconsole", "db"):
        yield from run_sql(call, [*call.operands[1:], call.stdin or ""])
    elif call.operand(0) in ("shell", "runner", "r", "console", "tinker"):
        code = call.value("-c") or call.operand(1) or call.stdin or ""
        is_bare = (".delete_all" in code or ".destroy_all" in code) and "where" not in code
        if is_bare or any(word in code for word in (".all().delete()", "::truncate(", ")->truncate(")):
            yield Act("database.destroy", "Deletes every row of a table")
    yield from by_table(call)
