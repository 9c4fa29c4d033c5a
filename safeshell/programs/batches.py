"""Programs that run a command on a list of items."""

from __future__ import annotations

from safeshell.base.holes import is_known, quote, unknown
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
XARGS = """-0|--null -d|--delimiter= -a|--arg-file= -I|-J= -i|--replace=? -n|--max-args= -L= -l|--max-lines=? -e|--eof=?
    -r|--no-run-if-empty -P|--max-procs|-s|--max-chars|-E|-R|-S|--process-slot-var="""
PARALLEL = """-0|--null -a|--arg-file= -I= --dry-run|--dryrun
    -j|--jobs|-P|-n|-N|-L|-S|--joblog|--halt|--colsep|--timeout|--delay|--retries|--results|--tagstring="""
ONE_OF_MANY = unknown("one of many items")
PATH_PARTS = ("{.}", "{/}", "{//}", "{/.}")  # parallel's marks for a part of an item
LAST_WORD = "\0"  # a mark that no word can hold


@program("xargs gxargs", XARGS, "ordered prefixes")
def xargs(call: Call) -> Effects:
    command = call.operands or ["echo"]
    mark = (call.value("-i") or "{}") if call.has("-i") else call.value("-I")
    items = _xargs_items(call, by_line=bool(mark))
    batch_size = number(call.value("-n") or call.value("-L"), 0)
    if mark:
        yield from run_each(command, mark, items)
    elif batch_size == 1:
        yield from run_each([*command, LAST_WORD], LAST_WORD, items)
    elif batch_size and 0 < len(items) <= MAX_RUNS:
        for start in range(0, len(items), batch_size):
            yield from run_together(command, items[start : start + batch_size])
    elif items:
        yield from run_together(command, items)
    elif not call.has("-r"):
        yield Run(command, stdin="")
    yield Exit(None)


def _xargs_items(call: Call, by_line: bool) -> list[str]:
    text = call.text(call.value("-a", "-"))
    if text is None:
        text = unknown(call.value("-a"))
    delimiter = "\0" if call.has("-0") else call.value("-d").replace("\\n", "\n").replace("\\0", "\0")
    if delimiter:
        return text.removesuffix(delimiter).split(delimiter) if text else []
    if by_line:
        return [" ".join(_words(line)) for line in text.splitlines() if line.strip()]
    return _words(text)


def _words(text: str) -> list[str]:
    """Split as xargs does: at blanks, with simple quotes and backslashes."""
    if "'" not in text and '"' not in text and "\\" not in text:
        return text.split()
    import shlex  # lazy

    try:
        return shlex.split(text)
    except ValueError:
        return text.split()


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
