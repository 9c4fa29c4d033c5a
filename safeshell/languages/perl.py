"""Perl."""

from __future__ import annotations

from safeshell.languages.interpreter import interpret
from safeshell.languages.interpreter.arguments import Arguments
from safeshell.languages.interpreter.library import acts
from safeshell.languages.interpreter.tree import Assign, Block, Builtin, Invoke, Lambda, ListOf, Maybe, Name
from safeshell.languages.loose import ARGUMENT, LITERAL, Parser, as_test, variable
from safeshell.languages.tokens import RECORD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.tree import Node
    from safeshell.languages.interpreter.values import Value
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

MODES = {">>": "a", "+>": "w", ">": "w", "+": "r+"}  # as `open` spells them, the longer first


def effects(code: str, call: Call) -> Effects:
    return interpret("perl", Perl.parse, code.partition("\n__END__")[0], call)


class Perl(Parser):
    language = "perl"
    definer = "sub"

    def word(self, name: str) -> Node:
        if name in ("$", "@"):  # What a reference leads to, as in `@$list`. We don't tell the two apart.
            return self.body() if self.peek() == "{" else self.primary()
        if name in ("do", "eval") and self.peek() == "{":
            return Maybe(self.body())
        if name in ("print", "printf", "say") and self.starts_with_handle():
            return Invoke(Name(self.name()), self.arguments())
        if name in ("map", "grep") and self.accept("{"):
            return self.over_list(name)
        if name.startswith("@") and self.accept("="):  # What an array is given is a list, even of one item.
            return Assign(variable(name), Builtin(".flat", ListOf([self.expression(ARGUMENT)])))
        node = super().word(name)
        if not isinstance(node, Invoke) or not node.arguments:
            return node
        first, *rest = node.arguments
        if name in ("open", "opendir", "socket"):  # They fill their first argument.
            return Assign(first, Builtin(name, *rest))
        if name in ("find", "finddepth") and isinstance(first, Lambda):
            visit = Block([Assign(Name("$File.Find.name"), RECORD), first.body])
            return Builtin("find", Lambda([RECORD], visit), *rest)
        return Assign(first, Builtin(".chomp", first)) if name == "chomp" else node

    def starts_with_handle(self) -> bool:
        """Whether a variable is next, with no comma before the value after it: `print $file "text"`."""
        return self.peek().startswith("$") and (self.peek(1) == LITERAL or self.peek(1).startswith("$"))

    def index_openers(self, owner: Node) -> tuple[str, ...]:
        """After a call, a brace starts a block."""
        return ("[",) if isinstance(owner, Invoke | Builtin) else ("[", "{")

    def over_list(self, name: str) -> Node:
        """The rest of `map { … } LIST` or `grep { … } LIST`."""
        statements = self.block(("}",)).statements
        self.accept("}")
        body = Block([*statements[:-1], *map(as_test, statements[-1:])])
        return Builtin(name, Lambda([RECORD], body), Builtin(".flat", ListOf(self.arguments())))


@acts("perl:open")
def open_file(machine: Machine, arguments: Arguments) -> Value:
    from safeshell.languages.interpreter.library import commands, files  # lazy

    spec = " ".join(arguments.words()).strip()
    if spec.startswith(("|", "-|")) or spec.endswith("|"):
        line = spec.removeprefix("-").removeprefix("|-").strip("|")
        return commands.start(machine, Arguments(), [line], in_shell=True, capture=not spec.startswith("|"))
    if "&" in spec[: len(">>&")]:  # another name for a stream that is open
        return arguments.text(0)
    path = arguments.text(1) if arguments[1:] else spec.lstrip("+<> ")
    mode = next((mode for sign, mode in MODES.items() if spec.startswith(sign)), "r")
    return files.opened(machine, path, mode)
