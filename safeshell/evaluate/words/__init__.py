"""The expansion of words. Most are plain, so the code for the others is loaded on first use."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.shell import Shell
    from safeshell.syntax.nodes import Word


def fields(sh: Shell, words: list[Word]) -> list[str]:
    """The arguments that these words become."""
    found = []
    for word in words:
        if word.plain is not None:
            found.append(word.plain)
        else:
            from safeshell.evaluate.words.expand import expand_word  # lazy

            found += expand_word(sh, word)
    return found


def text_of(sh: Shell, word: Word, assigned: bool = False) -> str:
    """The word as one text, neither split nor globbed. In a value that is `assigned`, `~` also expands after `:`."""
    if word.plain is not None:
        return word.plain
    from safeshell.evaluate.words.expand import chunks, joined  # lazy

    return joined(chunks(sh, word.parts, assigned=assigned))
