"""Which database the tools of PostgreSQL and MySQL reach, by their options, their own files and their environment."""

from __future__ import annotations

from safeshell.base.paths import basename
from safeshell.host import ForbiddenError
from safeshell.known.stages import says_production
from safeshell.languages.sql.locations import at_location, on_server
from safeshell.world.call import without_mark

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.database_effects import Database

POSTGRES = "-d|--dbname= -h|--host= -p|--port= -U|--username="
MYSQL = """-D|--database= -h|--host= -P|--port= -u|--user= -S|--socket= -p|--password=? --login-path=
    --defaults-file= --defaults-extra-file= --defaults-group-suffix= --no-defaults"""
MYSQL_SYSTEM_FILES = ("/etc/my.cnf", "/etc/mysql/my.cnf")
MYSQL_GROUPS = ("client", "client-server", "client-mariadb")  # Each tool also reads the one with its own name.
SERVICE = "service="
FILE_BYTES = 256_000  # of a client's file that are read


def postgres_database(call: Call, operand: str = "") -> Database:
    """Strongest first: a URL or a connection string, the options, the service's entry, and the environment."""
    environment = call.environment()
    location = call.value("--dbname") or operand
    words = location.replace("?", " ").replace("&", " ").split()
    named = next((word for word in words if word.startswith(SERVICE)), "")
    service = named.removeprefix(SERVICE).strip("'") or environment.get("PGSERVICE", "")
    stored = _service(call, service) if service else {}
    if stored:
        location = location.replace(named, "")
    hosts = [call.value("--host"), stored.get("host"), stored.get("hostaddr"), "" if stored else service]
    host = next(filter(None, hosts), environment.get("PGHOST") or environment.get("PGHOSTADDR", ""))
    default = on_server(call, "postgres", host, stored.get("dbname") or environment.get("PGDATABASE", ""))
    if says_production(service):  # Its host may be a tunnel.
        default.environment = service
    return at_location(location, call, default)


def _service(call: Call, name: str) -> dict[str, str]:
    environment = call.environment()
    own = _settings(call, environment.get("PGSERVICEFILE") or _in_home(call, ".pg_service.conf"), [name])
    folder = environment.get("PGSYSCONFDIR", "/etc/postgresql-common")
    return own or _settings(call, f"{folder}/pg_service.conf", [name])


def mysql_database(call: Call, operand: str = "") -> Database:
    """Strongest first: the options, a login path, the option files, and the environment."""
    stored = _mysql_options(call)
    file = basename(call.value("--defaults-file") or call.value("--defaults-extra-file"))
    hosts = [call.value("--host"), call.value("--login-path"), stored.get("host"), file]
    host = next(filter(None, hosts), call.environment().get("MYSQL_HOST", ""))
    default = on_server(call, "mysql", host, stored.get("database", ""))
    if says_production(file):  # Its host may be a tunnel.
        default.environment = file
    return at_location(operand or call.value("--database"), call, default)


def _mysql_options(call: Call) -> dict[str, str]:
    """The last file to set one wins."""
    if call.has("--no-defaults"):
        return {}
    usual = [*MYSQL_SYSTEM_FILES, *call.values("--defaults-extra-file"), _in_home(call, ".my.cnf")]
    suffix = call.value("--defaults-group-suffix") or call.environment().get("MYSQL_GROUP_SUFFIX", "")
    groups = [*MYSQL_GROUPS, call.name, call.name.replace("mariadb-", "mysql").replace("mariadb", "mysql")]
    groups += [group + suffix for group in groups]
    options: dict[str, str] = {}
    for word in call.values("--defaults-file") or usual:
        options |= _settings(call, word, [group.lower() for group in groups])
    return options


def _in_home(call: Call, name: str) -> str:
    return f"{call.environment().get('HOME') or call.disk.host.home}/{name}"


def _settings(call: Call, word: str, sections: list[str]) -> dict[str, str]:
    """What an INI file sets in these sections. It holds passwords too, so `call.text` would hide it."""
    try:
        entry = call.disk.entry(call.path(word)) if call.kind(word) == "file" else None
        if entry is None:
            return {}
        text = (call.disk.host.read(entry.origin, FILE_BYTES) or "") if entry.origin and not entry.edited else ""
    except ForbiddenError:  # It is closed to the client too.
        return {}
    settings = {}
    is_wanted = False
    for line in map(str.strip, without_mark(text + entry.text).splitlines()):
        key, has_value, value = line.partition("=")
        if line.startswith("["):
            section = line[1:].partition("]")[0].strip()
            is_wanted = section in sections or section.lower() in sections
        elif is_wanted and has_value:
            settings[key.strip()] = value.partition("#")[0].strip().strip("'\"")
    return settings
