"""ls. Its listing is worked out only if something reads it."""

from __future__ import annotations

from safeshell.base.holes import is_known, unknown
from safeshell.programs import program
from safeshell.world.effects import Exit, Print

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


# Only options that leave one bare name to a line. With any other, such as -l, the output is unknown.
LS = "-a|--all -A|--almost-all -d|--directory -1 -t -r|--reverse -S --color=? -I|--ignore="


@program("ls gls", LS, "system")
def ls(call: Call) -> Effects:
    if call.wanted:
        yield Print("".join([name + "\n" for name in _names(call)]))
    yield Exit(None)


def _names(call: Call) -> list[str]:
    words = call.operands or ["."]
    if call.unlisted or call.disk.place or not is_known(call.cwd + "".join(words)):
        return [unknown("a listing")]
    kinds = {word: call.disk.kind(call.path(word)) for word in words if word}
    if call.has("-d"):
        names = [word for word in words if kinds.get(word)]
    else:
        names = [word for word in words if kinds.get(word) == "file"]
        shows_hidden = call.has("-a", "-A")
        for word in words:
            entries = call.disk.entries(call.path(word))
            names += sorted(name for name in entries if shows_hidden or not name.startswith("."))
    return names[::-1] if call.has("-r") else names
