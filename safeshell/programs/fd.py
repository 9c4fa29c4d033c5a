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


def _starts_command(word: str) -> bool:
    """Whether this is `--exec`, also at the end of a bundle such as `-Hx`."""
    return word in ("--exec", "--exec-batch") or (word[:1] == "-" and word[1:].lstrip("HIuLsigFpa") in ("x", "X"))


def _tests(call: Call) -> list[str]:
    words = ["-mindepth", "1", "-maxdepth", call.value("-d", "999")]
    for name in call.values("-E") if call.has("-H") else [".*", *call.values("-E")]:
        words += ["!", "(", "-name", name, "-prune", ")"]
    pattern = call.operand(0)
    if call.has("-g", "-F"):
        glob = f"*{pattern}*" if call.has("-F") else pattern or "*"
        words += ["-ipath", f"*{glob.removeprefix('**/')}"] if call.has("-p") else ["-iname", glob]
    else:
        rest = ".*" if call.has("-p") else "[^/]*"
        words += ["-regextype", "extended", "-iregex", f".*({pattern.strip('^$') or '.'}){rest}"]
    if call.has("-e"):
        choices = [word for end in call.values("-e") for word in ("-o", "-iname", "*." + end.lstrip("."))]
        words += ["(", "-false", *choices, ")"]
    kinds = {"f" if kind in ("x", "executable") else kind[:1].replace("s", "l") for kind in call.values("-t")}
    if kinds - {"e"}:
        words += ["-type", ",".join(kinds - {"e"})]
    return [*words, "-empty"] if "e" in kinds else words


@program("fd fdfind", FD)
def fd(call: Call) -> Effects:
    options, execution = split_at(call.args, _starts_command)
    command, after = split_at(execution[1:], lambda word: word == ";")
    call.read(call.grammar, options + execution[:1] + after[1:])
    if call.has("--base-directory"):
        call.cwd = call.path(call.value("--base-directory"))
    action = ["-print0" if call.has("-0") else "-print"]
    if command:
        has_mark = any(mark in word for word in command for mark in ("{}", "{.}", "{/}", "{//}", "{/.}"))
        command = [word.replace("{//}", unknown("the folder of what fd finds")) for word in command]
        action = ["-exec", *command, ";"] if has_mark else ["-exec", *command, "{}", ";"]
    starts = call.operands[1:] + call.values("--search-path") or ["."]
    yield from find(call.sub(starts + _tests(call) + action))
