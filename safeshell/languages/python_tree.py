"""Turns the tree of Python's compiler into the interpreter's nodes."""

from __future__ import annotations

from safeshell.languages.interpreter import tree
from safeshell.languages.interpreter.tree import NOTHING, Assign, Block, Builtin, Constant, Entry, Name, Unmodelled
from safeshell.languages.interpreter.values import COMPUTED, MAX_INTEGER, NUMBER, Bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    import ast
    from collections.abc import Sequence

    from safeshell.languages.interpreter.tree import Node, Reach, Role
else:
    try:
        import _ast as ast  # The same classes, without the slow imports of `ast`.

        ast.PyCF_ONLY_AST  # noqa: B018
    except (ImportError, AttributeError):
        import ast

MARK = "_0hole0_"  # stands on both sides of a hole's number
OPERATORS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Mod: "%"}
COMPARISONS: dict[type, str] = {ast.Eq: "==", ast.Is: "op-is", ast.Lt: "<", ast.Gt: ">", ast.LtE: "<=", ast.GtE: ">="}
NEGATIONS: dict[type, type] = {ast.NotEq: ast.Eq, ast.IsNot: ast.Is, ast.NotIn: ast.In}
ROLES: dict[str, Role] = {
    "property": "getter",
    "cached_property": "getter",
    "staticmethod": "static",
    "classmethod": "classmethod",
}


def syntax_tree(source: str) -> list[ast.stmt]:
    if "\\" not in source:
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

    def unmodelled(self, source: ast.AST) -> Node:
        """Any syntax without a case below, such as that of a later Python."""
        fields = [one for field in vars(source).values() for one in (field if isinstance(field, list) else [field])]
        parts = self.expressions([field for field in fields if isinstance(field, ast.expr)])
        statements = [field for field in fields if isinstance(field, ast.stmt)]
        return Unmodelled([*parts, tree.Maybe(self.block(statements))] if statements else parts)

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
                return tree.ListOf(self.expressions(source.elts))
            case ast.Set():
                return Builtin("set", tree.ListOf(self.expressions(source.elts)))
            case ast.Starred():
                return tree.Spread(convert(source.value))
            case ast.Dict():
                pairs = zip(source.keys, source.values, strict=True)
                return tree.DictOf([Entry(convert(key) if key else None, convert(value)) for key, value in pairs])
            case ast.BinOp():  # An operator that has no model gives an unknown value.
                return Builtin(
                    OPERATORS.get(type(source.op), "op-unmodelled"), convert(source.left), convert(source.right)
                )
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
            case ast.NamedExpr():
                return self.assign(source.target, convert(source.value))
            case ast.IfExp():
                return tree.If(convert(source.test), convert(source.body), convert(source.orelse))
            case ast.GeneratorExp():
                return Builtin("op-generator", self.comprehension(convert(source.elt), source.generators))
            case ast.ListComp():
                return self.comprehension(convert(source.elt), source.generators)
            case ast.SetComp():
                return Builtin("set", self.comprehension(convert(source.elt), source.generators))
            case ast.DictComp():
                pair = tree.ListOf([convert(source.key), convert(source.value)])
                return Builtin("dict", self.comprehension(pair, source.generators))
            case ast.Lambda():
                return self.function(source.args, tree.Jump("return", convert(source.body)), "plain")
            case ast.Await():
                return convert(source.value)
            case ast.Yield():
                return tree.Yield(convert(source.value))
            case ast.YieldFrom():
                return tree.Yield(tree.Spread(convert(source.value)))
        return self.unmodelled(source)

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
                return Block([_import(None, alias) for alias in source.names])
            case ast.ImportFrom():
                return Block([_import(source.module, alias) for alias in source.names])
            case ast.If():
                return tree.If(convert(source.test), self.block(source.body), self.block(source.orelse))
            case ast.For() | ast.AsyncFor():
                loop = tree.For(convert(source.target), convert(source.iter), self.block(source.body))
                return Block([loop, tree.Maybe(self.block(source.orelse))]) if source.orelse else loop
            case ast.While():
                repeat = tree.While(convert(source.test), self.block(source.body))
                return Block([repeat, tree.Maybe(self.block(source.orelse))]) if source.orelse else repeat
            case ast.With() | ast.AsyncWith():
                result = self.block(source.body)
                for item in reversed(source.items):
                    result = tree.With(convert(item.optional_vars), convert(item.context_expr), result)
                return result
            case ast.Try() | ast.TryStar():
                body = self.block(source.body + source.orelse).statements
                return tree.Try(body, [self.handler(one) for one in source.handlers], self.block(source.finalbody))
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                return self.definition(source)
            case ast.ClassDef():
                return self.class_definition(source)
            case ast.Return():
                return tree.Jump("return", convert(source.value))
            case ast.Raise():
                return tree.Jump("raise", convert(source.exc))
            case ast.Break():
                return tree.Jump("break")
            case ast.Continue():
                return tree.Jump("continue")
            case ast.AnnAssign():
                return self.assign(source.target, convert(source.value) if source.value else Constant(COMPUTED))
            case ast.AugAssign():
                sides = [convert(source.target), convert(source.value)]
                sign = OPERATORS.get(type(source.op))
                return self.assign(source.target, Builtin(sign + "=", *sides) if sign else Unmodelled(sides))
            case ast.Assert():
                return Block(self.expressions([source.test, source.msg]))
            case ast.Delete():
                return Block([self.deletion(target) for target in source.targets])
            case ast.Global() | ast.Nonlocal():
                self.shared.update(source.names)
                return NOTHING
            case ast.Match():
                subject = convert(source.subject)
                return Block([subject, tree.Maybe(*[self.match_case(one) for one in source.cases])])
        return self.unmodelled(source)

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

    def deletion(self, target: ast.expr) -> Node:
        match node := self.expression(target):
            case tree.Index():
                return Builtin("op-del", node.owner, node.key)
            case tree.Attribute():
                return Builtin("op-del", node.owner, Constant(node.name))
            case Builtin():  # a slice
                return Assign(node, tree.ListOf([]))
        return NOTHING

    def handler(self, source: ast.ExceptHandler) -> Node:
        body = self.block(source.body)
        return Block([_unknown_name(source.name), body]) if source.name else body

    def match_case(self, source: ast.match_case) -> Node:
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
        return Block([*captures, self.expression(source.guard), self.block(source.body)])

    def comprehension(self, result: Node, loops: list[ast.comprehension]) -> Node:
        for loop in reversed(loops):
            tests = [tree.If(self.expression(test), NOTHING, tree.Jump("continue")) for test in loop.ifs]
            body = Block([*tests, result]) if tests else result
            result = tree.For(self.expression(loop.target), self.expression(loop.iter), body, "block")
            if loop is not loops[-1]:
                result = Builtin(".flat", result)
        return result

    def definition(self, source: ast.FunctionDef | ast.AsyncFunctionDef) -> Node:
        outer = self.shared
        self.shared = set()
        body = self.block(source.body)
        self.shared = outer
        names = [_last_name(one) for one in source.decorator_list]
        if "setter" in names:
            return Assign(Name(tree.SETTER + source.name), self.function(source.args, body, "plain"), "function")
        role: Role = next((ROLES[name] for name in names if name in ROLES), "plain")
        function = self.function(source.args, body, role)
        for decorator in reversed(source.decorator_list):
            function = Builtin("op-decorate", self.expression(decorator), function)
        return Assign(Name(source.name), function, "function")

    def function(self, given: ast.arguments, body: Node, role: Role) -> Node:
        placed = given.posonlyargs + given.args
        defaults = [*[None] * (len(placed) - len(given.defaults)), *given.defaults, *given.kw_defaults]
        parameters = [
            tree.with_default(Name(one.arg), self.expression(default) if default else None)
            for one, default in zip(placed + given.kwonlyargs, defaults, strict=True)
        ]
        if given.vararg:
            parameters.insert(len(placed), tree.Spread(Name(given.vararg.arg)))
        return tree.Lambda(parameters, body, role, given.kwarg.arg if given.kwarg else "")

    def class_definition(self, source: ast.ClassDef) -> Node:
        bases = self.expressions(source.bases)
        outer = self.base
        self.base = bases[0] if bases else NOTHING
        body = self.block(source.body)
        self.base = outer
        return Assign(Name(source.name), tree.ClassOf(bases, body), "function")


def _unknown_name(name: str) -> Node:
    return Assign(Name(name), Constant(COMPUTED), "function")


def _last_name(source: ast.expr) -> str:
    if isinstance(source, ast.Attribute):
        return source.attr
    return source.id if isinstance(source, ast.Name) else ""


def _import(module: str | None, alias: ast.alias) -> Node:
    if alias.name == "*":
        return Builtin("op-import-all", Constant(module))
    name = alias.name if module or alias.asname else alias.name.partition(".")[0]
    loaded = Builtin("require", Constant(module or name))
    return Assign(Name(alias.asname or name), tree.Attribute(loaded, name) if module else loaded, "function")
