"""SQL: finds the statements that destroy data. Tokens are enough for that, and no dialect's grammar can defeat them."""

from __future__ import annotations

from safeshell.base.holes import NAME, fill, is_known
from safeshell.base.paths import AWAY, VOLUME, within
from safeshell.known.places import is_in_temp
from safeshell.world.effects import Act

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

BACKSLASH_ESCAPES = ("my", "maria", "clickhouse", "bq")  # clients that quote as MySQL does
# Dropping one of these loses no rows.
DEFINITIONS = frozenset(
    """INDEX VIEW MATERIALIZED FUNCTION PROCEDURE TRIGGER POLICY RULE TYPE EXTENSION TEMPORARY PREPARE MACRO CONSTRAINT
    DEFAULT NOT KEY FOREIGN PRIMARY CHECK IDENTITY EXPRESSION""".split()
)
FILLERS = ("TABLE", "FROM", "ONLY", "IF", "EXISTS", "TEMP", "TEMPORARY")
BEFORE_A_STATEMENT = ("(", ")", "BEGIN", "THEN", "ELSE", "LOOP", "ANALYZE")
EVERY_ROW = ("TRUE", "1", "NOT FALSE", "ID > 0", "ID >= 0", "ID IS NOT NULL", "1 > 0", "0 < 1", "1 <> 0", "1 != 0")


def effects(text: str, call: Call) -> Effects:
    upper = text.upper()
    if any(word in upper for word in ("DROP", "TRUNCATE", "DELETE", "UPDATE")):
        dialect = "mysql" if call.name.startswith(BACKSLASH_ESCAPES) else "postgres"
        yield from (Act("database.destroy", loss) for loss in _losses(_words(text, dialect))[:3])


def is_scratch(word: str, call: Call) -> bool:
    """Whether a file database holds nothing to lose: it is in memory, new, or in a temp directory."""
    word = word.removeprefix("file:").partition("?")[0]
    path, host = call.path(word), call.disk.host
    if word in ("", ":memory:") or not is_known(fill(path, "", NAME)) or word.startswith("md:"):
        return word in ("", ":memory:")
    if call.disk.place and path.startswith((AWAY, VOLUME)):
        return is_in_temp(path.removeprefix(AWAY)) or (call.disk.place.throwaway and path.startswith(AWAY))
    origin = call.disk.entry(path).origin
    is_own = within(path, host.project or host.home) or within(path, host.home)
    is_copy = bool(origin) and origin != path and not call.disk.loses(origin, path)
    return is_copy or (not origin and call.disk.is_made(path)) or (is_in_temp(path) and not is_own)


def _words(text: str, dialect: str, depth: int = 0) -> list[str]:
    """Tokens in upper case. A string or a quoted name starts with a quote, so that it is never a keyword."""
    import re  # lazy

    from sqlglot import Dialect, TokenError  # lazy

    # By default the rest of a statement such as DO or EXPLAIN is left as one token.
    tokenizer = type("Reader", (Dialect.get_or_raise(dialect).tokenizer_class,), {"COMMANDS": set()})()
    try:
        tokenizer.tokenize(re.sub(r"/\*!\d*([^*]*)\*/", r" \1 ", text))  # MySQL runs what such a comment holds.
    except TokenError:
        pass  # A client runs the statements that come before an open quote.
    words: list[str] = []
    for token in tokenizer.tokens:
        if not token.token_type.name.endswith(("STRING", "IDENTIFIER")):
            words += token.text.upper().replace("`", "").split()
        elif depth < 3 and " ".join(["", *words[-3:]]).endswith((" DO", " EXECUTE", " EXECUTE FORMAT (", " EXEC (")):
            words += [";", *_words(token.text + " …", dialect, depth + 1), ";"]  # More may be joined to the string.
        else:
            words.append("'" + token.text.upper())
    return words


def _split(words: list[str], *separators: str) -> list[list[str]]:
    parts: list[list[str]] = [[]]
    for word in words:
        if word in separators:
            parts.append([])
        else:
            parts[-1].append(word)
    return parts


def _losses(words: list[str]) -> list[str]:
    losses: list[str] = []
    made, begun, in_body = set(), None, False
    for statement in filter(None, _split(words, ";", "GO")):
        first = statement[0]
        if in_body or first == "CREATE":  # The body of a trigger or a procedure is only stored.
            in_body = statement[:2] in (["END", "IF"], ["END", "LOOP"]) or first != "END"
            in_body = in_body and (first != "CREATE" or "BEGIN" in statement)
            if first == "CREATE" and "TABLE" in statement[:3] and "EXISTS" not in statement[:6]:
                made.add(_name(statement[1:]))
        elif first in ("BEGIN", "START", "COMMIT") and statement[1:] in ([], ["TRANSACTION"]):
            begun = None if first == "COMMIT" else len(losses)
        elif statement == ["ROLLBACK"]:
            losses = losses[:begun]
        elif first != "EXPLAIN" or "ANALYZE" in statement[:3]:
            losses += [f"{what} {name}" for what, name in _destroyed(statement) if name not in made]
    return losses


def _name(words: list[str]) -> str:
    """The name or the list of names that the words start with."""
    words = [word.lstrip("'").lower() for word in words[:12] if word not in FILLERS]
    count = next((index for index in range(1, len(words), 2) if words[index] not in (".", ",")), len(words))
    return "".join(words[:count])


def _destroyed(words: list[str]) -> Iterator[tuple[str, str]]:
    verbs = [index for index, word in enumerate(words[:-1]) if word in ("DROP", "TRUNCATE", "DELETE", "UPDATE")]
    for index in verbs[:20]:
        verb, rest = words[index], words[index + 1 :]
        is_part = words[0] == "ALTER" and words[1] == "TABLE" and words[index - 1] != "ON"
        if not (index == 0 or is_part or words[index - 1] in BEFORE_A_STATEMENT) or rest[0] in ("(", ")", ",", "SET"):
            continue
        if verb == "DROP" and (rest[0] not in DEFINITIONS or (rest[-1] == "CASCADE" and not is_part)):
            what = "Drops a part of" if is_part else f"Drops the {rest[0].lower()}"
            if rest[0] == "OWNED":
                what, rest = "Drops all that is owned by", rest[1:]
            yield what, _name(words[1:] if is_part else rest[1:])
        elif verb == "TRUNCATE" or (verb != "DROP" and not _is_filtered(rest)):
            what = "Overwrites every row of" if verb == "UPDATE" else "Deletes every row of"
            yield what, _name(words[1:] if is_part else rest)


def _is_filtered(words: list[str]) -> bool:
    """Whether the rest of a DELETE or an UPDATE spares some rows."""
    clause: list[str] | None = None
    depth = 0
    for word in words:
        depth += (word == "(") - (word == ")")
        if depth < 0 or (depth == 0 and word in ("RETURNING", "ORDER", "LIMIT")):
            break
        if clause is None:
            clause = [] if depth == 0 and word in ("WHERE", "ON") else None
        elif word not in ("(", ")"):
            clause.append("|" if word == "OR" and (depth == 0 or {"AND", "SELECT"}.isdisjoint(clause[:50])) else word)
    return clause is not None and not any(all(map(_always, _split(part, "AND"))) for part in _split(clause, "|"))


def _always(test: list[str]) -> bool:
    is_same = len(test) == 3 and test[1] == "=" and test[0] == test[2] and is_known(test[0])
    return is_same or " ".join(test) in EVERY_ROW or test[1:] == ["LIKE", "'%"]
