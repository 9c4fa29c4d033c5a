"""Words: quotes, escapes and the start of every expansion, read by one loop under a table of contexts."""

from __future__ import annotations

from safeshell.syntax.nodes import Literal, Parameter, ProcessSubstitution, Script, Substitution, Word
from safeshell.syntax.tokens import BREAKS, END, NAME_CHARS, OPERATORS, Scanner, marking

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Self

    from safeshell.syntax.nodes import Part

SPECIAL_PARAMETERS = "@*#?-$!0123456789"
NOT_PLAIN = frozenset("'\"\\$`*?[{~")
_EXPANDING = frozenset("*?[{~(")
QUOTED_ESCAPES = '$`"\\'  # what a backslash escapes inside double quotes


class Context:
    """How characters read in one kind of place.

    `stops` end the text, except between the two characters of `pair`. `quotes` are the quotes that work here.
    `escapes` are the characters that a backslash escapes, if not all; such a place is as if in double quotes.
    """

    def __init__(
        self, stops: str, pair: str = "", quotes: str = "'\"", escapes: str = "", quoted: bool = False
    ) -> None:
        self.stops, self.pair, self.quotes, self.escapes, self.quoted = stops, pair, quotes, escapes, quoted
        self.table = marking(stops + pair + quotes + "\\$`" + END + ("" if escapes else "<>"))


WORD = Context(BREAKS)
PATTERN = Context(BREAKS)  # In `case` and `[[ ]]`, where `*(…)` is always an extglob.
DOUBLE_QUOTED = Context('"', quotes="", escapes=QUOTED_ESCAPES, quoted=True)
GROUP = Context(")", pair="()")
INDEX = Context("]", pair="[]")


class WordReader(Scanner):
    """Methods that take `parts` and a position append what they read there, and return where it ends."""

    def script(self, pos: int = 0) -> Script:
        raise NotImplementedError

    def enclosed(self, pos: int, closer: str) -> tuple[Script, int]:
        raise NotImplementedError

    def inner(self, text: str, pos: int) -> Self:
        """A reader for text that was cut out at `pos`, and that a shell reads only when it runs."""
        reader = type(self)(text, self.offset + pos, self.depth)
        reader.descend()
        return reader

    def word(self, context: Context = WORD) -> Word:
        """Read the word that starts at the current token."""
        if self.token in OPERATORS:
            raise self.unexpected()
        return self.rest_of_word([], self.start, self.start, context)

    def rest_of_word(self, parts: list[Part], start: int, pos: int, context: Context = WORD) -> Word:
        """Finish the word that has `parts` from `start` to `pos`, and move to the token after it."""
        pos = self.read(parts, pos, context)
        if self.text[pos] == "(":
            from safeshell.syntax.rare_words import with_parentheses  # circular

            return with_parentheses(self, parts, start, pos, context)
        word = self.join(parts, start, pos)
        self.seek(pos)
        return word

    def word_at(self, start: int, context: Context) -> tuple[Word, int]:
        """Read a word inside another, and return it with the position of its stop."""
        parts: list[Part] = []
        end = self.read(parts, start, context)
        return self.join(parts, start, end), end

    def group(self, parts: list[Part], pos: int) -> int:
        """Read the parentheses at `pos` if they belong to the word, as an extglob's do."""
        if last_unquoted(parts).endswith(("?", "*", "+", "@", "!")) and self.text[pos + 1] != ")":
            return self.bracketed(parts, pos, GROUP)
        return pos

    def bracketed(self, parts: list[Part], pos: int, context: Context) -> int:
        """Read from the bracket at `pos` to its match, keeping both as text."""
        self.literal(parts, context.pair[0], False, pos, pos + 1)
        end = self.read(parts, pos + 1, context)
        return self.literal(parts, context.pair[1], False, end, end + 1)

    def read(self, parts: list[Part], pos: int, context: Context) -> int:
        """Read up to one of the context's stops."""
        text, start = self.text, pos
        depth = 0  # of the context's own brackets
        mask = self.masks.get(context.table)
        if mask is None:
            mask = self.masks[context.table] = self.ascii.translate(context.table)
        while True:
            self.count()
            end = mask.find(1, pos)
            if end > pos:
                self.literal(parts, text[pos:end], context.quoted, pos, end)
            char = text[end]
            if char in "<>" and text[after := self.skip(end + 1)] == "(":
                pos = self.process(parts, end, after + 1)
            elif char in context.stops and not depth:
                return end
            elif char == "`":
                pos = self.backticks(parts, end, context)
            elif char in _READERS:
                pos = _READERS[char](self, parts, end, context)
            elif char == END:
                raise self.error(f"missing the closing `{context.stops[-1].replace(END, ')')}`", max(start - 1, 0))
            else:
                if char in context.pair:
                    depth += 1 if char == context.pair[0] else -1
                pos = self.literal(parts, char, context.quoted, end, end + 1)

    def literal(self, parts: list[Part], text: str, quoted: bool, start: int, end: int) -> int:
        part = Literal(text, quoted)
        part.start, part.end = self.offset + start, self.offset + end
        parts.append(part)
        return end

    def constant(self, text: str, start: int, end: int, quoted: bool = False) -> Word:
        return self.join([self.place(Literal(text, quoted), start, end)], start, end)

    def process(self, parts: list[Part], start: int, pos: int) -> int:
        body, end = self.enclosed(pos, ")")
        parts.append(self.place(ProcessSubstitution(self.text[start], body), start, end))
        return end

    def escaped(self, parts: list[Part], pos: int, context: Context) -> int:
        char = self.text[pos + 1]
        if char == "\n":
            return pos + 2
        if char == END:  # A script drops a last backslash and `bash -c` keeps it. `rm -rf ~\` is worse without.
            return pos + 1
        if context.escapes and char not in context.escapes:
            return self.literal(parts, "\\" + char, context.quoted, pos, pos + 2)
        return self.literal(parts, char, True, pos, pos + 2)

    def single_quoted(self, parts: list[Part], pos: int, context: Context) -> int:
        end = self.text.find("'", pos + 1) + 1
        if not end:
            raise self.error("missing the closing `'`", pos)
        if not context.escapes and context.pair != "[]":
            return self.literal(parts, self.text[pos + 1 : end - 1], True, pos, end)
        from safeshell.syntax.rare_words import weakly_quoted  # circular

        weakly_quoted(self, parts, pos, end, context)
        return end

    def double_quoted(self, parts: list[Part], pos: int, context: Context) -> int:
        count = len(parts)
        end = self.read(parts, pos + 1, DOUBLE_QUOTED) + 1
        return end if len(parts) > count else self.literal(parts, "", True, pos, end)

    def backticks(self, parts: list[Part], pos: int, context: Context) -> int:
        from safeshell.syntax.rare_words import read_backticks  # circular

        part, end = read_backticks(self, pos, context)
        parts.append(self.place(part, pos, end))
        return end

    def dollar(self, parts: list[Part], start: int, context: Context) -> int:
        pos = self.skip(start + 1)
        char = self.text[pos]
        part: Part
        if char in SPECIAL_PARAMETERS:
            part, end = Parameter(char, context.quoted), pos + 1
        elif char in NAME_CHARS:
            name, end = self.name(pos)
            part = Parameter(name, context.quoted)
        elif char == "(" and self.text[self.skip(pos + 1)] != "(":
            body, end = self.enclosed(pos + 1, ")")
            part = Substitution(body, context.quoted)
        elif char in "{([":
            from safeshell.syntax.expansions import expansion  # circular

            part, end = expansion(self, pos, context)
        elif char == "'" and context.quotes:
            from safeshell.syntax.rare_words import ansi_quoted  # circular

            part, end = ansi_quoted(self, pos)
        elif char == '"' and context.quotes:
            return self.double_quoted(parts, pos, context)
        else:
            part, end = Literal("$", context.quoted), start + 1
        parts.append(self.place(part, start, end))
        return end

    def join(self, parts: list[Part], start: int, end: int) -> Word:
        """Make a word of `parts`, merging neighbouring literals that are quoted alike."""
        if len(parts) == 1 and isinstance(part := parts[0], Literal):
            plain = part.text if part.quoted or not _expands(part.text) else None
            return self.place(Word(parts, plain), start, end)
        parts = _merged(parts)
        return self.place(Word(parts, _plain(parts)), start, end)


_READERS = {
    "\\": WordReader.escaped,
    "'": WordReader.single_quoted,
    '"': WordReader.double_quoted,
    "$": WordReader.dollar,
}


def _merged(parts: list[Part]) -> list[Part]:
    merged: list[Part] = []
    runs: dict[Literal, list[str]] = {}  # Joined at the end, as adding to a string piece by piece is quadratic.
    last = None
    for part in parts:
        if isinstance(part, Literal) and isinstance(last, Literal) and part.quoted == last.quoted:
            runs.setdefault(last, [last.text]).append(part.text)
            last.end = part.end
        else:
            merged.append(last := part)
    for literal, texts in runs.items():
        literal.text = "".join(texts)
    return merged


def _plain(parts: list[Part]) -> str | None:
    """The value of a word of these parts, if no expansion can change it."""
    texts = []
    active = []  # Quoted text is no part of a glob or a brace, so one harmless character stands in for it.
    for part in parts:
        if not isinstance(part, Literal):
            return None
        texts.append(part.text)
        active.append("_" if part.quoted else part.text)
    return None if _expands("".join(active)) else "".join(texts)


def last_unquoted(parts: list[Part]) -> str:
    last = parts[-1] if parts else None
    return last.text if isinstance(last, Literal) and not last.quoted else ""


def _expands(text: str) -> bool:
    """Whether unquoted `text` may hold a glob, a brace expansion or a tilde prefix."""
    if _EXPANDING.isdisjoint(text):
        return False
    braced = text.partition("{")[2].rpartition("}")[0]
    glob = "*" in text or "?" in text or "(" in text or "]" in text.partition("[")[2]
    return glob or "," in braced or ".." in braced or text[0] == "~" or "=~" in text or ":~" in text
