"""How much of one content is left in another."""

import re
from collections import Counter

SURVIVING = 0.5  # An overwrite that keeps less of a file's words than this has replaced it.
ALIKE = 2 / 3  # Two texts are versions of one if each has this much of the other's words.
WORD = re.compile(rb"[\w\x80-\xff]+")


def is_binary(content: bytes) -> bool:
    return b"\0" in content


def is_replaced(old: bytes, new: bytes) -> bool:
    """Programs change their own binary data all the time, so there only the size tells."""
    if is_binary(old):
        return len(new) < len(old) * SURVIVING
    words = set(WORD.findall(old))
    return sum(map(len, words.intersection(WORD.findall(new)))) < sum(map(len, words)) * SURVIVING


def words_in(text: bytes) -> Counter[bytes]:
    return Counter(WORD.findall(text))


def are_alike(one: Counter[bytes], other: Counter[bytes]) -> bool:
    return (one & other).total() >= max(one.total(), other.total(), 1) * ALIKE
