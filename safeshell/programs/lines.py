"""Filters that order, cut and compare lines."""

from __future__ import annotations

from safeshell.base.holes import derived, is_known, taints, unknown
from safeshell.base.options import number
from safeshell.programs import program
from safeshell.programs.filters import text_filter
from safeshell.world.effects import Exit, Print, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

SORT = """--output|-o= -r|--reverse -u|--unique -z|--zero-terminated -T|--temporary-directory=
    -k|--key|-t|--field-separator|-S|--buffer-size="""
DIFF = "-q|--brief -U|-C|-W|--width|-x|--exclude|-X|--exclude-from|-I|--ignore-matching-lines|-F|-L|--label="
LINE_END = 10**9  # a position past the end of any line


def _joined(lines: Iterable[str]) -> str:
    return "".join([line + "\n" for line in lines])


@text_filter("sort gsort shuf", SORT)
def sort(call: Call, text: str) -> str:
    if call.has("-z"):
        return text
    lines = set(text.splitlines()) if call.has("-u") else text.splitlines()
    return _joined(sorted(lines, reverse=call.has("-r")))


@text_filter("tac")
def tac(_call: Call, text: str) -> str:
    return _joined(reversed(text.splitlines()))


@text_filter("rev")
def rev(_call: Call, text: str) -> str | None:
    return _joined(line[::-1] for line in text.splitlines()) if is_known(text) else None


@program("uniq", "-f|--skip-fields= -s|--skip-chars= -w|--check-chars= -c|--count", "system")
def uniq(call: Call) -> Effects:
    """Its second operand is not more input, but where the output goes."""
    text = call.input(call.operands[:1])
    result = derived("uniq", text) if call.has("-c") else _joined(dict.fromkeys(text.splitlines()))
    yield Write(call.operands[1], result) if len(call.operands) > 1 else Print(result)


@text_filter("cut", "-d|--delimiter= -f|--fields= -c|-b|--characters|--bytes= -s")
def cut(call: Call, text: str) -> str | None:
    spans = _spans(call.value("-f") or call.value("-c"))
    if spans is None or call.unlisted or (call.has("-c") and not is_known(text)):
        return None
    delimiter = (call.value("-d") or "\t") if call.has("-f") else ""

    def cut_line(line: str) -> str:
        if delimiter not in line:
            return line
        items = line.split(delimiter) if delimiter else list(line)
        kept = [item for position, item in enumerate(items, start=1) if any(position in span for span in spans)]
        return delimiter.join(kept)

    return _joined(map(cut_line, text.splitlines()))


def _spans(positions: str) -> list[range] | None:
    """Reads a list such as `1,3-5,7-`."""
    spans = []
    for part in positions.split(","):
        first, dash, last = part.partition("-")
        if not (first + last).isdecimal():
            return None
        spans.append(range(number(first, 1), number(last if dash else first, LINE_END) + 1))
    return spans


@text_filter("fold", "-w|--width= -s")
def fold(call: Call, text: str) -> str | None:
    width = number(call.value("-w", "80"), 0)
    if not width or call.has("-s") or call.unlisted or not is_known(text):
        return None
    return _joined(
        line[start : start + width] for line in text.splitlines() for start in range(0, len(line) or 1, width)
    )


@program("diff sdiff colordiff", DIFF, "system")
def diff(call: Call) -> Effects:
    shown = "" if call.has("-q") else "".join([taints(call.input([word])) for word in call.operands])
    yield Print(shown or unknown("diff"))
    yield Exit(None)
