"""The values that a command's arguments and an expression's operands have in common."""

from __future__ import annotations

from safeshell.syntax.powershell.nodes import Parenthesized, ScriptBlock, Subexpression
from safeshell.syntax.powershell.words import WordReader
from safeshell.syntax.tokens import END

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.syntax.nodes import Node
    from safeshell.syntax.powershell.nodes import Expression

BLOCK_NAMES = ("dynamicparam", "begin", "process", "end", "clean")


class ValueReader(WordReader):
    def statement(self) -> Node | None:
        raise NotImplementedError

    def chain(self) -> Node | None:
        raise NotImplementedError

    def word(self, expands: bool = True) -> Expression | None:
        raise NotImplementedError

    def statements(self) -> list[Node]:
        """All statements up to a closing bracket or the end."""
        found = []
        while self.peek("\n;") not in ")}" + END:
            found.append(self.required(self.statement(), "a statement"))
        return found

    def block(self) -> list[Node]:
        self.expect("{")
        self.descend()
        body = self.statements()
        self.depth -= 1
        self.expect("}")
        return body

    def condition(self) -> Node:
        """A pipeline in parentheses."""
        self.expect("(")
        self.descend()
        self.skip_lines()
        statement = self.required(self.chain(), "an expression")
        self.depth -= 1
        self.expect(")")
        return statement

    def subexpression(self) -> Subexpression:
        start = self.pos
        self.move(start + len("$("))
        self.descend()
        body = self.statements()
        self.depth -= 1
        self.expect(")")
        return self.place(Subexpression(body, always_array=self.shape[start] == "@"), start)

    def script_block(self) -> ScriptBlock:
        self.skip_lines()
        start = self.pos
        self.expect("{")
        self.descend()
        block = ScriptBlock([])
        self.fill(block)
        self.depth -= 1
        self.expect("}")
        return self.place(block, start)

    def fill(self, block: ScriptBlock) -> None:
        """Read the inside of a script block: its parameters, then statements or named blocks."""
        if self.skip_lines() == "[" or self.keyword() == "param":
            from safeshell.syntax.powershell.declarations import read_param_block  # lazy

            read_param_block(self, block)
        self.peek("\n;")
        if self.keyword() in BLOCK_NAMES:
            from safeshell.syntax.powershell.declarations import read_named_blocks  # lazy

            read_named_blocks(self, block)
        else:
            block.statements += self.statements()

    def primary(self) -> Expression | None:
        """The string, variable or bracketed value at the position, if there is one."""
        start = self.pos
        char = self.shape[start]
        if char in "'\"":
            return self.string()
        if char == "(":
            return self.place(Parenthesized(self.condition()), start)
        if char == "{":
            return self.script_block()
        if char not in "$@":
            return None
        if self.shape[start + 1] == "(":
            return self.subexpression()
        if self.at("@{"):
            from safeshell.syntax.powershell.expressions import read_hashtable  # lazy

            return read_hashtable(self)
        if self.at(("@'", '@"')):
            from safeshell.syntax.powershell.rare_words import read_here_string  # lazy

            return read_here_string(self)
        if self.starts_variable(start):
            return self.variable()
        if char == "@":
            raise self.unexpected()
        return None
