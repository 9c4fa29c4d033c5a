"""Classes and enums."""

from __future__ import annotations

from safeshell.syntax.powershell import nodes
from safeshell.syntax.powershell.declarations import read_parameter, read_parameters
from safeshell.syntax.powershell.expressions import expect_expression, read_arguments
from safeshell.syntax.powershell.type_names import read_all_bracketed, read_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.syntax.powershell.values import ValueReader


def read_type_definition(reader: ValueReader, keyword: str) -> nodes.TypeDefinition:
    reader.accept_keyword(keyword)
    reader.skip_lines()
    definition = nodes.TypeDefinition(_name(reader), [], [])
    separator = ":"  # before the first base type
    while reader.skip_lines() == separator:
        reader.accept(separator)
        reader.skip_lines()
        read_type(reader)
        separator = ","
    reader.expect("{")
    reader.descend()
    while reader.peek("\n;") != "}":
        if keyword == "enum":
            definition.properties.append(_enumerator(reader))
        else:
            _add_member(reader, definition)
    reader.depth -= 1
    reader.expect("}")
    return definition


def _name(reader: ValueReader) -> str:
    if name := reader.name():
        return name
    raise reader.unexpected("a name")


def _enumerator(reader: ValueReader) -> nodes.Parameter:
    start = reader.pos
    name = _name(reader)
    value = expect_expression(reader) if reader.accept("=") else None
    _require_end(reader)
    return reader.place(nodes.Parameter([], name, value), start)


def _require_end(reader: ValueReader) -> None:
    if reader.peek() not in "\n;}" and "\n" not in reader.shape[reader.last : reader.pos]:
        raise reader.unexpected()


def _add_member(reader: ValueReader, definition: nodes.TypeDefinition) -> None:
    start = reader.pos
    attributes = read_all_bracketed(reader)
    name = reader.name()
    while name.lower() in ("static", "hidden"):
        attributes += read_all_bracketed(reader)
        name = reader.name()
    if not name:
        definition.properties.append(read_parameter(reader, attributes, start, commas=True))
        _require_end(reader)
        return
    parameters = read_parameters(reader)
    base_arguments = []
    if reader.skip_lines() == ":":
        reader.expect(":")
        if not reader.accept_keyword("base"):
            raise reader.unexpected("`base`")
        base_arguments = read_arguments(reader)
    body = reader.script_block()
    body.parameters = parameters
    body.statements[:0] = base_arguments  # They are evaluated first.
    definition.methods.append(reader.place(nodes.Function(name, body), start))
