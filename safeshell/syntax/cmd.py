"""One statement of cmd.exe as a tree. `%VAR%` has been expanded already, as cmd does that before it parses.

A command keeps its text and its quotes, since each of cmd's own commands, and each program, splits that itself.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from safeshell.syntax.tokens import Limited

if TYPE_CHECKING:
    from collections.abc import Callable

Operator = Literal["&", "||", "&&", "|"]
LOOSEST_FIRST: tuple[Operator, ...] = ("&", "||", "&&", "|")
OPERATOR = re.compile(r"&&?|\|\|?")
BLANKS = re.compile(r"[ \t,;=]*")
BEFORE_COMMAND = re.compile(r"[ \t,;=@]*")
KEYWORD = re.compile(r"(if|for|rem)(?=[ \t,;=/]|$)", re.IGNORECASE)
ELSE = re.compile(r"else(?=[ \t(]|$)", re.IGNORECASE)
EQUALS = re.compile(r"\s*==")
OWN_WORD = re.compile(r'(?:[^" \t,;=]|"[^"]*"?)+')
REDIRECTION = re.compile(r"((?<![^ \t,;=&|()\"])\d)?(>>|>|<)(&\d)?")
PLAIN = re.compile(r'[^"^&|<>() \t,;=\d]+|"[^"]*"?|.', re.DOTALL)
DELIMITERS = " \t,;="
UNARY_TESTS = ("exist", "defined", "errorlevel", "cmdextversion")
COMPARISONS = ("equ", "neq", "lss", "leq", "gtr", "geq")


class MalformedError(Exception):
    """cmd refuses the statement, and stops."""


@dataclass
class Redirection:
    fd: str
    operator: str
    target: str  # a word, or another descriptor as `&1`


@dataclass
class Simple:
    text: str
    redirections: list[Redirection] = field(default_factory=list)


@dataclass
class Block:
    commands: list[Node]
    redirections: list[Redirection] = field(default_factory=list)


@dataclass
class Chain:
    operator: Operator
    commands: list[Node]


@dataclass
class Condition:
    test: str  # "==", or one of UNARY_TESTS or COMPARISONS
    left: str
    right: str
    is_negated: bool
    ignores_case: bool


@dataclass
class If:
    condition: Condition
    then: Node
    otherwise: Node | None


@dataclass
class For:
    switches: list[str]
    setting: str  # the root of /r, or the options of /f
    variable: str
    items: str
    body: Node


Node = Simple | Block | Chain | If | For


def parse(next_line: Callable[[], str | None]) -> Node:
    """Reads as many lines as the statement has. `next_line` gives None after the last."""
    return _Parser(next_line).chain()


def own_words(text: str) -> list[str]:
    """As cmd's own commands split their text. The quotes stay."""
    return OWN_WORD.findall(text)


def unquoted(word: str) -> str:
    return word.replace('"', "")


class _Parser(Limited):
    def __init__(self, next_line: Callable[[], str | None]) -> None:
        self.next_line = next_line
        self.line = next_line() or ""
        self.at = 0
        self.blocks = 0  # that are open, so that `)` ends a command

    def peek(self) -> str:
        return self.line[self.at : self.at + 1]

    def take(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self.line, self.at)
        if not match or not match[0]:
            return ""
        self.count()
        self.at = match.end()
        return match[0]

    def advance(self) -> bool:
        """Goes to the next line, if there is one."""
        line = self.next_line()
        self.line = line or ""
        self.at = 0
        return line is not None

    def chain(self, level: int = 0) -> Node:
        if level == len(LOOSEST_FIRST):
            return self.command()
        operator = LOOSEST_FIRST[level]
        commands = [self.chain(level + 1)]
        while (match := OPERATOR.match(self.line, self.at)) and match[0] == operator:
            self.at = match.end()
            commands.append(self.chain(level + 1))
        return Chain(operator, commands) if len(commands) > 1 else commands[0]

    def command(self) -> Node:
        self.take(BEFORE_COMMAND)
        self.descend()
        redirections = self.redirections()
        keyword = self.take(KEYWORD).lower()
        node: Node
        if keyword == "rem" or self.peek() == ":" or (self.peek() == ")" and not self.blocks):
            self.at = len(self.line)  # A remark, a label and a stray bracket all take the rest of their line.
            node = Simple("", redirections)
        elif keyword:
            node = self.condition() if keyword == "if" else self.loop()
        elif self.peek() == "(":
            node = Block(self.block(), redirections + self.redirections())
        else:
            node = self.simple(redirections)
        self.depth -= 1
        return node

    def block(self) -> list[Node]:
        self.at += 1
        self.blocks += 1
        commands = [self.chain()]
        while self.peek() != ")":
            if not self.peek() and not self.advance():
                raise MalformedError("a bracket is not closed")
            commands.append(self.chain())
        self.blocks -= 1
        self.at += 1
        return commands

    def simple(self, redirections: list[Redirection]) -> Simple:
        pieces = [self.text_until("")]
        while found := self.redirections():
            redirections += found
            pieces.append(self.text_until(""))
        return Simple(" ".join(pieces), redirections)

    def redirections(self) -> list[Redirection]:
        found = []
        self.take(BLANKS)
        while match := REDIRECTION.match(self.line, self.at):
            self.at = match.end()
            fd, operator, other = match.groups()
            found.append(Redirection(fd or ("0" if operator == "<" else "1"), operator, other or self.word()))
            self.take(BLANKS)
        return found

    def text_until(self, ends: str) -> str:
        """Up to an operator, a redirection or one of `ends`, outside quotes. Carets are taken out."""
        ends += "&|)" if self.blocks else "&|"
        pieces = []
        while self.peek() and self.peek() not in ends and not REDIRECTION.match(self.line, self.at):
            piece = self.take(PLAIN)
            if piece == "^":
                if not self.peek():
                    self.advance()
                piece = self.peek()
                self.at += len(piece)
            pieces.append(piece)
        return "".join(pieces)

    def word(self, ends: str = "") -> str:
        self.take(BLANKS)
        return self.text_until(DELIMITERS + ends)

    def condition(self) -> If:
        modifiers = []
        while (left := self.word()).lower() in ("/i", "not"):
            modifiers.append(left.lower())
        if left.lower() in UNARY_TESTS:
            test = left.lower()
        elif EQUALS.match(self.line, self.at):
            test = "=="
        elif (test := self.word().lower()) not in COMPARISONS:
            raise MalformedError("an `if` has no condition")
        condition = Condition(test, left, self.word(), "not" in modifiers, "/i" in modifiers)
        then = self.chain()  # All that follows on the line depends on the condition.
        return If(condition, then, self.chain() if self.take(ELSE) else None)

    def loop(self) -> For:
        words = []
        while (word := self.word("(")) and word.lower() != "in":
            words.append(word)
        self.take(BLANKS)
        if not words or not words[-1].startswith("%") or self.peek() != "(":
            raise MalformedError("a `for` has no variable or no set")
        items = self.items()
        if self.word("(").lower() != "do":
            raise MalformedError("a `for` has no `do`")
        *options, variable = words
        switches = [option.lower() for option in options if option.lower() in ("/d", "/r", "/f", "/l")]
        setting = " ".join([option for option in options if option.lower() not in switches])
        return For(switches, unquoted(setting), variable[-1], items, self.chain())

    def items(self) -> str:
        self.at += 1
        pieces = [self.text_until(")")]
        while self.peek() != ")":
            if self.peek():  # cmd wants a caret before an operator here. Without one, it is read as meant.
                pieces.append(self.peek())
                self.at += 1
            elif self.advance():
                pieces.append(" ")
            else:
                raise MalformedError("a bracket is not closed")
            pieces.append(self.text_until(")"))
        self.at += 1
        return "".join(pieces).strip()
