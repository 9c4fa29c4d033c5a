"""Perl."""

from __future__ import annotations

from safeshell.languages.loose import RECORD, Parser, as_test
from safeshell.languages.model import interpret
from safeshell.languages.model.files import opened
from safeshell.languages.model.objects import Arguments, builtin, library
from safeshell.languages.model.outside import start

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.model.machine import Machine
    from safeshell.languages.model.objects import Node, Value
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


def effects(code: str, call: Call) -> Effects:
    return interpret("perl", Perl.parse, code.partition("\n__END__")[0], call)


class Perl(Parser):
    language, definer = "perl", "sub"

    def word(self, name: str) -> Node:
        if name in ("do", "eval") and self.peek() == "{":
            return ("maybe", self.body())
        if name in ("print", "printf", "say") and self.peek()[:1] == "$" and self.peek(1)[:1] in ("", "$"):
            return ("call", ("name", self.name()), self.arguments(), {})  # `print $file …`
        if name in ("map", "grep") and self.peek() == "{":
            last = self.body()[1]
            body = ("block", [*last[:-1], *map(as_test, last[-1:])])
            return builtin(name, ("function", [RECORD], body), builtin(".flat", ("list", self.arguments())))
        node = super().word(name)
        if node[0] != "call" or not node[2]:
            return node
        first, *rest = node[2]
        if name in ("open", "opendir", "socket"):  # They fill their first argument.
            return ("set", first, builtin(name, *rest))
        if name in ("find", "finddepth") and first[0] == "function":
            visit = ("block", [("set", ("name", "$File.Find.name"), RECORD), first[2]])
            return builtin("find", ("function", [RECORD], visit), *rest)
        return ("set", first, builtin(".chomp", first)) if name == "chomp" else node


@library("perl:open")
def open_file(m: Machine, a: Arguments) -> Value:
    spec = " ".join(a.words()).strip()
    if spec.startswith(("|", "-|")) or spec.endswith("|"):
        return start(m, Arguments(), [spec.removeprefix("-").removeprefix("|-").strip("|")], True, spec[0] != "|")
    path = a.text(1) if a[1:] else spec.lstrip("+<> ")
    mode = "a" if spec[:2] == ">>" else "w" if ">" in spec[:2] else "r+" if spec[:1] == "+" else "r"
    return a.text(0) if "&" in spec[:3] else opened(m, path, mode)
