"""Turns the rest of Python's syntax into the interpreter's nodes. A script that edits a file seldom has any of it."""

from __future__ import annotations

from safeshell.languages.interpreter import tree
from safeshell.languages.interpreter.tree import NOTHING, Assign, Block, Builtin, Constant, Name, Unmodelled
from safeshell.languages.interpreter.values import COMPUTED

TYPE_CHECKING = False
if TYPE_CHECKING:
    import ast

    from safeshell.languages.interpreter.tree import Node, Role
    from safeshell.languages.python.converter import Converter
else:
    from safeshell.languages.python.converter import ast

ROLES: dict[str, Role] = {
    "property": "getter",
    "cached_property": "getter",
    "staticmethod": "static",
    "classmethod": "classmethod",
}


def expression(converter: Converter, source: ast.expr) -> Node:
    convert = converter.expression
    match source:
        case ast.Set():
            return Builtin("set", tree.ListOf(converter.expressions(source.elts)))
        case ast.Starred():
            return tree.Spread(convert(source.value))
        case ast.NamedExpr():
            return converter.assign(source.target, convert(source.value))
        case ast.IfExp():
            return tree.If(convert(source.test), convert(source.body), convert(source.orelse))
        case ast.GeneratorExp():
            return tree.Lazy(_comprehension(converter, convert(source.elt), source.generators))
        case ast.ListComp():
            return _comprehension(converter, convert(source.elt), source.generators)
        case ast.SetComp():
            return Builtin("set", _comprehension(converter, convert(source.elt), source.generators))
        case ast.DictComp(value=ast.expr()):  # Without a value, it unpacks its key.
            pair = tree.ListOf([convert(source.key), convert(source.value)])
            return Builtin("dict", _comprehension(converter, pair, source.generators))
        case ast.Lambda():
            return _function(converter, source.args, tree.Jump("return", convert(source.body)), "plain")
        case ast.Await():
            return tree.Await(convert(source.value))
        case ast.Yield() | ast.YieldFrom():
            converter.has_yield = True
            value = convert(source.value)
            return tree.Yield(tree.Spread(value) if isinstance(source, ast.YieldFrom) else value)
    return _unmodelled(converter, source)


def statement(converter: Converter, source: ast.stmt) -> Node:
    convert = converter.expression
    match source:
        case ast.While():
            repeat = tree.While(convert(source.test), converter.block(source.body))
            return Block([repeat, tree.Maybe(converter.block(source.orelse))]) if source.orelse else repeat
        case ast.Try() | ast.TryStar():
            body = converter.block(source.body + source.orelse).statements
            return tree.Try(
                body, [_handler(converter, one) for one in source.handlers], converter.block(source.finalbody)
            )
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            return _definition(converter, source)
        case ast.ClassDef():
            return _class_definition(converter, source)
        case ast.Return():
            return tree.Jump("return", convert(source.value))
        case ast.Break():
            return tree.Jump("break")
        case ast.Continue():
            return tree.Jump("continue")
        case ast.AnnAssign():
            return converter.assign(source.target, convert(source.value) if source.value else Constant(COMPUTED))
        case ast.Delete():
            return Block([_deletion(converter, target) for target in source.targets])
        case ast.Global() | ast.Nonlocal():
            converter.shared.update(source.names)
            return NOTHING
        case ast.Match():
            subject = convert(source.subject)
            return Block([subject, tree.Maybe(*[_match_case(converter, one) for one in source.cases])])
    return _unmodelled(converter, source)


def _unmodelled(converter: Converter, source: ast.AST) -> Node:
    """Any syntax without a case below, such as that of a later Python."""
    fields = [one for field in vars(source).values() for one in (field if isinstance(field, list) else [field])]
    parts = converter.expressions([field for field in fields if isinstance(field, ast.expr)])
    statements = [field for field in fields if isinstance(field, ast.stmt)]
    return Unmodelled([*parts, tree.Maybe(converter.block(statements))] if statements else parts)


def _deletion(converter: Converter, target: ast.expr) -> Node:
    match node := converter.expression(target):
        case tree.Index():
            return Builtin("op-del", node.owner, node.key)
        case tree.Attribute():
            return Builtin("op-del", node.owner, Constant(node.name))
        case Builtin():  # a slice
            return Assign(node, tree.ListOf([]))
    return NOTHING


def _handler(converter: Converter, source: ast.ExceptHandler) -> Node:
    body = converter.block(source.body)
    return Block([_unknown_name(source.name), body]) if source.name else body


def _comprehension(converter: Converter, result: Node, loops: list[ast.comprehension]) -> Node:
    if isinstance(result, tree.Spread):  # Since Python 3.15, the item may be unpacked.
        return Builtin(".flat", _comprehension(converter, tree.ListOf([result]), loops))
    for loop in reversed(loops):
        tests = [tree.If(converter.expression(test), NOTHING, tree.Jump("continue")) for test in loop.ifs]
        body = Block([*tests, result]) if tests else result
        result = tree.For(converter.expression(loop.target), converter.expression(loop.iter), body, "block")
        if loop is not loops[-1]:
            result = Builtin(".flat", result)
    return result


def _unknown_name(name: str) -> Node:
    return Assign(Name(name), Constant(COMPUTED), "function")


def _definition(converter: Converter, source: ast.FunctionDef | ast.AsyncFunctionDef) -> Node:
    outer_shared, converter.shared = converter.shared, set()
    outer_has_yield, converter.has_yield = converter.has_yield, False
    body = converter.block(source.body)
    is_generator = converter.has_yield
    converter.shared = outer_shared
    converter.has_yield = outer_has_yield
    names = [_last_name(one) for one in source.decorator_list]
    if "setter" in names:
        return Assign(Name(tree.SETTER + source.name), _function(converter, source.args, body, "plain"), "function")
    role: Role = next((ROLES[name] for name in names if name in ROLES), "plain")
    plain = _function(converter, source.args, body, role)
    if is_generator:
        plain.pace = "generator"
    elif isinstance(source, ast.AsyncFunctionDef):
        plain.pace = "async"
    decorated: Node = plain
    for decorator in reversed(source.decorator_list):
        decorated = Builtin("op-decorate", converter.expression(decorator), decorated)
    return Assign(Name(source.name), decorated, "function")


def _function(converter: Converter, given: ast.arguments, body: Node, role: Role) -> tree.Lambda:
    placed = given.posonlyargs + given.args
    defaults = [*[None] * (len(placed) - len(given.defaults)), *given.defaults, *given.kw_defaults]
    parameters = [
        tree.with_default(Name(one.arg), converter.expression(default) if default else None)
        for one, default in zip(placed + given.kwonlyargs, defaults, strict=True)
    ]
    if given.vararg:
        parameters.insert(len(placed), tree.Spread(Name(given.vararg.arg)))
    return tree.Lambda(parameters, body, role, given.kwarg.arg if given.kwarg else "")


def _class_definition(converter: Converter, source: ast.ClassDef) -> Node:
    bases = converter.expressions(source.bases)
    outer = converter.base
    converter.base = bases[0] if bases else NOTHING
    body = converter.block(source.body)
    converter.base = outer
    return Assign(Name(source.name), tree.ClassOf(bases, body), "function")


def _match_case(converter: Converter, source: ast.match_case) -> Node:
    """We don't match patterns, so the names that one captures are unknown."""
    captures: list[Node] = []
    pending: list[object] = [source.pattern]
    for part in pending:
        if isinstance(part, ast.MatchAs | ast.MatchStar) and part.name:
            captures.append(_unknown_name(part.name))
        elif isinstance(part, ast.MatchMapping) and part.rest:
            captures.append(_unknown_name(part.rest))
        if isinstance(part, list | ast.pattern):
            pending += part if isinstance(part, list) else vars(part).values()
    return Block([*captures, converter.expression(source.guard), converter.block(source.body)])


def _last_name(source: ast.expr) -> str:
    if isinstance(source, ast.Attribute):
        return source.attr
    return source.id if isinstance(source, ast.Name) else ""
