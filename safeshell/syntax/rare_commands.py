"""Forms that few commands have, kept apart from `commands` so that the others needn't load them."""

from __future__ import annotations

from safeshell.syntax.nodes import Array, Not, Redirect, Redirected, Sequence, Simple, Word
from safeshell.syntax.tokens import BREAKS, END, OPERATORS
from safeshell.syntax.words import INDEX, last_unquoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.syntax.commands import Parser
    from safeshell.syntax.nodes import Node, Part

_TAKE_ARRAYS = frozenset("alias declare eval export let local readonly typeset".split())


def prefixed_pipeline(parser: Parser) -> Node:
    """A pipeline, which may be empty, after any number of `!` and `time`."""
    start = parser.start
    negated = False
    while parser.token in ("!", "time"):
        if parser.accept("!"):
            negated = not negated
        elif not _accept_time(parser):
            break
    body = parser.place(Sequence([]), start) if parser.token in (";", "\n", END) else parser.stages()
    return parser.place(Not(body), start) if negated else body


def _accept_time(parser: Parser) -> bool:
    """Step over the keyword `time`. Options other than -p mean the program, which is what sh would run."""
    keyword = parser.start
    parser.expect("time")
    parser.accept("-p")
    if parser.accept("--") or parser.token[0] != "-":
        return True
    parser.seek(keyword)
    return False


def with_stderr(parser: Parser, stage: Node) -> Node:
    """The stage before the current `|&`, with the `2>&1` that this stands for."""
    if not isinstance(stage, Simple | Redirected):
        stage = parser.place(Redirected(stage, []), stage.start - parser.offset)
    stdout = parser.constant("1", parser.start, parser.end)
    stage.redirects.append(parser.place(Redirect("2", ">&", stdout), parser.start, parser.end))
    return stage


def clobbering(parser: Parser, operator: str) -> str:
    """Step over the `!` of zsh's `>! file`, and give bash's operator. With no word after it, `!` is the file."""
    bang = parser.start
    parser.expect("!")
    if parser.token in OPERATORS or parser.at_redirect():
        parser.seek(bang)
        return operator
    return ">|" if operator == ">" else operator


def with_array(parser: Parser, program: Word, argument: Word) -> Word:
    """An argument that a `(` is attached to, with its array if it is one such as `declare a=(…)`."""
    if program.plain not in _TAKE_ARRAYS or not last_unquoted(argument.parts).endswith("="):
        return argument
    return parser.place(Word([*argument.parts, read_array(parser)], None), argument.start - parser.offset)


def read_array(parser: Parser) -> Array:
    start = parser.start
    items = []
    parser.expect("(")
    parser.newlines()
    while not parser.accept(")"):
        items.append(_keyed_item(parser) if parser.token[0] == "[" else parser.word())
        parser.newlines()
    if parser.text[parser.skip(parser.last)] not in BREAKS:
        raise parser.error("unexpected text after an array", parser.last)
    return parser.place(Array(items), start)


def _keyed_item(parser: Parser) -> Word:
    """`[a key]=value` is one item."""
    parts: list[Part] = []
    start = parser.start
    return parser.rest_of_word(parts, start, parser.bracketed(parts, start, INDEX))
