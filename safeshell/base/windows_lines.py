"""Windows gives a program one line, which the program splits into words."""

from __future__ import annotations


def words_of(line: str) -> list[str]:
    """By the rules of the C runtime: backslashes are special only before a quote, and `""` within quotes is one."""
    words = []
    word: list[str] | None = None
    is_quoted = False
    backslashes = 0
    has_just_closed = False
    for char in line:
        if char in " \t" and not is_quoted:
            if word is not None:
                words.append("".join(word))
            word = None
        elif char != '"':
            word = word or []
            word.append(char)
        else:
            word = word or []
            del word[len(word) - (backslashes + 1) // 2 :]
            if backslashes % 2 or has_just_closed:
                word.append(char)
            if backslashes % 2 == 0:
                is_quoted = not is_quoted
        has_just_closed = char == '"' and backslashes % 2 == 0 and not is_quoted
        backslashes = backslashes + 1 if char == "\\" else 0
    if word is not None:
        words.append("".join(word))
    return words
