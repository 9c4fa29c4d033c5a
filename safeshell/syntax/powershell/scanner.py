"""A position in PowerShell's text, and what lies between its tokens.

There is no stream of tokens, since the same characters are cut differently in a command and in an expression.
"""

from __future__ import annotations

from safeshell.syntax.tokens import END, LONGEST_SHOWN, Limited, ParseError, marking

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from safeshell.syntax.nodes import Node
    from safeshell.syntax.powershell.nodes import Attribute, TypeName

    N = TypeVar("N", bound=Node)

NUL = "\1"  # how `shape` spells a NUL within the text
BREAKS = " \n&(),;{|}" + NUL + END  # These end a bareword. `<`, `>` and `#` don't.
DIGITS = "0123456789"

_ALIKE = {
    " ": "\t\v\f\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f"
    "\u205f\u3000",
    "\n": "\r",
    "-": "\u2013\u2014\u2015",
    "'": "\u2018\u2019\u201a\u201b",
    '"': "\u201c\u201d\u201e",
    NUL: END,
    "~": NUL,  # as ordinary as a tilde
}
_PLAIN = {ord(char): plain for plain, chars in _ALIKE.items() for char in chars}
_LOOK_AHEAD = 4  # characters that may be read past the end
_BREAK_TABLE = marking(BREAKS)


class Scanner(Limited):
    """`shape` is `text` with one spelling for each kind of blank, line end, dash and quote. Values come from `text`.

    `pos` is the next character to read, and `last` is where the last token ended.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.shape = text.translate(_PLAIN) + END * _LOOK_AHEAD
        self.ascii = self.shape.encode("ascii", "replace")  # one byte for each character
        self.masks: dict[bytes, bytes] = {}
        self.pos = self.last = 0
        # Types and attributes, with their ends, by position. They are read again when no declaration follows them.
        self.bracketed: dict[int, tuple[Attribute | TypeName, int]] = {}
        # For the inside of a string's `$(…)`: where one of its positions lies in the outermost text.
        self.origin: Callable[[int], int] = int

    def find(self, table: bytes, pos: int) -> int:
        """The first position from `pos` on of a character that `table` marks, which it must do for END."""
        if table not in self.masks:
            self.masks[table] = self.ascii.translate(table)
        return self.masks[table].find(1, pos)

    def move(self, pos: int) -> None:
        """Take what lies before `pos` as a token."""
        self.pos = self.last = pos
        self.count()

    def peek(self, also: str = "") -> str:
        """Skip blanks, comments, line continuations and the characters in `also`. Gives the next character."""
        shape, pos = self.shape, self.pos
        while True:
            char = shape[pos]
            if char == " " or char in also:
                pos += 1
            elif char == "#":
                pos = self.line_end(pos)
            elif char == "`" and shape[pos + 1] in " \n":
                pos = self.after_character(pos + 1)
            elif char == "<" and shape[pos + 1] == "#":
                pos = self.comment_end(pos)
            else:
                self.pos = pos
                return char

    def skip_lines(self) -> str:
        return self.peek("\n")

    def after_character(self, pos: int) -> int:
        """The position after the character at `pos`, where CRLF counts as one."""
        return pos + 2 if self.text.startswith("\r\n", pos) else pos + 1

    def line_end(self, pos: int) -> int:
        end = self.shape.find("\n", pos)
        return len(self.text) if end < 0 else end

    def comment_end(self, pos: int) -> int:
        close = self.shape.find("#>", pos + len("<#"))
        if close < 0:
            raise self.error("missing the closing `#>`", pos)
        return close + len("#>")

    def at(self, symbol: str | tuple[str, ...]) -> bool:
        return self.shape.startswith(symbol, self.pos)

    def accept(self, symbol: str) -> bool:
        self.peek()
        if not self.at(symbol):
            return False
        self.move(self.pos + len(symbol))
        return True

    def expect(self, symbol: str) -> None:
        """Take `symbol`, on this line or a later one."""
        self.skip_lines()
        if not self.accept(symbol):
            raise self.unexpected(f"`{symbol}`")

    def name_end(self, pos: int, also: str = "_") -> int:
        """The end of the letters, digits and characters of `also` at `pos`."""
        shape = self.shape
        while (char := shape[pos]).isalpha() or char.isdecimal() or char in also:
            pos += 1
        return pos

    def starts_name(self, pos: int) -> bool:
        return self.shape[pos].isalpha() or self.shape[pos] == "_"

    def name(self) -> str:
        """Take the plain name that comes next, if one does."""
        self.peek()
        start = self.pos
        if self.starts_name(start):
            self.move(self.name_end(start))
        return self.text[start : self.pos]

    def keyword(self) -> str:
        """The name at the position in lower case, if it is a whole word. It is not taken."""
        end = self.name_end(self.pos)
        return self.text[self.pos : end].lower() if self.shape[end] in BREAKS else ""

    def accept_keyword(self, keyword: str) -> bool:
        """Take `keyword` if it comes next, on this line or a later one."""
        before = self.pos
        self.skip_lines()
        if self.keyword() != keyword:
            self.pos = before
            return False
        self.move(self.pos + len(keyword))
        return True

    def place(self, node: N, start: int, end: int | None = None) -> N:
        """Give `node` its span, by default up to the last token read."""
        node.start = self.origin(start)
        node.end = self.origin(self.last if end is None else end)
        return node

    def required(self, node: N | None, what: str) -> N:
        if node is None:
            raise self.unexpected(what)
        return node

    def error(self, message: str, pos: int) -> ParseError:
        return ParseError(message, self.origin(pos))

    def unexpected(self, wanted: str = "") -> ParseError:
        names = {"\n": "end of line", END: "end of input"}
        char = self.peek()
        token = self.text[self.pos : max(self.find(_BREAK_TABLE, self.pos), self.pos + 1)]
        found = names.get(char) or f"`{token[:LONGEST_SHOWN]}`"
        return self.error(f"expected {wanted}, found {found}" if wanted else f"unexpected {found}", self.pos)
