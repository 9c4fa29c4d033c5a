"""The bodies of here-documents, which start on the line after their operator."""

from __future__ import annotations

from safeshell.syntax.nodes import Arithmetic, Literal, Parameter, Script, Substitution, Word
from safeshell.syntax.tokens import END, ParseError
from safeshell.syntax.words import Context

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.syntax.commands import Parser
    from safeshell.syntax.nodes import Part
    from safeshell.syntax.words import WordReader

_DOCUMENT = Context(END, quotes="", escapes="$`\\", quoted=True)


def read_body(parser: Parser, start: int, marker: Word, strip_tabs: bool) -> tuple[Word, int]:
    """Read from `start` to the line that `marker` names, or to the end. Return the body and where to go on."""
    delimiter, quoted = _delimiter(parser, marker)
    lines = []
    pos = start
    resume = parser.size
    while pos < parser.size:
        line, end = _line(parser, pos, quoted)
        if strip_tabs:
            line = line.lstrip("\t")
        if line == delimiter:
            resume = min(end + 1, parser.size)
            break
        # Inside `$( )`, bash also stops at `EOF)`, and reads the rest of that line as commands.
        if parser.closer == ")" and line.startswith(delimiter) and ")" in line[len(delimiter) :]:
            resume = end - len(line) + len(delimiter)
            break
        lines.append(line + "\n")
        pos = min(end + 1, parser.size)
    body = "".join(lines)
    if quoted or not ("$" in body or "`" in body or "\\" in body):
        return parser.constant(body, start, pos, quoted=True), resume
    # The last line gains a newline if it had none, which must not push a span past the end of the text.
    overshoots = start + len(body) > parser.size
    word = read_document(parser.inner(body, start - 1 if overshoots else start))
    return parser.place(word, word.start - parser.offset, pos), resume


def read_document(reader: WordReader) -> Word:
    """Read the whole text as an unquoted body. An expansion that can't be read becomes a script with an error."""
    parts: list[Part] = []
    try:
        pos = reader.read(parts, 0, _DOCUMENT)
        if pos < reader.size:
            raise reader.error("unexpected NUL character", pos)
    except ParseError as error:
        start = parts[-1].end - reader.offset if parts else 0
        body = reader.place(Script([]), start, reader.size)
        body.error, body.error_at = error.message, error.at
        parts.append(reader.place(Substitution(body, True), start, reader.size))
    return reader.join(parts or [reader.place(Literal("", True), 0, 0)], 0, reader.size)


def _delimiter(parser: Parser, marker: Word) -> tuple[str, bool]:
    """The marker with its quotes removed and nothing expanded, and whether it had any."""
    pieces = [part.text if isinstance(part, Literal) else parser.source(part) for part in marker.parts]
    quotable = (Literal, Parameter, Substitution, Arithmetic)
    return "".join(pieces), any(isinstance(part, quotable) and part.quoted for part in marker.parts)


def _line(parser: Parser, pos: int, quoted: bool) -> tuple[str, int]:
    """The line at `pos`, joined across continuations unless `quoted`, and where it ends."""
    pieces: list[str] = []
    while True:
        end = parser.line_end(pos)
        piece = parser.text[pos:end]
        if quoted or end == parser.size or not ends_in_escape(piece):
            return "".join(pieces) + piece, end
        pieces.append(piece[:-1])
        pos = end + 1


def ends_in_escape(text: str) -> bool:
    """Whether the backslashes at the end leave one over, to escape what comes next."""
    return (len(text) - len(text.rstrip("\\"))) % 2 == 1
