"""The one option parser: bundles, attached values, long prefixes, `--`, and options after operands."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import Literal

    Style = Literal["", "prefixes", "ordered", "ordered prefixes", "words", "raw", "system"]
    Takes = Literal["nothing", "value", "two values", "attached value"]

MARKS: dict[str, Takes] = {"": "nothing", "=": "value", "==": "two values", "=?": "attached value"}
MAX_DIGITS = 9


class Option:
    __slots__ = ("name", "takes")

    def __init__(self, name: str, takes: Takes) -> None:
        self.name = name  # its first spelling
        self.takes = takes


class Grammar:
    """A program's options, as in `"-r|-R|--recursive -t|--target-directory= --backup=?"`.

    `|` joins the spellings of one option. `=` marks a value, `==` two, and `=?` one that counts only when attached.
    An unlisted option is read as a flag, and reported. The styles are:

    - `prefixes`: a long option may be cut short, as in GNU tools and git.
    - `ordered`: the first operand ends the options, as for a wrapper. `ordered prefixes` is both.
    - `words`: `-name` is one option and not a bundle, as in Go programs.
    - `raw`: the words are not read as options at all, as for echo.
    - `system`: a base tool, which takes prefixes on Linux and is ordered on macOS.
    """

    def __init__(self, spec: str = "", style: Style = "") -> None:
        self.spec = spec
        self.style = style
        self._table: dict[str, Option] | None = None

    @property
    def table(self) -> dict[str, Option]:
        """The option that each spelling stands for. Built on first use, as most grammars of a module are never used."""
        if self._table is None:
            table = {}
            for entry in self.spec.split():
                names = entry.partition("=")[0]
                spellings = names.split("|")
                table.update(dict.fromkeys(spellings, Option(spellings[0], MARKS[entry.removeprefix(names)])))
            self._table = table
        return self._table

    def lookup(self, spelling: str) -> Option | None:
        """The option that a user means. A prefix of several stands for the first that is listed."""
        may_be_cut = spelling.startswith("--") and self.style in ("prefixes", "ordered prefixes", "system")
        if may_be_cut and spelling not in self.table:
            return next((option for whole, option in self.table.items() if whole.startswith(spelling)), None)
        return self.table.get(spelling)

    def name_of(self, spelling: str) -> str:
        """The spelling that an option goes by in `Options.given`."""
        option = self.table.get(spelling)
        return option.name if option else spelling

    def takes_value(self, spelling: str) -> bool:
        """Whether the next word is this option's value."""
        option = self.table.get(spelling)
        return option is not None and option.takes == "value"


_NO_OPTIONS = Grammar()
_GRAMMARS: dict[tuple[str, Style], Grammar] = {}


def grammar_of(spec: str, style: Style = "") -> Grammar:
    """The same grammar each time, so that its table is built once. For fixed specs only."""
    if (spec, style) not in _GRAMMARS:
        _GRAMMARS[spec, style] = Grammar(spec, style)
    return _GRAMMARS[spec, style]


def split_at(words: list[str], test: Callable[[str], bool]) -> tuple[list[str], list[str]]:
    """The words before the first that passes the test, and those from there on."""
    count = next((index for index, word in enumerate(words) if test(word)), len(words))
    return words[:count], words[count:]


def number(text: str, default: int) -> int:
    """An option's value as a count. Only its first digits are read, which bounds it."""
    return int(text[:MAX_DIGITS]) if text.isdecimal() else default


class Options:
    """Words as a grammar reads them. An option can be asked for by any spelling that the grammar lists."""

    def __init__(self) -> None:
        self._start(_NO_OPTIONS)

    def _start(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self.given: list[tuple[str, str]] = []  # each option's name and value, in order
        self.operands: list[str] = []
        self.unlisted: list[str] = []
        self.dashes: int | None = None  # how many operands stand before `--`

    def read(self, grammar: Grammar, words: Sequence[str], ordered: bool = False) -> None:
        """Reads the words, and forgets any earlier reading."""
        self._start(grammar)
        ordered = ordered or grammar.style in ("ordered", "ordered prefixes")
        rest = iter(words)
        for word in rest:
            if word == "--":
                self.dashes = len(self.operands)
                break
            if word.startswith("-") and word != "-":
                self._read_options(word, rest)
                continue
            self.operands.append(word)
            if ordered:
                break
        self.operands += rest

    def _read_options(self, word: str, rest: Iterator[str]) -> None:
        """Reads one option, or a bundle of letters."""
        spelling, equals, value = word.partition("=")
        is_listed_word = len(spelling) > len("-x") and spelling in self.grammar.table
        if word.startswith("--") or self.grammar.style == "words" or is_listed_word:
            self._note(self._option(spelling), value if equals else None, rest)
            return
        for end, letter in enumerate(word[1:], start=2):
            option = self._option("-" + letter)
            if option.takes != "nothing":  # The rest of the bundle is its value.
                self._note(option, word[end:] or None, rest)
                return
            self.given.append((option.name, ""))

    def _option(self, spelling: str) -> Option:
        option = self.grammar.lookup(spelling)
        if option is None:
            self.unlisted.append(spelling)
        return option or Option(spelling, "nothing")

    def _note(self, option: Option, attached: str | None, rest: Iterator[str]) -> None:
        """Notes an option, and takes from `rest` the values that it still needs."""
        if attached is None and option.takes in ("value", "two values"):
            attached = next(rest, "")
        self.given.append((option.name, attached or ""))
        if option.takes == "two values":
            self.given.append((option.name, next(rest, "")))

    def operand(self, index: int, default: str = "") -> str:
        return self.operands[index] if index < len(self.operands) else default

    def values(self, *spellings: str) -> list[str]:
        """The values of these options, in the order given."""
        if not self.given:
            return []
        names = [self.grammar.name_of(spelling) for spelling in spellings]
        return [value for name, value in self.given if name in names]

    def value(self, spelling: str, default: str = "") -> str:
        """The last value of an option."""
        values = self.values(spelling)
        return values[-1] if values else default

    def has(self, *spellings: str) -> bool:
        """Whether any of these options was given."""
        return bool(self.values(*spellings))

    def has_only(self, *spellings: str) -> bool:
        """Whether no option but these was given. Code that works out an output asks this first."""
        names = [self.grammar.name_of(spelling) for spelling in spellings]
        return all(name in names for name, _ in self.given)

    def last(self, *spellings: str) -> str:
        """Which of these rival options was given last, or ""."""
        rivals = {self.grammar.name_of(spelling): spelling for spelling in spellings}
        return next((rivals[name] for name, _ in reversed(self.given) if name in rivals), "")
