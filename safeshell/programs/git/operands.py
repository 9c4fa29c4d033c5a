"""The pathspecs of a subcommand, which may also come from a file."""

from __future__ import annotations

from safeshell.base.holes import UNREAD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call

FROM_FILE = " --pathspec-from-file= --pathspec-file-nul"


def pathspecs(call: Call, words: list[str]) -> list[str]:
    """These words, and those of `--pathspec-from-file`. The call's grammar must include `FROM_FILE`."""
    if not call.has("--pathspec-from-file"):
        return words
    listed = call.text(call.value("--pathspec-from-file"))
    if listed is None:  # An earlier program may have made it.
        return [*words, UNREAD]
    return words + listed.replace("\0", "\n").splitlines()
