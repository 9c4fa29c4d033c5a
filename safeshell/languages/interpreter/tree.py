"""The tree that every front end builds and the machine follows."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Literal, TypeAlias

    from safeshell.languages.interpreter.values import Value

    Language = Literal["python", "javascript", "perl", "ruby", "php", "awk"]
    JumpKind = Literal["continue", "break", "return", "raise", "exit"]
    Connective = Literal["and", "or", "??"]
    # What a function is to its object. A "static" one gets none, like JavaScript's arrow functions.
    Role = Literal["plain", "getter", "static", "classmethod"]
    # When a function's body runs: in the call, at some time after it, or as its items are asked for.
    Pace = Literal["at once", "async", "generator"]
    # Where a name is bound: in the innermost block, in the innermost function, or wherever it already is.
    Reach = Literal["block", "function", "nearest"]
    Node: TypeAlias = """Constant | Name | Attribute | Index | Invoke | Builtin | ListOf | DictOf
        | Spread | Defaulted | Assign | Lambda | ClassOf | Block | Scoped | Unmodelled | If
        | Logical | Maybe | Try | For | While | With | Jump | Yield | Await | Lazy"""
    Parse = Callable[[str], Node]

# Members that no code can name: what assigning to an attribute calls, and what gives a new object its fields.
SETTER = "set "
FIELDS = "fields "


class Constant:
    def __init__(self, value: Value) -> None:
        self.value = value


NOTHING = Constant(None)


class Name:
    """With `may_call`, a function of that name is called, as for a bare word in Perl and Ruby."""

    def __init__(self, name: str, may_call: bool = False) -> None:
        self.name = name
        self.may_call = may_call


class Attribute:
    def __init__(self, owner: Node, name: str) -> None:
        self.owner = owner
        self.name = name


class Index:
    def __init__(self, owner: Node, key: Node) -> None:
        self.owner = owner
        self.key = key


class Invoke:
    """A call. A keyword without a key is spread, as in `**options`."""

    is_awaited = False

    def __init__(self, callee: Node, arguments: Sequence[Node] = (), keywords: Sequence[Entry] = ()) -> None:
        self.callee = callee
        self.arguments = arguments
        self.keywords = keywords


class Builtin:
    """A call of the library's model of that name, which the code can't redefine. Operators are these."""

    def __init__(self, name: str, *arguments: Node) -> None:
        self.name = name
        self.arguments = arguments


class ListOf:
    """A list, a tuple, or a pattern that unpacks one."""

    def __init__(self, items: Sequence[Node], is_tuple: bool = False) -> None:
        self.items = items
        self.is_tuple = is_tuple


class Entry:
    """A part of a `DictOf`. Without a key, the value's own entries are spread."""

    def __init__(self, key: Node | None, value: Node) -> None:
        self.key = key
        self.value = value


class DictOf:
    """A dict, an object, or a pattern that unpacks one."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries


class Spread:
    """`*inner` or `...inner`, among items, arguments or parameters."""

    def __init__(self, inner: Node) -> None:
        self.inner = inner


class Defaulted:
    """A parameter, or a part of a pattern, with the value that it takes if none is given."""

    def __init__(self, target: Node, default: Node) -> None:
        self.target = target
        self.default = default


class Assign:
    def __init__(self, target: Node, value: Node, reach: Reach = "nearest") -> None:
        self.target = target
        self.value = value
        self.reach = reach


class Lambda:
    """Any function. `more_keywords` names the parameter that takes the keywords that are left over."""

    pace: Pace = "at once"

    def __init__(self, parameters: Sequence[Node], body: Node, role: Role = "plain", more_keywords: str = "") -> None:
        self.parameters = parameters
        self.body = body
        self.role = role
        self.more_keywords = more_keywords


class ClassOf:
    """The members are the names that `body` assigns."""

    def __init__(self, bases: Sequence[Node], body: Node) -> None:
        self.bases = bases
        self.body = body


class Block:
    """Its value is that of its last statement."""

    def __init__(self, statements: Sequence[Node]) -> None:
        self.statements = statements


class Scoped:
    """Code with names of its own, such as a block that declares a `const`."""

    def __init__(self, body: Node) -> None:
        self.body = body


class Unmodelled:
    """Syntax that we don't model. Its parts are followed, and its value and what they hold become unknown."""

    def __init__(self, parts: Sequence[Node]) -> None:
        self.parts = parts


class If:
    def __init__(self, test: Node, then: Node, otherwise: Node = NOTHING) -> None:
        self.test = test
        self.then = then
        self.otherwise = otherwise


class Logical:
    def __init__(self, operator: Connective, left: Node, right: Node) -> None:
        self.operator = operator
        self.left = left
        self.right = right


class Maybe:
    """One of these ways is taken, or none."""

    def __init__(self, *ways: Node) -> None:
        self.ways = ways


class Try:
    def __init__(self, body: Sequence[Node], handlers: Sequence[Node], final: Node) -> None:
        self.body = body
        self.handlers = handlers
        self.final = final


class For:
    """Its value is the list of its rounds' values, which makes it a comprehension too."""

    def __init__(self, target: Node, source: Node, body: Node, reach: Reach = "function") -> None:
        self.target = target
        self.source = source
        self.body = body
        self.reach = reach


class While:
    """`step` follows each round, even one that `continue` cut short."""

    def __init__(self, test: Node, body: Node, step: Node = NOTHING) -> None:
        self.test = test
        self.body = body
        self.step = step


class With:
    def __init__(self, target: Node, manager: Node, body: Node) -> None:
        self.target = target
        self.manager = manager
        self.body = body


class Jump:
    def __init__(self, kind: JumpKind, value: Node = NOTHING) -> None:
        self.kind = kind
        self.value = value


class Yield:
    def __init__(self, value: Node) -> None:
        self.value = value


class Await:
    """A place where calls that were put off may run."""

    def __init__(self, value: Node) -> None:
        self.value = value
        if isinstance(value, Invoke):
            value.is_awaited = True


class Lazy:
    """A list whose items are really worked out only when they are asked for."""

    def __init__(self, items: Node) -> None:
        self.items = items


def with_default(target: Node, default: Node | None) -> Node:
    return Defaulted(target, default) if default else target
