"""Parameter expansion: looking a value up, and choosing between it and a default."""

from __future__ import annotations

from safeshell.base.holes import NAME, SECRET, UNKNOWN, UNSET, actual, fill, is_known, labels, taints, unknown
from safeshell.evaluate.state import ARGUMENTS, ATTRIBUTE, OPTION
from safeshell.evaluate.words.expand import BARE, BREAK, EXPANDED, QUOTED, chunks, separators, text_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.shell import Shell
    from safeshell.evaluate.words.expand import Chunk
    from safeshell.syntax.nodes import Parameter

CHOOSING = ("-", ":-", "=", ":=", "?", ":?", "+", ":+")


def expand_parameter(sh: Shell, node: Parameter, quoted: bool) -> list[Chunk]:
    mode = QUOTED if quoted else EXPANDED
    name, index = node.name, text_of(sh, node.index) if node.index else None
    if node.inner:
        values = "".join(["\0" if kind == BREAK else text for text, kind in chunks(sh, node.inner.parts)]).split("\0")
    elif node.prefix == "!" and node.operator in ("*", "@") and not node.operands:
        values = sorted(key for key in sh.state.names if key.startswith(name) and key.isidentifier())
    elif node.prefix == "!" and index in ("@", "*"):
        from safeshell.evaluate.words.variables import elements, referent  # lazy

        values = list(elements(sh.variable(referent(sh, name))))
    else:
        if node.prefix == "!" or "P" in node.flags:
            name, index = split_subscript("".join(values_of(sh, name, index)))
        values = values_of(sh, name, index) if is_known(name) else [unknown("an indirect variable")]
    many = name in ("@", "*") or index in ("@", "*") or node.operator in ("@", "*")
    if node.prefix == "#":
        text = actual("".join(values))
        size = len(values) if many else len(text)
        return [(str(size) if is_known(text) or (many and name in "@*") else unknown("a length", NAME), mode)]
    if node.operator in CHOOSING:
        if (chosen := _choose(sh, node, name, index, values, quoted)) is not None:
            return chosen
    elif not values and not many:
        sh.aborted |= sh.option("nounset")
        # One that the command sets on another branch is no oversight, and is simply empty.
        return [("" if name in sh.state.names else unknown(f"${name}", UNSET), mode)]
    if node.flags or (node.operator and node.operator not in CHOOSING):
        from safeshell.evaluate.words.operators import transform  # circular

        values = transform(sh, node, name, values, many)
    is_star = "*" in (name, index, node.operator)
    between = separators(sh)[:1] if is_star else " "
    if is_star and (quoted or between):
        return [(between.join(values), mode)]
    return [chunk for value in values for chunk in ((between, BREAK), (value, mode))][1:]


def split_subscript(text: str) -> tuple[str, str | None]:
    """The name and the index in `name[index]`."""
    name, bracket, rest = text.partition("[")
    return name, rest[:-1] if bracket else None


def values_of(sh: Shell, name: str, index: str | None) -> list[str]:
    """Empty if the parameter is unset."""
    if name in ("@", "*"):
        return list(sh.get(ARGUMENTS, ()))
    if name == "#":
        return [str(len(sh.get(ARGUMENTS, ())))]
    if name.isdecimal() and name != "0":
        arguments = sh.get(ARGUMENTS, ())
        open_ended = [word for word in arguments[-1:] if labels(word, UNKNOWN) and not fill(word, "")]
        return list(arguments[int(name[:9]) - 1 :][:1]) or open_ended  # A hole may stand for many arguments.
    if index is None and ATTRIBUTE + name not in sh.state.names and not isinstance(value := sh.variable(name), tuple):
        return [] if value is None else [value]
    from safeshell.evaluate.words.variables import elements, referent, subscript  # lazy

    name = referent(sh, name)
    value = sh.variable(name)
    array = elements(value)
    if index in ("@", "*"):
        return list(array.values())
    key = subscript(sh, name, index) if index else "0"
    if key in array:
        return [array[key]]
    if array and not is_known(key):
        return [sh.choose(name, tuple(dict.fromkeys(array.values())))]
    text = "".join([*array, *array.values()])
    return [] if is_known(text) else [taints(text) or unknown(f"${name}")]


def _choose(
    sh: Shell, node: Parameter, name: str, index: str | None, values: list[str], quoted: bool
) -> list[Chunk] | None:
    """What `${name:-word}` and its kin give, or None for the parameter's own value."""
    text = actual(" ".join(values))
    missing = not text if node.operator[0] == ":" else not values
    kind, mode = node.operator[-1], QUOTED if quoted else EXPANDED
    if kind == "?":
        sh.aborted |= missing
        return [(unknown(f"${name}", UNSET), QUOTED)] if missing else None
    may_be_empty = text and not fill(text, "") and not labels(text, NAME)
    if may_be_empty and (kind == "+" or not labels(text, SECRET)):
        missing = sh.choose(OPTION, (False, True))
    if missing == (kind == "+"):
        return [("", mode)] if missing and (values or "@" not in (name, index)) else None
    found = chunks(sh, node.operands[0].parts, quoted) if node.operands else []
    if kind == "=":
        from safeshell.evaluate.words.variables import store  # lazy

        value = "".join([piece for piece, _ in found])
        store(sh, name, value, index)
        return [(value, mode)]
    return [(piece, EXPANDED if how == BARE else how) for piece, how in found] or [("", mode)]
