"""Which parts of a text someone wrote out, and which were found: by a glob, in a listing or in a program's output.

A plain `str` is all written. The difference tells `rm notes/a.md` from `rm notes/*`.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

BLANK = "\0"  # No name holds one.
_BETWEEN_NAMES = dict.fromkeys(b" \t\r\n/\\'\"`=,;:()[]{}<>|&$", "/")  # for `translate`


class Found(str):
    """A text that is not all written. `+` keeps that, as do `joined` and `part`; other operations forget it."""

    written: str  # the same text, with BLANK for each character that was found

    def __add__(self, other: str) -> str:
        return joined([self, other])

    def __radd__(self, other: str) -> str:
        return joined([other, self])


def marked(text: str, written: str) -> str:
    """The text, of which only what `written` shows was written."""
    if written == text:
        return str(text)
    result = Found(text)
    result.written = written
    return result


def found(text: str) -> str:
    """The text, of which nothing was written."""
    return marked(text, BLANK * len(text))


def written(text: str) -> str:
    return text.written if isinstance(text, Found) else text


def joined(texts: list[str]) -> str:
    whole = "".join(texts)
    return marked(whole, "".join(map(written, texts))) if Found in map(type, texts) else whole


def part(text: str, start: int, end: int | None = None) -> str:
    """`text[start:end]`."""
    return marked(text[start:end], text.written[start:end]) if isinstance(text, Found) else text[start:end]


def made_from(source: str, text: str) -> str:
    """What an edit made of `source`. It is written only if all of that was."""
    return found(text) if isinstance(source, Found) else text


def _names(text: str) -> list[str]:
    """The runs of characters that may be a file's name, or a word of one. One character stands between each two."""
    return text.translate(_BETWEEN_NAMES).split("/")


class Wording:
    """What a program was given. A name that it comes up with is written only if it stands written there."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        self._plain: set[str] | None = None
        self._written: set[str] | None = None
        self._with_files: dict[str, Wording] = {}

    def with_file(self, path: str, read: Callable[[], str]) -> Wording:
        """This and the text of a file, such as a makefile. It is read once, however many commands come from it."""
        if path not in self._with_files:
            self._with_files[path] = Wording([*self.texts, read()])
        return self._with_files[path]

    def credit(self, text: str) -> str:
        """The text, marked by where its names come from."""
        if isinstance(text, Found):
            return text
        if self._plain is None:
            self._plain = {given for given in self.texts if not isinstance(given, Found)}
        if text in self._plain:
            return text
        if self._written is None:
            self._written = self._written_names()
        names = [name if name in self._written else BLANK * len(name) for name in _names(text)]
        shape = "/".join(names)
        if BLANK not in shape:
            return text
        return marked(text, "".join([BLANK if mark == BLANK else char for char, mark in zip(text, shape, strict=True)]))

    def _written_names(self) -> set[str]:
        names = {name for text in self.texts for name in _names(written(text))}
        attached = {name[len("-o") :] for name in names if name.startswith("-")}  # as in `-oout.txt`
        return names | attached
