"""Turns the tree of Python's compiler into the interpreter's nodes."""

from __future__ import annotations

from safeshell.languages.interpreter import tree
from safeshell.languages.interpreter.tree import NOTHING, Assign, Block, Builtin, Constant, Entry, Name, Unmodelled
from safeshell.languages.interpreter.values import MAX_INTEGER, NUMBER, Bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    import ast
    from collections.abc import Sequence

    from safeshell.languages.interpreter.tree import Node, Reach
else:
    try:
        import _ast as ast  # The same classes, without the slow imports of `ast`.

        ast.PyCF_ONLY_AST  # noqa: B018
    except (ImportError, AttributeError):
        import ast

MARK = "_0hole0_"  # stands on both sides of a hole's number
PLAIN_ESCAPES = "\n'\"abfnrtvx0123"  # what may follow a backslash in any string
OPERATORS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Mod: "%"}
SET_OPERATORS: dict[type, str] = {ast.BitOr: "op-or", ast.BitAnd: "op-and"}
COMPARISONS: dict[type, str] = {ast.Eq: "==", ast.Is: "op-is", ast.Lt: "<", ast.Gt: ">", ast.LtE: "<=", ast.GtE: ">="}
NEGATIONS: dict[type, type] = {ast.NotEq: ast.Eq, ast.IsNot: ast.Is, ast.NotIn: ast.In}


def syntax_tree(source: str) -> list[ast.stmt]:
    escaped = source.replace("\\\\", "").split("\\")[1:]
    if all(rest[:1] in PLAIN_ESCAPES for rest in escaped):
        return _compiled(source)
    import warnings  # lazy

    with warnings.catch_warnings(action="ignore"):  # The compiler warns of escapes that it doesn't know.
        return _compiled(source)


def _compiled(source: str) -> list[ast.stmt]:
    module = compile(source.encode(errors="replace"), "", "exec", ast.PyCF_ONLY_AST)
    return module.body if isinstance(module, ast.Module) else []


class Converter:
    def __init__(self, holes: dict[str, str]) -> None:
        self.holes = holes  # by their numbers
        self.shared: set[str] = set()  # the names that the function at hand declares global or nonlocal
        self.has_yield = False  # whether the function at hand is a generator
        self.base: Node = NOTHING  # what `super()` stands for

    def text(self, text: str) -> str:
        """With its holes put back."""
        if MARK not in text:
            return text
        parts = text.split(MARK)
        return "".join([self.holes.get(part, part) if index % 2 else part for index, part in enumerate(parts)])

    def block(self, statements: Sequence[ast.stmt]) -> Block:
        return Block([self.statement(one) for one in statements])

    def expressions(self, sources: Sequence[ast.expr | None]) -> list[Node]:
        return [self.expression(one) for one in sources]

    def expression(self, source: ast.expr | None) -> Node:
        convert = self.expression
        match source:
            case None:
                return NOTHING
            case ast.Name():
                return Name(self.text(source.id))
            case ast.Constant():
                return self.constant(source.value)
            case ast.Call(func=ast.Name(id="super")):
                return Builtin("super", self.base)
            case ast.Call():
                keywords = [
                    Entry(Constant(one.arg) if one.arg else None, convert(one.value)) for one in source.keywords
                ]
                return tree.Invoke(convert(source.func), self.expressions(source.args), keywords)
            case ast.Attribute():
                return tree.Attribute(convert(source.value), source.attr)
            case ast.Subscript(slice=ast.Slice() as bounds):
                name = ".slice" if isinstance(source.ctx, ast.Load) else "[:]="
                return Builtin(name, *self.expressions([source.value, bounds.lower, bounds.upper, bounds.step]))
            case ast.Subscript():
                return tree.Index(convert(source.value), convert(source.slice))
            case ast.JoinedStr():
                return Builtin("op-concat", *self.expressions(source.values))
            case ast.FormattedValue():
                return self.field(source)
            case ast.List() | ast.Tuple():
                return tree.ListOf(self.expressions(source.elts), is_tuple=isinstance(source, ast.Tuple))
            case ast.Dict():
                pairs = zip(source.keys, source.values, strict=True)
                return tree.DictOf([Entry(convert(key) if key else None, convert(value)) for key, value in pairs])
            case ast.BinOp():  # An operator that has no model gives an unknown value.
                name = OPERATORS.get(type(source.op)) or SET_OPERATORS.get(type(source.op), "op-unmodelled")
                return Builtin(name, convert(source.left), convert(source.right))
            case ast.Compare(ops=[operator], comparators=[right]):
                return self.comparison(type(operator), convert(source.left), convert(right))
            case ast.Compare():
                return Builtin("op-number", *self.expressions([source.left, *source.comparators]))
            case ast.UnaryOp(op=ast.USub()):
                return Builtin("-", Constant(0), convert(source.operand))
            case ast.UnaryOp():
                return Builtin("op-not" if isinstance(source.op, ast.Not) else "op-number", convert(source.operand))
            case ast.BoolOp():
                *earlier, result = self.expressions(source.values)
                for left in reversed(earlier):
                    result = tree.Logical("and" if isinstance(source.op, ast.And) else "or", left, result)
                return result
        from safeshell.languages.python import rarer  # circular

        return rarer.expression(self, source)

    def statement(self, source: ast.stmt) -> Node:
        convert = self.expression
        match source:
            case ast.Expr():
                return convert(source.value)
            case ast.Assign():
                result = convert(source.value)
                for target in source.targets:
                    result = self.assign(target, result)
                return result
            case ast.Import():
                return Block([_import(alias) for alias in source.names])
            case ast.ImportFrom():
                package = "." * source.level + (source.module or "")
                return Block([_import_from(package, alias) for alias in source.names])
            case ast.If():
                return tree.If(convert(source.test), self.block(source.body), self.block(source.orelse))
            case ast.For() | ast.AsyncFor():
                loop = tree.For(convert(source.target), convert(source.iter), self.block(source.body))
                return Block([loop, tree.Maybe(self.block(source.orelse))]) if source.orelse else loop
            case ast.With() | ast.AsyncWith():
                result = self.block(source.body)
                for item in reversed(source.items):
                    result = tree.With(convert(item.optional_vars), convert(item.context_expr), result)
                return result
            case ast.Raise():
                return tree.Jump("raise", convert(source.exc))
            case ast.AugAssign():
                sides = [convert(source.target), convert(source.value)]
                sign = OPERATORS.get(type(source.op))
                return self.assign(source.target, Builtin(sign + "=", *sides) if sign else Unmodelled(sides))
            case ast.Assert():
                # The code goes on only if it holds, so a comparison's result is of no use.
                test = source.test
                parts = [test.left, *test.comparators] if isinstance(test, ast.Compare) else [test]
                return Block(self.expressions([*parts, source.msg]))
        from safeshell.languages.python import rarer  # circular

        return rarer.statement(self, source)

    def constant(self, value: object) -> Node:
        if isinstance(value, str):
            return Constant(self.text(value))
        if isinstance(value, bytes):
            return Constant(Bytes(self.text(value.decode(errors="replace"))))
        if value is None or (isinstance(value, int) and value < MAX_INTEGER):
            return Constant(value)
        return Constant(NUMBER)

    def field(self, source: ast.FormattedValue) -> Node:
        value = self.expression(source.value)
        if source.conversion in (ord("r"), ord("a")):
            value = Builtin("repr" if source.conversion == ord("r") else "ascii", value)
        return Builtin("op-formatted", value, self.expression(source.format_spec)) if source.format_spec else value

    def comparison(self, operator: type, left: Node, right: Node) -> Node:
        if operator in NEGATIONS:
            return Builtin("op-not", self.comparison(NEGATIONS[operator], left, right))
        return Builtin("op-in", right, left) if operator is ast.In else Builtin(COMPARISONS[operator], left, right)

    def assign(self, target: ast.expr, value: Node) -> Node:
        names = target.elts if isinstance(target, ast.Tuple) else [target]
        is_shared = any(isinstance(name, ast.Name) and name.id in self.shared for name in names)
        reach: Reach = "nearest" if is_shared else "function"
        return Assign(self.expression(target), value, reach)


def _import(alias: ast.alias) -> Node:
    loaded = Builtin("require", Constant(alias.name))
    package, dot, _ = alias.name.partition(".")
    if alias.asname or not dot:
        return Assign(Name(alias.asname or package), loaded, "function")
    return Block([loaded, Assign(Name(package), Builtin("require", Constant(package)), "function")])


def _import_from(package: str, alias: ast.alias) -> Node:
    if alias.name == "*":
        return Builtin("op-import-all", Constant(package))
    loaded = Builtin("op-import-from", Constant(package), Constant(alias.name))
    return Assign(Name(alias.asname or alias.name), loaded, "function")
