"""sed and awk. They are in so many commands that they have a light module of their own."""

from __future__ import annotations

from safeshell.base.holes import SECRET, fill, labels, taints, unknown
from safeshell.programs import program
from safeshell.world.effects import Code, Exit, Print, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

SED = "-n|--quiet|--silent -e|--expression= -f|--file= -E|-r|--regexp-extended -z|--null-data --sandbox --version"


def _script(call: Call) -> str:
    """Takes the script from the options or the first operand, which leaves the files as operands."""
    if call.has("-e", "-f"):
        return "\n".join([*call.values("-e"), *[call.text(word) or "" for word in call.values("-f")]])
    return call.operands.pop(0) if call.operands else ""


def _with_suffix_attached(args: list[str]) -> list[str]:
    """BSD sed takes the word after -i as the suffix. A Mac may have either kind, so the word's looks decide."""
    for index, word in enumerate(args[:-2]):
        suffix = args[index + 1]
        if word[:1] == "-" and word.lstrip("-Enr") in ("i", "I") and suffix[:1] in ("", ".", "~", "_"):
            return [*args[:index], word[:-1] + "i" + suffix, *args[index + 2 :]]
    return args


@program("sed gsed", "", "raw")
def sed(call: Call) -> Effects:
    from safeshell.languages.sed import effects  # lazy

    args = _with_suffix_attached(call.args) if call.disk.host.bsd and call.name == "sed" else call.args
    call = call.sub(args, SED + " -i|--in-place=? -l|--line-length=", "prefixes")
    if call.has("-i") and call.operands[:1] == [""]:  # Written for a Mac: judged as meant, though GNU sed would fail.
        del call.operands[0]
    if not call.has("--help", "--version"):
        yield from effects(_script(call), call)


@program(
    "awk gawk mawk nawk",
    "-F|--field-separator= -v|--assign= -f|--file= -e|--source= -i|--include= -l|--load= -W= --version",
    "ordered",
)
def awk(call: Call) -> Effects:
    code = _script(call)
    files = [word for word in call.operands if "=" not in word]
    text = call.input(files)
    in_place = "inplace" in call.values("-i")
    reaches_out = any(sign in code.replace("||", "") for sign in ("system", "getline", "ENVIRON", "|"))
    may_redirect = ">" in code.partition("print")[2]
    output_matters = labels(text + code, SECRET) or (call.wanted and (fill(text, "").strip() or "BEGIN" in code))
    if reaches_out or may_redirect or output_matters:
        separator = [f"FS={value}".replace("\\t", "\t") for value in call.values("-F")]
        yield Code([*separator, *call.values("-v"), *call.operands], capture=in_place).of("awk", code)
    elif not in_place:
        yield Print(taints(text) or unknown("what awk prints"))
    yield from (Write(word, None, "edit") for word in files if in_place)
    yield Exit(None)
