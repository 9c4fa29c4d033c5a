"""The one option parser: bundles, attached values, long prefixes, `--`, and options after operands."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Literal

    Style = Literal["", "prefixes", "ordered", "ordered prefixes", "words", "raw", "system"]


class Grammar:
    """A program's options, as in `"-r|-R|--recursive -t|--target-directory= --backup=?"`.

    `|` joins the spellings of one option. `=` marks a value, `==` two, and `=?` one that counts only when attached.
    An unlisted option is read as a flag, and reported. The style is any of these words:

    - `prefixes`: a long option may be cut short, as in GNU tools and git.
    - `ordered`: the first operand ends the options, as for a wrapper.
    - `words`: `-name` is one option and not a bundle, as in Go programs.
    - `raw`: the words are not read as options at all, as for echo.
    - `system`: a base tool, which takes prefixes on Linux and is ordered on macOS.
    """

    def __init__(self, spec: str = "", style: Style = "") -> None:
        self.spec, self.style = spec, style
        self._table: dict[str, tuple[str, str]] | None = None

    @property
    def table(self) -> dict[str, tuple[str, str]]:
        """Each spelling, with the option's first spelling and its value mark. Built on first use."""
        if self._table is None:
            table = {}
            for entry in self.spec.split():
                names, equals, more = entry.partition("=")
                spellings = names.split("|")
                table.update(dict.fromkeys(spellings, (spellings[0], equals + more)))
            self._table = table
        return self._table

    def lookup(self, spelling: str) -> tuple[str, str] | None:
        table = self.table
        if spelling not in table and spelling[:2] == "--" and ("prefixes" in self.style or "system" in self.style):
            return next((entry for name, entry in table.items() if name.startswith(spelling)), None)
        return table.get(spelling)

    def takes_value(self, spelling: str) -> bool:
        """Whether the next word is this option's value."""
        return self.table.get(spelling, ("", ""))[1] == "="


_NO_OPTIONS = Grammar()
_GRAMMARS: dict[tuple[str, str], Grammar] = {}


def grammar_of(spec: str, style: Style = "") -> Grammar:
    """The same grammar each time, so that its table is built once. For fixed specs only."""
    return _GRAMMARS.get((spec, style)) or _GRAMMARS.setdefault((spec, style), Grammar(spec, style))


def split_at(words: list[str], test: Callable[[str], bool]) -> tuple[list[str], list[str]]:
    """The words before the first that passes the test, and those from there on."""
    count = next((index for index, word in enumerate(words) if test(word)), len(words))
    return words[:count], words[count:]


def number(text: str, default: int) -> int:
    """An option's value as a count. Only its first digits are read, which bounds it."""
    return int(text[:9]) if text.isdecimal() else default


class Options:
    """Words as a grammar reads them. An option can be asked for by any of its spellings."""

    def __init__(self) -> None:
        self.grammar = _NO_OPTIONS
        self.given: list[tuple[str, str]] = []  # each option by its first spelling, with its value, in order
        self.operands: list[str] = []
        self.unlisted: list[str] = []
        self.dashes: int | None = None  # how many operands stand before `--`

    def read(self, grammar: Grammar, words: Sequence[str], ordered: bool = False) -> None:
        self.grammar, self.given, self.operands, self.unlisted, self.dashes = grammar, [], [], [], None
        ordered = ordered or "ordered" in grammar.style
        rest = iter(words)
        for word in rest:
            if word == "--":
                self.dashes = len(self.operands)
                break
            if word[:1] != "-" or word == "-":
                self.operands.append(word)
                if ordered:
                    break
                continue
            for name, mark, attached in self._split(word):
                value = attached if attached is not None else next(rest, "") if mark in ("=", "==") else ""
                self.given.append((name, value))
                if mark == "==":
                    self.given.append((name, next(rest, "")))
        self.operands += rest

    def _split(self, word: str) -> list[tuple[str, str, str | None]]:
        """The options in one word, each with its value mark and its attached value."""
        name, equals, value = word.partition("=")
        if word[1] == "-" or "words" in self.grammar.style or (len(name) > 2 and name in self.grammar.table):
            return [(*self._entry(name), value if equals else None)]
        found: list[tuple[str, str, str | None]] = []
        for index in range(1, len(word)):
            name, mark = self._entry("-" + word[index])
            found.append((name, mark, (word[index + 1 :] or None) if mark else None))
            if mark:
                break
        return found

    def _entry(self, spelling: str) -> tuple[str, str]:
        entry = self.grammar.lookup(spelling)
        if entry is None:
            self.unlisted.append(spelling)
        return entry or (spelling, "")

    def operand(self, index: int, default: str = "") -> str:
        return self.operands[index] if index < len(self.operands) else default

    def values(self, *spellings: str) -> list[str]:
        """The values of these options, in the order given."""
        if not self.given:
            return []
        table = self.grammar.table
        names = [table[spelling][0] if spelling in table else spelling for spelling in spellings]
        return [value for name, value in self.given if name in names]

    def value(self, spelling: str, default: str = "") -> str:
        """The last value of an option."""
        return (self.values(spelling) or [default])[-1]

    def has(self, *spellings: str) -> bool:
        """Whether any of these options was given."""
        return bool(self.values(*spellings))

    def last(self, *spellings: str) -> str:
        """Which of these rival options was given last, or ""."""
        table = self.grammar.table
        names = {table[spelling][0] if spelling in table else spelling: spelling for spelling in spellings}
        return next((names[name] for name, _ in reversed(self.given) if name in names), "")
