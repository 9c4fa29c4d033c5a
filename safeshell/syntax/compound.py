"""Compound commands. Each reader starts at its keyword; `Parser.compound` adds the span and any redirections."""

from __future__ import annotations

from safeshell.syntax.commands import COMPOUNDS, RESERVED
from safeshell.syntax.conditions import conditional
from safeshell.syntax.expansions import close_arithmetic, is_arithmetic, read_arithmetic
from safeshell.syntax.nodes import Background, Calculation, Case, For, Function, If, Not, Sequence, Subshell, While
from safeshell.syntax.words import PATTERN, QUOTED_ESCAPES, Context

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.syntax.commands import Parser
    from safeshell.syntax.nodes import Node, Word

_LOOP_CLAUSE = Context(";)", pair="()", escapes=QUOTED_ESCAPES, quoted=True)


def _group(parser: Parser) -> Node:
    return parser.between("{", "}")


def _parenthesis(parser: Parser) -> Node:
    """A subshell, or `((…))`."""
    second = parser.skip(parser.end)
    if parser.text[second] != "(" or not is_arithmetic(parser, second + 1):
        return Subshell(parser.between("(", ")"))
    expression, end = read_arithmetic(parser, second + 1)
    parser.seek(end)
    return Calculation(expression)


def _if(parser: Parser) -> Node:
    branches: list[tuple[Node, Node]] = [(parser.between("if", "then"), parser.block())]
    while parser.token == "elif":
        branches.append((parser.between("elif", "then"), parser.block()))
    otherwise = parser.block() if parser.accept("else") else None
    parser.expect("fi")
    return If(branches, otherwise)


def _while(parser: Parser) -> Node:
    start, keyword = parser.start, parser.token
    parser.expect(keyword)
    condition: Node = parser.block()
    if keyword == "until":
        condition = parser.place(Not(condition), start, condition.end - parser.offset)
    return While(condition, parser.between("do", "done"))


def _for(parser: Parser) -> Node:
    start, keyword = parser.start, parser.token
    parser.expect(keyword)
    if keyword == "for" and parser.token == "(" and parser.text[second := parser.skip(parser.end)] == "(":
        return _counting_for(parser, start, second + 1)
    return For(_name(parser, parser.word()), parser.loop_words(), parser.loop_body())


def _counting_for(parser: Parser, start: int, pos: int) -> Node:
    """`for ((first; condition; step))`, from just after the brackets. An empty condition is true."""
    clauses: list[Calculation] = []
    for stop in ";;)":
        expression, end = parser.word_at(pos, _LOOP_CLAUSE)
        if parser.text[end] != stop:
            raise parser.error("expected three expressions", end)
        if len(clauses) == 1 and not parser.text[pos:end].strip(" \t\n\\"):
            expression = parser.constant("1", pos, end)
        clauses.append(parser.place(Calculation(expression), pos, end))
        pos = end + 1
    parser.seek(close_arithmetic(parser, end))
    parser.accept(";")
    first, condition, step = clauses
    return Sequence([first, parser.place(While(condition, parser.loop_body(), step), start)])


def _case(parser: Parser) -> Node:
    parser.expect("case")
    case = Case(parser.word(PATTERN), [])
    parser.newlines()
    parser.expect("in")
    parser.newlines()
    while not parser.accept("esac"):
        parser.accept("(")
        patterns = [parser.word(PATTERN)]
        while parser.accept("|"):
            patterns.append(parser.word(PATTERN))
        parser.expect(")")
        start = parser.last
        body = parser.place(Sequence(parser.lines()), start)
        terminator = parser.token if parser.token in (";&", ";;&") else ";;"
        if parser.token != "esac":
            parser.expect(terminator)
            parser.newlines()
        case.arms.append((patterns, body, terminator))
    return case


def _function(parser: Parser) -> Node:
    parser.expect("function")
    name = parser.word()
    body = parser.start
    if parser.accept("(") and not parser.accept(")"):
        parser.seek(body)
    return definition(parser, name)


def definition(parser: Parser, name: Word) -> Node:
    """Read a function's body."""
    parser.newlines()
    if parser.token not in COMPOUNDS:
        raise parser.unexpected("{")
    return Function(_name(parser, name), parser.compound())


def _name(parser: Parser, word: Word) -> str:
    return word.plain or parser.source(word)


def _coproc(parser: Parser) -> Node:
    """A first word names the coprocess only if a compound command follows it."""
    parser.expect("coproc")
    if parser.token not in RESERVED and parser.token.isidentifier():
        name = parser.start
        parser.seek(parser.end)
        if parser.token not in COMPOUNDS:
            parser.seek(name)
    return Background(parser.command())


READERS: dict[str, Callable[[Parser], Node]] = {
    "(": _parenthesis,
    "{": _group,
    "[[": conditional,
    "if": _if,
    "while": _while,
    "until": _while,
    "for": _for,
    "select": _for,
    "case": _case,
    "function": _function,
    "coproc": _coproc,
}
