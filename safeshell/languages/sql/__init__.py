"""SQL, in each engine's dialect: what it changes in which database, and what it does to files.

`scanning` cuts a script up as a client does, and `session` follows the pieces. A statement that may destroy data is
read by sqlglot's parser in `parsed`, or where that fails by `cautious`. `ledger` knows what is undone or was new.
"""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.known.stages import says_production
from safeshell.languages.sql.locations import at_location
from safeshell.world.call import BYTE_ORDER_MARK
from safeshell.world.database_effects import Database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

# A statement that starts with one of these changes the database.
WRITING = frozenset(
    """INSERT UPDATE DELETE MERGE UPSERT REPLACE TRUNCATE DROP CREATE ALTER RENAME GRANT REVOKE LOAD IMPORT RESTORE
    CALL EXEC EXECUTE REFRESH REASSIGN COMMENT""".split()
)
# Without one of these words or those, a text only reads.
ACTING = frozenset("COPY INTO DO PREPARE RESET PURGE ATTACH USE SOURCE SYSTEM SPOOL TEE".split())
DISPLAY_COMMANDS = ("\\D", "\\L", "\\X", ".TABLES", ".SCHEMA", ".MODE", ".HEADER", ".INDEXES", ".DUMP", ".QUIT")
_PUNCTUATION = dict.fromkeys(b"!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~0123456789", " ")  # for `translate`


class Manner:
    """How a client runs its statements.

    It `halts` if an error ends the script. With `in_transaction`, it opens one first. `folder` has the script's file.
    """

    def __init__(self, halts: bool = True, in_transaction: bool = False, folder: str = "") -> None:
        self.halts = halts
        self.in_transaction = in_transaction
        self.folder = folder


def effects(text: str, call: Call) -> Effects:
    """For `Code([location]).of("sql", text)`. The location is a connection URL, and may be left out."""
    return follow([text], call, at_location(call.args[0], call) if call.args else _by_environment(call))


def _by_environment(call: Call) -> Database:
    """Code whose connection we can't see most likely takes this one. That is no proof of a test database."""
    usual = at_location(call.environment().get("DATABASE_URL", ""), call)
    database = Database(host=usual.host, name=usual.name if says_production(usual.name) else "")
    database.environment = usual.environment
    return database


def follow(texts: list[str], call: Call, database: Database | None = None, manner: Manner | None = None) -> Effects:
    """Follows the texts that one connection is given. With no engine known, it allows for any dialect."""
    if all(map(_only_reads, texts)):
        return
    from safeshell.languages.sql.session import follow_script  # lazy

    yield from follow_script(texts, call, database or Database(), manner or Manner())


def _only_reads(text: str) -> bool:
    """A quick test, which spares a plain query the loading of the rest."""
    if not is_known(text) or "\0" in text:
        return False
    upper = text.upper().replace(BYTE_ORDER_MARK, " ")
    commands = ["\\" + rest for rest in upper.split("\\")[1:]]
    commands += [line for line in map(str.lstrip, upper.splitlines()) if line.startswith((".", ":", "@", "!"))]
    words = set(upper.translate(_PUNCTUATION).split())
    return words.isdisjoint(WRITING | ACTING) and all(command.startswith(DISPLAY_COMMANDS) for command in commands)
