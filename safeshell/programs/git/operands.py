"""What a subcommand reaches: its pathspecs, which may also come from a file, and submodules."""

from __future__ import annotations

from safeshell.base.holes import UNREAD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.git.invocation import Invocation
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

FROM_FILE = " --pathspec-from-file= --pathspec-file-nul"
RECURSE = " --recurse-submodules=? --no-recurse-submodules"


def pathspecs(call: Call, words: list[str]) -> list[str]:
    """These words, and those of `--pathspec-from-file`. The call's grammar must include `FROM_FILE`."""
    if not call.has("--pathspec-from-file"):
        return words
    listed = call.text(call.value("--pathspec-from-file"))
    if listed is None:  # An earlier program may have made it.
        return [*words, UNREAD]
    return words + listed.replace("\0", "\n").splitlines()


def into_submodules(call: Call, git: Invocation, paths: list[str], source: str, is_forced: bool) -> Effects:
    """What bringing in `source` does to submodules. The call's grammar must include `RECURSE`."""
    if call.kind(git.root + "/.gitmodules"):
        from safeshell.programs.git.modules import recursed  # lazy

        yield from recursed(call, git, paths, source, is_forced)
