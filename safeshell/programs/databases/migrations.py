"""Frameworks and migration tools, which can reset a database or roll it back."""

from __future__ import annotations

from safeshell.programs import program
from safeshell.programs.subcommands import by_table, destroys
from safeshell.world.effects import Act

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

RESETS = """
    # JavaScript
    prisma migrate reset
    prisma db push --accept-data-loss|--force-reset
    drizzle-kit drop
    drizzle-kit push* --force
    sequelize|sequelize-cli db:drop
    sequelize|sequelize-cli db:migrate:undo*|db:seed:undo:all
    typeorm|typeorm-ts-node-commonjs|typeorm-ts-node-esm|mikro-orm schema:drop|*:fresh
    typeorm|typeorm-ts-node-commonjs|typeorm-ts-node-esm|mikro-orm migration:revert
    knex migrate:rollback|migrate:down

    # Ruby
    rails|rake ... db:drop*|db:purge*|db:truncate_all
    rails|rake ... db:reset*|db:migrate:reset|db:setup|db:seed:replant
    rails|rake ... db:schema:load*|db:structure:load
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
    artisan|sail ... migrate:fresh|db:wipe unless --env=testing
    artisan|sail ... migrate:reset|migrate:refresh|migrate:rollback unless --env=testing
    console|symfony ... doctrine:*:drop|d:d:d|d:s:d -f|--force
    console|symfony ... doctrine:fixtures:load unless --append
    wp|drush db drop|reset|clean
    wp site empty
    drush sql-drop|sql:drop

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
    atlas schema clean
    atlas schema apply --auto-approve
    atlas ... delete
"""
destroys("database.destroy", RESETS)

SQL_CONSOLES = ("dbshell", "dbconsole", "db")
CODE_CONSOLES = ("shell", "runner", "r", "console", "tinker")


@program("prisma", "--file= --schema= --url=")
def prisma(call: Call) -> Effects:
    if call.operands[:2] == ["db", "execute"]:
        yield from _run_sql(call, [call.data(call.value("--file", "-")) or ""])
    yield from by_table(call)


@program("manage.py django-admin django rails rake artisan", "-c|--command|--execute= -e|--environment=")
def framework(call: Call) -> Effects:
    if "test" in (call.value("--environment"), call.assigned().get("RAILS_ENV")) or "RAILS_ENV=test" in call.operands:
        return  # That database is rebuilt for every run of the tests.
    if call.assigned().get("VERSION") == "0":  # Rails takes it as a variable or as an operand.
        call.args.append("VERSION=0")
    verb = call.operand(0)
    if verb in SQL_CONSOLES:
        yield from _run_sql(call, [*call.operands[1:], call.stdin or ""])
    elif verb in CODE_CONSOLES and _empties_table(call.value("--command") or call.operand(1) or call.stdin or ""):
        yield Act("database.destroy", "Deletes every row of a table")
    yield from by_table(call)


def _empties_table(code: str) -> bool:
    """Whether a line of Rails, Django or Laravel deletes rows without choosing them."""
    if (".delete_all" in code or ".destroy_all" in code) and "where" not in code:
        return True
    return any(call in code for call in (".all().delete()", "::truncate(", ")->truncate("))


def _run_sql(call: Call, texts: list[str]) -> Effects:
    from safeshell.programs.databases.clients import run_sql  # lazy

    return run_sql(call, texts)
