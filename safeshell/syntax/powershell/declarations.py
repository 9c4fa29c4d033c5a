"""Functions, parameters, named blocks, `using` and `data`."""

from __future__ import annotations

from safeshell.syntax.powershell import nodes
from safeshell.syntax.powershell.expressions import expect_expression
from safeshell.syntax.powershell.scanner import BREAKS
from safeshell.syntax.powershell.type_names import read_all_bracketed, read_bracketed
from safeshell.syntax.powershell.values import BLOCK_NAMES
from safeshell.syntax.tokens import END

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.syntax.nodes import Node
    from safeshell.syntax.powershell.values import ValueReader


def read_declaration(reader: ValueReader) -> Node | None:
    """The declaration at the position, or None if the brackets there start an expression."""
    start, last = reader.pos, reader.last
    while reader.skip_lines() == "[":
        if isinstance(read_bracketed(reader), nodes.TypeName):
            reader.pos, reader.last = start, last
            return None
    keyword = reader.keyword()
    if keyword in ("class", "enum"):
        from safeshell.syntax.powershell.classes import read_type_definition  # circular

        return reader.place(read_type_definition(reader, keyword), start)
    if reader.pos > start:
        reader.pos, reader.last = start, last
        return None
    reader.accept_keyword(keyword)
    return reader.place(_data(reader) if keyword == "data" else _function(reader, keyword), start)


def _function(reader: ValueReader, keyword: str) -> nodes.Function:
    if reader.skip_lines() in BREAKS + "$@'\"<>":
        raise reader.unexpected("a function's name")
    start = reader.pos
    name = reader.bareword(expands=False)
    assert isinstance(name, nodes.String)
    parameters = read_parameters(reader) if reader.skip_lines() == "(" else ()
    body = reader.script_block()
    if parameters and body.parameters:
        raise reader.error("the function has two lists of parameters", start)
    body.parameters = parameters or body.parameters
    if keyword == "filter" and body.process is None:
        body.process, body.statements = body.statements, []
    return nodes.Function(name.value, body)


def read_param_block(reader: ValueReader, block: nodes.ScriptBlock) -> None:
    """Give `block` the `param(…)` at the position with its attributes, if that is what stands there."""
    start, last = reader.pos, reader.last
    attributes = read_all_bracketed(reader)
    if reader.accept_keyword("param") and reader.skip_lines() == "(":
        block.attributes = tuple(attributes)
        block.parameters = read_parameters(reader)
    else:
        reader.pos, reader.last = start, last


def read_parameters(reader: ValueReader) -> tuple[nodes.Parameter, ...]:
    reader.expect("(")
    reader.descend()
    parameters: dict[str, nodes.Parameter] = {}
    more = reader.skip_lines() != ")"
    while more:
        reader.skip_lines()
        start = reader.pos
        parameter = read_parameter(reader, read_all_bracketed(reader), start)
        if parameters.setdefault(parameter.name.lower(), parameter) is not parameter:
            raise reader.error("the parameter is there twice", start)
        reader.skip_lines()
        more = reader.accept(",")
    reader.depth -= 1
    reader.expect(")")
    return tuple(parameters.values())


def read_parameter(
    reader: ValueReader, attributes: list[nodes.Attribute | nodes.TypeName], start: int, commas: bool = False
) -> nodes.Parameter:
    """A variable with its default, after its attributes have been read."""
    if reader.peek() != "$" or not reader.starts_variable(reader.pos):
        raise reader.unexpected("a variable")
    name = reader.variable().name
    default = None
    if reader.skip_lines() == "=":
        reader.accept("=")
        default = expect_expression(reader, commas)
    return reader.place(nodes.Parameter(attributes, name, default), start)


def read_named_blocks(reader: ValueReader, block: nodes.ScriptBlock) -> None:
    bodies: dict[str, list[Node]] = {}
    while (name := reader.keyword()) in BLOCK_NAMES:
        if name in bodies:
            raise reader.error(f"`{name}` is there twice", reader.pos)
        reader.accept_keyword(name)
        bodies[name] = reader.block()
        reader.peek("\n;")
    block.dynamicparam = bodies.get("dynamicparam")
    block.begin = bodies.get("begin")
    block.process = bodies.get("process")
    block.clean = bodies.get("clean")
    block.statements += bodies.get("end", [])


def read_using(reader: ValueReader) -> nodes.Using:
    """The rest of a `using` statement, after its keyword."""
    start = reader.pos - len("using")
    reader.peek()
    kind = reader.keyword()
    if kind not in ("namespace", "module", "assembly"):
        raise reader.unexpected("`namespace`, `module` or `assembly`")
    reader.accept_keyword(kind)
    using = reader.place(nodes.Using(kind, reader.required(reader.word(), "a name")), start)
    if reader.peek() not in "\n;" + END:
        raise reader.unexpected()
    reader.peek("\n;")
    return using


def _data(reader: ValueReader) -> nodes.Data:
    reader.skip_lines()
    name = reader.name()
    if reader.skip_lines() == "-":
        reader.accept("-")
        if not "supportedcommand".startswith(reader.name().lower()):
            raise reader.error("`data` has no such option", reader.last)
        more = True
        while more:
            reader.skip_lines()
            reader.required(reader.word(), "a command's name")
            more = reader.accept(",")
    return nodes.Data(name, reader.block())
