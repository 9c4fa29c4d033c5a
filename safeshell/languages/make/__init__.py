"""Makefiles: works out which recipes the goals would run. Even `make -n` runs code, so make itself is never asked.

`reader` turns the text into `rules` and `variables`, `expansion` expands text, and `build` follows the goals. What a
plain makefile never uses loads lazily. Any expansion may run a command, so each is a generator that yields its effects
and returns its text.
"""

from __future__ import annotations

from safeshell.base.holes import unknown
from safeshell.languages.make.build import Build
from safeshell.languages.make.expansion import FatalError
from safeshell.languages.make.options import Invocation
from safeshell.languages.make.reader import Makefile
from safeshell.world.effects import Unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


def effects(text: str, call: Call) -> Effects:
    """The call's arguments are make's own, and the text is that of its first makefile."""
    invocation = Invocation(call)
    for option in invocation.options.unlisted:
        yield Unread(unknown(f"make's option {option}"))
    try:
        makefile = Makefile(call, invocation)
        yield from makefile.read_all(text)
        build = Build(makefile, call)
        if (yield from build.remake_makefiles()):  # make starts again with what they now hold.
            makefile = Makefile(call, invocation, is_restart=True)
            yield from makefile.read_all(text if call.script in ("", "-") else call.text(call.script) or "")
            build = Build(makefile, call)
        yield from build.run()
    except FatalError:
        return
