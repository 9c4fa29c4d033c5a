"""The builtins that read input or options into variables."""

from __future__ import annotations

from safeshell.base.holes import NAME, UNREAD, actual, fill, is_known, labels, quote, taints, unknown
from safeshell.evaluate.builtins.flow import read_options
from safeshell.evaluate.processes import run_text
from safeshell.evaluate.state import ARGUMENTS
from safeshell.evaluate.words.expand import BLANKS, separators
from safeshell.evaluate.words.variables import store, unindexed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.builtins.flow import Builtin
    from safeshell.evaluate.shell import Shell
    from safeshell.evaluate.state import Outcome

BETWEEN_OPTIONS = unknown("$OPTIND", NAME)


def _take(sh: Shell, fd: str, delimiter: str, most: int | None) -> tuple[str, bool | None]:
    """The next record of an input, and whether there was a whole one. A hole may hold any number of records."""
    stream = sh.fds.get(fd)
    if stream is None or stream.text is None:
        return unknown("what is typed"), None
    start = min(sh.state.streams.get((stream,), (0,)))
    if start < 0:
        return taints(stream.text) or UNREAD, None
    end = stream.text.find(delimiter, start) if delimiter else -1
    record = stream.text[start : end if end >= 0 else None]
    if most is not None and len(record) >= most and is_known(record):
        sh.state = sh.state.with_stream((stream,), (start + most,))
        return record[:most], True
    sh.state = sh.state.with_stream((stream,), (end + 1 if end >= 0 else len(stream.text),))
    if end >= 0:
        return record, True
    return record, False if is_known(actual(record)) else None


def _cut(record: str, chars: str, count: int, raw: bool) -> list[str]:
    """Splits a record as `read` does. The last of `count` fields takes the rest."""
    text = shape = record  # In the shape, an escaped character can't pass for a separator.
    if not raw:
        runs = [run.split("\\") for run in record.split("\\\\")]
        text = "\\".join(["".join(run) for run in runs])
        shape = "\0".join([run[0] + "".join(["\0" + piece[1:] for piece in run[1:] if piece]) for run in runs])
    shape = shape.translate({ord(char): "\1" if char in BLANKS else "\2" for char in chars})
    start, stop = len(shape) - len(shape.lstrip("\1")), len(shape.rstrip("\1"))
    values: list[str] = []
    while start < stop:
        end = start
        while end < stop and shape[end] not in "\1\2":
            end += 1
        after = end
        while after < stop and (shape[after] == "\1" or (shape[after] == "\2" and "\2" not in shape[end:after])):
            after += 1
        if len(values) == count - 1 and after < stop:
            return [*values, text[start:stop]]
        values.append(text[start:end])
        start = after
    return values


def read(sh: Shell, _name: str, args: list[str]) -> Outcome:
    options = read_options("-r -s -e -a|-A= -d= -n= -N= -p= -t= -u= -i=", args)
    delimiter = "" if options.has("-N") else options.value("-d", "\n")[:1] or "\0"
    most = options.value("-N") or options.value("-n")
    record, ok = _take(sh, options.value("-u", "0"), delimiter, int(most[:9]) if most.isdecimal() else None)
    sh.trace.spend("TEXT", 8 * len(record))
    chars = separators(sh) if delimiter and (options.operands or options.has("-a")) else ""
    names = [] if options.has("-a") else options.operands or ["REPLY"]
    values = _cut(record.replace("\0", ""), chars, len(names), options.has("-r"))
    if options.has("-a"):
        store(sh, options.value("-a"), unindexed(values))
    vague = bool(record) and not fill(record, "") and not labels(record, NAME)
    for name, value in zip(names, values + [""] * len(names), strict=False):
        store(sh, name, record if vague else value)
    return sh.done(ok)


def mapfile(sh: Shell, _name: str, args: list[str]) -> Outcome:
    options = read_options("-t -d= -n= -O= -s= -u= -C= -c=", args)
    text, delimiter = sh.unread(options.value("-u", "0")), options.value("-d", "\n")[:1] or "\0"
    *whole, rest = (UNREAD if text is None else text).split(delimiter)
    sh.trace.spend("WORDS", len(whole))
    ending = "" if options.has("-t") or delimiter == "\0" else delimiter
    lines = [line + ending for line in whole] + ([rest] if rest else [])
    skipped, most = options.value("-s", "0")[:9], options.value("-n", "0")[:9]
    if (skipped + most).isdecimal() and skipped and most and is_known("".join(lines)):
        lines = lines[int(skipped) :][: int(most) or None]
    store(sh, (options.operands or ["MAPFILE"])[0], unindexed(lines), append=options.has("-O"))
    for index, line in enumerate(lines if options.has("-C") else ()):
        sh.settle(run_text(sh, f"{options.value('-C')} {index} {quote(line)}"))
    return sh.done()


def getopts(sh: Shell, _name: str, args: list[str]) -> Outcome:
    if len(args) < 2:
        return sh.done(False)
    words = args[2:] or list(sh.get(ARGUMENTS, ()))
    spec = "".join(["=" if letter == ":" else f" -{letter}" for letter in args[0].removeprefix(":")])
    options = read_options(spec, words)
    seen = sh.get("getopts position", 0) if sh.get("OPTIND") == BETWEEN_OPTIONS else 0
    if seen >= len(options.given):
        store(sh, "OPTIND", str(len(words) - len(options.operands) + 1))
        return sh.done(False)
    option, value = options.given[seen]
    sh.put("getopts position", seen + 1)
    store(sh, "OPTIND", BETWEEN_OPTIONS)
    store(sh, args[1], "?" if option in options.unlisted and is_known(option) else option[1:])
    store(sh, "OPTARG", value)
    return sh.done()


BUILTINS: dict[str, Builtin] = {"read": read, "mapfile": mapfile, "readarray": mapfile, "getopts": getopts}
