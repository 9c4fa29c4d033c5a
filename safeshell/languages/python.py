"""Python, read by its own compiler. `_ast` spares the import of `ast`."""

from __future__ import annotations

import _ast
import warnings

from safeshell.base.holes import pieces, unknown
from safeshell.base.limits import LimitError
from safeshell.languages.model import interpret
from safeshell.languages.model.machine import RISKS
from safeshell.languages.model.objects import COMPUTED, NOTHING, builtin, mentions, otherwise

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from safeshell.languages.model.objects import Node
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

OPERATORS = {"Add": "+", "Div": "/", "Mod": "%", "Eq": "==", "Is": "==", "NotEq": "!=", "IsNot": "!="}
OPERATORS |= {"Lt": "<", "Gt": ">", "LtE": "<=", "GtE": ">="}
MARK = "_0hole0_"
DESTRUCTIVE = RISKS + """ 'w' "w" 'wb' "wb" write_ copy popen spawn terminate drop DROP DELETE TRUNCATE"""
FORMATTED = """f" f' fr" fr' t" t'"""  # how the strings start that may hold code
UNPARSED = unknown("Python syntax that is wrong, or newer than safeshell's own Python")


def effects(code: str, call: Call) -> Effects:
    return interpret("python", parse, code, call)


def parse(code: str) -> Node:
    """A hole is no valid name, so each is numbered for the compiler and put back afterwards."""
    parts = pieces(code)
    source = "".join([part if kind is None else f"{MARK}{index}{MARK}" for index, (kind, part) in enumerate(parts)])
    try:
        with warnings.catch_warnings(action="ignore"):
            tree: Any = compile(source.encode(errors="replace"), "", "exec", _ast.PyCF_ONLY_AST)
    except (SyntaxError, ValueError) as error:
        holes: list[Node] = [("name", part) for kind, part in parts if kind is not None]
        # The Python that runs it may understand it. None takes an open bracket, unless a newer f-string holds it.
        is_broken = "was never closed" in str(error) and not mentions(code.lower(), FORMATTED)
        if mentions(code, DESTRUCTIVE) and not is_broken:
            holes.append(builtin("eval", ("const", UNPARSED)))
        return ("other", holes)
    except MemoryError:
        raise LimitError("too many levels of nesting in python code") from None
    return Converter([] if MARK in code else [part for _, part in parts]).node(tree.body)


class Converter:
    """Turns the compiler's tree into the interpreter's nodes."""

    def __init__(self, parts: list[str]) -> None:
        self.parts = {str(index): part for index, part in enumerate(parts)}
        self.shared: set[str] = set()  # the names declared global or nonlocal
        self.base = NOTHING  # what `super()` stands for

    def text(self, text: str) -> str:
        if MARK not in text:
            return text
        parts = text.split(MARK)
        parts[1::2] = [self.parts.get(number, number) for number in parts[1::2]]
        return "".join(parts)

    def nodes(self, trees: list[Any]) -> list[Node]:
        return [self.node(tree) for tree in trees]

    def node(self, tree: Any) -> Node:
        if tree is None:
            return NOTHING
        if isinstance(tree, list):
            return ("block", self.nodes(tree))
        if found := self.expression(tree) if isinstance(tree, _ast.expr) else self.statement(tree):
            return found
        fields = [getattr(tree, name) for name in tree._fields]
        return ("other", self.nodes([field for field in fields if isinstance(field, _ast.expr)]))

    def expression(self, tree: Any) -> Node | None:
        node, nodes = self.node, self.nodes
        match type(tree).__name__:
            case "Constant":
                return self.constant(tree.value)
            case "Name":
                return ("name", self.text(tree.id))
            case "Attribute":
                return ("attribute", node(tree.value), tree.attr)
            case "Call" if getattr(tree.func, "id", "") == "super":
                return builtin("super", self.base)
            case "Call":
                named = {one.arg or "**": node(one.value) for one in tree.keywords}
                return ("call", node(tree.func), nodes(tree.args), named)
            case "Await" | "FormattedValue":
                return node(tree.value)
            case "Subscript" if isinstance(tree.slice, _ast.Slice):
                return builtin(".slice", *nodes([tree.value, tree.slice.lower, tree.slice.upper, tree.slice.step]))
            case "Subscript":
                return ("index", node(tree.value), node(tree.slice))
            case "JoinedStr":
                return builtin("concat", *nodes(tree.values))
            case "List" | "Tuple" | "Set":
                return ("list", nodes(tree.elts))
            case "Starred":
                return ("spread", node(tree.value))
            case "Dict":
                return ("dict", list(zip([key and node(key) for key in tree.keys], nodes(tree.values), strict=True)))
            case "BinOp" if name := OPERATORS.get(type(tree.op).__name__):
                return builtin(name, node(tree.left), node(tree.right))
            case "Compare":
                kind, sides = type(tree.ops[0]).__name__, nodes([tree.left, *tree.comparators])
                if kind in OPERATORS or sides[2:]:
                    return builtin("number" if sides[2:] else OPERATORS[kind], *sides)
                inside = builtin(".includes", *sides[::-1])
                return inside if kind == "In" else builtin("not", inside)
            case "UnaryOp":
                inner = node(tree.operand)
                if isinstance(tree.op, _ast.USub) and inner[0] == "const" and isinstance(inner[1], int):
                    return ("const", -inner[1])
                return builtin("not" if isinstance(tree.op, _ast.Not) else "number", inner)
            case "BoolOp":
                *earlier, result = nodes(tree.values)
                for left in reversed(earlier):
                    result = (type(tree.op).__name__.lower(), left, result)
                return result
            case "NamedExpr":
                return self.assign(tree.target, node(tree.value))
            case "IfExp":
                return ("if", *nodes([tree.test, tree.body, tree.orelse]))
            case "ListComp" | "SetComp" | "GeneratorExp":
                return self.comprehension(node(tree.elt), tree.generators)
            case "DictComp":
                return builtin("pairs", self.comprehension(("list", nodes([tree.key, tree.value])), tree.generators))
            case "Lambda":
                return self.function(tree)
            case "Yield":
                return ("yield", node(tree.value))
            case "YieldFrom":
                return ("yield", ("spread", node(tree.value)))
        return None

    def statement(self, tree: Any) -> Node | None:
        node, nodes = self.node, self.nodes
        match type(tree).__name__:
            case "Expr":
                return node(tree.value)
            case "Assign":
                result = node(tree.value)
                for target in tree.targets:
                    result = self.assign(target, result)
                return result
            case "AnnAssign":
                return self.assign(tree.target, node(tree.value) if tree.value else ("const", COMPUTED))
            case "AugAssign":
                name = OPERATORS.get(type(tree.op).__name__, "number")
                return self.assign(tree.target, builtin(name, node(tree.target), node(tree.value)))
            case "Delete":
                keyed = [target for target in tree.targets if isinstance(target, _ast.Subscript)]
                return ("block", [builtin("discard", node(one.value), node(one.slice)) for one in keyed])
            case "Global" | "Nonlocal":
                self.shared.update(tree.names)
                return NOTHING
            case "If":
                return ("if", *nodes([tree.test, tree.body, tree.orelse]))
            case "For" | "AsyncFor":
                loop = ("for", *nodes([tree.target, tree.iter, tree.body]))
                return ("block", [loop, ("maybe", node(tree.orelse))]) if tree.orelse else loop
            case "While":
                return ("maybe", ("if", node(tree.test), node(tree.body)), node(tree.orelse))
            case "With" | "AsyncWith":
                result = node(tree.body)
                for one in reversed(tree.items):
                    result = ("with", node(one.optional_vars), node(one.context_expr), result)
                return result
            case "Try" | "TryStar":
                handlers = [node(one.body) for one in tree.handlers]
                return ("try", node(tree.body + tree.orelse), handlers, node(tree.finalbody))
            case "Match":
                return ("maybe", node(tree.subject), *[node(one.body) for one in tree.cases])
            case "FunctionDef" | "AsyncFunctionDef":
                return ("set", ("name", tree.name), self.function(tree), True)
            case "ClassDef":
                return ("set", ("name", tree.name), self.members(tree), True)
            case "Return" | "Raise" | "Break" | "Continue":
                return ("jump", type(tree).__name__.lower(), node(getattr(tree, "value", getattr(tree, "exc", None))))
            case "Import" | "ImportFrom":
                return ("block", [_import(getattr(tree, "module", None), alias) for alias in tree.names])
        return None

    def constant(self, value: object) -> Node:
        if isinstance(value, str):
            return ("const", self.text(value))
        if isinstance(value, bytes):
            return self.constant(value.decode(errors="replace"))
        return ("const", value) if value is None or (isinstance(value, int) and value < 2**64) else builtin("number")

    def assign(self, target: Any, value: Node) -> Node:
        return ("set", self.node(target), value, getattr(target, "id", "") not in self.shared)

    def comprehension(self, result: Node, loops: list[Any]) -> Node:
        for loop in reversed(loops):
            for test in reversed(loop.ifs):
                result = ("block", [("if", self.node(test), NOTHING, ("jump", "continue")), result])
            result = ("for", self.node(loop.target), self.node(loop.iter), result)
            if loop is not loops[-1]:
                result = builtin(".flat", result)
        return result

    def function(self, tree: Any) -> Node:
        given = tree.args
        plain = given.posonlyargs + given.args
        defaults = [None] * (len(plain) - len(given.defaults)) + given.defaults + given.kw_defaults
        pairs = zip(plain + given.kwonlyargs, defaults, strict=True)
        parameters = [otherwise(("name", one.arg), default and self.node(default)) for one, default in pairs]
        if given.vararg:
            parameters.insert(len(plain), ("spread", ("name", given.vararg.arg)))
        if given.kwarg:
            parameters.append(("keywords", ("name", given.kwarg.arg)))
        decorators = [getattr(one, "id", getattr(one, "attr", "")) for one in getattr(tree, "decorator_list", ())]
        return ("function", parameters, self.node(tree.body), "property" in "".join(decorators))

    def members(self, tree: Any) -> Node:
        """A class is the dict of its members, with those of its bases."""
        bases, outer = self.nodes(tree.bases), self.base
        self.base = bases[0] if bases else NOTHING
        own = [(("const", one[1][1]), one[2]) for one in self.nodes(tree.body) if one[0] == "set"]
        self.base = outer
        return ("dict", [*[(None, base) for base in bases], *own])


def _import(module: str | None, alias: Any) -> Node:
    if alias.name == "*":
        return builtin("from-import-all", ("const", module))
    name = alias.name if module or alias.asname else alias.name.partition(".")[0]
    value = builtin("require", ("const", module or name))
    return ("set", ("name", alias.asname or name), ("attribute", value, name) if module else value, True)
