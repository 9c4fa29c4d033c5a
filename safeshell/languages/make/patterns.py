"""make's patterns, in which `%` stands for a stem."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def pattern_parts(pattern: str) -> tuple[str, str, str]:
    """As `partition("%")`, where `\\%` is a plain percent sign."""
    start, percent, end = pattern.replace("\\%", "\0").partition("%")
    return start.replace("\0", "%"), percent, end.replace("\0", "\\%")


def stem_of(pattern: str, word: str) -> str | None:
    """What `%` matches, which may be nothing; or None if the word doesn't fit."""
    start, percent, end = pattern_parts(pattern)
    if not percent:
        return "" if word == start else None
    fits = len(word) >= len(start) + len(end) and word.startswith(start) and word.endswith(end)
    return word[len(start) : len(word) - len(end)] if fits else None


def with_stem(pattern: str, stem: str) -> str:
    start, percent, end = pattern_parts(pattern)
    return start + stem + end if percent else start


class Patterns:
    """A set of patterns, in which finding those that fit a name takes no longer when there are many."""

    def __init__(self) -> None:
        self._by_ends: dict[tuple[str, str], str] = {}
        self._lengths: dict[tuple[int, int], None] = {}

    def add(self, pattern: str) -> None:
        start, _, end = pattern_parts(pattern)
        self._by_ends[start, end] = pattern
        self._lengths[len(start), len(end)] = None

    def fitting(self, name: str) -> Iterator[tuple[str, str]]:
        """Each pattern with its stem."""
        for start, end in self._lengths:
            stop = len(name) - end
            if start < stop and (pattern := self._by_ends.get((name[:start], name[stop:]))):
                yield pattern, name[start:stop]
