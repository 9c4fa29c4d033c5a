"""Works out the value of an expression. Operators, members and types have modules of their own, which load lazily."""

from __future__ import annotations

from safeshell.base.holes import UNSET, unknown
from safeshell.base.wording import BLANK, found, joined, written
from safeshell.evaluate.powershell import variables
from safeshell.evaluate.powershell.values import Block, Record, check_value_size, collapsed, joined_by, text_of
from safeshell.syntax.powershell import nodes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Value
    from safeshell.syntax.nodes import Node


def value_of(ps: Session, node: Node) -> Value:
    """Of any statement, as in brackets or to the right of `=`."""
    if isinstance(node, nodes.Expression):
        return evaluate(ps, node)
    if isinstance(node, nodes.Assignment):
        return _assignment(ps, node)
    from safeshell.evaluate.powershell.statements import perform  # circular

    return ps.made(collapsed(ps.capture(lambda: perform(ps, node))))


def evaluate(ps: Session, node: nodes.Expression) -> Value:
    if isinstance(node, nodes.String | nodes.Verbatim):  # In code that was put together, a name may not be written.
        return found(node.value) if BLANK in written(ps.frame.text)[node.start : node.end] else node.value
    if isinstance(node, nodes.Number):
        return node.value
    if isinstance(node, nodes.Variable):
        return ps.used(variables.read(ps, node.scope, node.name))
    ps.trace.spend("OPERATIONS")
    return ps.made(ps.nested(lambda: _composed(ps, node)))


def _composed(ps: Session, node: nodes.Expression) -> Value:
    match node:
        case nodes.Interpolation():
            texts = [_interpolated(ps, part) for part in node.parts]
            check_value_size(sum(map(len, texts)))
            return joined(texts)
        case nodes.Array():
            return tuple([evaluate(ps, item) for item in node.items])
        case nodes.Parenthesized():
            return value_of(ps, node.statement)
        case nodes.Subexpression():
            from safeshell.evaluate.powershell.statements import run_all  # circular

            output = ps.capture(lambda: run_all(ps, node.statements, ps.state))
            return output if node.always_array else collapsed(output)
        case nodes.ScriptBlock():
            return Block(node, ps.frame, ps.file)
        case nodes.Hashtable():
            return ps.new_table({text_of(evaluate(ps, key)): value_of(ps, value) for key, value in node.entries})
        case nodes.TypeName():
            return Record("type", node.name)
        case nodes.Member() | nodes.MethodCall() | nodes.Index():
            from safeshell.evaluate.powershell.members import access  # circular

            return access(ps, node)
    from safeshell.evaluate.powershell.operators import operate  # circular

    return operate(ps, node)


def _interpolated(ps: Session, part: nodes.Expression) -> str:
    """A variable without a value leaves a hole, so that a path can be seen to rest on it."""
    value = evaluate(ps, part)
    if value is None and isinstance(part, nodes.Variable) and part.name.lower() != "null":
        return unknown(f"${part.scope}:{part.name}" if part.scope else f"${part.name}", UNSET)
    separator = ps.preference("ofs") if isinstance(value, tuple) else None
    return joined_by(" " if separator is None else text_of(separator), ps.enumerated(value))


def _assignment(ps: Session, node: nodes.Assignment) -> Value:
    value = value_of(ps, node.value)
    if node.operator != "=":
        from safeshell.evaluate.powershell.operators import binary  # circular

        value = ps.made(binary(ps, evaluate(ps, node.target), node.operator.removesuffix("="), value))
    store(ps, node.target, value)
    return value


def store(ps: Session, target: nodes.Expression, value: Value) -> None:
    if isinstance(target, nodes.Variable):
        variables.assign(ps, target.scope, target.name, value)
    else:
        from safeshell.evaluate.powershell.members import store_inside  # circular

        store_inside(ps, target, value)
