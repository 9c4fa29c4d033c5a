"""Filters that order, cut and compare lines."""

from __future__ import annotations

from safeshell.base.holes import derived, is_known, lines_of, taints, unknown
from safeshell.base.options import number
from safeshell.programs import program
from safeshell.programs.filters import Shuffled, ended_lines, text_filter
from safeshell.world.effects import Exit, Print, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

SORT = """--output|-o= -r|--reverse -u|--unique -s|--stable -n|--numeric-sort -V|--version-sort -f|--ignore-case
    -b|--ignore-leading-blanks -k|--key= -t|--field-separator= -T|--temporary-directory|-S|--buffer-size|--parallel=
    -d|-g|-h|-i|-M|-R|-m|--dictionary-order|--general-numeric-sort|--human-numeric-sort|--month-sort|--random-sort
    --sort= -z|--zero-terminated --version"""
SORT_UNMODELLED = "--files0-from|--random-source|--batch-size|--compress-program="
UNIQ = "-d|--repeated -u|--unique -f|--skip-fields|-s|--skip-chars|-w|--check-chars= -i|--ignore-case"
CUT = "-d|--delimiter= -f|--fields= -c|-b|--characters|--bytes= -s|--only-delimited"
DIFF = "-q|--brief -U|-C|-W|--width|-x|--exclude|-X|--exclude-from|-I|--ignore-matching-lines|-F|-L|--label="
LINE_END = 10**9  # a position past the end of any line


def _joined(lines: Iterable[str]) -> str:
    return "".join([line + "\n" for line in lines])


@text_filter("sort gsort", SORT, unmodelled=SORT_UNMODELLED)
def sort(call: Call, text: str) -> str | None:
    from safeshell.programs.sorting import in_order  # lazy

    if call.has("-z"):  # Its items are no lines. They stay shuffled when `tr` makes lines of them.
        return Shuffled(text) if "\n" not in text and text.endswith("\0") else None
    lines = lines_of(text)
    ordered = in_order(call, lines) if is_known(text) else None
    if ordered is None:
        return Shuffled(_joined(dict.fromkeys(lines) if call.has("-u") else lines))
    return _joined(ordered)


@text_filter("shuf", "--output|-o= -n|--head-count= --random-source=", unmodelled="-i|--input-range=")
def shuf(_call: Call, text: str) -> str:
    return Shuffled(_joined(lines_of(text)))


@text_filter("tac", unmodelled="-s|--separator=")
def tac(call: Call, text: str) -> str | None:
    return None if len(call.operands) > 1 else "".join(reversed(ended_lines(text)))


@text_filter("rev")
def rev(call: Call, text: str) -> str | None:
    if not text.isascii() or len(call.operands) > 1:
        return None
    return "\n".join([line[::-1] for line in text.split("\n")])


@program("uniq", UNIQ, "system")
def uniq(call: Call) -> Effects:
    """Its second operand is not more input, but where the output goes."""
    text = call.input(call.operands[:1])
    result = derived("uniq", text) if call.unlisted else _without_repeats(call, text)
    if call.operand(1, "-") == "-":
        yield Print(result, shuffled=isinstance(result, Shuffled))
    else:
        yield Write(call.operands[1], derived("uniq", text) if isinstance(result, Shuffled) else result)


def _without_repeats(call: Call, text: str) -> str:
    runs: list[list[str]] = []
    for line in lines_of(text):
        if runs and line in runs[-1]:
            runs[-1].append(line)
        else:
            runs.append([line])
    if not call.has_only("-d", "-u") or (call.given and not is_known(text)):
        return Shuffled(_joined(run[0] for run in runs))
    return _joined(run[0] for run in runs if not call.has("-u" if len(run) > 1 else "-d"))


@text_filter("cut", CUT, unmodelled="--output-delimiter=")
def cut(call: Call, text: str) -> str | None:
    spans = _spans(call.value("-f") or call.value("-c"))
    delimiter = call.value("-d", "\t") if call.has("-f") else ""
    is_plain = len(delimiter) == 1 and delimiter != "\n" if call.has("-f") else text.isascii()
    if spans is None or not is_plain:
        return None

    def cut_line(line: str) -> str:
        if delimiter not in line:
            return line
        items = line.split(delimiter) if delimiter else list(line)
        kept = [item for position, item in enumerate(items, start=1) if any(position in span for span in spans)]
        # A secret that we haven't read may hold the delimiter, and so the fields that seem to be missing.
        is_cut_short = any(span.start > len(items) for span in spans)
        return delimiter.join(kept) + (taints(line) if is_cut_short else "")

    lines = [line for line in lines_of(text) if delimiter in line or not is_known(line) or not call.has("-s")]
    return _joined(map(cut_line, lines))


def _spans(positions: str) -> list[range] | None:
    """Reads a list such as `1,3-5,7-`."""
    spans = []
    for part in positions.split(","):
        first, dash, last = part.partition("-")
        if not (first + last).isdecimal():
            return None
        spans.append(range(number(first, 1), number(last if dash else first, LINE_END) + 1))
    return spans


@text_filter("fold", "-w|--width=")
def fold(call: Call, text: str) -> str | None:
    width = number(call.value("-w", "80"), 0)
    is_one_column_each = text.isascii() and text.replace("\n", "").isprintable()
    if not width or not is_one_column_each or len(call.operands) > 1:
        return None
    lines = text.split("\n")
    return "\n".join([line[start : start + width] for line in lines for start in range(0, len(line) or 1, width)])


@program("diff sdiff colordiff", DIFF, "system")
def diff(call: Call) -> Effects:
    shown = "" if call.has("-q") else "".join([taints(call.input([word])) for word in call.operands])
    yield Print(shown or unknown("diff"))
    yield Exit(None)
