"""`[[ … ]]`, which becomes the same AndOr and Not nodes as a list of commands."""

from __future__ import annotations

from safeshell.syntax.nodes import AndOr, Not, Test
from safeshell.syntax.tokens import BREAKS
from safeshell.syntax.words import PATTERN, Context

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.syntax.commands import Parser
    from safeshell.syntax.nodes import Node, Word

_UNARY = frozenset("-" + letter for letter in "abcdefghknoprstuvwxzGLNORS")
_BINARY = frozenset("= == != =~ < > -eq -ne -lt -le -gt -ge -nt -ot -ef".split())
_REGEX = Context(BREAKS.replace("(", "").replace("|", ""), pair="()")


def conditional(parser: Parser) -> Node:
    parser.expect("[[")
    expression = _chain(parser, "||")
    parser.expect("]]")
    return expression


def _chain(parser: Parser, operator: str) -> Node:
    """Unlike between commands, `&&` binds more tightly than `||` here."""
    parser.newlines()
    start = parser.start
    terms: list[Node] = []
    while not terms or parser.accept(operator):
        terms.append(_chain(parser, "&&") if operator == "||" else _term(parser))
    first, *rest = terms
    return parser.place(AndOr(first, [(operator, term) for term in rest]), start) if rest else first


def _term(parser: Parser) -> Node:
    parser.newlines()
    parser.descend()
    start, operator = parser.start, parser.token
    term: Node
    if parser.accept("!"):
        term = Not(_term(parser))
    elif parser.accept("("):
        term = _chain(parser, "||")
        parser.expect(")")
    elif operator in _UNARY:
        parser.expect(operator)
        term = Test(operator, [_operand(parser)])
    else:
        term = _comparison(parser)
    parser.depth -= 1
    parser.place(term, start)
    parser.newlines()
    return term


def _comparison(parser: Parser) -> Test:
    left = _operand(parser)
    operator = parser.token
    if operator not in _BINARY:
        return Test("-n", [left])
    parser.expect(operator)
    if operator == "=~" and parser.token[0] in "(|":
        return Test(operator, [left, parser.rest_of_word([], parser.start, parser.start, _REGEX)])
    return Test(operator, [left, _operand(parser, _REGEX if operator == "=~" else PATTERN)])


def _operand(parser: Parser, context: Context = PATTERN) -> Word:
    if parser.token == "]]":
        raise parser.unexpected()
    return parser.word(context)
