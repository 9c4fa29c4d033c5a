"""Branches, loops, error handling, and the statements that leave them."""

from __future__ import annotations

from safeshell.syntax.powershell import nodes
from safeshell.syntax.powershell.expressions import read_expression, read_name
from safeshell.syntax.powershell.scanner import BREAKS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.syntax.nodes import Node
    from safeshell.syntax.powershell.values import ValueReader

_SWITCH_OPTIONS = ("regex", "wildcard", "exact", "casesensitive", "file")
_JUMPS: tuple[nodes.Exit, ...] = ("return", "exit", "throw", "break", "continue")


def read_control(reader: ValueReader) -> Node | None:
    """The statement whose keyword or label is at the position."""
    start = reader.pos
    if reader.at(":"):
        return _labelled(reader)
    keyword = reader.keyword()
    reader.accept_keyword(keyword)
    if keyword in _JUMPS:
        return reader.place(_jump(reader, _JUMPS[_JUMPS.index(keyword)]), start)
    return reader.place((_LOOPS.get(keyword) or _OTHERS[keyword])(reader), start)


def _labelled(reader: ValueReader) -> Node | None:
    start = reader.pos
    end = reader.pos = reader.name_end(start + 1)
    reader.skip_lines()
    keyword = reader.keyword()
    if reader.shape[end] not in BREAKS or keyword not in _LOOPS:
        reader.pos = start
        return reader.chain()  # Before anything but a loop, it is a command's name.
    reader.accept_keyword(keyword)
    loop = _LOOPS[keyword](reader)
    loop.label = reader.text[start + 1 : end]
    return reader.place(loop, start)


def _jump(reader: ValueReader, keyword: nodes.Exit) -> nodes.Jump:
    if keyword in ("break", "continue"):
        return nodes.Jump(keyword, read_name(reader) or read_expression(reader, commas=False))
    return nodes.Jump(keyword, _nested_chain(reader))


def _if(reader: ValueReader) -> nodes.If:
    branches = [(reader.condition(), reader.block())]
    while reader.accept_keyword("elseif"):
        branches.append((reader.condition(), reader.block()))
    return nodes.If(branches, reader.block() if reader.accept_keyword("else") else None)


def _header(reader: ValueReader) -> Node | None:
    """One of the pipelines in a loop's parentheses."""
    reader.skip_lines()
    return _nested_chain(reader)


def _nested_chain(reader: ValueReader) -> Node | None:
    reader.descend()
    statement = reader.chain()
    reader.depth -= 1
    return statement


def _foreach(reader: ValueReader) -> nodes.ForEach:
    reader.expect("(")
    if reader.skip_lines() != "$" or not reader.starts_variable(reader.pos):
        raise reader.unexpected("a variable")
    variable = reader.variable()
    if not reader.accept_keyword("in"):
        raise reader.unexpected("`in`")
    items = reader.required(_header(reader), "a value")
    reader.expect(")")
    return nodes.ForEach(variable, items, reader.block())


def _for(reader: ValueReader) -> nodes.For:
    reader.expect("(")
    setup = _header(reader)
    reader.accept(";")
    condition = _header(reader)
    reader.accept(";")
    step = _header(reader)
    reader.expect(")")
    return nodes.For(setup, condition, step, reader.block())


def _while(reader: ValueReader) -> nodes.While:
    return nodes.While(reader.condition(), reader.block(), body_first=False, until=False)


def _do(reader: ValueReader) -> nodes.While:
    body = reader.block()
    until = reader.accept_keyword("until")
    if not until and not reader.accept_keyword("while"):
        raise reader.unexpected("`while` or `until`")
    return nodes.While(reader.condition(), body, body_first=True, until=until)


def _switch(reader: ValueReader) -> nodes.Switch:
    options = []
    file = None
    reader.skip_lines()
    while reader.accept("-"):
        start = reader.pos
        typed = reader.name().lower()
        option = next((option for option in _SWITCH_OPTIONS if typed and option.startswith(typed)), None)
        if option is None:
            raise reader.error("`switch` has no such option", start)
        options.append(option)
        if option == "file":
            reader.skip_lines()
            file = reader.required(reader.word(), "a file's name")
    switch = nodes.Switch(options, file or reader.condition(), [], None)
    reader.expect("{")
    reader.skip_lines()
    reader.descend()
    while True:
        _clause(reader, switch)
        if reader.peek("\n;") == "}":
            break
    reader.depth -= 1
    reader.expect("}")
    return switch


def _clause(reader: ValueReader, switch: nodes.Switch) -> None:
    start = reader.pos
    pattern = reader.required(reader.word(), "a pattern")
    if pattern.source.lower() != "default":
        switch.clauses.append((pattern, reader.block()))
    elif switch.default is None:
        switch.default = reader.block()
    else:
        raise reader.error("`switch` has a `default` already", start)


def _exception(reader: ValueReader) -> nodes.TypeName:
    from safeshell.syntax.powershell.type_names import read_bracketed  # lazy

    reader.skip_lines()
    start = reader.pos
    exception = read_bracketed(reader)
    if not isinstance(exception, nodes.TypeName):
        raise reader.error("expected a type", start)
    return exception


def _try(reader: ValueReader) -> nodes.Try:
    body = reader.block()
    catches: list[nodes.Catch] = []
    while reader.accept_keyword("catch"):
        start = reader.pos - len("catch")
        if catches and not catches[-1].types:
            raise reader.error("a `catch` for all errors must be the last", start)
        types = [_exception(reader)] if reader.skip_lines() == "[" else []
        while types and reader.skip_lines() == ",":
            reader.accept(",")
            types.append(_exception(reader))
        catches.append(reader.place(nodes.Catch(types, reader.block()), start))
    final = reader.block() if reader.accept_keyword("finally") else None
    if not catches and final is None:
        raise reader.unexpected("`catch` or `finally`")
    return nodes.Try(body, catches, final)


def _trap(reader: ValueReader) -> nodes.Trap:
    exception = _exception(reader) if reader.skip_lines() == "[" else None
    return nodes.Trap(exception, reader.block())


_LOOPS: dict[str, Callable[[ValueReader], nodes.Labelled]] = {
    "foreach": _foreach,
    "for": _for,
    "while": _while,
    "do": _do,
    "switch": _switch,
}
_OTHERS: dict[str, Callable[[ValueReader], Node]] = {"if": _if, "try": _try, "trap": _trap}
