"""The builtins that read input or options into variables."""

from __future__ import annotations

from safeshell.base.holes import NAME, UNREAD, actual, fill, is_known, labels, quote, taints, unknown
from safeshell.base.options import number
from safeshell.base.wording import Wording, made_from, part
from safeshell.evaluate.builtins import read_options
from safeshell.evaluate.shell import ARGUMENTS
from safeshell.evaluate.state import LOST, VARIABLE, Namespace
from safeshell.evaluate.subshells import run_text
from safeshell.evaluate.words.expand import BLANKS, separators
from safeshell.evaluate.words.variables import store, unindexed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.base.options import Options
    from safeshell.evaluate.builtins import Builtin
    from safeshell.evaluate.shell import Shell
    from safeshell.evaluate.state import Key, Outcome

CUTTING_COST = 8  # of a character in the TEXT budget, as `_cut` looks at each in turn
BETWEEN_OPTIONS = unknown("$OPTIND", NAME)  # OPTIND until getopts is done; any other value restarts it
OPTIONS_SEEN: Key[int] = Namespace(0), "the options that getopts has given"


def _take(sh: Shell, fd: str, delimiter: str, most: int | None) -> tuple[str, bool | None]:
    """The next record of an input, and whether there was a whole one. A hole may hold any number of records."""
    stream = sh.fds.get(fd)
    if stream is None or stream.text is None:
        return unknown("what is typed"), None
    start = min(sh.state.positions.get(stream, (0,)))
    if start == LOST:
        return taints(stream.text) or UNREAD, None
    end = stream.text.find(delimiter, start) if delimiter else -1
    is_whole = end >= 0
    record = part(stream.text, start, end if is_whole else None)
    if most is not None and len(record) >= most and is_known(record):
        sh.state = sh.state.with_position(stream, start + most)
        return part(record, 0, most), True
    sh.state = sh.state.with_position(stream, end + 1 if is_whole else len(stream.text))
    if is_whole:
        return record, True
    return record, False if is_known(actual(record)) else None


def _unescape(record: str) -> tuple[str, set[int]]:
    """The record without the backslashes that escape, and the places in it of the characters that they escaped."""
    kept: list[str] = []
    escaped: set[int] = set()
    chars = iter(record)
    for char in chars:
        if char == "\\":
            escaped.add(len(kept))
            kept.append(next(chars, ""))
        else:
            kept.append(char)
    return "".join(kept), escaped


def _cut(record: str, ifs: str, count: int, raw: bool) -> list[str]:
    """Splits a record as `read` does. The last of `count` fields takes the rest."""
    text, escaped = (record, set()) if raw or "\\" not in record else _unescape(record)
    breaks = {index for index, char in enumerate(text) if char in ifs} - escaped
    blanks = {index for index in breaks if text[index] in BLANKS}

    def after_blanks(index: int) -> int:
        while index in blanks:
            index += 1
        return index

    start = after_blanks(0)
    stop = len(text)
    while stop - 1 in blanks:
        stop -= 1
    values: list[str] = []
    while start < stop:
        end = start
        while end < stop and end not in breaks:
            end += 1
        following = after_blanks(end)
        if following in breaks:  # One other separator, with any blanks around it, is still a single break.
            following = after_blanks(following + 1)
        if len(values) == count - 1 and following < stop:
            return [*values, text[start:stop]]
        values.append(text[start:end])
        start = following
    return values


def _delimiter(options: Options) -> str:
    return options.value("-d", "\n")[:1] or "\0"


def read(sh: Shell, _name: str, args: list[str]) -> Outcome:
    options = read_options("-r -s -e -a|-A= -d= -n= -N= -p= -t= -u= -i=", args)
    delimiter = "" if options.has("-N") else _delimiter(options)
    most = options.value("-N") or options.value("-n")
    record, ok = _take(sh, options.value("-u", "0"), delimiter, number(most, 0) if most.isdecimal() else None)
    if options.unlisted or not is_known(most + delimiter):
        record, ok = taints(record) or unknown("what read takes"), None
    sh.trace.spend("TEXT", CUTTING_COST * len(record))
    ifs = separators(sh) if delimiter and (options.operands or options.has("-a")) else ""
    names = [] if options.has("-a") else options.operands or ["REPLY"]
    values = _cut(record.replace("\0", ""), ifs, len(names), options.has("-r"))
    values = [made_from(record, value) for value in values]
    if options.has("-a"):
        store(sh, options.value("-a"), unindexed(values))
    may_fill_any_field = bool(record) and not fill(record, "") and not labels(record, NAME)
    journal = sh.trace.journal
    if journal.hides_in(record) and not set(ifs).isdisjoint(journal.hidden.real(journal.hidden_in(record))):
        values = _with_secret_spread(values, len(names))
    for name, value in zip(names, values + [""] * len(names), strict=False):
        store(sh, name, record if may_fill_any_field else value)
    return sh.done(ok)


def _with_secret_spread(values: list[str], count: int) -> list[str]:
    """A secret that holds a separator runs on into the later fields."""
    padded = values + [""] * (count - len(values))
    return [value + taints("".join(padded[:index])) for index, value in enumerate(padded)]


def mapfile(sh: Shell, _name: str, args: list[str]) -> Outcome:
    options = read_options("-t -d= -n= -O= -s= -u= -C= -c=", args)
    text = sh.unread(options.value("-u", "0"))
    delimiter = _delimiter(options)
    *whole, rest = (UNREAD if text is None else text).split(delimiter)
    sh.trace.spend("WORDS", len(whole))
    ending = "" if options.has("-t") or delimiter == "\0" else delimiter
    lines = [line + ending for line in whole] + ([rest] if rest else [])
    skipped = options.value("-s", "0")
    most = options.value("-n", "0")
    if skipped.isdecimal() and most.isdecimal() and is_known("".join(lines)):
        lines = lines[number(skipped, 0) :]
        lines = lines[: number(most, 0) or len(lines)]
    if options.unlisted or not is_known(skipped + most + delimiter):
        lines.insert(0, unknown("what mapfile takes"))
    items = unindexed([made_from(text or "", line) for line in lines])
    if options.has("-O") and lines:  # The others follow the first.
        items[0] = (options.value("-O"), made_from(text or "", lines[0]))
    store(sh, options.operand(0, "MAPFILE"), items, append=options.has("-O"))
    if options.has("-C"):
        for index, line in enumerate(lines):
            sh.settle(run_text(sh, f"{options.value('-C')} {index} {quote(line)}"))
    return sh.done()


def getopts(sh: Shell, _name: str, args: list[str]) -> Outcome:
    if len(args) < 2:
        return sh.done(False)
    words = args[2:] or list(sh.get(ARGUMENTS))
    spec = "".join(["=" if letter == ":" else f" -{letter}" for letter in args[0].removeprefix(":")])
    options = read_options(spec, words)
    seen = sh.get(OPTIONS_SEEN) if sh.get(VARIABLE["OPTIND"]) == BETWEEN_OPTIONS else 0
    if seen >= len(options.given):
        store(sh, "OPTIND", str(len(words) - len(options.operands) + 1))
        return sh.done(False)
    option, value = options.given[seen]
    sh.put(OPTIONS_SEEN, seen + 1)
    store(sh, "OPTIND", BETWEEN_OPTIONS)
    store(sh, args[1], "?" if option in options.unlisted and is_known(option) else option[1:])
    store(sh, "OPTARG", Wording(words).credit(value))
    return sh.done()


BUILTINS: dict[str, Builtin] = {"read": read, "mapfile": mapfile, "readarray": mapfile, "getopts": getopts}
