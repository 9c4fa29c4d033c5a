"""Text with parts that we can't know.

Every value is a plain `str`. An unknown part is a *hole*: its label, spelt in private-use characters from a block that
stands for its kind. No parser gives those characters a meaning, so a hole keeps its reason and its taint through
joining, splitting, pipes, files, `eval` and other languages, and none of them needs to know about it.
"""

from __future__ import annotations

UNKNOWN = 0  # any text; the label says where it comes from
NAME = 1  # a number, a date or the like: never empty, a path or an option
UNSET = 2  # an unset variable, so really empty; the label is its name
ABSENT = 3  # the same, as a whole unquoted word, which the shell drops
DECODED = 4  # what a program that we don't model made of its input
DOWNLOADED = 5  # the label is the URL or the program
SOCKET = 6  # what the other end of a raw connection sends
SESSION = 7  # what an interactive shell answers
SECRET = 8  # the label names the file or the variable
ENVIRONMENT = 9  # the rest of a dumped environment

TAINTS = (DECODED, DOWNLOADED, SOCKET, SESSION, SECRET, ENVIRONMENT)

_BASE = 0x100000
_PLANES = bytes(16) + b"\1" + bytes(239)
_LONGEST = 400


def unknown(label: str, kind: int = UNKNOWN) -> str:
    """A hole. A zero byte ends it, which keeps neighbours apart."""
    block = _BASE + (kind << 8)
    return "".join([chr(block + byte) for byte in show(label)[:80].encode(errors="replace") + b"\0"])


def is_known(text: str) -> bool:
    return text.isascii() or b"\xf4" not in text.encode(errors="surrogatepass")  # the first byte of any hole


def pieces(text: str) -> list[tuple[int | None, str]]:
    """The text cut into its known runs, of kind None, and its holes."""
    if is_known(text):
        return [(None, text)]
    # In UTF-32 the third byte of a character is its plane and the second its block, so bytes can be searched instead.
    code = text.encode("utf-32-le", "surrogatepass")
    marks, ends = code[2::4].translate(_PLANES), code[0::4]
    found: list[tuple[int | None, str]] = []
    start = 0
    while start < len(text):
        if marks[start]:
            end = ends.find(0, start, start + _LONGEST) + 1 or start + _LONGEST
            if (known := marks.find(0, start, end)) >= 0:
                end = known
            found.append((code[4 * start + 1], text[start:end]))
        else:
            end = marks.find(1, start)
            end = len(text) if end < 0 else end
            found.append((None, text[start:end]))
        start = end
    return found


def _label(hole: str) -> str:
    return bytes([ord(char) & 0xFF for char in hole]).rstrip(b"\0").decode(errors="replace")


def labels(text: str, *kinds: int) -> list[str]:
    """The labels of the holes of these kinds, or of all holes, each once."""
    if is_known(text):
        return []
    holes = (piece for kind, piece in pieces(text) if kind is not None and (not kinds or kind in kinds))
    return [_label(hole) for hole in dict.fromkeys(holes)]


def fill(text: str, filler: str, *kinds: int) -> str:
    """The text with `filler` for each hole of these kinds, or for every hole."""
    if is_known(text):
        return text
    return "".join([piece if kind is None or (kinds and kind not in kinds) else filler for kind, piece in pieces(text)])


def without_holes(text: str) -> str:
    """Text from outside, with U+FFFD for each character that would pass for part of a hole."""
    if is_known(text):
        return text
    return "".join([piece if kind is None else "\ufffd" * len(piece) for kind, piece in pieces(text)])


def actual(text: str) -> str:
    """What the shell would really have: unset variables are empty."""
    return text if text.isascii() else fill(text, "", UNSET, ABSENT)


def taints(text: str) -> str:
    """Only the holes that must be followed wherever the text flows."""
    return "" if is_known(text) else "".join({piece: None for kind, piece in pieces(text) if kind in TAINTS})


def derived(label: str, source: str | None) -> str:
    """What the program `label` makes of `source` in a way that we don't model. Taints carry over."""
    return (taints(source) or unknown(label, DECODED)) if source else unknown(label)


def quote(text: str) -> str:
    """The text as one shell word, holes included."""
    return "'" + text.replace("'", "'\\''") + "'"


def show(text: str) -> str:
    """For people: each hole as its label in angle brackets."""
    if is_known(text):
        return text
    return "".join([piece if kind is None else f"<{_label(piece)}>" for kind, piece in pieces(text)])


UNREAD = unknown("a file's content")
