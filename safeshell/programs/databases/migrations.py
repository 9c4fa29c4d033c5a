"""Frameworks and migration tools, which can reset a database, roll it back, seed it or run tests on it."""

from __future__ import annotations

from safeshell.base.holes import SECRET, show, unknown
from safeshell.programs import program
from safeshell.programs.databases.consoles import changes_rows, empties_table, shows_secret
from safeshell.programs.databases.suites import run_of_tests
from safeshell.programs.subcommands import QUOTED_WORDS, SENTENCES
from safeshell.programs.tables import CommandLine, Table
from safeshell.programs.verbs import QUOTED_LENGTH, is_rehearsal
from safeshell.world.database_effects import ChangeData
from safeshell.world.effects import Print

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.database_effects import Database
    from safeshell.world.effects import Effects

RESETS = """
    # JavaScript
    prisma migrate reset
    prisma db push --accept-data-loss|--force-reset
    drizzle-kit drop
    drizzle-kit push* --force
    sequelize|sequelize-cli db:drop
    sequelize|sequelize-cli db:migrate:undo*|db:seed:undo:all
    typeorm|typeorm-ts-node-commonjs|typeorm-ts-node-esm|mikro-orm schema:drop|schema:sync|*:fresh
    typeorm|typeorm-ts-node-commonjs|typeorm-ts-node-esm|mikro-orm migration:revert
    knex migrate:rollback|migrate:down
    ace migration:fresh|migration:refresh|migration:reset|migration:rollback|db:wipe|db:truncate
    payload migrate:fresh|migrate:reset|migrate:refresh|migrate:down
    graphile-migrate reset
    node-pg-migrate down|redo
    strapi import
    sanity dataset delete

    # Ruby
    rails|rake ... db:drop*|db:purge*|db:truncate_all
    rails|rake ... db:reset*|db:migrate:reset|db:setup|db:seed:replant
    rails|rake ... db:schema:load*|db:structure:load|db:fixtures:load
    rails|rake ... db:rollback*
    rails|rake ... db:migrate:down*|db:migrate:redo
    rails|rake ... db:migrate ... VERSION=0
    rails|rake ... VERSION=0 ... db:migrate

    # Python
    manage.py|django-admin|django flush|reset_db|reset_schema
    manage.py|django-admin|django migrate * zero unless --fake|--plan
    alembic downgrade unless --sql
    flask|aerich ... downgrade unless --sql
    flask|aerich db drop*|reset
    flask|aerich drop*db|drop*all

    # PHP
    artisan|sail ... migrate:fresh|db:wipe
    artisan|sail ... migrate:reset|migrate:refresh|migrate:rollback
    console|symfony ... doctrine:*:drop|d:d:d|d:s:d -f|--force
    console|symfony ... doctrine:fixtures:load unless --append
    wp|drush db drop|reset|clean|import
    wp site empty
    drush sql-drop|sql:drop|site:install|site-install|si

    # Java
    flyway ... clean|undo
    liquibase dropAll|drop-all
    liquibase rollback|rollback-count|rollbackCount|rollback-to-date
    mvn|mvnw|gradle|gradlew ... flyway:clean|*flywayClean|liquibase:dropAll

    # Elixir, .NET, Rust and Go
    mix ... ecto.drop*|ecto.reset*|ecto.rollback*
    dotnet|dotnet-ef ... database drop
    dotnet ef database update 0
    dotnet-ef database update 0
    diesel|sqlx database|db drop|reset
    diesel|sqlx migration|migrate revert|redo
    dbmate|migrate|goose ... drop|reset
    dbmate|migrate|goose ... down|down-to|rollback
    sea-orm-cli migrate fresh|refresh|reset|down
    sqitch revert|rebase
    atlas schema clean
    atlas schema apply --auto-approve
    atlas ... delete
"""
# What is meant for a developer's database. A migration in deploy mode, such as `prisma migrate deploy`, is not here.
WRITES = """
    prisma migrate dev
    prisma db push|seed
    drizzle-kit push*
    sequelize|sequelize-cli db:seed*
    knex seed:run
    mikro-orm seeder:run
    mikro-orm schema:update -r|--run
    ace db:seed
    graphile-migrate watch
    rails|rake ... db:seed|db:test:*
    manage.py|django-admin|django loaddata|createsuperuser|changepassword|seed*
    artisan|sail ... db:seed
    artisan|sail ... migrate --seed
    console|symfony ... doctrine:fixtures:load
    console|symfony ... doctrine:schema:update -f|--force
    mix ... ecto.setup
    mix run *seeds.exs
"""
RESET_TABLE = Table(RESETS)
WRITE_TABLE = Table(WRITES)

SQL_CONSOLES = ("dbshell", "dbconsole", "db")
CODE_CONSOLES = ("shell", "shell_plus", "runner", "r", "console", "c", "tinker")
SHOWING_SECRETS = ("credentials:show", "credentials:fetch", "encrypted:show", "secrets:show", "diffsettings")


@program(RESET_TABLE.programs)
def migration_tool(call: Call) -> Effects:
    if is_rehearsal(call):
        return
    yield from run_of_tests(call)
    if RESET_TABLE.matches(call):
        yield from _changes(call, f"{SENTENCES['database.destroy']}: {_command(call)}", destroys=True)
    elif WRITE_TABLE.matches(call):
        yield from _changes(call, f"Changes the database with {_command(call)}")
    elif call.name.startswith("typeorm") and call.operand(0) == "query":
        yield from _run_sql(call, call.operands[1:])
    elif call.name == "wp" and call.operands[:2] == ["db", "query"]:
        yield from _run_sql(call, call.operands[2:] or [call.stdin or ""])


@program("prisma", "--file= --schema= --url= --from-migrations|--to-migrations= --shadow-database-url=")
def prisma(call: Call) -> Effects:
    verbs = call.operands[:2]
    if verbs == ["db", "execute"]:
        yield from _run_sql(call, [call.data(call.value("--file", "-")) or ""])
    elif verbs == ["migrate", "dev"] or (verbs == ["migrate", "diff"] and call.has("--from-migrations")):
        yield from _empty_shadow(call)
    yield from migration_tool(call)


def _empty_shadow(call: Call) -> Effects:
    """One that the project has set aside is there to be emptied. One on the command line may be the real database."""
    from safeshell.programs.databases.targets import databases_of, shadow_databases  # lazy

    real = [(database.host, database.name, database.path) for database in databases_of(call)]
    for shadow in shadow_databases(call):
        is_real = (shadow.host, shadow.name, shadow.path) in real
        is_named_so = "shadow" in show(shadow.host + shadow.name + shadow.path).lower()
        is_set_aside = is_named_so or not call.has("--shadow-database-url")
        yield ChangeData(shadow, "Empties Prisma's shadow database", destroys=is_real or not is_set_aside)


@program("manage.py django-admin django rails rake artisan", "-c|--command|--execute= -e|--environment|--env=")
def framework(call: Call) -> Effects:
    if call.assigned().get("VERSION") == "0":  # Rails takes it as a variable or as an operand.
        call.args.append("VERSION=0")
    verb = call.operand(0)
    code = call.value("--command") or call.operand(1) or call.stdin or ""
    if verb in CODE_CONSOLES and shows_secret(code, echoes=verb in ("console", "c")):
        yield Print(unknown(f"the secrets that {call.name} {verb} shows", SECRET) + "\n")
    if verb in SQL_CONSOLES:
        yield from _run_sql(call, [*call.operands[1:], call.stdin or ""])
    elif verb in CODE_CONSOLES and empties_table(code):
        yield from _changes(call, "Deletes every row of a table", destroys=True)
    elif verb in CODE_CONSOLES and changes_rows(code) and "--sandbox" not in call.args:
        yield from _changes(call, "Changes rows")
    elif verb in ("runner", "r") and code.endswith("seeds.rb"):
        yield from _changes(call, "Seeds the database")
    elif verb in SHOWING_SECRETS and not is_rehearsal(call):
        yield Print(unknown(f"{call.name} {verb}", SECRET) + "\n")
    elif verb == "sqlflush" and call.wanted:
        yield Print(f"TRUNCATE {unknown('every table')};\n")
    yield from migration_tool(call)


def _command(call: Call) -> str:
    """Its first words, without those that may hold a password."""
    words = [word.text for word in CommandLine(call).words if "://" not in word.text and "password=" not in word.text]
    return " ".join([call.name, *words[:QUOTED_WORDS]])[:QUOTED_LENGTH]


def _databases(call: Call) -> list[Database]:
    from safeshell.programs.databases.targets import databases_of  # lazy

    return [database for database in databases_of(call) if not database.is_scratch]


def _changes(call: Call, what: str, destroys: bool = False) -> list[ChangeData]:
    return [ChangeData(database, what, destroys) for database in _databases(call)]


def _run_sql(call: Call, texts: list[str]) -> Effects:
    from safeshell.programs.databases.clients import run_sql  # lazy

    for database in _databases(call):
        yield from run_sql(call, texts, database)
