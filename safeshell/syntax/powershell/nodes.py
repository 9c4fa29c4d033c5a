"""PowerShell's tree, shaped like pwsh's own. Spans are offsets, in characters, into the parsed text.

Names of variables, members, types and commands keep their letter case. Operators are in lower case, with a plain dash.
"""

from __future__ import annotations

from safeshell.syntax.nodes import Node

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    Quote = Literal["", "'", '"', "@'", '@"']
    Invocation = Literal["", "&", "."]
    Exit = Literal["return", "exit", "throw", "break", "continue"]

# The operators that compare, without their dash.
TESTS = tuple("eq ne lt le gt ge like notlike match notmatch contains notcontains in notin".split())
CASED_OPERATORS = (*TESTS, "replace", "split")  # Each also has a form with `c` or `i` first.


class Expression(Node):
    """Anything with a value. For a command's name, arguments and redirection targets, `source` is the text as typed."""

    source = ""


# Values.


class String(Expression):
    """`'a'`, `"a"`, a here-string or the bareword `a"b c"d`, with nothing to expand. `quote` is how it starts."""

    def __init__(self, value: str, quote: Quote) -> None:
        self.value = value
        self.quote = quote


class Interpolation(Expression):
    """`"a $b $(c)"` or the bareword `$HOME/a`. Each part is a String, a Variable or a Subexpression."""

    def __init__(self, parts: list[Expression], quote: Quote) -> None:
        self.parts = parts
        self.quote = quote


class Number(Expression):
    """`7`, `0x1F`, `1.50` or `2kb`. As an argument, a native program gets its `source`."""

    def __init__(self, value: int | float) -> None:
        self.value = value


class Variable(Expression):
    """`$a`, `${a b}`, `$?`, or `$env:PATH`, whose `scope` (or drive) is "env". `@a` is `splatted`."""

    def __init__(self, scope: str, name: str, splatted: bool) -> None:
        self.scope = scope
        self.name = name
        self.splatted = splatted


class TypeName(Expression):
    """`[System.IO.File]` or `[List[string]]`. `name` is what the outer brackets hold, without blanks."""

    def __init__(self, name: str) -> None:
        self.name = name


class Array(Expression):
    """`a, b` or `,a`."""

    def __init__(self, items: list[Expression]) -> None:
        self.items = items


class Hashtable(Expression):
    """`@{a = 1; b = Get-Date}`: keys, each with the statement that gives its value."""

    def __init__(self, entries: list[tuple[Expression, Node]]) -> None:
        self.entries = entries


class Parenthesized(Expression):
    """`(Get-Date)`: one pipeline, chain, assignment or expression."""

    def __init__(self, statement: Node) -> None:
        self.statement = statement


class Subexpression(Expression):
    """`$(a; b)`, or `@(a; b)`, which is `always_array`."""

    def __init__(self, statements: list[Node], always_array: bool) -> None:
        self.statements = statements
        self.always_array = always_array


class ScriptBlock(Expression):
    """`{ param($a) b }`, or a function's body. `statements` is the plain body or the `end` block.

    The other named blocks are None where absent, as in `{ begin { a } process { b } }`. A filter's body is `process`.
    """

    parameters: tuple[Parameter, ...] = ()
    attributes: tuple[Attribute | TypeName, ...] = ()  # of the `param` block
    dynamicparam: list[Node] | None = None
    begin: list[Node] | None = None
    process: list[Node] | None = None
    clean: list[Node] | None = None

    def __init__(self, statements: list[Node]) -> None:
        self.statements = statements


class Script(ScriptBlock):
    """A whole text. After a syntax error it is empty, as nothing runs; `error` says what is wrong, `error_at` where."""

    error = ""
    error_at = 0


# Operations.


class Unary(Expression):
    """`-not $a`. `operator` is one of `! -not -bnot - + -split -join ++ --`; `$a++` is `postfix`."""

    def __init__(self, operator: str, operand: Expression, postfix: bool) -> None:
        self.operator = operator
        self.operand = operand
        self.postfix = postfix


class Binary(Expression):
    """`$a + 1`, `$a -cnotlike 'b*'`, `1..3` or `$a ?? 1`."""

    def __init__(self, left: Expression, operator: str, right: Expression) -> None:
        self.left = left
        self.operator = operator
        self.right = right


class Ternary(Expression):
    """`$a ? 1 : 2`."""

    def __init__(self, condition: Expression, if_true: Expression, if_false: Expression) -> None:
        self.condition = condition
        self.if_true = if_true
        self.if_false = if_false


class Cast(Expression):
    """`[int]$a`, `[ordered]@{}`, or with an attribute, `[ValidateNotNull()]$a`."""

    def __init__(self, target: TypeName | Attribute, operand: Expression) -> None:
        self.target = target
        self.operand = operand


class Member(Expression):
    """`$a.Name`, `$a.$b`, the `static` `[Math]::PI`, or the `optional` `${a}?.Name`. A plain name is a String."""

    def __init__(self, target: Expression, name: Expression, static: bool, optional: bool) -> None:
        self.target = target
        self.name = name
        self.static = static
        self.optional = optional


class MethodCall(Expression):
    """`$a.Trim('x')`, `[IO.File]::Delete($a)` or `$a.Where{ $_ }`."""

    def __init__(self, method: Member, arguments: list[Expression]) -> None:
        self.method = method
        self.arguments = arguments


class Index(Expression):
    """`$a[0]`, or the `optional` `${a}?[0]`."""

    def __init__(self, target: Expression, index: Expression, optional: bool) -> None:
        self.target = target
        self.index = index
        self.optional = optional


# Commands. A statement is a Command, an Expression, or any of the nodes from Pipeline on.


class Option(Node):
    """`-Force`, `--`, or `-Confirm:$false`, which has an `argument`. `--force` is a String, as it is for pwsh.

    `name` has neither dash nor colon. `source` is the text as typed, argument included.
    """

    source = ""

    def __init__(self, name: str, argument: Expression | None) -> None:
        self.name = name
        self.argument = argument


class Verbatim(Expression):
    """`--% a "b" %C%`, with `value` as all that follows the `--%`, up to the line's end or an unquoted `|`."""

    def __init__(self, value: str) -> None:
        self.value = value


class Redirect(Node):
    """`> a`, `2>> a`, or `2>&1`, which has no `target`. `stream` is "1" to "6", or "*"."""

    def __init__(self, stream: str, append: bool, target: Expression | None) -> None:
        self.stream = stream
        self.append = append
        self.target = target


class Command(Node):
    """`git add -A > log`, or with an `invocation` operator, `& $tool a` and `. ./a.ps1`."""

    def __init__(
        self, invocation: Invocation, name: Expression, arguments: list[Expression | Option], redirects: list[Redirect]
    ) -> None:
        self.invocation = invocation
        self.name = name
        self.arguments = arguments
        self.redirects = redirects


class Redirected(Node):
    """`'text' > a`: an expression with redirections."""

    def __init__(self, value: Expression, redirects: list[Redirect]) -> None:
        self.value = value
        self.redirects = redirects


class Pipeline(Node):
    """`a | b`: two or more stages. Each is a Command, but the first may be an Expression or Redirected."""

    def __init__(self, stages: list[Node]) -> None:
        self.stages = stages


class Chain(Node):
    """`a && b || c`: the first pipeline, then each operator with the pipeline after it."""

    def __init__(self, first: Node, rest: list[tuple[str, Node]]) -> None:
        self.first = first
        self.rest = rest


class Background(Node):
    """`a &`."""

    def __init__(self, statement: Node) -> None:
        self.statement = statement


class Assignment(Node):
    """`$a = Get-Date`. `operator` is one of `= += -= *= /= %= ??=`, and `value` is a statement."""

    def __init__(self, target: Expression, operator: str, value: Node) -> None:
        self.target = target
        self.operator = operator
        self.value = value


# Control flow. Conditions are statements, and bodies are lists of them.


class If(Node):
    """`if (a) { b } elseif (c) { d } else { e }`: conditions, each with its body."""

    def __init__(self, branches: list[tuple[Node, list[Node]]], otherwise: list[Node] | None) -> None:
        self.branches = branches
        self.otherwise = otherwise


class Labelled(Node):
    """What `break` and `continue` can leave. In `:outer while (a) { b }`, the `label` is "outer"."""

    label = ""


class ForEach(Labelled):
    """`foreach ($a in b) { c }`."""

    def __init__(self, variable: Variable, items: Node, body: list[Node]) -> None:
        self.variable = variable
        self.items = items
        self.body = body


class For(Labelled):
    """`for ($i = 0; $i -lt 3; $i++) { a }`."""

    def __init__(self, setup: Node | None, condition: Node | None, step: Node | None, body: list[Node]) -> None:
        self.setup = setup
        self.condition = condition
        self.step = step
        self.body = body


class While(Labelled):
    """`while (a) { b }`, or with the `body_first`, `do { b } while (a)` and `do { b } until (a)`."""

    def __init__(self, condition: Node, body: list[Node], body_first: bool, until: bool) -> None:
        self.condition = condition
        self.body = body
        self.body_first = body_first
        self.until = until


class Switch(Labelled):
    """`switch -Regex ($a) { 'b' { c } default { d } }`: patterns, each with its body.

    `options` holds full names in lower case. With "file" among them, `subject` is the file's name.
    """

    def __init__(
        self,
        options: list[str],
        subject: Node,
        clauses: list[tuple[Expression, list[Node]]],
        default: list[Node] | None,
    ) -> None:
        self.options = options
        self.subject = subject
        self.clauses = clauses
        self.default = default


class Catch(Node):
    """`catch [IOException], [FormatException] { a }`."""

    def __init__(self, types: list[TypeName], body: list[Node]) -> None:
        self.types = types
        self.body = body


class Try(Node):
    """`try { a } catch { b } finally { c }`."""

    def __init__(self, body: list[Node], catches: list[Catch], final: list[Node] | None) -> None:
        self.body = body
        self.catches = catches
        self.final = final


class Trap(Node):
    """`trap [IOException] { a }`."""

    def __init__(self, exception: TypeName | None, body: list[Node]) -> None:
        self.exception = exception
        self.body = body


class Jump(Node):
    """`return 1`, `exit`, `throw 'a'`, or `break outer`, whose `value` is the label."""

    def __init__(self, keyword: Exit, value: Node | None) -> None:
        self.keyword = keyword
        self.value = value


# Declarations.


class Attribute(Node):
    """`[Parameter(0, Mandatory, Position = 1)]`. A name that stands alone has the value None."""

    def __init__(self, name: str, arguments: list[Expression], named: dict[str, Expression | None]) -> None:
        self.name = name
        self.arguments = arguments
        self.named = named


class Parameter(Node):
    """`[Parameter(Mandatory)][string]$Path = '.'`, in a `param` block or after a function's name."""

    def __init__(self, attributes: list[Attribute | TypeName], name: str, default: Expression | None) -> None:
        self.attributes = attributes
        self.name = name
        self.default = default


class Function(Node):
    """`function Clear-Build($a) { b }`, a filter, or a class's method. The parameters are always the body's."""

    def __init__(self, name: str, body: ScriptBlock) -> None:
        self.name = name
        self.body = body


class TypeDefinition(Node):
    """`class A : B { [int]$c = 1; D() { e } }` or `enum A { B = 1 }`. An enum's members are `properties`."""

    def __init__(self, name: str, properties: list[Parameter], methods: list[Function]) -> None:
        self.name = name
        self.properties = properties
        self.methods = methods


class Using(Node):
    """`using namespace System.IO`. `kind` is "namespace", "module" or "assembly"."""

    def __init__(self, kind: str, name: Expression) -> None:
        self.kind = kind
        self.name = name


class Data(Node):
    """`data Messages { 'a' }`, which assigns to `$Messages`. Without a `name` it gives the values."""

    def __init__(self, name: str, body: list[Node]) -> None:
        self.name = name
        self.body = body
