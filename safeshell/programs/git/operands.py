"""What a subcommand reaches: its pathspecs, which may also come from a file, submodules, and hidden edits."""

from __future__ import annotations

from safeshell.base.holes import UNREAD
from safeshell.world.git_effects import Reset

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host.git import Mark
    from safeshell.programs.git.invocation import Invocation, Test
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects
    from safeshell.world.git_effects import GitStep

FROM_FILE = " --pathspec-from-file= --pathspec-file-nul"
HUNKS = " -U|--unified= --inter-hunk-context="
RECURSE = " --recurse-submodules=? --no-recurse-submodules"


def pathspecs(call: Call, words: list[str]) -> list[str]:
    """These words, and those of `--pathspec-from-file`. The call's grammar must include `FROM_FILE`."""
    if not call.has("--pathspec-from-file"):
        return words
    listed = call.text(call.value("--pathspec-from-file"))
    if listed is None:  # An earlier program may have made it.
        return [*words, UNREAD]
    return words + listed.replace("\0", "\n").splitlines()


def doubted(step: GitStep, is_plain: bool) -> GitStep:
    """For a step that later ones rely on. Unless the options are plain, git may refuse them."""
    step.is_doubtful = not is_plain
    return step


def takes_whole_files(call: Call) -> bool:
    """Whether a call that saves work has no option for hunks, nor one that we don't know."""
    return not call.unlisted and not call.has("--patch", "--unified", "--inter-hunk-context")


def revision_of(word: str) -> str:
    """A lone dash is the branch that was checked out before this one."""
    return "@{-1}" if word == "-" else word


def into_submodules(
    call: Call, git: Invocation, paths: list[str], source: str, is_forced: bool, overlay: bool = False
) -> Effects:
    """What bringing in `source` does to submodules. The call's grammar must include `RECURSE`."""
    if call.kind(git.root + "/.gitmodules"):
        from safeshell.programs.git.modules import recursed  # lazy

        yield from recursed(call, git, paths, source, is_forced, overlay)


def tidying(git: Invocation, is_needed: Test, mark: Mark = "assumed") -> Reset:
    """The reset that git makes on its way if it `is_needed`, which takes the hidden edits with this mark.

    Some people always have a hidden edit. So the test goes by the repository as it is, unless git has changed it.
    """

    def is_skipped(step: GitStep) -> bool:
        from safeshell.programs.git.refusals import Facts, may_have_new_work  # lazy

        if mark == "assumed" and may_have_new_work(step):
            return False
        return not is_needed(Facts(git.real)) or (step.failure is not None and step.failure(step))

    step = Reset(git.root, mark)
    step.refusal = is_skipped
    return step
