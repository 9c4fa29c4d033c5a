"""awk, on the interpreter: `reader` builds the tree, and `runtime` models records, fields and output."""

from __future__ import annotations

from safeshell.languages.awk import forms
from safeshell.languages.awk.reader import Awk
from safeshell.languages.interpreter import interpret
from safeshell.languages.interpreter.tree import Assign, Block, Builtin, Constant, Name
from safeshell.languages.tokens import RECORD
from safeshell.syntax.escapes import decode_escapes
from safeshell.world.effects import Print

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.tree import Node
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


def effects(code: str, call: Call) -> Effects:
    """The arguments are files and assignments. All the assignments are made first."""
    assignments: list[Node] = [Assign(RECORD, Constant("")), Assign(Name("NR"), Constant(0))]
    files: list[str] = []
    is_exact = True
    for word in call.args:
        name, equals, value = word.partition("=")
        if equals and name.isidentifier():
            assignments.append(Assign(Name(name), Constant(decode_escapes(value, "printf"))))
            is_exact = is_exact and not files and (name in ("FS", "OFS") or not name.isupper())
        else:
            files.append(word)
    call.args = files
    counts_per_file = len(files) > 1 and "FNR" in code  # All the files are read as one.
    is_exact = is_exact and not counts_per_file and not forms.has_odd_escape(code)

    def parse(text: str) -> Node:
        reader = Awk(text)
        program = reader.program()
        doubt = [] if is_exact and reader.is_exact else [Builtin("doubt")]
        return Block([*assignments, *doubt, program])

    yield from interpret("awk", parse, code, call)
    yield Print("")  # It prints nothing else, even if no rule has printed.
