"""sed and awk. They are in so many commands that they have a light module of their own."""

from __future__ import annotations

from safeshell.base.holes import SECRET, fill, is_known, labels, taints, unknown
from safeshell.programs import program
from safeshell.world.effects import Code, Exit, Print, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

SED = """-n|--quiet|--silent -e|--expression= -f|--file= -E|-r|--regexp-extended -z|--null-data --sandbox
    -u|--unbuffered -i|--in-place=? -l|--line-length= --help --version"""
PRINTING_BY_NUMBER = "0123456789$,;p "  # all the characters of a script such as `10,20p`
AWK = "-F|--field-separator= -v|--assign= -f|--file= -e|--source= -i|--include= -l|--load= -W= --version"


def _take_script(call: Call) -> str:
    """Takes the script from the options or the first operand, which leaves the files as operands."""
    if call.has("-e", "-f"):
        from_files = [call.text(word) or "" for word in call.values("-f")]
        return "\n".join(call.values("-e") + from_files)
    return call.operands.pop(0) if call.operands else ""


def _with_suffix_attached(args: list[str]) -> list[str]:
    """BSD sed takes the word after -i as the suffix. A Mac may have either kind, so the word's looks decide."""
    for index, word in enumerate(args[:-2]):
        suffix = args[index + 1]
        ends_with_option = word.startswith("-") and word.lstrip("-Enr") in ("i", "I")
        if ends_with_option and (not suffix or suffix.startswith((".", "~", "_"))):
            return [*args[:index], word[:-1] + "i" + suffix, *args[index + 2 :]]
    return args


@program("sed gsed", style="raw")
def sed(call: Call) -> Effects:
    args = _with_suffix_attached(call.args) if call.disk.host.bsd and call.name == "sed" else call.args
    call = call.sub(args, SED, "prefixes")
    if call.has("-i") and call.operands[:1] == [""]:  # Written for a Mac: judged as meant, though GNU sed would fail.
        del call.operands[0]
    if call.has("--help", "--version"):
        return
    code = _take_script(call)
    only_shows_lines = not code.strip(PRINTING_BY_NUMBER) and not call.has("-i") and not call.wanted
    if only_shows_lines and not labels(text := call.input_lines(call.operands), SECRET):
        yield Print(text)  # Nothing but its taints matters, so the script needn't be read.
        yield Exit(None)
    else:
        from safeshell.languages.sed import effects  # lazy

        yield from effects(code, call)


@program("awk gawk mawk nawk", AWK, "ordered")
def awk(call: Call) -> Effects:
    code = _take_script(call)
    files = [word for word in call.operands if "=" not in word]
    text = call.input(files)
    in_place = "inplace" in call.values("-i")
    if _is_worth_following(call, code, text):
        if not call.has_only("-F", "-v", "-f", "-e", "-i") and not in_place:
            yield Print(unknown("what awk prints") + "\n")
        separators = ["FS=" + value for value in call.values("-F")]
        yield Code([*separators, *call.values("-v"), *call.operands], capture=in_place).of("awk", code)
    elif not in_place:
        has_no_work = not text and is_known(code) and "BEGIN" not in code and "END" not in code
        yield Print("" if has_no_work else taints(text) or unknown("what awk prints"))
    if in_place:
        for word in files:
            yield Write(word, None, "edit")
    yield Exit(None)


def _is_worth_following(call: Call, code: str, text: str) -> bool:
    """Most awk programs only print for display, and the interpreter is slow to load."""
    reaches_out = any(sign in code.replace("||", "") for sign in ("system", "getline", "ENVIRON", "|"))
    _, _, after_print = code.partition("print")
    if reaches_out or ">" in after_print or labels(text + code, SECRET):
        return True
    return call.wanted and (bool(fill(text, "").strip()) or "BEGIN" in code)
