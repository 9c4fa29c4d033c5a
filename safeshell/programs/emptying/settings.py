"""A few settings from a tool's file, which may be data or a script. What a script computes at run time is left out."""

from __future__ import annotations

import re

from safeshell.base.limits import NESTING
from safeshell.base.paths import normal, parent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call

TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|'(?:[^'\\\n]|\\.)*+'?|"(?:[^"\\\n]|\\.)*+"?|`(?:[^`\\]|\\.)*+`?"""
    r"|[\w$.]+|\|\||\?\?|\S",
    re.DOTALL,
)
QUOTES = ("'", '"', "`")
OPENERS = ("{", "[", "(")
CLOSERS = ("}", "]", ")")
HERE = ("__dirname", "import.meta.dirname")
JOINING = re.compile(r"(?:path\.)?(?:resolve|join)|fileURLToPath|new|URL|import\.meta\.url|process\.cwd|[(),+]")
LONGEST_VALUE = 60  # tokens
MAX_ALIASES = 3  # constants that lead to one another
MAX_VALUES = 32  # of one key


def read_settings(call: Call, path: str, keys: list[str], switches: list[str]) -> dict[str, list[str]]:
    """The values that each of these dotted keys may have. A key that isn't set is left out.

    In a file of data, `*` is any key, and a list stands for each of its items.
    In a script, one of the `switches` is on if it holds an object or a list.
    """
    if path.endswith(("js", "ts")):
        found = _Script(call.text(path) or "", parent(path)).settings(keys, switches)
    else:
        from safeshell.programs.documents import read_document  # lazy

        document = read_document(call, path)
        found = {key: _values_at(document, key) for key in keys}
    return {key: values for key, values in found.items() if values}


def _values_at(document: object, dotted: str) -> list[str]:
    values = [document]
    for key in dotted.split("."):
        items = [item for value in values for item in (value if isinstance(value, list) else [value])]
        tables = [item for item in items if isinstance(item, dict)]
        values = [value for table in tables for name, value in table.items() if key in (name, "*")]
    return [str(value) for value in values[:MAX_VALUES] if isinstance(value, str | bool)]


class _Script:
    """The properties of the object literals in JavaScript or TypeScript."""

    def __init__(self, text: str, directory: str) -> None:
        self._tokens = [token for token in TOKEN.findall(text) if not token.startswith(("//", "/*"))]
        self._directory = directory
        self._constants = {
            self._tokens[index - 1]: index + 1
            for index, token in enumerate(self._tokens)
            if token == "=" and index > 1 and self._tokens[index - 2] in ("const", "let", "var")
        }

    def settings(self, keys: list[str], switches: list[str]) -> dict[str, list[str]]:
        """A key with a dot may lie at any depth. One without lies at the top, so that a plugin's isn't taken for it."""
        found: dict[str, list[str]] = {key: [] for key in keys}
        names = [""]  # the property that is being written in each open bracket
        for index, token in enumerate(self._tokens):
            if token in OPENERS:
                names.append("")
            elif token in CLOSERS and len(names) > 1:
                names.pop()
            elif token == ",":
                names[-1] = ""
            elif index and self._tokens[index - 1] in ("{", ",") and len(names) < NESTING:
                following = "".join(self._tokens[index + 1 : index + 2])
                if following not in (":", ",", "}"):
                    continue
                names[-1] = token.strip("'\"")
                dotted = ".".join(filter(None, names))
                for key in keys:
                    is_meant = dotted == key or ("." in key and dotted.endswith("." + key))
                    if is_meant and key in switches and self._tokens[index + 1 : index + 3] in ([":", "{"], [":", "["]):
                        found[key] = ["true"]
                    elif is_meant and len(found[key]) < MAX_VALUES:  # `{ outDir }` is short for `{ outDir: outDir }`.
                        found[key] += self._values(index + 2 if following == ":" else index, MAX_ALIASES)
        return found

    def _values(self, start: int, aliases: int) -> list[str]:
        """Each side of `?:`, `||` and `??` that can be worked out."""
        sides: list[list[str]] = [[]]
        depth = 0
        for token in self._tokens[start : start + LONGEST_VALUE]:
            if not depth and token in (",", ";", "const", "let", "export", "module.exports", *CLOSERS):
                break
            depth += (token in OPENERS) - (token in CLOSERS)
            if not depth and token == "?":
                sides[-1] = []  # That was the condition.
            elif not depth and token in (":", "||", "??"):
                sides.append([])
            else:
                sides[-1].append(token)
        return [value for side in sides if (value := self._value(side, aliases))]

    def _value(self, tokens: list[str], aliases: int) -> str:
        """A boolean, a text, or a path that is joined from texts. Anything else gives ""."""
        if tokens in (["true"], ["false"]):
            return tokens[0]
        parts = [self._part(token, aliases) for token in tokens if not JOINING.fullmatch(token)]
        if not parts or not all(parts):
            return ""
        if "+" in tokens:
            return "".join(parts)
        if len(parts) == 1 and len(tokens) == 1:
            return parts[0]
        joins = any(token.endswith("join") for token in tokens)  # Unlike `resolve`, it doesn't start again at a `/`.
        path = self._directory
        for index, part in enumerate(parts):
            path = normal(part.lstrip("/") if joins and index else part, path)
        return path

    def _part(self, token: str, aliases: int) -> str:
        if token in HERE:
            return self._directory
        if token.startswith(QUOTES):
            text = token[1:-1].replace("${__dirname}", self._directory)
            return "" if "${" in text else text
        if token in self._constants and aliases:
            return next(reversed(self._values(self._constants[token], aliases - 1)), "")
        return ""
