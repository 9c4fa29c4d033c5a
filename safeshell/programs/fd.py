"""`fd`, put as the `find` that matches at least as much."""

from __future__ import annotations

from safeshell.base.holes import unknown
from safeshell.base.options import split_at
from safeshell.programs import program
from safeshell.programs.find import find

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


FD = """-e|--extension= -t|--type= -g|--glob -F|--fixed-strings -p|--full-path -H|--hidden|-u|--unrestricted
    -d|--max-depth= -E|--exclude= -0|--print0 --search-path= --base-directory=
    -S|--size|--changed-within|--changed-before|--min-depth|--max-results|-o|--owner|-c|--color|-j|--threads="""
FLAG_LETTERS = "HIuLsigFpa"  # those that may stand before -x in a bundle
PLACEHOLDERS = ("{}", "{.}", "{/}", "{//}", "{/.}")
EMPTY = ("e", "empty")
TYPES = {"x": "f", "executable": "f", "symlink": "l"}  # For the others, the first letter is find's too.


@program("fd fdfind", FD)
def fd(call: Call) -> Effects:
    before, execution = split_at(call.args, _starts_command)
    command, ending = split_at(execution[1:], lambda word: word == ";")
    call.read(call.grammar, before + execution[:1] + ending[1:])  # The command's words are no options of fd.
    if call.has("--base-directory"):
        call.cwd = call.path(call.value("--base-directory"))
    starts = (call.operands[1:] + call.values("--search-path")) or ["."]
    tests = _scope(call) + _pattern_test(call) + _extension_test(call) + _type_tests(call)
    yield from find(call.sub(starts + tests + _action(call, command)))


def _starts_command(word: str) -> bool:
    """Whether this is `--exec`, also at the end of a bundle such as `-Hx`."""
    ends_bundle = word.startswith("-") and word[1:].lstrip(FLAG_LETTERS) in ("x", "X")
    return ends_bundle or word in ("--exec", "--exec-batch")


def _scope(call: Call) -> list[str]:
    words = ["-mindepth", "1"]
    if call.has("-d"):
        words += ["-maxdepth", call.value("-d")]
    hidden = [] if call.has("-H") else [".*"]
    for name in hidden + call.values("-E"):
        words += ["!", "(", "-name", name, "-prune", ")"]
    return words


def _pattern_test(call: Call) -> list[str]:
    pattern = call.operand(0)
    if call.has("-g", "-F"):
        glob = f"*{pattern}*" if call.has("-F") else (pattern or "*")
        return ["-ipath", "*" + glob.removeprefix("**/")] if call.has("-p") else ["-iname", glob]
    unanchored = pattern.strip("^$") or "."
    rest = ".*" if call.has("-p") else "[^/]*"
    return ["-regextype", "extended", "-iregex", f".*({unanchored}){rest}"]


def _extension_test(call: Call) -> list[str]:
    choices = []
    for extension in call.values("-e"):
        choices += ["-o", "-iname", "*." + extension.lstrip(".")]
    return ["(", "-false", *choices, ")"] if choices else []


def _type_tests(call: Call) -> list[str]:
    letters = [TYPES.get(kind, kind[:1]) for kind in call.values("-t") if kind not in EMPTY]
    words = ["-type", ",".join(letters)] if letters else []
    if any(kind in EMPTY for kind in call.values("-t")):
        words.append("-empty")
    return words


def _action(call: Call, command: list[str]) -> list[str]:
    if not command:
        return ["-print0" if call.has("-0") else "-print"]
    if not any(mark in word for word in command for mark in PLACEHOLDERS):
        command = [*command, "{}"]
    folder = unknown("the folder of what fd finds")
    return ["-exec", *[word.replace("{//}", folder) for word in command], ";"]
