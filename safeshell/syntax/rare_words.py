"""Parts of words that few commands have, kept apart from `words` so that the others needn't load them."""

from __future__ import annotations

from safeshell.syntax.escapes import decode_escapes
from safeshell.syntax.heredocs import ends_in_escape, read_document
from safeshell.syntax.nodes import Literal, Substitution
from safeshell.syntax.tokens import BREAKS
from safeshell.syntax.words import DOUBLE_QUOTED, WORD, last_unquoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.syntax.nodes import Part, Word
    from safeshell.syntax.words import Context, WordReader

_QUALIFIER_CHARS = frozenset("./@=*%^-,:[]0123456789NDFGLMOTUachkmnortwx")
# Starts that are more likely to be zsh's qualifiers than an extglob's branch.
_QUALIFIER_STARTS = (*"./@^:ND", "-.", "-/", "om", "Om", "oL", "OL", "m-", "m+", "L+", "L-")


def with_parentheses(reader: WordReader, parts: list[Part], start: int, pos: int, context: Context) -> Word:
    """Finish a word that has reached a `(`, which may open zsh's qualifiers or an extglob, or be the next token."""
    qualifiers = ""
    while reader.text[pos] == "(":
        if context is WORD and (qualifiers := _qualifiers(reader, parts, pos)):
            pos += len(f"({qualifiers})")
            break
        end = reader.group(parts, pos)
        if end == pos:
            break
        pos = reader.read(parts, end, context)
    word = reader.join(parts, start, pos)
    if qualifiers:
        word.qualifiers = qualifiers
        word.plain = None
    reader.seek(pos)
    return word


def _qualifiers(reader: WordReader, parts: list[Part], pos: int) -> str:
    """zsh's glob qualifiers at `pos`. Those that run code, `e` and `+name`, are left to fail or be an extglob."""
    end = reader.breaks.find(1, pos + 1)
    inside = reader.text[pos + 1 : end]
    ends_the_word = reader.text[end] == ")" and reader.text[end + 1] in BREAKS
    follows_a_glob = bool(parts) and not last_unquoted(parts).endswith(("+", "@", "!", "="))
    if not (ends_the_word and follows_a_glob and inside.startswith(_QUALIFIER_STARTS)):
        return ""
    adds_only_counts = all(piece[:1].isdigit() for piece in inside.split("+")[1:])
    return inside if adds_only_counts and _QUALIFIER_CHARS.issuperset(inside.replace("+", "")) else ""


def weakly_quoted(reader: WordReader, parts: list[Part], start: int, end: int, context: Context) -> None:
    """Read `'…'` in "${x:-'…'}", in arithmetic or in an index, where quotes pair up but stop no substitution."""
    with_quotes = reader.text[start:end]
    inside = with_quotes[1:-1]
    if not context.escapes:  # an index
        if "$(" in inside or "`" in inside:
            parts += read_document(reader.inner(inside, start + 1)).parts
        else:
            reader.literal(parts, inside, True, start, end)
    elif "$" in inside or "`" in inside:
        parts += read_document(reader.inner(with_quotes, start)).parts
    else:
        reader.literal(parts, with_quotes, context.quoted, start, end)


def ansi_quoted(reader: WordReader, pos: int) -> tuple[Literal, int]:
    """Read `$'…'` from its quote. Return it and its end."""
    close = _closing(reader, pos)
    return Literal(decode_escapes(reader.text[pos + 1 : close], "ansi"), True), close + 1


def read_backticks(reader: WordReader, pos: int, context: Context) -> tuple[Substitution, int]:
    close = _closing(reader, pos)
    text = _unescape_backticks(reader.text[pos + 1 : close], context is DOUBLE_QUOTED)
    return Substitution(reader.inner(text, pos + 1).script(), context.quoted), close + 1


def _unescape_backticks(text: str, double_quoted: bool) -> str:
    """Turn what stands between backticks into the script that it means."""
    pieces = [piece.replace("\\\n", "").replace("\\$", "$").replace("\\`", "`") for piece in text.split("\\\\")]
    return "\\".join(piece.replace('\\"', '"') if double_quoted else piece for piece in pieces)


def _closing(reader: WordReader, pos: int) -> int:
    """Where the quote at `pos` next occurs unescaped."""
    quote, previous = reader.text[pos], pos
    while (found := reader.text.find(quote, previous + 1)) >= 0:
        if not ends_in_escape(reader.text[previous:found]):
            return found
        previous = found
    raise reader.error("missing the closing " + ("backtick" if quote == "`" else "`'`"), pos)
