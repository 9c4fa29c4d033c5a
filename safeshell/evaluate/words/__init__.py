"""The expansion of words. Most are plain, so the code for the others is loaded on first use."""

from __future__ import annotations

from safeshell.base.wording import BLANK, Found, marked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.shell import Shell
    from safeshell.syntax.nodes import Word


def fields(sh: Shell, words: list[Word]) -> list[str]:
    """The arguments that these words become."""
    found = []
    for word in words:
        if word.plain is not None:
            texts = [word.plain]
        else:
            from safeshell.evaluate.words.expand import expand_word  # lazy

            texts = expand_word(sh, word)
        found += [_as_in_code(sh, word, text) for text in texts] if isinstance(sh.frame.text, Found) else texts
    return found


def text_of(sh: Shell, word: Word, assigned: bool = False) -> str:
    """The word as one text, neither split nor globbed. In a value that is `assigned`, `~` also expands after `:`."""
    if word.plain is not None:
        return _as_in_code(sh, word, word.plain)
    from safeshell.evaluate.words.expand import chunks, joined  # lazy

    return _as_in_code(sh, word, joined(chunks(sh, word.parts, assigned=assigned)))


def _as_in_code(sh: Shell, word: Word, text: str) -> str:
    """In code such as `eval "rm $(ls)"`, even a plain word may have been found. Then at most its end is written."""
    code = sh.frame.text
    if not isinstance(code, Found):
        return text
    _, blank, end = code.written[word.start : word.end].rpartition(BLANK)
    if not blank:
        return text
    end = end.rstrip("'\"")
    return marked(text, (end if text.endswith(end) else "").rjust(len(text), BLANK))
