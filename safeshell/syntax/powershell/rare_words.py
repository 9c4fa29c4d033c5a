"""Escapes, braced variables, here-strings, and the `$(…)` within a string."""

from __future__ import annotations

from safeshell.syntax.powershell.words import Parts
from safeshell.syntax.tokens import END, marking

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.syntax.powershell.nodes import Expression, Quote
    from safeshell.syntax.powershell.words import WordReader

_ESCAPES = {"0": "\0", "a": "\a", "b": "\b", "e": "\x1b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_LONGEST_UNICODE_ESCAPE = len("`u{10FFFF}")
_CHARACTERS_FOR_A_TOKEN = 100  # Nested strings are copied once for each level, which counts as work.
_LAST_CODE = 0x10FFFF
_IN_BRACES = marking("`{}" + END)
_IN_EMBEDDED = marking('()`"' + END)
_IN_HERE_STRING = marking("`$\n" + END)


def read_escape(reader: WordReader, pos: int) -> tuple[str, int]:
    """What the backtick at `pos` and its character stand for, and their end."""
    if reader.shape[pos + 1] == END:
        return "`", pos + 1
    char = reader.text[pos + 1]
    if char != "u":
        return _ESCAPES.get(char, char), pos + 2
    close = reader.text.find("}", pos, pos + _LONGEST_UNICODE_ESCAPE)
    digits = reader.text[pos + len("`u{") : close] if close >= 0 and reader.shape[pos + 2] == "{" else ""
    if not digits or digits.strip("0123456789abcdefABCDEF") or int(digits, 16) > _LAST_CODE:
        raise reader.error("bad Unicode escape", pos)
    from safeshell.base.holes import without_holes  # lazy

    return without_holes(chr(int(digits, 16))), close + 1


def read_braced_name(reader: WordReader, start: int) -> tuple[str, int]:
    """The name in the `${…}` at `start`, and the end of the braces."""
    pieces = []
    pos = start + len("${")
    while True:
        reader.count()
        end = reader.find(_IN_BRACES, pos)
        pieces.append(reader.text[pos:end])
        if reader.shape[end] == "}":
            return "".join(pieces), end + 1
        if reader.shape[end] != "`":
            raise reader.error("missing the closing `}`", start)
        escaped, pos = read_escape(reader, end)
        pieces.append(escaped)


def add_embedded(reader: WordReader, parts: Parts, expands: bool, in_here_string: bool) -> int:
    """Add the `$(…)` at the position in a string or a bareword. Gives its end."""
    start = reader.pos
    end, dropped = _embedded_end(reader, in_here_string)
    if not expands:
        parts.copy(start, end)
        return end
    reader.count((end - start) // _CHARACTERS_FOR_A_TOKEN)
    inner = _reader_without(reader, start, end, dropped)
    inner.descend()
    parts.add(reader.place(inner.subexpression(), start, end))
    reader.pieces = inner.pieces
    return end


def _embedded_end(reader: WordReader, in_here_string: bool) -> tuple[int, list[int]]:
    """The end of the `$(…)` at the position, and the positions of the characters that its parser won't see.

    pwsh finds the end by counting parentheses, quoted or not. It takes an escaped or doubled `"` for a plain one.
    """
    start = reader.pos
    pos = start + len("$(")
    dropped: list[int] = []
    unclosed = 1
    while unclosed:
        reader.count()
        pos = reader.find(_IN_EMBEDDED, pos)
        char = reader.shape[pos]
        if char == END:
            raise reader.error("missing the closing `)`", start)
        if char == "(":
            unclosed += 1
        elif char == ")":
            unclosed -= 1
        elif reader.shape[pos + 1] == '"' and not in_here_string:
            dropped.append(pos)
            pos += 1
        pos += 1
    return pos, dropped


def _reader_without(reader: WordReader, start: int, end: int, dropped: list[int]) -> WordReader:
    """A reader for a stretch of the text, less the characters at the `dropped` positions."""
    starts = [start] + [pos + 1 for pos in dropped]
    inner = type(reader)(
        "".join([reader.text[left:right] for left, right in zip(starts, dropped + [end], strict=True)])
    )
    inner.depth = reader.depth
    inner.pieces = reader.pieces
    if dropped:
        from bisect import bisect_left  # lazy

        gaps = [pos - start - earlier for earlier, pos in enumerate(dropped)]
        inner.origin = lambda pos: reader.origin(start + pos + bisect_left(gaps, pos))
    else:
        inner.origin = lambda pos: reader.origin(start + pos)
    return inner


def read_here_string(reader: WordReader) -> Expression:
    start = reader.pos
    shape = reader.shape
    quote: Quote = "@'" if reader.at("@'") else '@"'
    closer = quote[::-1]
    header_end = reader.line_end(start)
    if shape[header_end] == END or shape[start + len(quote) : header_end].strip(" "):
        raise reader.error(f"expected a new line after `{quote}`", start)
    parts = Parts(reader)
    pos = reader.after_character(header_end)
    while not (shape[pos - 1] == "\n" and shape.startswith(closer, pos)):
        end = reader.line_end(pos) if quote == "@'" else reader.find(_IN_HERE_STRING, pos)
        if shape[end] == END:
            raise reader.error(f"missing the closing `{closer}` at the start of a line", start)
        if shape[end] == "\n":
            next_line = reader.after_character(end)
            parts.copy(pos, end if shape.startswith(closer, next_line) else next_line)
            pos = next_line
        else:
            parts.copy(pos, end)
            pos = reader.special(parts, end, in_here_string=True)
            if shape[pos - 1] == "\n" and shape.startswith(closer, pos):
                # After an escaped line end, the closer is text.
                parts.copy(pos, pos + 1)
                pos += 1
    reader.move(pos + len(closer))
    return reader.place(parts.finish(quote), start)
