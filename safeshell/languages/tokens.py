"""Cuts Perl, Ruby, PHP or awk into words, signs and literals."""

from __future__ import annotations

import re

from safeshell.languages.interpreter.tree import Assign, Builtin, Constant, ListOf, Name
from safeshell.languages.interpreter.values import COMPUTED, Pattern
from safeshell.syntax.escapes import decode_escapes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Literal

    from safeshell.languages.interpreter.tree import Language, Node, Parse

    Quoting = Literal["plain", "interpolated", "words", "command", "pattern", "substitution", "translation"]

SPACE = r"(?:[ \t\r]|\\\n|#.*|\n=[a-z](?s:.*?)(?:\n=(?:cut|end)|\Z))*+"  # with comments and documentation
PHP_COMMENT = r"(?://.*|/\*(?s:.*?)(?:\*/|\Z)|<\?php)?"
WORD = r"[\w\U00100000-\U0010ffff]+(?:::\w+)*+"  # The range is that of holes.
SIGN = r"(?:\|\||&&|//|\?\?)=?|[=!]==?|[=!]~|=>|->|\+\+|--|<<|>>|[-+*/.<>]=|&\.|\n|."
TOKENS = {
    "perl": rf"[$@%]?{WORD}|\$[^\s{{$]|{SIGN}",
    "ruby": rf"[$@]?{WORD}(?:[?!](?!=))?|\$.|{SIGN}",
    "php": rf"\$?{WORD}|{SIGN}",
    "awk": rf"{WORD}|{SIGN}",
}
VARIABLE_FIELD = r"\{(\$[^}]{0,99})\}|(\$\{\w+\}|[$@][a-zA-Z_]\w*(?:::\w+)*(?:\{\w+\}|\[\d+\])?)"
FIELDS = {"perl": VARIABLE_FIELD, "php": VARIABLE_FIELD, "ruby": r"#\{([^}]{0,200})\}"}  # what is interpolated
QUOTE_OPERATORS = {"perl": r"(q[qwxr]?|m|s|tr|y)(?=[^\w\s,;)=])", "ruby": r"(%[wqQxr]?)(?=[(\[{|/])"}
SPELLINGS: dict[Quoting, str] = {
    "plain": "' q %q",
    "interpolated": '" qq %Q %',
    "words": "qw %w",
    "command": "` qx %x",
    "pattern": "/ m qr %r",
    "substitution": "s",
    "translation": "tr y",
}
QUOTINGS = {spelling: quoting for quoting, spellings in SPELLINGS.items() for spelling in spellings.split()}
HEREDOC = r"""<<<?[~-]?(['"]?)([A-Z_]+)\1"""
SIGNS = "()[]{}<>=+-*/.,;:|&~^\\"
CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
BEFORE_OPERAND = "if unless while until and or not return split print puts grep when".split()
RECORD = Name("$_")  # the current line, or the current item


class Token:
    """A word or a sign, or else a literal, whose text is then empty."""

    def __init__(self, text: str, literal: Node | None, is_spaced: bool) -> None:
        self.text = text
        self.literal = literal
        self.is_spaced = is_spaced  # whether a space stands before it


class Label(Constant):
    """Ruby's `name:`, which a value follows."""


class Substitution(Assign):
    """Perl's `s/old/new/`. It changes the record, unless `=~` gives it another target."""

    def __init__(self, target: Node, pattern: Node, new: Node) -> None:
        super().__init__(target, Builtin(".replace", target, pattern, new))
        self.pattern = pattern
        self.new = new


class Scanner:
    def __init__(self, language: Language, code: str, parse: Parse) -> None:
        self.language = language
        self.code = code
        self.parse = parse  # for the code inside a string
        self.at = 0
        self.resume = 0  # where the next line starts, if heredocs stand in between

    def take(self, pattern: str) -> re.Match[str] | None:
        match = re.compile(pattern).match(self.code, self.at)
        if match:
            self.at = match.end()
        return match

    def take_text(self, pattern: str) -> str:
        match = self.take(pattern)
        return match[0] if match else ""

    def ahead(self, count: int = 1) -> str:
        return self.code[self.at : self.at + count]

    def tokens(self) -> Iterator[Token]:
        after_operand = False
        text = ""
        while self.at < len(self.code):
            is_spaced = bool(self.take_text(SPACE + (PHP_COMMENT if self.language == "php" else "")))
            is_argument = is_spaced and text.isalpha() and self.ahead(2) in ("%w", "<<")
            literal = None if text == "->" else self.literal(not after_operand or is_argument)
            text = "" if literal else self.take_text(TOKENS[self.language])
            if text == "\n":
                self.at = max(self.at, self.resume)
                if not self.line_ends_statement(after_operand):
                    continue
            is_word = text.strip("$@%?!")[:1] not in "\n" + SIGNS and text not in BEFORE_OPERAND
            after_operand = bool(literal) or is_word or text in (")", "]", "}", "++")
            yield Token(";" if text == "\n" else text, literal, is_spaced)

    def line_ends_statement(self, after_operand: bool) -> bool:
        if self.language in ("perl", "php") or not after_operand:
            return False
        return not self.take(r"[ \t]*(?=\.\w)")  # The next line may go on with a method.

    def delimited(self) -> str:
        """The text up to the closer of the character at hand."""
        opener = self.ahead()
        closer = CLOSERS.get(opener, opener)
        start = self.at + 1
        depth = 1
        while depth and self.at < len(self.code):
            self.at += 1
            char = self.ahead()
            if char == closer:
                depth -= 1
            elif char == opener:
                depth += 1
            elif char == "\\":
                self.at += 1
        self.at += 1
        return self.code[start : self.at - 1]

    def literal(self, expects_operand: bool) -> Node | None:
        char, language = self.ahead(), self.language
        if char in ("'", '"', "`") or (char == "/" and expects_operand):
            return self.quoted(QUOTINGS[char])
        may_quote = language == "perl" or (language == "ruby" and expects_operand)
        if may_quote and (operator := self.take_text(QUOTE_OPERATORS[language])):
            return self.quoted(QUOTINGS[operator])
        if not expects_operand:
            return None
        if match := self.take(HEREDOC):
            return self.heredoc(match[2], is_plain=match[1] == "'")
        if language == "perl" and (match := self.take(r"<([^<>\n]{0,200})>")):
            return self.angle_brackets(match[1])
        if language == "ruby" and (match := self.take(r":(\w+)|(\w+):(?= )(?<=[a-z]:)")):
            return Constant(match[1]) if match[1] else Label(match[2])
        return None

    def heredoc(self, marker: str, is_plain: bool) -> Node:
        start = max(self.resume, self.code.find("\n", self.at) + 1 or len(self.code))
        end = re.compile(rf"(?m)^[ \t]*{marker}\b").search(self.code, start)
        self.resume = end.end() if end else len(self.code)
        body = self.code[start : end.start() if end else None]
        return Constant(body) if is_plain else self.interpolated(body)

    def angle_brackets(self, inside: str) -> Node:
        """Perl's `<FILE>`, `<>` or `<*.log>`."""
        if re.fullmatch(r"\$?\w*", inside):
            return Builtin("lines", Name(inside) if inside else Builtin("records"))
        return Builtin("glob", self.interpolated(inside))

    def quoted(self, quoting: Quoting) -> Node:
        is_paired = self.ahead() in CLOSERS
        text = self.delimited()
        match quoting:
            case "plain":
                return Constant(re.sub(r"\\([\\'])", r"\1", text))
            case "interpolated":
                return self.interpolated(text)
            case "words":
                return ListOf([Constant(word) for word in text.split()])
            case "command":
                return Builtin("`", self.interpolated(text))
            case "pattern":
                return Constant(Pattern(text, self.flags()))
            case "substitution" | "translation":
                if not is_paired:  # One delimiter ends the first part and starts the second.
                    self.at -= 1
                new = self.delimited()
                pattern = Pattern(text, self.flags())
                if quoting == "translation":
                    return Substitution(RECORD, Constant(COMPUTED), Constant(COMPUTED))
                replacement = self.parse(new) if "e" in pattern.flags else self.interpolated(new)
                return Substitution(RECORD, Constant(pattern), replacement)

    def flags(self) -> str:
        return "" if self.language == "awk" else self.take_text(r"[a-z]*")

    def interpolated(self, text: str) -> Node:
        parts: list[Node] = []
        start = 0
        matches = re.finditer(r"\\.|" + FIELDS[self.language], text) if self.language in FIELDS else ()
        for match in matches:
            if match.lastindex:
                field = re.sub(r"^\$\{(\w+)\}", r"$\1", match[match.lastindex])
                parts += [_unescaped(text[start : match.start()]), self.parse(field)]
                start = match.end()
        return Builtin("op-concat", *parts, _unescaped(text[start:]))


def _unescaped(text: str) -> Node:
    return Constant(decode_escapes(re.sub(r"(\\\\)|\\([$@/#`])", r"\1\2", text), "printf"))
