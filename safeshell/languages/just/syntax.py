"""The tokens and the expressions of just."""

from __future__ import annotations

import re
from textwrap import dedent

from safeshell.base import limits
from safeshell.languages.just.tree import Expression, Name, Operation, Text

TOKEN = re.compile(
    r"""  [xf]? (?: '''.*?''' | \"\"\" (?:[^\\]|\\.)*? \"\"\" | '[^']*' | " (?:[^"\\]|\\.)*+ " )
        | ```.*?``` | `[^`]*`
        | [A-Za-z_][\w-]*
        | := | :: | == | != | =~ | !~ | && | \|\| | .""",
    re.VERBOSE | re.DOTALL,
)
BLANKS = re.compile(r"(?:[ \t]|\\\n|#[^\n]*)*+")
BLANKS_AND_BREAKS = re.compile(r"(?:\s|\\\n|#[^\n]*)*+")
STRING_START = re.compile(r"""[xf]?['"]""")
ESCAPE = re.compile(r"\\(u\{[0-9a-fA-F]{1,5}\}|.)", re.DOTALL)
ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "\n": ""}
COMPARISONS = ("==", "!=", "=~", "!~")
OPENERS = ("(", "[", "{")
CLOSERS = (")", "]", "}")


class ParseError(Exception):
    pass


class Parser:
    """Reads tokens from `position` on. Inside brackets, a line break is only a blank."""

    def __init__(self, text: str, position: int = 0, brackets: int = 0) -> None:
        self.text = text
        self.position = position
        self.brackets = brackets
        self._depth = 0

    def _next(self) -> re.Match[str] | None:
        blanks = (BLANKS_AND_BREAKS if self.brackets else BLANKS).match(self.text, self.position)
        return TOKEN.match(self.text, blanks.end() if blanks else self.position)

    def peek(self) -> str:
        found = self._next()
        return found[0] if found else "\n"

    def take(self) -> str:
        found = self._next()
        self.position = found.end() if found else len(self.text)
        token = found[0] if found else "\n"
        self.brackets += (token in OPENERS) - (token in CLOSERS)
        return token

    def accept(self, token: str) -> bool:
        return self.peek() == token and bool(self.take())

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise ParseError

    def at_name(self) -> bool:
        token = self.peek()
        return token.replace("-", "_").isidentifier() and token[0] != "-"

    def name(self) -> str:
        if not self.at_name():
            raise ParseError
        return self.take()

    def expression(self) -> Expression:
        self._depth += 1
        if self._depth > limits.NESTING:
            raise limits.LimitError(f"more than {limits.NESTING} levels of nesting in a justfile")
        choices = [self._conjunction()]
        while self.accept("||"):
            choices.append(self._conjunction())
        self._depth -= 1
        return _combined("||", choices)

    def _conjunction(self) -> Expression:
        parts = [self._comparison()]
        while self.accept("&&"):
            parts.append(self._comparison())
        return _combined("&&", parts)

    def _comparison(self) -> Expression:
        left = self._sum()
        return Operation(self.take(), [left, self._sum()]) if self.peek() in COMPARISONS else left

    def _sum(self) -> Expression:
        """Terms joined by `+`, or by `/`, which puts a slash between them and may also come first."""
        terms: list[Expression] = []
        while True:
            if self.accept("/"):
                terms.append(Text("/"))
                continue
            terms.append(self._conditional() if self.accept("if") else self.value())
            if self.peek() != "/" and not self.accept("+"):
                return _combined("+", terms)

    def _conditional(self) -> Expression:
        condition = self.expression()
        then = self._block()
        self.expect("else")
        return Operation("if", [condition, then, self.expression() if self.peek() == "if" else self._block()])

    def _block(self) -> Expression:
        self.expect("{")
        inner = self.expression()
        self.expect("}")
        return inner

    def value(self) -> Expression:
        token = self.peek()
        if len(token) > 1 and STRING_START.match(token):
            return _string(self.take())
        if len(token) > 1 and token.startswith("`"):
            return Operation("`", [Text(_content(self.take()))])
        if self.accept("("):
            inner = self.expression()
            self.expect(")")
            return inner
        name = self.name()
        return Operation(name, self.sequence(")")) if self.accept("(") else Name(name)

    def sequence(self, closer: str) -> list[Expression]:
        items = []
        while not self.accept(closer):
            items.append(self.expression())
            if self.peek() != closer:
                self.expect(",")
        return items


def _combined(operator: str, operands: list[Expression]) -> Expression:
    return Operation(operator, operands) if len(operands) > 1 else operands[0]


def _content(quoted: str) -> str:
    """What stands between the quotes. Between triple ones, it loses its indentation and its first line break."""
    triple = quoted[0] * 3
    if not quoted.startswith(triple):
        return quoted[1:-1]
    return dedent(quoted.removeprefix(triple).removesuffix(triple)).removeprefix("\n")


def _unescaped(found: re.Match[str]) -> str:
    escape = found[1]
    return chr(int(escape[2:-1], 16)) if len(escape) > 1 else ESCAPES.get(escape, escape)


def _string(token: str) -> Expression:
    quoted = token.lstrip("xf")
    text = ESCAPE.sub(_unescaped, _content(quoted)) if quoted[0] == '"' else _content(quoted)
    if token[0] == "f":
        return Operation("+", fragments(text))
    return Operation("x", [Text(text)]) if token[0] == "x" else Text(text)


def fragments(text: str) -> list[Expression]:
    """Text with `{{ expressions }}`, as plain pieces and expressions in turn. `{{{{` is two plain braces."""
    found: list[Expression] = []
    plain = []
    start = 0
    while (opening := text.find("{{", start)) >= 0:
        plain.append(text[start:opening])
        if text.startswith("{{{{", opening):
            plain.append("{{")
            start = opening + len("{{{{")
            continue
        parser = Parser(text, opening + len("{{"), brackets=2)
        try:
            inner = parser.expression()
            parser.expect("}")
            parser.expect("}")
            start = parser.position
        except ParseError:
            written, closed, _ = text[opening:].partition("}}")
            inner = Operation(written + closed, [])  # No function has this name, so its value is unknown.
            start = opening + len(written + closed)
        found += [Text("".join(plain)), inner]
        plain = []
    return [*found, Text("".join(plain) + text[start:])]
