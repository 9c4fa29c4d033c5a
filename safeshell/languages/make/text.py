"""The ways in which make cuts up text."""

from __future__ import annotations


def stem_of(pattern: str, word: str) -> str:
    """What `%` matches, or the whole word for an equal pattern; else ""."""
    start, percent, end = pattern.strip().partition("%")
    if percent and word.startswith(start) and word.endswith(end):
        return word[len(start) : len(word) - len(end)]
    return word if word == start else ""


def split_outside(text: str, separator: str) -> list[str]:
    """As `str.split`, but not inside brackets."""
    parts: list[list[str]] = []
    depth = 0
    for piece in text.split(separator):
        if depth <= 0:
            parts.append([])
        parts[-1].append(piece)
        depth += piece.count("(") + piece.count("{") - piece.count(")") - piece.count("}")
    return [separator.join(part) for part in parts]


def partition_outside(text: str, separator: str) -> tuple[str, str, str]:
    """As `str.partition`, but not inside brackets."""
    head, *rest = split_outside(text, separator)
    return head, separator if rest else "", separator.join(rest)


def first_word(line: str) -> tuple[str, str]:
    """The line's first word, and the rest."""
    word, *rest = line.split(None, 1) or [""]
    return word, "".join(rest)


def reference_end(text: str, dollar: int) -> int:
    """Where the `$x`, `$(…)` or `${…}` at `dollar` ends. Only brackets of its own kind nest."""
    opener, end = text[dollar + 1 : dollar + 2], dollar + 2
    if opener not in ("(", "{"):
        return end
    closer = ")" if opener == "(" else "}"
    depth = 1
    while depth:
        close = text.find(closer, end)
        if close < 0:
            return len(text)
        depth += text.count(opener, end, close) - 1
        end = close + 1
    return end
