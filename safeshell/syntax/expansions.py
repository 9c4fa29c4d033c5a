"""Tells the bracketed expansions apart, and reads the arithmetic ones: `$((…))` and `$[…]`."""

from __future__ import annotations

from safeshell.syntax.nodes import Arithmetic, Substitution
from safeshell.syntax.tokens import END
from safeshell.syntax.words import QUOTED_ESCAPES, Context

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.syntax.nodes import Part, Word
    from safeshell.syntax.words import WordReader

_ARITHMETIC = Context(")", pair="()", escapes=QUOTED_ESCAPES, quoted=True)
_OLD_ARITHMETIC = Context("]", pair="[]", escapes=QUOTED_ESCAPES, quoted=True)


def expansion(reader: WordReader, pos: int, context: Context) -> tuple[Part, int]:
    """Read what follows a `$`, from the `{`, `[` or `((` at `pos`. Return it and its end."""
    bracket, inside = reader.text[pos], reader.skip(pos + 1)
    if bracket == "(" and not is_arithmetic(reader, inside + 1):  # as in `$((cd x; ls) | wc)`
        body, end = reader.enclosed(inside, ")")
        return Substitution(body, context.quoted), end
    if bracket == "{" and reader.text[inside] in " \t\n|":  # bash 5.3's `${ command; }`
        body, end = reader.enclosed(inside + 1, "}")
        return Substitution(body, context.quoted), end
    reader.descend()
    part: Part
    if bracket == "{":
        from safeshell.syntax.parameters import ParameterReader  # lazy

        part, end = ParameterReader(reader, inside, context).read()
    elif bracket == "[":
        expression, close = reader.word_at(inside, _OLD_ARITHMETIC)
        part, end = Arithmetic(expression, context.quoted), close + 1
    else:
        expression, end = read_arithmetic(reader, inside + 1)
        part = Arithmetic(expression, context.quoted)
    reader.depth -= 1
    return part, end


def is_arithmetic(reader: WordReader, pos: int) -> bool:
    """Whether the `((` before `pos` closes with `))`, and so is not a subshell in a subshell.

    Counting brackets first, as bash does, spares reading the inside twice, which nesting would make exponential.
    """
    text = reader.text
    outside = reader.depth  # The brackets are counted as nesting, so that they meet its limit.
    open_quote = ""
    while (char := text[pos]) != END:
        if char == "\\" and open_quote != "'" and text[pos + 1] != END:
            pos += 1
        elif open_quote:
            open_quote = "" if char == open_quote else open_quote
        elif char in "'\"`":
            open_quote = char
        elif char == "(":
            reader.descend()
        elif char == ")":
            if reader.depth == outside:
                return text[reader.skip(pos + 1)] == ")"
            reader.depth -= 1
        pos += 1
    reader.depth = outside
    return True  # Nothing closes it, which reading it will report.


def read_arithmetic(reader: WordReader, pos: int) -> tuple[Word, int]:
    """Read from just after `((`. Return the expression and the position after `))`."""
    expression, close = reader.word_at(pos, _ARITHMETIC)
    return expression, close_arithmetic(reader, close)


def close_arithmetic(reader: WordReader, pos: int) -> int:
    """The position after the `))` at `pos`."""
    second = reader.skip(pos + 1)
    if reader.text[pos] + reader.text[second] != "))":
        raise reader.error("expected `))`", pos)
    return second + 1
