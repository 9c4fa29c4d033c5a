"""What an update makes of a file's text. Each client reads and places the hunks a little differently."""

from __future__ import annotations

from itertools import accumulate

from safeshell.base.holes import lines_of
from safeshell.languages.patch.sections import BLANKS, END_OF_FILE, MARK
from safeshell.world.call import without_mark

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Literal

    from safeshell.base.limits import Budget

    Dialect = Literal["codex", "copilot", "opencode"]

# In the TEXT budget:
LINE_COST = 4  # of preparing one of a file's lines for searching
SEARCHED_PER_UNIT = 32  # characters
DASHES = dict.fromkeys([*range(0x2010, 0x2016)], "-")
QUOTES = dict.fromkeys(range(0x2018, 0x201C), "'") | dict.fromkeys(range(0x201C, 0x2020), '"')
SPACES = dict.fromkeys([0xA0, *range(0x2002, 0x200B), 0x202F, 0x205F, 0x3000], " ")
AS_ASCII: dict[Dialect, dict[int, str]] = {
    "codex": DASHES | QUOTES | SPACES | {0x2212: "-"},
    "copilot": DASHES | QUOTES | SPACES | {0x2212: "-"},
    "opencode": DASHES | QUOTES | {0xA0: " ", 0x2026: "..."},
}


class Hunk:
    """Puts `new` in place of `old`, somewhere after the line `anchor`."""

    def __init__(self, anchor: str = "") -> None:
        self.anchor = anchor
        self.old: list[str] = []
        self.new: list[str] = []
        self.context: dict[int, int] = {}  # for each line of `new` that is also in `old`, its place there
        self.is_at_end = False

    def add(self, line: str) -> None:
        sign = line[:1] or " "
        if sign == " ":
            self.context[len(self.new)] = len(self.old)
        if sign in " -":
            self.old.append(line[1:])
        if sign in " +":
            self.new.append(line[1:])


def _codex_hunks(body: list[str]) -> list[Hunk]:
    """The first hunk needs no `@@`, and an empty line is one of the file's."""
    hunks: list[Hunk] = []
    for line in [line.removesuffix("\r") for line in body]:
        marker = line.rstrip(BLANKS)
        if marker == END_OF_FILE:
            if hunks:
                hunks[-1].is_at_end = True
        elif line.startswith(MARK):
            break
        elif line.startswith("@@"):
            hunks.append(Hunk(marker[len("@@ ") :]))
        elif not hunks:
            hunks.append(Hunk())
            hunks[-1].add(line)
        elif not hunks[-1].is_at_end:
            hunks[-1].add(line)
    return hunks


def _opencode_hunks(body: list[str]) -> list[Hunk]:
    """It skips whatever it doesn't expect, and any marker ends the update."""
    hunks: list[Hunk] = []
    for line in body:
        if line.startswith(MARK):
            break
        if line.startswith("@@"):
            hunks.append(Hunk(line[len("@@") :].strip(BLANKS)))
        elif hunks and line:
            hunks[-1].add(line)
    return hunks


class View:
    """A file's lines with some differences taken out. They are searched as one text, which takes linear time."""

    def __init__(self, lines: list[str], simplify: Callable[[str], str], budget: Budget) -> None:
        budget.spend("TEXT", LINE_COST * len(lines))
        self._simplify = simplify
        self._budget = budget
        simple = list(map(simplify, lines))
        self._text = "\n".join(["", *simple, ""])
        self._offsets = list(accumulate([len(line) + 1 for line in simple], initial=0))
        self._last_place = {line: number for number, line in enumerate(simple)}
        budget.spend("TEXT", len(self._text) // SEARCHED_PER_UNIT)

    def find(self, wanted: list[str], start: int) -> int | None:
        """The first place from line `start` on that has these lines."""
        simple = list(map(self._simplify, wanted))
        if any(self._last_place.get(line, -1) < start for line in simple):  # This spares a search to the file's end.
            return None
        begin = self._offsets[start]
        found = self._text.find("\n".join(["", *simple, ""]), begin)
        end = len(self._text) if found < 0 else found
        self._budget.spend("TEXT", (end - begin) // SEARCHED_PER_UNIT)
        return None if found < 0 else start + self._text.count("\n", begin, found)


class Finder:
    """Looks for lines as they are, and then ever more loosely."""

    def __init__(self, lines: list[str], dialect: Dialect, budget: Budget) -> None:
        self._lines = lines
        self._budget = budget
        self._ways: list[Callable[[str], str]] = [
            str,
            lambda line: line.rstrip(BLANKS),
            lambda line: line.strip(BLANKS),
            lambda line: line.strip(BLANKS).translate(AS_ASCII[dialect]),
        ]
        if dialect == "copilot":  # It takes the first place that fits, however that is indented.
            del self._ways[:2]
        self._views: list[View] = []

    def find(self, wanted: list[str], start: int, is_at_end: bool = False) -> int | None:
        if is_at_end:
            start = max(start, len(self._lines) - len(wanted))
        for index, way in enumerate(self._ways):
            if index == len(self._views):
                self._views.append(View(self._lines, way, self._budget))
            if (found := self._views[index].find(wanted, start)) is not None:
                return found
        return None


class Splice:
    """Puts `lines` in place of `count` lines from `start` on."""

    def __init__(self, start: int, count: int, lines: list[str]) -> None:
        self.start = start
        self.count = count
        self.lines = lines


def updated(text: str, body: list[str], dialect: Dialect, budget: Budget) -> str | None:
    """The text after an update with this body, or None if a hunk doesn't fit."""
    text = without_mark(text)
    lines = lines_of(text if dialect == "opencode" else text.replace("\r\n", "\n"))
    budget.spend("TEXT", len(lines) + len(text) // SEARCHED_PER_UNIT)
    finder = Finder(lines, dialect, budget)
    splices: list[Splice] = []
    start = 0  # where the search goes on
    for hunk in _opencode_hunks(body) if dialect == "opencode" else _codex_hunks(body):
        if hunk.anchor:
            if (anchor := finder.find([hunk.anchor], start)) is None:
                return None
            start = anchor + 1
        if not hunk.old:
            is_at_anchor = dialect == "copilot" and hunk.anchor
            splices.append(Splice(start if is_at_anchor else _end_of(lines, dialect), 0, hunk.new))
            continue
        if (found := _place(finder, hunk, start)) is None:
            return None
        splices += [Splice(found, len(hunk.old), hunk.new)] if dialect == "opencode" else _around_context(hunk, found)
        start = found + len(hunk.old)
    splices.sort(key=lambda splice: splice.start)
    for splice in reversed(splices):
        lines[splice.start : splice.start + splice.count] = splice.lines
    return "".join([line + "\n" for line in lines])


def _end_of(lines: list[str], dialect: Dialect) -> int:
    """Where a hunk goes that only adds lines."""
    return len(lines) - 1 if dialect != "codex" and lines[-1:] == [""] else len(lines)


def _around_context(hunk: Hunk, start: int) -> list[Splice]:
    """The changes between the lines of context, which stay as the file spells them."""
    context = [(new, old) for new, old in hunk.context.items() if old < len(hunk.old) and new < len(hunk.new)]
    splices = []
    new_start = old_start = 0
    for new_end, old_end in [*context, (len(hunk.new), len(hunk.old))]:
        if new_end > new_start or old_end > old_start:
            splices.append(Splice(start + old_start, old_end - old_start, hunk.new[new_start:new_end]))
        new_start = new_end + 1
        old_start = old_end + 1
    return splices


def _place(finder: Finder, hunk: Hunk, start: int) -> int | None:
    """Where the hunk fits. An empty last line may stand for the file's end, and is then dropped from the hunk."""
    found = finder.find(hunk.old, start, hunk.is_at_end)
    if found is not None or hunk.old[-1]:
        return found
    hunk.old.pop()
    if hunk.new[-1:] == [""]:
        hunk.new.pop()
    return finder.find(hunk.old, start, hunk.is_at_end) if hunk.old else start
