"""Strings, barewords, variables and numbers."""

from __future__ import annotations

from safeshell.syntax.powershell.nodes import Interpolation, Number, String, Variable
from safeshell.syntax.powershell.scanner import BREAKS, DIGITS, Scanner
from safeshell.syntax.tokens import END, marking

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.syntax.powershell.nodes import Expression, Quote, Subexpression

_IN_BAREWORD = marking(BREAKS + "`'\"$")
_IN_DOUBLE_QUOTES = marking('`"$' + END)
LONE_VARIABLES = "$?^"  # Each is a whole name.
_LONGEST_PLAIN_NUMBER = 18  # digits that always fit in 64 bits


class Parts:
    """The pieces of a string that is being read. Neighbouring text is joined into one String."""

    def __init__(self, reader: Scanner) -> None:
        self.reader = reader
        self.nodes: list[Expression] = []
        self.texts: list[str] = []
        self.start = self.end = 0  # of `texts`

    def add_text(self, text: str, start: int, end: int) -> None:
        self.reader.count()
        if text:
            if not self.texts:
                self.start = start
            self.texts.append(text)
            self.end = end

    def copy(self, start: int, end: int) -> None:
        if start < end:
            self.add_text(self.reader.text[start:end], start, end)

    def add(self, node: Expression) -> None:
        self._close_text()
        self.nodes.append(node)

    def _close_text(self) -> None:
        if self.texts:
            self.nodes.append(self.reader.place(String("".join(self.texts), "'"), self.start, self.end))
            self.texts = []

    def finish(self, quote: Quote) -> Expression:
        if not self.nodes:
            return String("".join(self.texts), quote)
        self._close_text()
        return Interpolation(self.nodes, quote)


class WordReader(Scanner):
    def subexpression(self) -> Subexpression:
        raise NotImplementedError

    def bareword(self, literal_until: int = 0, expands: bool = True) -> Expression:
        """A word without quotes at its start. Up to `literal_until`, no character has a meaning."""
        start = self.pos
        parts = Parts(self)
        pos = max(start, literal_until)
        parts.copy(start, pos)
        while True:
            end = self.find(_IN_BAREWORD, pos)
            parts.copy(pos, end)
            char = self.shape[end]
            if char == "'":
                pos = self._single_quoted(parts, end)
            elif char == '"':
                pos = self._double_quoted(parts, end, expands)
            elif char in "`$":
                pos = self.special(parts, end, expands)
            else:
                self.move(end)
                return self.place(parts.finish(""), start)

    def string(self) -> Expression:
        start = self.pos
        parts = Parts(self)
        if self.shape[start] == "'":
            self.move(self._single_quoted(parts, start))
            return self.place(parts.finish("'"), start)
        self.move(self._double_quoted(parts, start, expands=True))
        return self.place(parts.finish('"'), start)

    def _single_quoted(self, parts: Parts, opening: int) -> int:
        pos = search_from = opening + 1
        while (close := self.shape.find("'", search_from)) >= 0:
            parts.copy(pos, close)
            if self.shape[close + 1] != "'":
                return close + 1
            # Of a doubled quote, the second one is text.
            pos = close + 1
            search_from = close + 2
        raise self.error("missing the closing `'`", opening)

    def _double_quoted(self, parts: Parts, opening: int, expands: bool) -> int:
        pos = opening + 1
        while True:
            end = self.find(_IN_DOUBLE_QUOTES, pos)
            parts.copy(pos, end)
            if self.shape[end] == END:
                raise self.error('missing the closing `"`', opening)
            if self.shape[end] != '"':
                pos = self.special(parts, end, expands)
            elif self.shape[end + 1] == '"':
                pos = end + 2
                parts.copy(end + 1, pos)
            else:
                return end + 1

    def special(self, parts: Parts, pos: int, expands: bool = True, in_here_string: bool = False) -> int:
        """Add what the backtick or dollar at `pos` starts. Gives its end."""
        if self.shape[pos] == "`":
            from safeshell.syntax.powershell.rare_words import read_escape  # lazy

            text, end = read_escape(self, pos)
            parts.add_text(text, pos, end)
            return end
        self.pos = pos
        if self.shape[pos + 1] == "(":
            from safeshell.syntax.powershell.rare_words import add_embedded  # lazy

            return add_embedded(self, parts, expands, in_here_string)
        if not self.starts_variable(pos):
            parts.copy(pos, pos + 1)
            return pos + 1
        variable = self.variable()
        if expands:
            parts.add(variable)
        else:
            parts.copy(pos, self.pos)
        return self.pos

    def starts_variable(self, pos: int) -> bool:
        """Whether a name follows the `$` or `@` at `pos`."""
        char = self.shape[pos + 1]
        return char.isalpha() or char.isdecimal() or char in "_:{" or char in LONE_VARIABLES

    def variable_end(self, start: int) -> int:
        """The end of the variable without braces whose `$` or `@` is at `start`."""
        if self.shape[start + 1] in LONE_VARIABLES:
            return start + 2
        end = self.name_end(start + 2, "_?")
        while self.shape[end] == ":" and self.shape[end + 1] != ":":
            end = self.name_end(end + 1, "_?")
        return end

    def variable(self) -> Variable:
        start = self.pos
        if self.shape[start + 1] == "{":
            from safeshell.syntax.powershell.rare_words import read_braced_name  # lazy

            path, end = read_braced_name(self, start)
        else:
            end = self.variable_end(start)
            path = self.text[start + 1 : end]
        scope, _, name = path.partition(":")
        if not scope or scope == path:
            scope, name = "", path
        if name in ("", ":"):
            raise self.error("missing a variable's name", start)
        self.move(end)
        return self.place(Variable(scope, name, splatted=self.shape[start] == "@"), start)

    def refuse_splats(self, values: list[Expression], pos: int) -> None:
        if any(isinstance(value, Variable) and value.splatted for value in values):
            raise self.error("only a command's whole argument can be splatted", pos)

    def number(self, ends: str) -> Number | None:
        """The number at the position, if there is one that a character of `ends` follows."""
        start = end = self.pos
        while self.shape[end] in DIGITS:
            end += 1
        if 0 < end - start <= _LONGEST_PLAIN_NUMBER and self.shape[end] in BREAKS:
            self.move(end)
            return self.place(Number(int(self.text[start:end])), start)
        from safeshell.syntax.powershell.numbers import read_number  # lazy

        return read_number(self, ends)

    def starts_number(self, pos: int) -> bool:
        return self.shape[pos] in DIGITS or (self.shape[pos] == "." and self.shape[pos + 1] in DIGITS)

    def starts_redirect(self) -> bool:
        char = self.shape[self.pos]
        return char in "<>" or (char in "123456*" and self.shape[self.pos + 1] == ">")
