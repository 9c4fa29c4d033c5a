"""awk, on the interpreter: `reader` builds the tree, and `runtime` models records, fields and output."""

from __future__ import annotations

from safeshell.languages.awk import runtime  # noqa: F401 (it adds awk's part of the library)
from safeshell.languages.awk.reader import Awk
from safeshell.languages.interpreter import interpret
from safeshell.languages.interpreter.tree import Assign, Block, Constant, Name
from safeshell.languages.tokens import RECORD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


def effects(code: str, call: Call) -> Effects:
    """The arguments are files and assignments. All the assignments are made first."""
    assignments = [Assign(RECORD, Constant(""))]
    files = []
    for word in call.args:
        name, equals, value = word.partition("=")
        if equals and name.isidentifier():
            assignments.append(Assign(Name(name), Constant(value)))
        else:
            files.append(word)
    call.args = files
    return interpret("awk", lambda text: Block([*assignments, Awk(text).program()]), code, call)
