"""Finds the aliases, functions and options in Claude Code's snapshot of a shell, or in a start-up file read as text."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from safeshell.known.redact import redact

if TYPE_CHECKING:
    from typing import Literal

    Sort = Literal["alias", "function"]

# Every quote and body may end with the text, so that one which is never closed is read only once.
_ANSI = r"(?:[^'\\]++|\\.)*+'?"
_WORD = rf"""(?:\$'{_ANSI}|'[^']*+'?|"(?:[^"\\]++|\\.)*+"?|\\.|[^\s'"\\;&|])++"""
_NAME = r"""[^\s'"\\;&|<>(){}=$#]++"""
_BODY = (
    r"\s*+\{(?:[^\n]*[;\s]\}[ \t\r]*+$|[^\n]*+(?:\n(?!\})[^\n]*+)*+(?:\n\})?)"  # on one line, or to a `}` in column 1
)
_CASE_GUARD = r"case \$- in\s++\*i\*\) *+;;\s++\*\) *+return"
_TEST_GUARD = r"\[[^\n]{0,20}(?:\$-|\$PS1)[^\n]{0,20}\] *+(?:&&|\|\|) *+return"
_STATEMENTS = (
    rf"eval (?P<quoted>\$'(?P<quoted_name>{_NAME}) \(\) {_ANSI})",
    rf"(?P<function>(?P<keyword>function[ \t]++)?(?P<name>{_NAME})[ \t]*+(?(keyword)(?:\(\))?|\(\)){_BODY})",
    rf"[ \t]*+alias(?P<aliases>(?:[ \t]++(?!#){_WORD})++)",
    r"[ \t]*+(?:shopt -s|setopt|set -o) (?P<options>[\w \t]++)",
    rf"unalias (?P<dropped>{_NAME})",
    r"""(?:[^\n#]*(?:&&|then))?[ \t]*+(?:source|\.)[ \t]++"?(?:~|\$HOME|\$\{HOME\})"?/(?P<sourced>[\w./-]++)""",
    f"(?P<guard>{_CASE_GUARD}|{_TEST_GUARD})",
)
STATEMENT = re.compile(f"^(?:{'|'.join(_STATEMENTS)})".encode(), re.MULTILINE | re.DOTALL)
WORD = re.compile(_WORD.encode(), re.DOTALL)
# What may be a password or a key that `redact` has no name for: an assignment, an address, or an opaque word.
OPAQUE = re.compile(r"(?<![\w-])\w++=|://|[A-Za-z]\d|\d[A-Za-z]|\d{4}|[a-z][A-Z]|[A-Za-z]{16}")
LONGEST_KEPT = 500  # bytes of an alias that is remembered
MOST_KEPT = 5_000  # aliases
CLEARED_BY_CLIENT = (b"which", b"unsetenv")  # before each command


class Span(NamedTuple):
    """An alias's word `name=value`, a function's whole definition, or the `$'…'` that holds one."""

    start: int
    end: int


class Definitions:
    """What one file defines. The last definition of a name counts."""

    def __init__(self, data: bytes, *, is_snapshot: bool) -> None:
        self.data = data
        self.spans: dict[tuple[Sort, bytes], Span] = {}
        self.options: set[str] = set()  # those that are turned on, in lower case and without underscores
        self.sourced: list[str] = []  # the files that it reads in, from the home
        for found in STATEMENT.finditer(data):
            if found["guard"]:  # Only an interactive shell reads on, and the client's isn't one.
                break
            self._note(found, is_snapshot)
        for name in CLEARED_BY_CLIENT:
            self.spans.pop(("alias", name), None)
            self.spans.pop(("function", name), None)

    def _note(self, found: re.Match[bytes], is_snapshot: bool) -> None:
        if found["quoted"]:
            self.spans["function", found["quoted_name"]] = Span(*found.span("quoted"))
        elif found["keyword"] and is_snapshot:  # The client's own, which does what the program of that name does.
            self.spans.pop(("function", found["name"]), None)
        elif found["function"]:
            self.spans["function", found["name"]] = Span(*found.span("function"))
        elif found["aliases"]:
            self._note_aliases(*found.span("aliases"))
        elif found["options"]:
            self.options.update(found["options"].decode().lower().replace("_", "").split())
        elif found["dropped"]:
            self.spans.pop(("alias", found["dropped"]), None)
        else:
            self.sourced.append(found["sourced"].decode())

    def _note_aliases(self, start: int, end: int) -> None:
        for word in WORD.finditer(self.data, start, end):
            if word[0] == b"-s":  # zsh's aliases for the endings of files
                return
            name, equals, _ = word[0].partition(b"=")
            if equals and name.split() == [name]:
                self.spans["alias", name.strip(b"'\"")] = Span(*word.span())

    def without_secrets(self) -> str:
        """The options, and the aliases that are only plain words, as text that can be read like a snapshot."""
        lines = [f"setopt {option}\n" for option in sorted(self.options)]
        aliases = [span for (sort, _), span in self.spans.items() if sort == "alias"]
        for span in aliases[:MOST_KEPT]:
            if span.end - span.start <= LONGEST_KEPT:
                word = self.data[span.start : span.end].decode(errors="replace")
                value = word.partition("=")[2]
                bare = value.strip("'")
                if word.isascii() and not OPAQUE.search(value) and redact(bare) == bare:
                    lines.append(f"alias -- {word}\n")
        return "".join(lines)
