"""Cuts a script into statements and the client's own commands, as a client does before a server sees any of it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from safeshell.languages.sql.dialects import Dialect

NAME_CHARACTER = r"[\w$#@\x80-\U0010ffff]"  # Holes count as letters.
QUOTED = "'"  # starts the word for each string and quoted name, so that none is taken for a keyword
LONGEST_DELIMITER = 8
HEAD = 200  # characters

FIRST_WORD = re.compile(r"[\s(]*+(\w*)")
# These count only where a statement could start.
LINE_COMMAND = re.compile(
    r"(\.[a-z]+|:r\b|:out\b|!!?|@@?|(?:(source|use)|system|delimiter|spool|tee|prompt)(?=[ \t]))"
    r"((?(2)[ \t]++(?:[`'\"\[][^\n;]*?[`'\"\]]|[^\s;]*+)|[^\n]*))",  # Two of them take one word, the rest a line.
    re.IGNORECASE,
)
BACKSLASH_COMMAND = re.compile(r"(\\!|\\copy\b)([^\n]*)|(\\[a-z_]+|\\.?)((?:[^\n\\]|\\(?![a-z\\]))*)", re.IGNORECASE)
SPACE = re.compile(r"\s*")
COMMENT_MARK = re.compile(r"/\*|\*/")
FROM_STDIN = re.compile(r"\bFROM\s+STDIN\b", re.IGNORECASE)
END_OF_LINE = re.compile(r"[ \t\r]*+\n")


class Command(NamedTuple):
    """One of the client's own, such as `\\i` or `.read`."""

    name: str
    argument: str


END_OF_BATCH = Command("go", "")


class Statement:
    """One statement, without comments. It is cut into words only when they are asked for."""

    def __init__(self, text: str, dialect: Dialect) -> None:
        self.text = text
        self.dialect = dialect
        first = FIRST_WORD.match(text)
        self.verb = first[1].upper() if first else ""

    @cached_property
    def _tokens(self) -> list[re.Match[str]]:
        return list(_token_pattern(self.dialect).finditer(self.text))

    @cached_property
    def words(self) -> list[str]:
        """In upper case."""
        return [
            (QUOTED + self.value(index) if token["quoted"] else token[0]).upper()
            for index, token in enumerate(self._tokens)
        ]

    def value(self, index: int) -> str:
        """A word as it was written, without its quotes. Past the end there is ""."""
        if index >= len(self._tokens):
            return ""
        token = self._tokens[index]
        if not token["quoted"]:
            return token[0]
        if token[0].startswith("$"):
            tag = token[0][: token[0].index("$", 1) + 1]
            return token[0].removeprefix(tag).removesuffix(tag)
        text = token[0].lstrip("EeNn")
        mark = text[0].replace("[", "]")
        return text[1:].removesuffix(mark).replace(mark * 2, mark)

    @cached_property
    def head(self) -> list[str]:
        """Its first words, found without reading the rest."""
        return Statement(self.text.lstrip()[:HEAD], self.dialect).words

    def is_refused(self) -> bool:
        starts = [start for start in self.dialect.refuses if start.startswith(self.verb)]
        return bool(starts) and " ".join(self.head[:2]) in starts

    def strings(self) -> list[str]:
        return [self.value(index) for index, word in enumerate(self.words) if word.startswith(QUOTED)]

    def part(self, start: int, stop: int | None = None) -> Statement:
        """The statement that these of its words make."""
        tokens = self._tokens[start:stop]
        return Statement(self.text[tokens[0].start() : tokens[-1].end()] if tokens else "", self.dialect)

    def outer_words(self) -> Iterator[tuple[int, str]]:
        """The words outside all brackets and CASE expressions, each with its index."""
        closers: list[str] = []
        for index, word in enumerate(self.words):
            if word == "(" or (word == "CASE" and index):
                closers.append(")" if word == "(" else "END")
            elif not closers:
                yield index, word
            elif word == closers[-1]:
                closers.pop()


def _quoted(dialect: Dialect) -> str:
    """The pattern of a string or a quoted name. One that is left open takes the rest of the text."""
    escaping = r"{0}(?:[^{0}\\]++|\\.|{0}{0})*+{0}?"
    plain = r"{0}(?:[^{0}]++|{0}{0})*+{0}?"
    usual = escaping if dialect.has_escapes else plain
    forms = [usual.format("'"), usual.format('"'), plain.format("`"), r"(?<!\w)[Nn]" + usual.format("'")]
    if dialect.has_brackets:
        forms.append(r"\[[^\]]*+\]?")
    if dialect.grammar in ("postgres", "duckdb", "snowflake", ""):
        forms.append(r"(?<!\w)[Ee]" + escaping.format("'"))
        forms.append(r"(?<![\w$])(?P<tag>\$(?:[A-Za-z_]\w*+)?\$).*?(?:(?P=tag)|\Z)")
    return "|".join(forms)


@cache
def _token_pattern(dialect: Dialect) -> re.Pattern[str]:
    return re.compile(rf"(?P<quoted>{_quoted(dialect)})|{NAME_CHARACTER}+|\S", re.DOTALL)


@cache
def _mark_pattern(dialect: Dialect, delimiter: str) -> re.Pattern[str]:
    """Finds the next thing that is more than a part of the statement."""
    is_mysql = dialect.grammar == "mysql"
    marks = {
        "end": re.escape(delimiter) + (r"|\\[gG]" if is_mysql else ""),
        "batch": r"\n[ \t]*+(?:(?i:GO)(?:[ \t]++\d++)?|/)[ \t\r]*+(?=\n|\Z)",
        "quoted": _quoted(dialect),
        # MySQL runs what is in /*! … */, so there only the marks are left out.
        "blank": r"(?:#|--(?=\s|\Z))[^\n]*|/\*M?!\d*|\*/" if is_mysql else r"--[^\n]*",
        "comment": r"/\*",
        "command": r"\\",
    }
    return re.compile("|".join([f"(?P<{name}>{pattern})" for name, pattern in marks.items()]), re.DOTALL)


def scan(text: str, dialect: Dialect) -> Iterator[Statement | Command]:
    """Takes time linear in the text."""
    marks = _mark_pattern(dialect, ";")
    held: list[str] = []  # the statement so far
    last_end_of_data = text.rfind("\n\\.")
    position = 0
    while position < len(text):
        if not held and (found := _line_command(text, position)):
            command = Command(found[1].lower(), found[3].strip())
            if command.name == "delimiter" and command.argument:
                marks = _mark_pattern(dialect, command.argument.split()[0][:LONGEST_DELIMITER])
            yield command
            position = found.end()
            continue
        mark = marks.search(text, position)
        before = text[position : mark.start() if mark else None]
        if held or before.strip():
            held.append(before)
        if not mark:
            break
        position = mark.end()
        if mark.lastgroup == "quoted":
            held.append(mark[0])
        elif mark.lastgroup in ("blank", "comment"):
            held += [" "] if held else []
            if mark.lastgroup == "comment":
                position = _after_comment(text, position, dialect)
        else:
            if held:
                statement = Statement("".join(held), dialect)
                held = []
                yield statement
                if statement.verb == "COPY" and position <= last_end_of_data and FROM_STDIN.search(statement.text):
                    position = _after_data(text, position)
            if mark.lastgroup == "batch":
                yield END_OF_BATCH
            elif mark.lastgroup == "command" and (found := BACKSLASH_COMMAND.match(text, mark.start())):
                name, argument = (found[1], found[2]) if found[1] else (found[3], found[4])
                yield Command(name, argument.strip() if name != "\\\\" else "")
                position = found.end() if name != "\\\\" else found.end(3)
    if held:
        yield Statement("".join(held), dialect)


def _line_command(text: str, position: int) -> re.Match[str] | None:
    space = SPACE.match(text, position)
    return LINE_COMMAND.match(text, space.end() if space else position)


def _after_comment(text: str, position: int, dialect: Dialect) -> int:
    if not dialect.nests_comments:
        end = text.find("*/", position)
        return len(text) if end < 0 else end + len("*/")
    depth = 1
    for mark in COMMENT_MARK.finditer(text, position):
        depth += 1 if mark[0] == "/*" else -1
        if not depth:
            return mark.end()
    return len(text)


def _after_data(text: str, position: int) -> int:
    """The rows of a COPY are no SQL. They start on the next line, and end at `\\.`."""
    if not END_OF_LINE.match(text, position):
        return position
    return text.index("\n\\.", position) + len("\n\\.")
