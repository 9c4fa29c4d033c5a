"""Shell patterns, matched without backtracking. A backslash makes the next character literal.

A pattern is read into pieces. All the offsets that a match may have reached then move through each piece together.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeAlias

    from safeshell.base.extglobs import Group

    Matcher = Callable[[str], bool]
    Piece: TypeAlias = "str | Star | OneOf | Group"  # a `str` is one literal character

CLASSES: dict[str, Matcher] = {
    "alpha": str.isalpha,
    "digit": str.isdigit,
    "alnum": str.isalnum,
    "upper": str.isupper,
    "lower": str.islower,
    "space": str.isspace,
    "print": str.isprintable,
    "blank": " \t".__contains__,
    "xdigit": "0123456789abcdefABCDEF".__contains__,
    "punct": "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~".__contains__,
}
GROUP_WORK = 200_000  # characters that the groups of one pattern may compare against one text
_ESCAPES = {ord(char): "\\" + char for char in "\\*?[]()|"}
_LONGEST_CLASS = len("[:xdigit:]")


def escape(text: str) -> str:
    return text.translate(_ESCAPES)


def is_pattern(text: str) -> bool:
    """A quick test that may say yes to plain text, but never no to a pattern."""
    return "*" in text or "?" in text or "[" in text or "(" in text


def literal(pattern: str) -> str | None:
    """The one text that the pattern matches, if it has no wildcard."""
    if not is_pattern(pattern) and "\\" not in pattern:
        return pattern
    runs = _literal_runs(read_pieces(pattern))
    return runs[0] if len(runs) == 1 else None


def matches(pattern: str, text: str) -> bool:
    return matcher(pattern)(text)


def matcher(pattern: str) -> Matcher:
    """A test for whole texts, to be used on many."""
    if not is_pattern(pattern) and "\\" not in pattern:
        return pattern.__eq__
    pieces = read_pieces(pattern)
    runs = _literal_runs(pieces)
    if len(runs) == 1:
        return runs[0].__eq__
    if len(runs) == 2 and pieces[0] is STAR:
        return lambda text: text.endswith(runs[1])
    if len(runs) == 2 and pieces[-1] is STAR:
        return lambda text: text.startswith(runs[0])
    needed = max(runs, key=len)  # Most texts lack it, which is quick to see.
    return lambda text: needed in text and len(text) in Subject(text).ends(pieces, {0})


def prefix_lengths(pattern: str, text: str, start: int = 0) -> set[int]:
    """Every offset at which a match that begins at `start` can end."""
    return Subject(text).ends(read_pieces(pattern), {start})


def _literal_runs(pieces: list[Piece]) -> list[str]:
    """The text before, between and after the wildcards."""
    runs: list[list[str]] = [[]]
    for piece in pieces:
        if isinstance(piece, str):
            runs[-1].append(piece)
        else:
            runs.append([])
    return ["".join(run) for run in runs]


class Subject:
    """A text that is being matched."""

    work_left = GROUP_WORK

    def __init__(self, text: str) -> None:
        self.text = text

    def ends(self, pieces: list[Piece], offsets: set[int]) -> set[int]:
        """Where the pieces can end, if they start at any of these offsets."""
        text = self.text
        for piece in pieces:
            if not offsets:
                break
            if isinstance(piece, str):
                offsets = {offset + 1 for offset in offsets if text[offset : offset + 1] == piece}
            else:
                offsets = piece.ends(self, offsets)
        return offsets


class Star:
    def ends(self, subject: Subject, starts: set[int]) -> set[int]:
        return set(range(min(starts), len(subject.text) + 1))


class OneOf:
    """One character: `[…]`, or `?`, which is the opposite of an empty set."""

    def __init__(self, negated: bool) -> None:
        self.negated = negated
        self.ranges: list[tuple[str, str]] = []
        self.classes: list[Matcher] = []

    def ends(self, subject: Subject, starts: set[int]) -> set[int]:
        text = subject.text
        return {start + 1 for start in starts if start < len(text) and self._lists(text[start]) != self.negated}

    def _lists(self, char: str) -> bool:
        for low, high in self.ranges:
            if low <= char <= high:
                return True
        return bool(self.classes) and any(is_member(char) for is_member in self.classes)


STAR = Star()
_WILDCARDS: dict[str, Piece] = {"*": STAR, "?": OneOf(negated=True)}


def read_pieces(pattern: str) -> list[Piece]:
    pieces: list[Piece] = []
    # Past these, an opening bracket is plain text, and searching again for each would be quadratic.
    last_bracket = pattern.rfind("]")
    last_parenthesis = pattern.rfind(")")
    pos = 0
    while pos < len(pattern):
        char = pattern[pos]
        pos += 1
        piece = _WILDCARDS.get(char, char)
        if char == "\\" and pos < len(pattern):
            piece = pattern[pos]
            pos += 1
        elif char in "?*+@!" and pos < last_parenthesis and pattern[pos] == "(":
            from safeshell.base.extglobs import read_group  # circular

            piece, pos = read_group(char, pattern, pos + 1)
        elif char == "[" and pos < last_bracket and (bracket := _read_bracket(pattern, pos)):
            piece, pos = bracket
        pieces.append(piece)
    return pieces


def _read_bracket(pattern: str, pos: int) -> tuple[OneOf, int] | None:
    """Reads from just after a `[`, and gives the set and its end. None if nothing closes it."""
    members = OneOf(negated=pattern[pos] in "!^")
    if members.negated:
        pos += 1
    first = pos  # A `]` here is a member.
    while pos < len(pattern):
        if pattern[pos] == "]" and pos != first:
            return members, pos + 1
        if pattern.startswith("[:", pos) and (end := pattern.find(":]", pos, pos + _LONGEST_CLASS)) > 0:
            members.classes.append(CLASSES.get(pattern[pos + 2 : end], str.isprintable))
            pos = end + 2
            continue
        if pattern[pos] == "\\":
            pos += 1
        low = pattern[pos : pos + 1]
        if pattern.startswith("-", pos + 1) and not pattern.startswith("]", pos + 2):
            pos += 2
        members.ranges.append((low, pattern[pos : pos + 1]))
        pos += 1
    return None
