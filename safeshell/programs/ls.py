"""ls. Its listing is worked out only if something reads it."""

from __future__ import annotations

from safeshell.programs import program
from safeshell.world.effects import Exit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


# Only options that leave one bare name to a line. With any other, such as -l, the output is unknown.
LS = "-a|--all -A|--almost-all -d|--directory -1 -t -r|--reverse -S --color=? -I|--ignore= --hide="


@program("ls gls", LS, "system")
def ls(call: Call) -> Effects:
    if call.wanted:
        from safeshell.programs.listing import listing  # lazy

        yield listing(call)
    yield Exit(None)
