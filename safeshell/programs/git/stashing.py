"""git stash."""

from __future__ import annotations

from safeshell.base.options import number
from safeshell.programs.git import subcommand
from safeshell.programs.git.operands import FROM_FILE, HUNKS, doubted, pathspecs, takes_whole_files, tidying
from safeshell.world.effects import DONE, Exit, Print
from safeshell.world.git_effects import BLOCKING, TRACKED, UNTRACKED, Checkout, Diff, SetRef, Stash, Switch, Unstash

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.host.git import WorkKind
    from safeshell.programs.git.invocation import Invocation
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

STASH = """-u|--include-untracked -a|--all -k|--keep-index -S|--staged -p|--patch -m|--message= -q|--quiet --index
    --auto-advance --binary --label-ours= --label-theirs= --label-base="""
KEEP_A_STASH_WHOLE = ("--no-keep-index", "--no-quiet", "--no-patch", "--no-staged")


@subcommand("stash", STASH + HUNKS + FROM_FILE)
def stash(call: Call, git: Invocation) -> Effects:
    has_verb = call.operands and call.dashes != 0
    verb, *rest = call.operands if has_verb else ["push", *call.operands]
    if verb == "show" and call.wanted:
        yield from _show_stash(call, git)
    elif verb not in ("list", "show", "store", "create", "export", "import"):
        yield from git.unknown_options(call)
    if verb in ("push", "save") and not call.has("--patch"):
        paths = pathspecs(call, rest) if verb == "push" else []  # The words after `save` are a message.
        yield from _push_stash(call, git, paths)
        yield DONE
    elif verb in ("drop", "clear"):
        index = _stash_index(call.operand(1)) if verb == "drop" else None
        yield Unstash(git.root, index, apply=False, drop=True)  # One that we can't tell may be any.
        yield Exit(None)
    elif verb in ("pop", "apply", "branch"):
        index = _stash_index(call.operand(2 if verb == "branch" else 1))
        if verb == "branch" and index is not None and call.operand(1):
            yield from _branch_at(git, call.operand(1), f"stash@{{{index}}}^")
        if index is not None:
            yield Unstash(git.root, index, apply=True, drop=verb != "apply")
        yield Exit(None)


def _push_stash(call: Call, git: Invocation, paths: list[str]) -> Effects:
    kinds = _stashed_kinds(call)
    git.refuses_if(lambda now: now.has("conflict") or (now.has("intended") and not call.has("--staged")))
    if not call.has("--staged") and (not paths or call.has("--keep-index")):
        step = tidying(git, lambda now: now.has_work(kinds) or call.disk.journal.changes)
        step.cwd = call.cwd
        step.pathspecs = paths
        yield step
    has_misfit = call.has("--staged") and call.has("--all", "--include-untracked")
    has_negation = any(name.startswith("--no-") and name not in KEEP_A_STASH_WHOLE for name, _ in call.given)
    yield doubted(
        Stash(git.root, call.cwd, paths, kinds), takes_whole_files(call) and not has_misfit and not has_negation
    )


def _branch_at(git: Invocation, name: str, base: str) -> Effects:
    git.refuses_if(lambda now: not now.git.stashes() or now.has("conflict") or now.is_blocked(base, BLOCKING))
    yield Checkout(git.root, base)
    yield SetRef(git.root, f"refs/heads/{name}", base, keeps_work=True)
    yield Switch(git.root, name)


def _show_stash(call: Call, git: Invocation) -> Effects:
    from safeshell.programs.git.patches import new_patch  # lazy

    index = _stash_index(call.operand(1))
    if call.has("--patch") and not call.unlisted and not call.has("--unified") and index is not None:
        made = Diff(git.root, call.cwd, [], _stashed_kinds(call), new_patch(call))
        made.stash = index
        made.is_whole = True
        made.has_binaries = call.has("--binary")
        yield made
        yield Print(made.patch)


def _stashed_kinds(call: Call) -> Sequence[WorkKind]:
    if call.has("--staged"):
        return ["staged"]
    if call.last("--all", "--include-untracked") == "--all":
        return TRACKED + UNTRACKED
    return [*TRACKED, "untracked"] if call.has("--include-untracked") else TRACKED


def _stash_index(name: str) -> int | None:
    """The 2 of `stash@{2}` or `2`; 0 for no name, and None if it is named in another way."""
    digits = name.removeprefix("refs/").removeprefix("stash@{").removesuffix("}") or "0"
    return number(digits, 0) if digits.isdecimal() else None
