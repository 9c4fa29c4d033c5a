"""Which database the tools of PostgreSQL and MySQL reach, by their options and their environment."""

from __future__ import annotations

from safeshell.base.paths import basename
from safeshell.languages.sql.locations import at_location, on_server

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.database_effects import Database

POSTGRES = "-d|--dbname= -h|--host= -p|--port= -U|--username="
MYSQL = """-D|--database= -h|--host= -P|--port= -u|--user= -S|--socket= -p|--password=? --login-path=
    --defaults-file|--defaults-extra-file="""


def postgres_database(call: Call, operand: str = "") -> Database:
    """A URL or a connection string outranks the options, and they outrank the environment."""
    environment = call.environment()
    host = call.value("--host") or environment.get("PGSERVICE") or environment.get("PGHOST", "")
    default = on_server(call, "postgres", host or environment.get("PGHOSTADDR", ""), environment.get("PGDATABASE", ""))
    return at_location(call.value("--dbname") or operand, call, default)


def mysql_database(call: Call, operand: str = "") -> Database:
    stored = call.value("--login-path") or basename(call.value("--defaults-file"))
    host = call.value("--host") or stored or call.environment().get("MYSQL_HOST", "")
    return at_location(operand or call.value("--database"), call, on_server(call, "mysql", host, ""))
