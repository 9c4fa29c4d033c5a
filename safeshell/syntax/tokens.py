"""The scanner: one token of lookahead over the text, blind to quotes.

A token is an operator, or the characters up to the next blank or operator. That is enough to spot keywords and plain
words; any other word is read again from its start by `words`.
"""

from __future__ import annotations

from safeshell.base import limits
from safeshell.base.holes import FIRST_CODE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    from safeshell.syntax.nodes import Node

    N = TypeVar("N", bound=Node)

END = "\0"  # Appended to the text, so that no loop needs a bounds check.
BREAKS = " \t\n;&|()<>" + END
CONTINUATION = "\\\n"
REDIRECTS = frozenset("< > >> >| <> <& >& &> &>> <<< << <<-".split())
CONTROLS = frozenset("; ;; ;& ;;& & && | || |& ( )".split()) | {"\n", END}
OPERATORS = REDIRECTS | CONTROLS
SYMBOLS = OPERATORS | {"<(", ">("}
NAME_CHARS = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789")
LONGEST_SHOWN = 40  # characters of a token in a message
FIRST_UNKNOWN = chr(FIRST_CODE)  # From here up, a character is part of a hole.


class ParseError(Exception):
    """Bad syntax. It never leaves this package: it ends up in `Script.error`."""

    def __init__(self, message: str, at: int) -> None:
        self.message, self.at = message, at


def marking(chars: str) -> bytes:
    """A translation table that turns `chars` into 1 and all else into 0.

    `find(1)` on the translated text then jumps to the next of them, as a regular expression would without its import.
    """
    table = bytearray(256)
    for code in chars.encode():
        table[code] = 1
    return bytes(table)


_BREAK_TABLE = marking(BREAKS)


class Limited:
    """Holds any shell's parser to the limits on tokens and nesting."""

    pieces = 0
    depth = 0

    def count(self, pieces: int = 1) -> None:
        self.pieces += pieces
        if self.pieces > limits.TOKENS:
            raise limits.LimitError(f"more than {limits.TOKENS:,} tokens")

    def descend(self) -> None:
        """Enter a nested construct. The caller lowers `depth` on leaving it."""
        self.depth += 1
        if self.depth > limits.NESTING:
            raise limits.too_deep()


class Scanner(Limited):
    """`token` lies from `start` to `end`, and the one before it ended at `last`.

    `offset` is where this text lies in the outermost one, for the bodies of backticks and here-documents.
    """

    def __init__(self, text: str, offset: int = 0, depth: int = 0) -> None:
        self.text = text + END
        self.size = len(text)
        self.offset = offset
        self.depth = depth
        self.ascii = self.text.encode("ascii", "replace")  # one byte for each character
        self.breaks = self.ascii.translate(_BREAK_TABLE)
        self.masks: dict[bytes, bytes] = {}  # as `breaks`, for each other table that has been needed
        self.token = END
        self.start = self.end = self.last = 0

    def seek(self, pos: int) -> None:
        """Move to the first token at or after `pos`."""
        self.last = pos
        self.count()
        text = self.text
        while (char := text[pos]) in " \t\\#":
            if char == "#":
                pos = self.line_end(pos)
            elif char != "\\" or text[pos + 1] == END:
                pos += 1
            elif text[pos + 1] == "\n":
                pos += 2
            else:
                break
        self.start = pos
        end = self.breaks.find(1, pos)
        if end == pos:
            self.token, self.end = (char, pos + 1) if char in "\n\0" else self.longest(pos, SYMBOLS)
        elif text[end] == "\n" and text[end - 1] == "\\":
            self.token, self.end = self._continued(pos, end)
        else:
            self.token, self.end = text[pos:end], end

    def _continued(self, pos: int, end: int) -> tuple[str, int]:
        # The token goes on past a line continuation.
        pieces = []
        while self.text[end] == "\n" and self.text.find("\\", pos, end) == end - 1:
            pieces.append(self.text[pos : end - 1])
            pos, end = end + 1, self.breaks.find(1, end + 1)
        return "".join(pieces) + self.text[pos:end], end

    def accept(self, token: str) -> bool:
        if self.token != token:
            return False
        self.seek(self.end)
        return True

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self.unexpected(token)

    def skip(self, pos: int) -> int:
        """The first position from `pos` on that is not a line continuation."""
        while self.text.startswith(CONTINUATION, pos):
            pos += 2
        return pos

    def line_end(self, pos: int) -> int:
        end = self.text.find("\n", pos)
        return self.size if end < 0 else end

    def longest(self, pos: int, symbols: frozenset[str]) -> tuple[str, int]:
        """The longest of `symbols` at `pos`, and its end. Each prefix of a symbol must be one too."""
        text, symbol, end = self.text, "", pos
        while True:
            if text[pos] == "\\":
                pos = self.skip(pos)
            if (longer := symbol + text[pos]) not in symbols:
                return symbol, end
            symbol = longer
            end = pos = pos + 1

    def name(self, pos: int, unknowns: bool = False) -> tuple[str, int]:
        """The letters, digits and underscores at `pos`, and their end."""
        text, start = self.text, pos
        while True:
            if (char := text[pos]) in NAME_CHARS or (unknowns and char >= FIRST_UNKNOWN):
                pos += 1
            elif char == "\\" and text[pos + 1] == "\n":
                pos += 2
            else:
                return text[start:pos].replace(CONTINUATION, ""), pos

    def place(self, node: N, start: int, end: int | None = None) -> N:
        """Give `node` its span, by default up to the last token read."""
        node.start = self.offset + start
        node.end = self.offset + (self.last if end is None else end)
        return node

    def source(self, node: Node) -> str:
        return self.text[node.start - self.offset : node.end - self.offset]

    def error(self, message: str, pos: int) -> ParseError:
        return ParseError(message, self.offset + pos)

    def unexpected(self, wanted: str = "") -> ParseError:
        names = {"\n": "end of line", END: "end of input" if self.start == self.size else "NUL character"}
        found = names.get(self.token) or f"`{self.token[:LONGEST_SHOWN]}`"
        return self.error(f"expected `{wanted}`, found {found}" if wanted else f"unexpected {found}", self.start)
