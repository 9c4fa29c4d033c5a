"""Interpreters: where each one finds its code."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.limits import LimitError
from safeshell.base.paths import basename
from safeshell.known.places import LIBRARIES, passes_through
from safeshell.programs import program
from safeshell.programs.databases.seeds import run_of_data_script
from safeshell.programs.index import module_of
from safeshell.world.effects import Code, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

PYTHON = """-b -B -c= -d -E -h|-?|--help|--help-env|--help-xoptions|--help-all -i -I -m= -O -P -q -R -s -S -u -v
    -V|--version -W= -x -X= --check-hash-based-pycs="""
PYTHON_VALUE_LETTERS = "cmWX"
SCRIPT_ENDINGS = (".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".tsx", ".pl", ".rb", ".php")
IMPLIED_ENDINGS = {"javascript": (".js", ".ts", "/index.js"), "python": ("/__main__.py",), "ruby": (".rb",)}
MAX_READINGS = 8


def readings(call: Call, most: int = MAX_READINGS) -> list[Call]:
    """The call as we have read it. Where an option that we don't list may have a value, also as if it had."""
    args = _without_unlisted_value(call)
    if args is None:
        return [call]
    if most == 1:
        raise LimitError("too many unknown options of an interpreter")
    other = call.sub([])
    other.args = args
    other.read(call.grammar, args)
    return [call, *readings(other, most - 1)]


def _without_unlisted_value(call: Call) -> list[str] | None:
    """The words without the first unlisted option that could hide the code, and without what would be its value."""
    if not call.unlisted:
        return None
    options = call.args[: len(call.args) - len(call.operands)]
    for index, word in enumerate(options):
        is_bundle = word.startswith("-") and not word.startswith("--")
        if is_bundle and any("-" + letter in call.unlisted for letter in word[1:-1]):
            return call.args[:index] + call.args[index + 1 :]
    last = options[-1]
    is_unlisted = last in call.unlisted or (not last.startswith("--") and "-" + last[-1:] in call.unlisted)
    is_only_script = len(call.operands) == 1 and call.operand(0).endswith(SCRIPT_ENDINGS)
    return options[:-1] + call.operands[1:] if is_unlisted and call.operands and not is_only_script else None


def script(call: Call, language: str, words: list[str]) -> Effects:
    """Runs the file that the first word names, or else standard input."""
    path, *args = words or ["-"]
    if path == "-":
        if call.stdin:
            yield Code(args, stdin="").of(language, call.stdin)
        return
    name = basename(path)
    path = file_of(call, language, path)
    # A launcher such as manage.py says nothing by its text, but we may know it by its name.
    may_be_launcher = "." in name or "bin/" in path or name in ("artisan", "ace") or not call.kind(path)
    is_installed = is_known(path) and passes_through(path, LIBRARIES)
    if not is_installed and call.kind(path) != "dir":
        yield Code(args).of(language, path=path)
    _, module = module_of(name)
    if may_be_launcher and module:
        yield Run([name, *args])
    elif not is_installed:
        yield from run_of_data_script(call, path, args)


def file_of(call: Call, language: str, word: str) -> str:
    """The file that is run for a word, which may name a folder or leave the ending out."""
    if call.kind(word) == "file":
        return word
    return next(filter(call.kind, [word + ending for ending in IMPLIED_ENDINGS.get(language, ())]), word)


@program("python pypy pythonw ipython py", style="raw")
def python(call: Call) -> Effects:
    end = _end_of_python_options(call.args)
    rest = call.args[end:]
    for options in readings(call.sub(call.args[:end], PYTHON, "ordered")):
        words = options.operands + rest
        if options.has("-V", "-h"):
            continue
        if options.has("-c"):
            yield Code(words).of("python", options.value("-c"))
        elif module := options.value("-m"):
            from safeshell.programs.python_modules import run_module  # circular

            yield from run_module(call, module, words)
        else:
            yield from script(call, "python", words)
        if options.has("-i") and (words or options.has("-c", "-m")):  # It goes on to read standard input.
            yield from script(call, "python", [])


def _end_of_python_options(args: list[str]) -> int:
    """What follows the value of -c or -m is the code's own, however it looks."""
    for index, word in enumerate(args):
        if word.startswith("-") and not word.startswith("--"):
            letter = next((letter for letter in word if letter in PYTHON_VALUE_LETTERS), "")
            if letter in ("c", "m"):
                has_value_attached = word.index(letter) < len(word) - 1
                return index + 1 if has_value_attached else index + 2
    return len(args)


@program("node nodejs tsx ts-node ts-node-esm vite-node esno babel-node zx", style="raw")
@program("deno", style="ordered")
def node_or_deno(call: Call) -> Effects:
    from safeshell.programs.javascript_runtimes import deno, node  # circular

    if "--test" in call.args or call.args[:1] == ["test"]:
        from safeshell.programs.databases.suites import run_of_tests  # lazy

        yield from run_of_tests(call)
    yield from deno(call) if call.name == "deno" else node(call)


@program("perl ruby", style="raw")
def perl_or_ruby(call: Call) -> Effects:
    from safeshell.programs.perl_and_ruby import perl, ruby  # circular

    return perl(call) if call.name.startswith("perl") else ruby(call)


@program("php", "-r= -f= -d= -c= -S= -t= -l -v|--version -m -i -n -q", "ordered")
def php(call: Call) -> Effects:
    for reading in readings(call):
        if reading.has("-r"):
            yield Code(reading.operands).of("php", reading.value("-r"))
        elif not reading.has("-l", "-v", "-m", "-i", "-S"):
            yield from script(call, "php", reading.values("-f") + reading.operands)


@program("osascript", "-e= -l= -s=", "ordered")
def osascript(call: Call) -> Effects:
    from safeshell.programs.applescript import effects  # lazy

    return effects("\n".join(call.values("-e")) or call.text(call.operand(0, "-")) or "")
