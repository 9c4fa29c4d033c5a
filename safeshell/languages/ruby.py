"""Ruby."""

from __future__ import annotations

from safeshell.languages.interpreter import interpret
from safeshell.languages.interpreter.tree import Block, Builtin, If, Invoke, Lambda, ListOf, Maybe, Name
from safeshell.languages.loose import Parser
from safeshell.languages.tokens import RECORD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.tree import Node
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


def effects(code: str, call: Call) -> Effects:
    return interpret("ruby", Ruby.parse, code, call)


class Ruby(Parser):
    language = "ruby"
    definer = "def"
    members = (".", "&.")
    arithmetic = ("-", "*")  # The others also join and format texts and paths.

    def statement(self) -> Node:
        if self.accept("class", "module", "begin", "case"):
            return self.body()
        return self.expression() if self.peek() == "{" else super().statement()

    def function_name(self) -> str:
        """Of `def self.name`, only the last part."""
        name = self.name()
        return self.name() if self.accept(".") else name

    def primary(self) -> Node:
        is_compound = self.peek() in ("if", "unless", "case", "begin") and self.peek(-1) in ("=", "(")
        return self.statement() if is_compound else super().primary()

    def condition(self) -> Node:
        return self.expression()

    def conditional(self, word: str) -> Node:
        test = self.expression()
        then = self.block()
        otherwise = self.conditional("if") if self.accept("elsif") else self.body()
        return If(test, otherwise, then) if word == "unless" else If(test, then, otherwise)

    def body(self) -> Node:
        """Up to `end`. Any of the clauses may run."""
        self.accept("do", "else")
        clauses: list[Node] = [self.block()]
        while self.accept("when", "else", "rescue", "ensure"):
            clauses.append(Maybe(self.block()))
        self.accept("end")
        return Block(clauses)

    def method(self, owner: Node, name: str) -> Node:
        return self.with_block(super().method(owner, name))

    def word(self, name: str) -> Node:
        if name == "Dir" and self.accept("["):
            return Builtin("glob", *self.items("]"))
        node = Invoke(Name(name)) if self.peek() in ("do", "{") else super().word(name)
        return RECORD if name == "_1" else self.with_block(node)

    def with_block(self, call: Node) -> Node:
        if not isinstance(call, Invoke) or not (opener := self.accept("{", "do")):
            return call
        names: list[Node] = self.items("|") if self.accept("|") else [RECORD]
        body = self.block(("}",)) if opener == "{" else self.body()
        if opener == "{":
            self.accept("}")
        target = names[0] if len(names) == 1 else ListOf(names)
        return Invoke(call.callee, [*call.arguments, Lambda([target], body)])
