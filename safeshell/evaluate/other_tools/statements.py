"""Tools that run SQL."""

from __future__ import annotations

from safeshell.known.tool_words import QUERY_KEYS, SQL_KEYS
from safeshell.world.effects import Code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.other_tools.uses import Use
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

URL_KEYS = ("connectionstring", "databaseurl", "dsn", "uri", "url")
FILE_KEYS = ("dbpath", "databasepath")
NAME_KEYS = ("database", "databasename", "dbname", "db")


def effects(use: Use, _call: Call) -> Effects:
    file = use.text(*FILE_KEYS)
    location = f"sqlite:///{file}" if file else use.text(*URL_KEYS, *NAME_KEYS)
    statements = use.texts(*SQL_KEYS) or [text for text in use.texts(*QUERY_KEYS) if not _is_prose(text, use)]
    yield Code([location] if location else []).of("sql", "\n;\n".join(statements))


def _is_prose(text: str, use: Use) -> bool:
    """A tool that is only called `query` may be a search, and "delete old users" is SQL in some dialects."""
    verb, *rest = text.lower().split() or [""]
    is_only_words = all(map(str.isalpha, rest)) and len(rest) > 1
    return use.words == ["query"] and verb == "delete" and is_only_words and "from" not in rest
