"""Python's command line."""

from __future__ import annotations

from safeshell.programs import program
from safeshell.programs.interpreters import readings, script
from safeshell.world.effects import Code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

PYTHON = """-b -B -c= -d -E -h|-?|--help|--help-env|--help-xoptions|--help-all -i -I -m= -O -P -q -R -s -S -u -v
    -V|--version -W= -x -X= --check-hash-based-pycs="""
PYTHON_VALUE_LETTERS = "cmWX"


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
            from safeshell.programs.interpreters.python_modules import run_module  # lazy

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
