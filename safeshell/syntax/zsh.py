"""zsh's common additions to the grammar, tried only on text that bash rejects."""

from __future__ import annotations

from safeshell.syntax.commands import CLOSERS, Parser
from safeshell.syntax.nodes import For, Function, Literal, Sequence, Simple
from safeshell.syntax.tokens import CONTROLS
from safeshell.syntax.words import GROUP

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.syntax.nodes import Node, Part, Word

_ANONYMOUS = "(anon)"  # as zsh itself calls such a function


class ZshParser(Parser):
    closers = CLOSERS | {"end"}  # of `foreach`
    enders = CONTROLS | {"}"}  # `{ a }` needs no semicolon.

    def ampersand(self) -> None:
        """`&|` and `&!` also disown the job."""
        disowns = self.text[self.end] in "|!"
        self.seek(self.end + 1 if disowns else self.end)

    def command(self) -> Node:
        read = self._own_form()
        if read is None:
            return super().command()
        start = self.start
        self.descend()
        body = self.place(read(), start)
        self.depth -= 1
        return self.redirected(body, start)

    def _own_form(self) -> Callable[[], Node] | None:
        """The method that reads the compound command here, if zsh has one of its own."""
        if self.text.startswith(("()", "function {"), self.start):
            return self._anonymous
        return {"repeat": self._repeat, "foreach": self._foreach, "{": self._braces}.get(self.token)

    def _braces(self) -> Node:
        """`{ … } always { … }` runs both lists."""
        commands = self._braced_list()
        if self.accept("always"):
            commands += self._braced_list()
        return Sequence(commands)

    def _braced_list(self) -> list[Node]:
        """Unlike bash's, it may be empty."""
        self.expect("{")
        commands = self.lines()
        self.expect("}")
        return commands

    def _anonymous(self) -> Node:
        """`() { …; } arguments` defines a function and calls it."""
        start = self.start
        name = self.constant(_ANONYMOUS, start, self.end, quoted=True)
        if not self.accept("function"):
            self.seek(start + len("()"))
        function = self.place(Function(_ANONYMOUS, self.command()), start)
        return Sequence([function, self.place(Simple([], [name, *self.words()], []), start)])

    def _repeat(self) -> Node:
        """A loop over the count, which runs its substitutions and leaves the body to be judged."""
        self.expect("repeat")
        count = self.word()
        self.accept(";")
        return For("_", [count], self.loop_body())

    def _foreach(self) -> Node:
        """`foreach name (words) … end`."""
        self.expect("foreach")
        name = self.source(self.word())
        loop = For(name, self.loop_words(), self.block())
        self.expect("end")
        return loop

    def loop_words(self) -> list[Word] | None:
        """The words may stand in parentheses: `for name (a b)`."""
        if not self.accept("("):
            return super().loop_words()
        words = self.words()
        self.expect(")")
        self.accept(";")
        return words

    def loop_body(self) -> Node:
        """One command will do, without `do` and `done`."""
        self.newlines()
        return super().loop_body() if self.token == "do" else self.and_or()

    def group(self, parts: list[Part], pos: int) -> int:
        """`=(command)`, and `*.(c|h)`, which is read as the extglob `*.@(c|h)`."""
        if len(parts) == 1 and isinstance(parts[0], Literal) and self.source(parts[0]) == "=":
            parts.clear()
            return self.process(parts, pos - 1, pos + 1)
        if (end := super().group(parts, pos)) > pos:
            return end
        starts_a_name_or_suffix = self.text[pos - 1] in "./"
        has_branches = self.text[self.breaks.find(1, pos + 1)] == "|"
        if not (starts_a_name_or_suffix and has_branches):
            return pos
        self.literal(parts, "@", False, pos, pos)
        return self.bracketed(parts, pos, GROUP)
