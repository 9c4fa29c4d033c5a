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
TAKE_MANY = frozenset("rm unlink shred grep cat head wc ls chmod sed stat file touch truncate echo".split())
XARGS = """-0|--null -d|--delimiter= -a|--arg-file= -I|-J= -i|--replace=? -n|--max-args= -L= -l|--max-lines=? -e|--eof=?
    -r|--no-run-if-empty -P|--max-procs|-s|--max-chars|-E|-R|-S|--process-slot-var="""
PARALLEL = """-0|--null -a|--arg-file= -I= --dry-run|--dryrun
    -j|--jobs|-P|-n|-N|-L|-S|--joblog|--halt|--colsep|--timeout|--delay|--retries|--results|--tagstring="""
ONE_OF_MANY = unknown("one of many items")


def run_together(command: Sequence[str], items: Sequence[str]) -> Effects:
    if items and command:
        yield Run([*command, *items], stdin="", bulk=True)


def run_each(command: Sequence[str], mark: str, items: Sequence[str], directories: Sequence[str] = ()) -> Effects:
    """Runs the command once for each item, put in place of `mark`."""
    if not command:
        return
    if len(items) > MAX_RUNS and not directories and command[0] in TAKE_MANY and command[-1] == mark:
        yield from run_together(command[:-1], items)
        return
    if len(items) > MAX_RUNS:
        items = [*items[:MAX_RUNS], *filter(is_secret, items[MAX_RUNS:]), ONE_OF_MANY]
    for index, item in enumerate(items):
        cwd = directories[min(index, MAX_RUNS - 1)] if directories else None
        yield Run([word.replace(mark, item) for word in command], cwd=cwd, stdin="", bulk=True)


def _words(text: str) -> list[str]:
    """Split as xargs does: at blanks, with simple quotes and backslashes."""
    if "'" not in text and '"' not in text and "\\" not in text:
        return text.split()
    import shlex  # lazy

    try:
        return shlex.split(text)
    except ValueError:
        return text.split()


def _items(call: Call, by_line: bool) -> list[str]:
    text = call.text(call.value("-a", "-"))
    if text is None:
        text = unknown(call.value("-a"))
    delimiter = "\0" if call.has("-0") else call.value("-d").replace("\\n", "\n").replace("\\0", "\0")
    if delimiter:
        return text.removesuffix(delimiter).split(delimiter) if text else []
    return [" ".join(_words(line)) for line in text.splitlines() if line.strip()] if by_line else _words(text)


@program("xargs gxargs", XARGS, "ordered prefixes")
def xargs(call: Call) -> Effects:
    mark = (call.value("-i") or "{}") if call.has("-i") else call.value("-I")
    command, items = call.operands or ["echo"], _items(call, by_line=bool(mark))
    size = number(call.value("-n") or call.value("-L"), 0)
    if mark:
        yield from run_each(command, mark, items)
    elif size == 1:
        yield from run_each([*command, "\0"], "\0", items)
    elif items:
        step = size if size and len(items) <= MAX_RUNS else len(items)
        for start in range(0, len(items), step):
            yield from run_together(command, items[start : start + step])
    elif not call.has("-r"):
        yield Run(command, stdin="")
    yield Exit(None)


@program("parallel", PARALLEL, "ordered")
def parallel(call: Call) -> Effects:
    if call.has("--dry-run"):
        return
    command, sources = split_at(call.operands, lambda word: word.startswith(":::"))
    items = [word for word in sources if not word.startswith(":::")]
    if not sources or sources[0] == "::::":
        items = [item for line in call.lines(*items or [call.value("-a", "-")]) for item in line.split("\0") if item]
    if len(items) > MAX_RUNS:
        items = [*items[:MAX_RUNS], ONE_OF_MANY]
    mark = call.value("-I", "{}")
    code = " ".join(command).replace("{1}", mark).replace("{2}", mark)
    for part in ("{.}", "{/}", "{//}", "{/.}"):
        code = code.replace(part, unknown(part))
    if code and mark not in code and is_known(code):
        code += " " + mark
    for item in items:
        yield Code(stdin="", bulk=True).of("shell", code.replace(mark, quote(item)) if code else item)
