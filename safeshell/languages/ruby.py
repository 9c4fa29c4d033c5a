"""Ruby."""

from __future__ import annotations

from safeshell.languages.loose import RECORD, Parser
from safeshell.languages.model import interpret

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.model.objects import Node
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


def effects(code: str, call: Call) -> Effects:
    return interpret("ruby", Ruby.parse, code, call)


class Ruby(Parser):
    language, definer = "ruby", "def"
    members = (".", "&.")

    def statement(self) -> Node:
        if self.accept("class", "module", "begin", "case"):
            return self.body()
        if self.peek() == "def" and self.peek(2) == ".":  # `def self.name`
            self.tokens[self.at + 2] = self.tokens[self.at]
            self.at += 2
        return self.expression() if self.peek() == "{" else super().statement()

    def primary(self) -> Node:
        is_compound = self.peek() in ("if", "unless", "case", "begin") and self.peek(-1) in ("=", "(")
        return self.statement() if is_compound else super().primary()

    def condition(self) -> Node:
        return self.expression()

    def conditional(self, word: str) -> Node:
        test, then = self.expression(), self.block()
        otherwise = self.conditional("if") if self.accept("elsif") else self.body()
        return ("if", test, otherwise, then) if word == "unless" else ("if", test, then, otherwise)

    def body(self) -> Node:
        """Up to `end`. Any of the clauses may run."""
        self.accept("do", "else")
        first, clauses = self.block(), []
        while self.accept("when", "else", "rescue", "ensure"):
            clauses.append(("maybe", self.block()))
        self.accept("end")
        return ("block", [first, *clauses])

    def method(self, owner: Node, name: str) -> Node:
        return self.with_block(super().method(owner, name))

    def word(self, name: str) -> Node:
        if name == "Dir" and self.accept("["):
            return ("call", ("name", "glob"), self.items("]"), {})
        node = ("call", ("name", name), [], {}) if self.peek() in ("do", "{") else super().word(name)
        return RECORD if name == "_1" else self.with_block(node)

    def with_block(self, call: Node) -> Node:
        if call[0] != "call" or not (opener := self.accept("{", "do")):
            return call
        names = self.items("|") if self.accept("|") else [RECORD]
        body = self.block(("}",)) if opener == "{" else self.body()
        if opener == "{":
            self.accept("}")
        target = names[0] if len(names) == 1 else ("list", names)
        return ("call", call[1], [*call[2], ("function", [target], body)], {})
