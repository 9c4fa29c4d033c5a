"""The databases that a program's variables name."""

from __future__ import annotations

from safeshell.languages.sql.locations import at_location, on_server

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.database_effects import Database

URLS = """DATABASE_URL DATABASE_URI DB_URL DB_URI DB_DSN DB_CONNECTION_STRING DIRECT_URL POSTGRES_URL POSTGRES_URI
    POSTGRES_DSN POSTGRES_PRISMA_URL PG_URL MYSQL_URL MONGO_URL MONGO_URI MONGODB_URL MONGODB_URI SQLALCHEMY_URL
    SQLALCHEMY_DATABASE_URI SQLALCHEMY_DATABASE_URL SPRING_DATASOURCE_URL TYPEORM_URL TURSO_DATABASE_URL FLYWAY_URL
    GOOSE_DBSTRING ConnectionStrings__Default ConnectionStrings__DefaultConnection""".split()
OTHER_STORES = ("REDIS_URL", "REDIS_HOST", "SUPABASE_URL")  # Tests write to these too, and migrations don't.
TEST_URLS = ("TEST_DATABASE_URL", "DATABASE_URL_TEST", "DATABASE_TEST_URL", "TEST_DB_URL")
PREFIXES = ("DB_", "DATABASE_", "POSTGRES_", "PG", "PG_", "MYSQL_", "MONGO_", "TYPEORM_")  # of HOST and of a name
NAME_ENDS = ("DATABASE", "NAME", "DB", "DB_NAME")


def named_by(call: Call, variables: dict[str, str], is_test_run: bool = False) -> list[Database]:
    """The databases under the names that most projects use. `PROD_DATABASE_URL` is not one: it only lies ready."""
    for_tests = [variables[name] for name in TEST_URLS if is_test_run and variables.get(name)]
    if for_tests and call.assigned().keys().isdisjoint(URLS):
        return [at_location(url, call) for url in for_tests]
    databases = [at_location(variables[name], call) for name in URLS if variables.get(name)]
    for prefix in PREFIXES:
        host = variables.get(f"{prefix}HOST", "")
        name = next(filter(None, [variables.get(prefix + end) for end in NAME_ENDS]), "")
        if host or name:
            databases.append(on_server(call, "", host, name))
    if is_test_run:
        databases += [at_location(variables[name], call) for name in OTHER_STORES if variables.get(name)]
    return databases
