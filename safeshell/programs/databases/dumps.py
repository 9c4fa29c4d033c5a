"""Programs that write a database out as SQL, or load such a dump. What matters of a dump is whether it drops first."""

from __future__ import annotations

from safeshell.base.holes import unknown
from safeshell.programs import program
from safeshell.programs.databases.connections import POSTGRES, postgres_database
from safeshell.world.database_effects import ChangeData
from safeshell.world.effects import Print, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

ARCHIVE = f"""{POSTGRES} -c|--clean -C|--create -a|--data-only -f|--file= -F|--format= -j|--jobs= -n|--schema=
    -N|--exclude-schema= -t|--table= -S|--superuser= -T= --role= --section="""
MYSQLDUMP = """-r|--result-file= --add-drop-table=? --skip-add-drop-table --opt --skip-opt --compact --add-drop-database
    -t|--no-create-info -B|--databases -A|--all-databases -X|--xml -T|--tab= -u|--user= -h|--host= -P|--port=
    -S|--socket= -w|--where= -p|--password=?"""


def _dump(call: Call, drops: str, path: str, switches: bool = False) -> Effects:
    """Gives a script that stands for the dump. `drops` is the kind of thing that it drops first, if any.

    One that `switches` names its own databases, whichever the client was given.
    """
    name = unknown(f"each one in {call.name}'s output")
    text = f"DROP {drops} IF EXISTS {name};\n" if drops else ""
    if switches:
        text = f"USE {name};\n{text}"
    text += f"{unknown(call.name)}\n"
    if path not in ("", "-"):
        yield Write(path, text)
    elif call.wanted:
        yield Print(text)


def _dropped_by_postgres(call: Call) -> str:
    if not call.has("--clean"):
        return ""
    return "DATABASE" if call.has("--create") or call.name == "pg_dumpall" else "TABLE"


@program("pg_dump pg_dumpall", f"{ARCHIVE} -E|--encoding= -Z|--compress= -e|--extension= -l=", "prefixes")
def pg_dump(call: Call) -> Effects:
    form = call.value("--format", "plain").lower()
    if not form.startswith("d"):  # A directory must be new or empty.
        # An archive leaves the choice to pg_restore.
        yield from _dump(call, _dropped_by_postgres(call) if form.startswith("p") else "", call.value("--file"))


@program("pg_restore", f"{ARCHIVE} -l|--list -I|--index= -L|--use-list= -P|--function=", "prefixes")
def pg_restore(call: Call) -> Effects:
    if call.has("--list"):
        return
    if not call.has("--dbname"):
        yield from _dump(call, _dropped_by_postgres(call), call.value("--file"))
    elif call.has("--clean"):
        database = postgres_database(call)
        if call.has("--create"):  # It connects to one database, and replaces the one that the dump names.
            database = database.named(unknown("the dump's database"))
        yield ChangeData(database, "Drops what the dump holds, before it restores it", destroys=True)
    else:
        yield ChangeData(postgres_database(call), "Restores a dump")


@program("mysqldump mariadb-dump", MYSQLDUMP)
def mysqldump(call: Call) -> Effects:
    last = call.last("--add-drop-table", "--opt", "--skip-add-drop-table", "--skip-opt", "--compact")
    is_off = call.value("--add-drop-table").lower() in ("0", "false", "off")
    drops = ""
    if call.has("--add-drop-database") and call.has("--databases", "--all-databases"):
        drops = "DATABASE"
    elif last in ("", "--add-drop-table", "--opt") and not is_off and not call.has("--no-create-info", "--xml"):
        drops = "TABLE"
    if not call.has("--tab"):
        yield from _dump(call, drops, call.value("--result-file"), call.has("--databases", "--all-databases"))
