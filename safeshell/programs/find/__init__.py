"""`find`. Its expression is read by `expression`, and tried on the real tree by `walk`.

Most calls only display what they find, and for those neither is loaded.
"""

from __future__ import annotations

from safeshell.base.holes import UNREAD
from safeshell.base.options import split_at
from safeshell.programs import program
from safeshell.world.effects import Delete

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


LEADING = ("-H", "-L", "-P", "-D", "-E", "-x", "-s", "-X", "-f", "--")  # options that stand before the paths
RUNS = ("-exec", "-execdir", "-ok", "-okdir")
WRITES = ("-fprint", "-fprint0", "-fprintf", "-fls")
CHANGES = ("-delete", *RUNS, *WRITES)  # the actions that do more than print


@program("find gfind bfs", style="raw")
def find(call: Call) -> Effects:
    starts, words = _starts_and_expression(call)
    deletes_everything = [word for word in words if word not in ("-depth", "-xdev")] == ["-delete"]
    if deletes_everything:
        for start in starts:
            yield Delete(start, recursive=True)
    elif call.wanted or any(word in CHANGES for word in words):
        from safeshell.programs.find.walk import search  # lazy

        yield from search(call, starts, words)


def _starts_and_expression(call: Call) -> tuple[list[str], list[str]]:
    """The starting points, and the words of the expression."""
    words = list(call.args)
    while words and (words[0] in LEADING or words[0].startswith("-O")):
        if words.pop(0) == "-D":  # The only one with a value that is no path.
            del words[:1]
    starts, words = split_at(words, lambda word: word.startswith("-") or word in ("(", "!"))
    if "-files0-from" in words[:-1]:
        listing = call.text(words[words.index("-files0-from") + 1])
        names = [UNREAD] if listing is None else listing.split("\0")
        return [name for name in names if name], words
    return starts or ["."], words
