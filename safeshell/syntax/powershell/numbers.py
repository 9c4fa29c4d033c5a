"""Numbers other than a few plain digits: `-1`, `0x1F`, `0b11`, `1.5e3`, `7ul`, `2kb`."""

from __future__ import annotations

from safeshell.syntax.powershell.nodes import Number
from safeshell.syntax.powershell.scanner import BREAKS, DIGITS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.syntax.powershell.scanner import Scanner

_BASES = {"0x": 16, "0b": 2}
_DIGITS = {16: DIGITS + "abcdefABCDEF", 10: DIGITS, 2: "01"}
_BITS_OF_A_DIGIT = {16: 4, 2: 1}
_MULTIPLIERS = {"kb": 1 << 10, "mb": 1 << 20, "gb": 1 << 30, "tb": 1 << 40, "pb": 1 << 50}
_SUFFIXES = ("ul", "us", "uy", "u", "l", "s", "y", "d", "n")  # the longer ones first
_WIDTHS = {"y": 8, "uy": 8, "s": 16, "us": 16, "l": 64, "ul": 64, "u": 64}  # in bits
_DECIMAL_LIMIT = 1 << 96
_INFINITY = float("inf")
_MOST_DIGITS = 4000  # Python converts no more than 4,300.


def read_number(reader: Scanner, ends: str) -> Number | None:
    """The number at the position, if there is one that a character of `ends` follows."""
    shape, start = reader.shape, reader.pos
    first = start + 1 if shape[start] in "+-" else start
    base = _BASES.get(shape[first : first + 2].lower(), 10)
    if base == 10:
        end = _decimal_end(shape, first)
    else:
        first += 2
        end = _digits_end(shape, first, base)
    digits = shape[first:end] or "0"
    tail = shape[end : end + len("ulkb")].lower()
    suffix = next((suffix for suffix in _SUFFIXES if tail.startswith(suffix)), "")
    end += len(suffix)
    multiplier = _MULTIPLIERS.get(shape[end : end + 2].lower(), 1)
    if multiplier > 1:
        end += 2
    if shape[end] not in ends:
        return None
    magnitude = _magnitude(digits, base, suffix) if len(digits) <= _MOST_DIGITS else _INFINITY
    value = magnitude * (-multiplier if shape[start] == "-" else multiplier)
    if not _fits(value, base, suffix):
        if ends == BREAKS:  # As an argument, it is a word.
            return None
        raise reader.error("the number is out of range", start)
    reader.move(end)
    return reader.place(Number(value), start)


def _digits_end(shape: str, pos: int, base: int = 10) -> int:
    while shape[pos] in _DIGITS[base]:
        pos += 1
    return pos


def _decimal_end(shape: str, pos: int) -> int:
    """The end of the digits with their fraction and exponent."""
    pos = _digits_end(shape, pos)
    if shape[pos] == "." and shape[pos + 1] != ".":
        pos = _digits_end(shape, pos + 1)
    if shape[pos] in "eE":
        exponent = pos + 2 if shape[pos + 1] in "+-" else pos + 1
        if shape[exponent] in DIGITS:
            return _digits_end(shape, exponent)
    return pos


def _magnitude(digits: str, base: int, suffix: str) -> int | float:
    if base == 10:
        if digits.isdigit():
            return int(digits)
        real = float(digits)
        return real if suffix in ("", "d") or real == _INFINITY else round(real)
    value = int(digits, base)
    # Digits that just fill a signed type are its bits, so 0xFFFFFFFF is -1.
    bits = len(digits) * _BITS_OF_A_DIGIT[base]
    widths = (8, 16, 32, 64) if base == 2 else (32, 64)
    fills = bits == _WIDTHS[suffix] if suffix in _WIDTHS else bits in widths
    if fills and not suffix.startswith("u") and value >> (bits - 1):
        return value - (1 << bits)
    return value


def _fits(value: int | float, base: int, suffix: str) -> bool:
    if suffix.startswith("u"):
        return 0 <= value < 1 << _WIDTHS[suffix]
    if suffix in _WIDTHS or (base == 16 and not suffix):
        limit = 1 << (_WIDTHS[suffix or "l"] - 1)
        return -limit <= value < limit
    return suffix != "d" or abs(value) < _DECIMAL_LIMIT
