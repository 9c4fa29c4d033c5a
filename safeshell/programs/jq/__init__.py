"""jq and its kin: whether they show a secret, and what they write."""

from __future__ import annotations

from safeshell.base.holes import DECODED, ENVIRONMENT, SECRET, UNKNOWN, fill, is_known, labels, taints, unknown
from safeshell.base.options import number
from safeshell.programs import program
from safeshell.world.effects import Exit, Print, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


JQ = """--arg|--argjson== --slurpfile|--rawfile== -f|--from-file= -i|--in-place|--inplace -n|--null-input -s|--slurp
    -o|--indent= -c|--compact-output -S|--sort-keys --tab -r|--raw-output -e|--exit-status -M|--monochrome-output"""
MODELLED = ("--arg", "--slurpfile", "--indent", "-c", "-S", "--tab", "-r", "-e", "-M")
SHAPES = ("keys", "keys[]", "length", "type", "empty")  # filters that show no value
WIDEST = 7  # spaces of indentation
MAX_QUERY = 4_000  # characters


@program("jq yq gojq jaq", JQ)
def jq(call: Call) -> Effects:
    query, files = _query_and_files(call)
    document = "" if call.has("-n") else call.input(files)
    if call.has("-i"):
        for word in files:
            yield Write(word, unknown("yq"), "edit")
    else:
        yield Print(_output(call, query, document) + "\n")
    yield Exit(None)


def _query_and_files(call: Call) -> tuple[str, list[str]]:
    if call.has("-f") and call.name != "yq":  # The query is in a file. yq's -f is for front matter.
        return ".", call.operands
    words = call.operands[1:] if call.operand(0) in ("e", "eval") else call.operands
    query, *files = words or ["."]
    return query, files


def _output(call: Call, query: str, document: str) -> str:
    if call.disk.journal.hides_in(document) and call.name != "yq" and call.has_only("-r", "-c", "-e", "-M"):
        from safeshell.programs.jq.edits import selected  # lazy

        if found := call.disk.journal.through(lambda text: selected(text, query, call.has("-r")), document):
            return found
    exposed = _exposed(call, query, document)
    if held := taints(exposed + query):
        return held
    if call.wanted and is_known(document) and len(query) < MAX_QUERY and call.has_only(*MODELLED):
        from safeshell.programs.jq.edits import edited  # lazy

        if result := edited(document, query, _indent(call), sort_keys=call.has("-S")):
            return result
    return unknown(call.name, UNKNOWN if labels(exposed) else DECODED)


def _indent(call: Call) -> str:
    if call.last("-c", "--tab", "--indent") == "-c":
        return ""
    return "\t" if call.last("--tab", "--indent") == "--tab" else " " * min(number(call.value("--indent"), 2), WIDEST)


def _exposed(call: Call, query: str, document: str) -> str:
    """All the text that the query may show."""
    bound_files = call.values("--rawfile")[1::2]  # Each follows its variable's name.
    text = document + "".join(call.values("--arg")) + "".join(map(call.taints, bound_files))
    if query.strip() in ("env", "$ENV"):
        text += "".join(call.environment().values()) + unknown("the environment", ENVIRONMENT)
    _, _, last_filter = query.replace(" ", "").rpartition("|")
    if last_filter in SHAPES or query.startswith("has("):
        return fill(text, "", SECRET)
    return text
