"""Finds the files that went only to turn up under another name, a little changed."""

from collections import Counter
from collections.abc import Sequence

from safeshell.system import native, os
from safeshell.undo.items import File
from safeshell.undo.likeness import ALIKE, are_alike, is_binary, words_in
from safeshell.undo.store import Store

MOST_COMPARED = 100  # files on either side
MOST_MISSES = 200  # comparisons that find no pair, after which the rest count as lost
COMPARED_BYTES = 32_000  # at the start of each


class Text:
    """A stored file. One that is binary or can't be read has no words."""

    def __init__(self, store: Store, file: File) -> None:
        self.path = file.path
        self.size = 0
        self.words: Counter[bytes] = Counter()
        try:
            with open(native(store.object_path(file.digest)), "rb") as stored:
                self.size = os.fstat(stored.fileno()).st_size
                start = stored.read(COMPARED_BYTES)
        except OSError:
            return
        if not is_binary(start):
            self.words = words_in(start)


def renamed(store: Store, gone: Sequence[File], arrived: Sequence[File]) -> set[str]:
    """The paths of those that are gone. One that has arrived stands for only one of them."""
    candidates = [Text(store, file) for file in arrived[:MOST_COMPARED]]
    found = set()
    misses = 0
    for old in [Text(store, file) for file in gone[:MOST_COMPARED]]:
        for new in sorted(candidates, key=lambda new: abs(new.size - old.size)):
            if misses > MOST_MISSES or min(old.size, new.size) < max(old.size, new.size) * ALIKE:
                break
            if are_alike(old.words, new.words):
                found.add(old.path)
                candidates.remove(new)
                break
            misses += 1
    return found
