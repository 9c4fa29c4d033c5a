"""Finds a connection in a tool's settings, be they YAML, JSON, ini, JavaScript, Python, Elixir, PHP or Prisma.

They all write `key: value` or the like, with a literal or a variable for a value. Nothing is run. The time is linear.
"""

from __future__ import annotations

import re

from safeshell.base.holes import unknown
from safeshell.languages.sql.locations import at_location, in_file, on_server

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.database_effects import Database

LARGEST = 256_000  # characters of a file that are read
COMMENT = re.compile(r"^[ \t]*+(?:#|//|;).*", re.MULTILINE)
INTERPOLATION = re.compile(r"<%=([^%\n]{0,300}+)%>|[#$]\{([^{}\n]{0,300}+)\}")
KEY = re.compile(r"""(?<![\w-])(\w{1,30}+)["']?[ \t]*+(?:=>|[:=])[ \t]*+(?![{\n>])""")
VALUE = re.compile(r"""(?:"[^"\n]{0,2000}+"|'[^'\n]{0,2000}+'|\([^()]{0,300}+\)|[^,\n{}]){1,2000}+""")
VARIABLE = re.compile(r"\b(?!ENV\b)[A-Z][A-Z0-9_]++\b")
LITERAL = re.compile(r""""([^"\n]*+)"|'([^'\n]*+)'|`([^`\n]*+)`""")
BRACKET = re.compile(r"[][(){}]")
ALIAS = re.compile(r"<<: *\*(\w+)")
URL_KEYS = ("url", "connectionstring", "connection", "uri", "use_env_variable")
HOST_KEYS = ("host", "hostname")
NAME_KEYS = ("database", "dbname", "filename", "storage")
COMPUTED = unknown("a computed setting")
FILE_ENDS = (".db", ".sqlite", ".sqlite3", ":memory:")


def read(call: Call, *words: str) -> str:
    """The text of these files, without the lines that are comments."""
    texts = [(call.text(word) or "")[:LARGEST] for word in words if call.kind(word) == "file"]
    return COMMENT.sub("", "\n".join(texts).replace("\r\n", "\n"))


def section(text: str, key: str) -> str:
    """What stands under a key: in brackets, or else indented, with what a YAML alias merges into it."""
    start = re.search(rf"""(?<![\w-])["']?{re.escape(key)}["']?[ \t]*+(?:=>|[:=])(\s*+(?:array *)?[{{\[(])?""", text)
    if not start:
        return ""
    if start[1]:
        depth = 1
        for bracket in BRACKET.finditer(text, start.end()):
            depth += 1 if bracket[0] in "([{" else -1
            if not depth:
                return text[start.end() : bracket.start()]
    body = _indented(text, start.end())
    alias = ALIAS.search(body)
    anchor = re.search(rf"&{alias[1]}\b", text) if alias else None
    return body + (_indented(text, anchor.end()) if anchor else "")


def _indented(text: str, start: int) -> str:
    end = re.compile(r"\n\S").search(text, start)
    return text[start : end.start() if end else None] + "\n"


class Config:
    """The first value of each key in a text. In code, a value that is neither a literal nor a variable is unknown."""

    def __init__(self, call: Call, text: str, variables: dict[str, str], is_code: bool = True) -> None:
        self._call = call
        self._variables = variables
        self._is_code = is_code
        self._text = INTERPOLATION.sub(self._interpolated, text)
        self._starts: dict[str, int] = {}  # of the values
        for found in KEY.finditer(self._text):
            self._starts.setdefault(found[1].lower(), found.end())

    def _interpolated(self, found: re.Match[str]) -> str:
        return self._evaluated(found[1] or found[2] or "")

    def _evaluated(self, expression: str) -> str:
        """The first variable in it that is set, or else its default."""
        names = VARIABLE.findall(LITERAL.sub(lambda found: found[0] if found[0].isupper() else "", expression))
        defaults = [text for text in map("".join, LITERAL.findall(expression)) if text not in names]
        values = [*filter(None, map(self._variables.get, names)), *defaults]
        if values:
            return values[0]
        return "" if names else COMPUTED

    def value(self, *keys: str) -> str:
        """That of the first key that has one."""
        for start in filter(None, map(self._starts.get, keys)):
            found = VALUE.match(self._text, start)
            written = found[0].strip() if found else "''"
            value = self._evaluated(written) if self._is_code else written.partition(" #")[0].strip("'\" ")
            if value:
                return value
        return ""

    def database(self, *name_keys: str) -> Database | None:
        """None if it names none. `name_keys` are more keys that may have the database's name."""
        name = self.value(*NAME_KEYS, *name_keys)
        server = on_server(self._call, "", self.value(*HOST_KEYS), name)
        if url := self.value(*URL_KEYS):
            return at_location(url, self._call, server)
        if name.endswith(FILE_ENDS):
            return in_file("sqlite", name, self._call)
        return server if server.host or name else None
