"""Text with parts that we can't know.

Every value is a plain `str`. An unknown part is a *hole*: its label, spelt in private-use characters from a block that
stands for its kind. No parser gives those characters a meaning, so a hole keeps its reason and its taint through
joining, splitting, pipes, files, `eval` and other languages, and none of them needs to know about it.
"""

from __future__ import annotations

import codecs

UNKNOWN = 0  # any text; the label says where it comes from
NAME = 1  # a number, a date or the like: never a path or an option
UNSET = 2  # an unset variable, so really empty; the label is its name
ABSENT = 3  # the same, as a whole unquoted word, which the shell drops
DECODED = 4  # what a program that we don't model made of its input
DOWNLOADED = 5  # the label is the URL or the program
SOCKET = 6  # what the other end of a raw connection sends
SESSION = 7  # what an interactive shell answers
SECRET = 8  # the label names the file or the variable
ENVIRONMENT = 9  # the rest of a dumped environment

TAINTS = (DECODED, DOWNLOADED, SOCKET, SESSION, SECRET, ENVIRONMENT)

LONGEST_LABEL = 80  # characters

# The holes have Unicode's last 4,096 characters to themselves, far above those that fonts use for symbols. Of such a
# character, four bits are the hole's kind, and the low byte is one byte of its label in UTF-8. A zero byte ends the
# label, which keeps neighbours apart.
FIRST_CODE = 0x10F000
_, _PLANE, _FIRST_BLOCK, _ = FIRST_CODE.to_bytes(4)
_EXACT = chr(FIRST_CODE + (SECRET << 8) + 1)  # ends the label of an exact secret
_LEAD_BYTES = b"\xf4\x8f"  # In UTF-8, they start those characters and no others.
_LONGEST_HOLE = 400  # above any real one, as a character of a label has up to four bytes
# For `translate`: 1 for the bytes that a hole's characters have, and 0 for others.
_MARK_PLANE = bytes(_PLANE) + b"\1" * (256 - _PLANE)
_MARK_BLOCKS = bytes(_FIRST_BLOCK) + b"\1" * (256 - _FIRST_BLOCK)


def unknown(label: str, kind: int = UNKNOWN) -> str:
    """A hole."""
    block = FIRST_CODE + (kind << 8)
    spelling = show(label)[:LONGEST_LABEL].encode(errors="replace") + b"\0"
    return "".join([chr(block + byte) for byte in spelling])


def exact_secret(label: str) -> str:
    """A hole that stands for just one secret's own characters. Among `taints` it is an ordinary SECRET hole."""
    hole = unknown(label, SECRET)
    return hole[:-1] + _EXACT + hole[-1]


def is_known(text: str) -> bool:
    return text.isascii() or _LEAD_BYTES not in text.encode(errors="surrogatepass")


def pieces(text: str) -> list[tuple[int | None, str]]:
    """The text cut into its known runs, of kind None, and its holes."""
    if is_known(text):
        return [(None, text)]
    # A loop over the characters would be slow. UTF-32 gives each four bytes, so every fourth byte makes a column that
    # has one entry for each character, and that `find` can search.
    encoded = _utf_32(text)
    label_bytes = encoded[0::4]
    blocks = encoded[1::4]
    in_plane = int.from_bytes(encoded[2::4].translate(_MARK_PLANE))
    in_hole = (in_plane & int.from_bytes(blocks.translate(_MARK_BLOCKS))).to_bytes(len(text))
    found: list[tuple[int | None, str]] = []
    start = 0
    while start < len(text):
        if in_hole[start]:
            # A hole that was cut short has no zero byte, and ends where known text starts.
            known = _find(in_hole, 0, start, start + _LONGEST_HOLE)
            end = _find(label_bytes, 0, start, known - 1) + 1
            found.append((blocks[start] - _FIRST_BLOCK, text[start:end]))
        else:
            end = _find(in_hole, 1, start, len(text))
            found.append((None, text[start:end]))
        start = end
    return found


def _utf_32(text: str) -> bytes:
    return codecs.utf_32_le_encode(text, "surrogatepass")[0]  # `str.encode` would first import a module for it.


def _find(column: bytes, value: int, start: int, stop: int) -> int:
    """Where the value first stands from `start` on, or else `stop`."""
    index = column.find(value, start, stop)
    return stop if index < 0 else index


def _lacks(text: str, kinds: tuple[int, ...]) -> bool:
    """A quick test that spares most texts the cutting. It may say no in vain, and does so if no kind is named."""
    blocks = _utf_32(text)[1::4] if kinds else b""
    for kind in kinds:
        if _FIRST_BLOCK + kind in blocks:
            return False
    return bool(kinds)


def _label(hole: str) -> str:
    return _utf_32(hole)[0::4].rstrip(b"\0\1").decode(errors="replace")


def labels(text: str, *kinds: int) -> list[str]:
    """The labels of the holes of these kinds, or of all holes, each once."""
    if is_known(text) or _lacks(text, kinds):
        return []
    holes = (piece for kind, piece in pieces(text) if kind is not None and (not kinds or kind in kinds))
    return [_label(hole) for hole in dict.fromkeys(holes)]


def fill(text: str, filler: str, *kinds: int) -> str:
    """The text with `filler` for each hole of these kinds, or for every hole."""
    if is_known(text):
        return text
    if _lacks(text, kinds):
        return str(text)
    return "".join([piece if kind is None or (kinds and kind not in kinds) else filler for kind, piece in pieces(text)])


def without_holes(text: str) -> str:
    """Text from outside. A character that would pass for part of a hole is spelt as its bytes instead.

    Those are surrogates, as for any byte that isn't UTF-8, so a path still leads to the same file.
    """
    if is_known(text):
        return text
    return "".join([piece if kind is None else _as_bytes(piece) for kind, piece in pieces(text)])


def _as_bytes(text: str) -> str:
    return text.encode().decode("ascii", "surrogateescape")


def lines_of(text: str) -> list[str]:
    """The lines as a text tool sees them. `str.splitlines` also cuts at carriage returns, form feeds and more."""
    return text.removesuffix("\n").split("\n") if text else []


def actual(text: str) -> str:
    """What the shell would really have: unset variables are empty."""
    return text if text.isascii() else fill(text, "", UNSET, ABSENT)


def taints(text: str) -> str:
    """Only the holes that must be followed wherever the text flows."""
    if is_known(text) or _lacks(text, TAINTS):
        return ""
    return "".join({piece.replace(_EXACT, ""): None for kind, piece in pieces(text) if kind in TAINTS})


def derived(label: str, source: str | None) -> str:
    """What the program `label` makes of `source` in a way that we don't model. Taints carry over."""
    if not source:
        return unknown(label)
    return taints(source) or unknown(label, DECODED)


def quote(text: str) -> str:
    """The text as one shell word, holes included."""
    return "'" + text.replace("'", "'\\''") + "'"


def show(text: str) -> str:
    """For people: each hole as its label in angle brackets."""
    if is_known(text):
        return text
    return "".join([piece if kind is None else f"<{_label(piece)}>" for kind, piece in pieces(text)])


SOME_NUMBER = unknown("a number", NAME)
UNREAD = unknown("a file's content")
MAYBE = unknown("text that the code writes only in some cases")  # It hides nothing: it stands beside that text.
