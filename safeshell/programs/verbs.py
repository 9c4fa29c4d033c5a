"""Words that say of any program that it only looks, or only pretends."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call

# After one of these, a verb is only a name or a topic.
HARMLESS = frozenset("list ls get show describe read status help create".split())
REHEARSALS = frozenset(
    "--dry-run --dryrun -dry-run --pretend --what-if --preview-only --generate-cli-skeleton -help --help -?".split()
)
HELP_COMES_LAST = ("aws",)  # To the others, `help` after a subcommand is the name of something.

QUOTED_LENGTH = 120  # of a command, in a reason


def is_rehearsal(call: Call) -> bool:
    """Whether the call asks for help or for a dry run."""
    for word in call.args:
        name, _, value = word.partition("=")
        if name in REHEARSALS and value not in ("none", "false", "0"):
            return True
    return call.args[-1:] == ["-h"] or (call.name in HELP_COMES_LAST and call.args[-1:] == ["help"])
