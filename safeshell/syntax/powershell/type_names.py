"""Types and attributes, which both stand in square brackets."""

from __future__ import annotations

from safeshell.syntax.powershell.expressions import expect_expression
from safeshell.syntax.powershell.nodes import Attribute, TypeName
from safeshell.syntax.tokens import END, marking

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.syntax.powershell.values import ValueReader

_IN_NAME = "_.`+#\\"
_ENDS_ASSEMBLY = marking("]\n" + END)


def read_bracketed(reader: ValueReader) -> Attribute | TypeName:
    start = reader.pos
    if start not in reader.bracketed:
        reader.expect("[")
        reader.skip_lines()
        name = read_type(reader, with_assembly=True)
        node = _attribute(reader, name) if reader.accept("(") else TypeName(name)
        reader.expect("]")
        reader.bracketed[start] = (reader.place(node, start), reader.pos)
    node, end = reader.bracketed[start]
    reader.move(end)
    return node


def read_all_bracketed(reader: ValueReader) -> list[Attribute | TypeName]:
    found = []
    while reader.skip_lines() == "[":
        found.append(read_bracketed(reader))
    return found


def read_type(reader: ValueReader, with_assembly: bool = False) -> str:
    """A type's name, with its type arguments and array ranks, and without blanks."""
    reader.peek()
    start = reader.pos
    if not reader.starts_name(start):
        raise reader.unexpected("a type's name")
    reader.move(reader.name_end(start, _IN_NAME))
    reader.descend()
    while reader.accept("["):
        if reader.skip_lines() in ",]":
            reader.peek(",")
        else:
            _type_arguments(reader)
        reader.expect("]")
    reader.depth -= 1
    if with_assembly and reader.accept(","):
        if reader.peek() in "]\n" + END:
            raise reader.unexpected("an assembly's name")
        reader.move(reader.find(_ENDS_ASSEMBLY, reader.pos))
    return "".join(reader.text[start : reader.last].split())


def _type_arguments(reader: ValueReader) -> None:
    while True:
        reader.skip_lines()
        if reader.accept("["):
            read_type(reader, with_assembly=True)
            reader.expect("]")
        else:
            read_type(reader)
        reader.skip_lines()
        if not reader.accept(","):
            return


def skip_type_arguments(reader: ValueReader) -> None:
    """Pass over the `[int]` of `[Array]::Empty[int]()`."""
    reader.expect("[")
    _type_arguments(reader)
    reader.expect("]")
    if not reader.at(("(", "{")):
        raise reader.unexpected("`(`")


def _attribute(reader: ValueReader, name: str) -> Attribute:
    attribute = Attribute(name, [], {})
    reader.descend()
    more = reader.skip_lines() != ")"
    while more:
        reader.skip_lines()
        if key := reader.name():
            attribute.named[key] = expect_expression(reader, commas=False) if reader.accept("=") else None
        else:
            attribute.arguments.append(expect_expression(reader, commas=False))
        reader.skip_lines()
        more = reader.accept(",")
    reader.depth -= 1
    reader.expect(")")
    return attribute
