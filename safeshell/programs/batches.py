"""Programs that run a command on a list of items."""

from __future__ import annotations

from safeshell.base.holes import is_known, quote, taints, unknown
from safeshell.base.options import number, split_at
from safeshell.known.secrets import is_secret
from safeshell.programs import program
from safeshell.world.effects import Code, Exit, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

MAX_RUNS = 500  # items that get a run each; one run on an unknown item stands for the rest
# Running one of these on each item does what one run on all of them does.
TAKE_MANY = frozenset("rm unlink shred grep cat head wc ls chmod sed stat file touch truncate echo".split())
XARGS = """-0|--null -d|--delimiter= -a|--arg-file= -I= -J= -i|--replace=? -n|--max-args= -L= -l|--max-lines=?
    -e|--eof=? -E= -r|--no-run-if-empty -t|--verbose|-p|--interactive|-o|--open-tty|-x|--exit
    -P|--max-procs|-s|--max-chars|-R|-S|--process-slot-var="""
PARALLEL = """-0|--null -a|--arg-file= -I= --dry-run|--dryrun
    -j|--jobs|-P|-n|-N|-L|-S|--joblog|--halt|--colsep|--timeout|--delay|--retries|--results|--tagstring="""
ONE_OF_MANY = unknown("one of many items")
PATH_PARTS = ("{.}", "{/}", "{//}", "{/.}")  # parallel's marks for a part of an item
LAST_WORD = "\0"  # a mark that no word can hold


@program("xargs gxargs", XARGS, "ordered prefixes")
def xargs(call: Call) -> Effects:
    command = call.operands or ["echo"]
    grouping = call.last("-I", "-i", "-n", "-L", "-l")
    if grouping == "-n" and call.value("-n") == "1":  # That alone doesn't undo a mark.
        grouping = call.last("-I", "-i") or grouping
    mark = (call.value(grouping) or "{}") if grouping in ("-I", "-i") else ""
    lines = _xargs_lines(call, whole=bool(mark))
    items = [item for line in lines for item in line]
    size = number(call.value(grouping) or "1", 0) if grouping and not mark else 0
    units = lines if grouping in ("-L", "-l") else [[item] for item in items]
    if mark:
        yield from run_each(command, mark, items)
    elif call.has("-J"):  # BSD's: all the items take the place of one word.
        before, rest = split_at(command, lambda word: word == call.value("-J"))
        yield Run([*before, *items, *rest[1:]], stdin="", bulk=True)
    elif size == 1 and items and len(units) == len(items):
        yield from run_each([*command, LAST_WORD], LAST_WORD, items)
    elif size and 0 < len(units) <= MAX_RUNS:
        for start in range(0, len(units), size):
            yield from run_together(command, [item for unit in units[start : start + size] for item in unit])
    elif items:
        yield from run_together(command, items)
    elif not call.has("-r"):
        yield Run(command, stdin="")
    yield Exit(None)


def _xargs_lines(call: Call, whole: bool) -> list[list[str]]:
    """The items of each line of the input. With `whole`, blanks don't part them."""
    text = call.text(call.value("-a", "-"))
    if text is None:
        text = unknown(call.value("-a"))
    delimiter = "\0" if call.last("-0", "-d") == "-0" else call.value("-d")
    if "\\" in delimiter:
        from safeshell.syntax.escapes import decode_escapes  # lazy

        delimiter = decode_escapes(delimiter, "printf")
    if call.unlisted or not is_known(delimiter + "".join(call.values("-n", "-L", "-l", "-E", "-e"))):
        return [[taints(text) or unknown("what xargs reads")]]
    if delimiter:
        return [[item] for item in text.removesuffix(delimiter).split(delimiter)] if text else []
    lines = _split_lines(text, whole)
    end = call.value(call.last("-E", "-e"))
    for index, line in enumerate(lines):
        if end and end in line:
            return list(filter(None, [*lines[:index], line[: line.index(end)]]))
    return lines


def _split_lines(text: str, whole: bool) -> list[list[str]]:
    """Splits as xargs does, with simple quotes and backslashes. A line that ends in a blank goes on in the next."""
    if not any(sign in text for sign in " \t'\"\\"):
        return [[line] for line in text.split("\n") if line]
    lines: list[list[str]] = [[]]
    item: list[str] = []  # A pair of quotes adds an empty text, so that an empty item counts.
    open_quote = ""
    chars = iter(text + "\n")
    for char in chars:
        if open_quote and char not in (open_quote, "\n"):
            item.append(char)
        elif char in "'\"":
            open_quote = "" if open_quote else char
            item.append("")
        elif char == "\\":
            item.append(next(chars, ""))
        elif char != "\n" and (char not in " \t" or (whole and item)):
            item.append(char)
        elif item:
            if any(item) or not open_quote:
                lines[-1].append("".join(item))
            item = []
            open_quote = ""  # xargs gives up at an open quote. To go on only judges more.
            if char == "\n":
                lines.append([])
    return [line for line in lines if line]


@program("parallel", PARALLEL, "ordered")
def parallel(call: Call) -> Effects:
    if call.has("--dry-run"):
        return
    command, sources = split_at(call.operands, lambda word: word.startswith(":::"))
    mark = call.value("-I", "{}")
    template = _template(command, mark)
    for item in _parallel_items(call, sources):
        code = template.replace(mark, quote(item)) if template else item  # With no command, each item is one.
        yield Code(stdin="", bulk=True).of("shell", code)


def _template(command: list[str], mark: str) -> str:
    """The command line, with `mark` wherever an item goes. Any item may come from any source."""
    code = " ".join(command).replace("{1}", mark).replace("{2}", mark)
    for part in PATH_PARTS:
        code = code.replace(part, unknown(part))
    if "{=" in code:  # Perl code edits the item.
        code += " " + unknown("{= =}")
    if code and mark not in code and is_known(code):
        code += " " + mark
    return code


def _parallel_items(call: Call, sources: list[str]) -> list[str]:
    """Items follow `:::`, and files of items follow `::::`. With neither, they are the input's lines."""
    items = [word for word in sources if not word.startswith(":::")]
    if not sources or sources[0] == "::::":
        files = items or [call.value("-a", "-")]
        items = [item for line in call.lines(*files) for item in line.split("\0") if item]
    return items if len(items) <= MAX_RUNS else [*items[:MAX_RUNS], ONE_OF_MANY]


def run_together(command: Sequence[str], items: Sequence[str]) -> Effects:
    """Runs the command once, with the items as its last words."""
    if items and command:
        yield Run([*command, *items], stdin="", bulk=True)


def run_each(command: Sequence[str], mark: str, items: Sequence[str], directories: Sequence[str] = ()) -> Effects:
    """Runs the command once for each item, put in place of `mark`; in that item's directory, if these are given."""
    if not command:
        return
    if len(items) > MAX_RUNS:
        if command[0] in TAKE_MANY and command[-1] == mark and not directories:
            yield from run_together(command[:-1], items)
            return
        items = [*items[:MAX_RUNS], *filter(is_secret, items[MAX_RUNS:]), ONE_OF_MANY]
    for index, item in enumerate(items):
        cwd = directories[min(index, MAX_RUNS - 1)] if directories else None
        yield Run([word.replace(mark, item) for word in command], cwd=cwd, stdin="", bulk=True)
