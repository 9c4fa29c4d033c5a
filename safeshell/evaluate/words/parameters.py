"""Parameter expansion: looking a value up. What the operators make of it is in `defaults` and `operators`."""

from __future__ import annotations

from safeshell.base.holes import NAME, UNKNOWN, UNSET, actual, fill, is_known, labels, unknown
from safeshell.base.options import number
from safeshell.base.wording import joined, made_from
from safeshell.evaluate.shell import ARGUMENTS, ATTRIBUTES
from safeshell.evaluate.state import VARIABLE
from safeshell.evaluate.words import text_of
from safeshell.evaluate.words.expand import chunks, separators

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.shell import Shell
    from safeshell.evaluate.words.expand import Chunk, Mode
    from safeshell.syntax.nodes import Parameter

CHOOSING = ("-", ":-", "=", ":=", "?", ":?", "+", ":+")
ALL = ("@", "*")  # as a name, an index or an operator


def expand_parameter(sh: Shell, node: Parameter, quoted: bool) -> list[Chunk]:
    mode: Mode = "quoted" if quoted else "expanded"
    name = node.name
    index = text_of(sh, node.index) if node.index else None
    values = _listing(sh, node, index)
    if values is None:
        if node.prefix == "!" or "P" in node.flags:  # The value names another parameter.
            name, index = split_subscript("".join(values_of(sh, name, index)))
        values = values_of(sh, name, index) if is_known(name) else [unknown("an indirect variable")]
    many = name in ALL or index in ALL or node.operator in ALL
    if node.prefix == "#":
        text = actual("".join(values))
        size = len(values) if many else len(text)
        return [(str(size) if is_known(text) or name in ALL else unknown("a length", NAME), mode)]
    if node.operator in CHOOSING:
        from safeshell.evaluate.words.defaults import choose_default  # lazy

        if (chosen := choose_default(sh, node, name, index, values, mode)) is not None:
            return chosen
    elif not values and not many:
        sh.aborted |= sh.option("nounset")
        # One that the command sets on another branch is no oversight, and is simply empty.
        return [("" if VARIABLE[name] in sh.state.names else unknown(f"${name}", UNSET), mode)]
    if node.flags or (node.operator and node.operator not in CHOOSING):
        from safeshell.evaluate.words.operators import transform  # circular

        source = joined(values)
        values = [made_from(source, value) for value in transform(sh, node, name, values, many)]
    is_star = "*" in (name, index, node.operator)
    between = separators(sh)[:1] if is_star else " "
    if is_star and (quoted or between):
        return [(made_from(joined(values), between.join(values)), mode)]
    found: list[Chunk] = []
    for value in values:
        found += [(between, "break"), (value, mode)]
    return found[1:]


def _listing(sh: Shell, node: Parameter, index: str | None) -> list[str] | None:
    """The values of the forms that don't read a parameter's own: `${${…}}`, `${!prefix*}` and `${!array[@]}`."""
    if node.inner:
        inner = chunks(sh, node.inner.parts)
        whole = joined(["\0" if mode == "break" else text for text, mode in inner])
        return [made_from(whole, value) for value in whole.split("\0")]
    if node.prefix == "!" and node.operator in ALL and not node.operands:
        return sorted(
            [name for name in sh.state.names_in(VARIABLE) if name.startswith(node.name) and name.isidentifier()]
        )
    if node.prefix == "!" and index in ALL:
        from safeshell.evaluate.words.variables import elements, referent  # lazy

        return list(elements(sh.variable(referent(sh, node.name))))
    return None


def split_subscript(text: str) -> tuple[str, str | None]:
    """The name and the index in `name[index]`."""
    name, bracket, rest = text.partition("[")
    return name, rest[:-1] if bracket else None


def values_of(sh: Shell, name: str, index: str | None) -> list[str]:
    """Empty if the parameter is unset."""
    if name in ALL:
        return list(sh.get(ARGUMENTS))
    if name == "#":
        return [str(len(sh.get(ARGUMENTS)))]
    if name.isdecimal() and name != "0":
        arguments = sh.get(ARGUMENTS)
        position = number(name, 0)
        if 0 < position <= len(arguments):
            return [arguments[position - 1]]
        # A hole at the end may stand for many arguments.
        return [word for word in arguments[-1:] if labels(word, UNKNOWN) and not fill(word, "")]
    if index is None and ATTRIBUTES[name] not in sh.state.names and not isinstance(value := sh.variable(name), tuple):
        return [] if value is None else [value]
    from safeshell.evaluate.words.variables import elements_at  # lazy

    return elements_at(sh, name, index)
