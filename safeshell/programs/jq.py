"""jq and its kin. Plain edits of a JSON document are worked out, so that what they leave in a file can be seen."""

from __future__ import annotations

from safeshell.base import jsontext
from safeshell.base.holes import DECODED, ENVIRONMENT, SECRET, UNKNOWN, fill, is_known, labels, taints, unknown
from safeshell.programs import program
from safeshell.world.effects import Exit, Print, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

JQ = "--arg|--argjson== --slurpfile|--rawfile== -f|--from-file= -i|--in-place|--inplace -n|--null-input -o|--indent="
SHAPES = ("keys", "keys[]", "length", "type", "empty")  # filters that show no value
MAX_QUERY = 4_000  # characters


@program("jq yq gojq jaq", JQ)
def jq(call: Call) -> Effects:
    query, *files = (call.operands[1:] if call.operand(0) in ("e", "eval") else call.operands) or ["."]
    document = "" if call.has("-n") else call.input(files)
    text = document + "".join(call.values("--arg"))
    text += "".join(map(call.taints, call.values("--rawfile")[1::2]))
    if query.strip() in ("env", "$ENV"):
        text += "".join(call.environment().values()) + unknown("the environment", ENVIRONMENT)
    if query.replace(" ", "").rpartition("|")[2] in SHAPES or query.startswith("has("):
        text = fill(text, "", SECRET)
    if call.has("-i"):
        yield from (Write(word, unknown("yq"), "edit") for word in files)
    else:
        is_plain = call.wanted and is_known(document) and len(query) < MAX_QUERY and not call.has("-f", "-s", "--slurp")
        result = taints(text + query) or (_edited(document, query) if is_plain else "")
        yield Print((result or unknown(call.name, UNKNOWN if labels(text) else DECODED)) + "\n")
    yield Exit(None)


def _edited(document: str, query: str) -> str:
    """The result of a pipeline of assignments and deletions, or "" for any other query."""
    steps, depth, quoted = [""], 0, False
    for index, char in enumerate(query):
        quoted ^= char == '"' and query[index - 1 : index] != "\\"
        depth += 0 if quoted else (char in "([{") - (char in ")]}")
        if char == "," and not depth and not quoted:
            return ""
        if char == "|" and not depth and not quoted and query[index + 1 : index + 2] != "=":
            steps.append("")
        else:
            steps[-1] += char
    try:
        data = jsontext.loads(document)
        for step in steps:
            _apply(data, step.strip())
        return jsontext.dumps(data)
    except (ValueError, TypeError, AttributeError, RecursionError):
        return ""


def _apply(data: Any, step: str) -> None:
    """A value that we can't work out becomes a hole. Raises ValueError if the step is not an edit at a plain path."""
    if step == ".":
        return
    deletes = step.startswith("del(") and step.endswith(")")
    target, equals, source = (step[4:-1], "=", "") if deletes else step.partition("=")
    root, *keys = target.rstrip("+-|/* ").replace('["', ".").replace('"]', "").replace('"', "").split(".")
    if root or not keys or not equals or source[:1] == "=" or not "".join(keys).replace("_", "").isalnum():
        raise ValueError(step)
    for key in keys[:-1]:
        data = data.setdefault(key, {})
    old, operator = data.pop(keys[-1], None), target[-1:].strip()
    try:
        new = jsontext.loads(source)
        if operator == "+" and old is not None:
            new = old | new if isinstance(old, dict) else old + new
    except ValueError:
        new = [*old, unknown("jq")] if operator == "+" and isinstance(old, list) else unknown("jq")
    if not deletes:
        data[keys[-1]] = unknown("jq") if operator in ("-", "*", "/") else new
