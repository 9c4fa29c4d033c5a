"""Backslash escapes, as `$'…'`, `echo -e` and `printf` each read them."""

from __future__ import annotations

from safeshell.base.holes import pieces, without_holes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    EscapeStyle = Literal["ansi", "echo", "printf"]

_SURROGATES = range(0xD800, 0xE000)
_LAST_CODE = 0x10FFFF
_LETTERS = dict(zip("abeEfnrtv\\", "\a\b\x1b\x1b\f\n\r\t\v\\", strict=True))
_HEX_WIDTHS = {"x": 2, "u": 4, "U": 8}
_OCTAL = "01234567"
_HEX = "0123456789abcdefABCDEF"


def decode_escapes(text: str, style: EscapeStyle) -> str:
    """Decode `text` as "ansi" (`$'…'`), "echo" (`echo -e`, `printf %b`) or "printf" (a format) does.

    Escaped bytes that form UTF-8 become characters, and others surrogates, as in file names. "echo" stops at `\\c`,
    and takes octal with or without the leading zero, since shells differ.
    """
    if "\\" not in text:
        return text
    parts, pos = [], 0
    while (found := text.find("\\", pos)) >= 0:
        parts.append(text[pos:found])
        if style == "echo" and text.startswith("c", found + 1):
            break
        piece, pos = _escape(text, found + 1, style)
        parts.append(piece)
    else:
        parts.append(text[pos:])
    decoded = "".join([_as_characters(run) if kind is None else run for kind, run in pieces("".join(parts))])
    return decoded.partition("\0")[0] if style == "ansi" else decoded


def _as_characters(text: str) -> str:
    try:
        return without_holes(text.encode("utf-8", "surrogateescape").decode("utf-8", "surrogateescape"))
    except UnicodeEncodeError:
        return text  # It came with a surrogate that stands for no byte.


def _escape(text: str, pos: int, style: EscapeStyle) -> tuple[str, int]:
    """Decode the escape whose backslash is before `pos`, and return it with its end."""
    char, after = text[pos : pos + 1], pos + 1
    if char in _LETTERS:
        return _LETTERS[char], after
    if char in ("'", '"', "?") and style != "echo":
        return char, after
    if char == "c" and style == "ansi" and after < len(text):
        return _control(text, after)
    if digits := _digits(text, pos, _OCTAL, 4 if style == "echo" and char == "0" else 3):
        return _byte(int(digits, 8)), pos + len(digits)
    if char == "x" and style == "ansi" and text.startswith("{", after):
        return _braced_byte(text, after + 1)
    if digits := _digits(text, after, _HEX, _HEX_WIDTHS.get(char, 0)):
        code = int(digits, 16)
        return _byte(code) if char == "x" else _character(code), after + len(digits)
    return "\\", pos


def _control(text: str, pos: int) -> tuple[str, int]:
    """The X of `\\cX`, as its control character. A backslash there may be doubled."""
    code = 0x7F if text[pos] == "?" else ord(text[pos]) & 0x1F
    return chr(code), pos + (2 if text.startswith("\\\\", pos) else 1)


def _braced_byte(text: str, start: int) -> tuple[str, int]:
    """The digits of `\\x{…}`, of which the last two count. The closing brace may be missing."""
    end = start
    while _digits(text, end, _HEX, 1):
        end += 1
    byte = _byte(int(text[start:end][-2:] or "0", 16))
    return byte, end + 1 if text.startswith("}", end) else end


def _character(code: int) -> str:
    """Surrogates are no characters."""
    return without_holes(chr(code)) if code <= _LAST_CODE and code not in _SURROGATES else "\ufffd"


def _digits(text: str, pos: int, alphabet: str, width: int) -> str:
    window = text[pos : pos + width]
    return window[: len(window) - len(window.lstrip(alphabet))]


def _byte(value: int) -> str:
    return bytes([value & 0xFF]).decode("ascii", "surrogateescape")
