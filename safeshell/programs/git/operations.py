"""Ending an operation that has stopped halfway: --abort, --skip, --quit and --continue."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.paths import AWAY
from safeshell.programs.git.merging import dropped_in_clashes
from safeshell.programs.git.operands import into_submodules
from safeshell.programs.git.refusals import Facts
from safeshell.programs.git.switching import reset_merge
from safeshell.world.git_effects import (
    HIDDEN,
    TRACKED,
    Abort,
    Checkout,
    Conclude,
    Discard,
    Drop,
    OnFiles,
    SetRef,
    Stage,
    Switch,
    Unstash,
    steps_before,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.git.invocation import Invocation
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects, OnRepository

PICKING = ("cherry-pick", "revert")  # Either ends the other.


def ended(call: Call, git: Invocation) -> Effects:
    if not is_known(git.root) or git.root.startswith(AWAY):
        return
    operation = git.real.operation()
    is_merge_inside = call.name == "merge" and git.folder.has("MERGE_HEAD")  # A rebase may be replaying one.
    if not (operation == call.name or is_merge_inside or (operation in PICKING and call.name in PICKING)):
        yield from _end_own(call, git) if not call.has("--quit") else ()
        return
    if call.has("--continue"):
        git.refuses_if(lambda now: now.has("conflict"))
        if call.name == "rebase" and any(_resets_all(step, git.root) for step in steps_before(call.disk)):
            yield from _drop_stopped_commit(git)  # Nothing is left of it, so git goes on without.
    elif call.name == "rebase" and not call.has("--quit"):
        yield from _abort_rebase(git) if call.has("--abort") else _skip_in_rebase(git)
    elif not call.has("--quit"):
        if call.name == "merge" and git.real.autostash() and _may_have_edits_over_staged(call, git):
            yield from _forget_autostash(git)
        yield from reset_merge(git, "", is_careful=call.name != "am")
        if call.name != "am":
            yield from into_submodules(call, git, [], "HEAD", is_forced=True)
        if call.has("--abort") and call.name in PICKING and (start := git.folder.note("sequencer/head")):
            yield SetRef(git.root, "HEAD", start)
    step = Conclude(git.root, applies=not call.has("--quit"))
    step.commits = call.has("--continue") or (call.name == "rebase" and call.has("--skip"))
    if call.name == "rebase" and (branch := git.real.rebase_note("head-name")).startswith("refs/"):
        step.branch = branch
    yield step


def _may_have_edits_over_staged(call: Call, git: Invocation) -> bool:
    is_restaged = any(isinstance(step, OnFiles) and step.source for step in steps_before(call.disk))
    return is_restaged or Facts(git.real).has_edits_over_staged()


def _forget_autostash(git: Invocation) -> Effects:
    """git lets go of it before it resets. If the reset is then refused, nothing leads to it any more."""
    for step in (Conclude(git.root, applies=False), Unstash(git.root, 0, apply=False, drop=True)):
        step.refusal = lambda _: False
        yield step


def _abort_rebase(git: Invocation) -> Effects:
    start, branch = git.real.rebase_note("orig-head"), git.real.rebase_note("head-name")
    git.refuses_if(lambda now: now.is_blocked(start, HIDDEN, by_untracked=False))
    yield Discard(git.root, git.root, [], TRACKED, source=start)
    yield Checkout(git.root, start)
    # The commits that it has made so far may hold conflicts that were resolved by hand.
    yield Switch(git.root, branch.removeprefix("refs/heads/") if branch.startswith("refs/") else start)


def _skip_in_rebase(git: Invocation) -> Effects:
    yield Discard(git.root, git.root, [], TRACKED)
    yield from _drop_stopped_commit(git)


def _end_own(call: Call, git: Invocation) -> Effects:
    """Ends one that the command itself may have started."""
    steps = [step for step in steps_before(call.disk) if step.root == git.root]
    starts = [step for step in steps if isinstance(step, Checkout) and step.arrival != "tree"]
    if not starts:
        return
    start = starts[-1]
    since = steps[steps.index(start) + 1 :]
    if not call.has("--continue"):
        # Only `revert --no-commit` starts on top of staged work.
        if any(isinstance(step, Stage) for step in since) or (start.arrival == "revert" and call.name in PICKING):
            yield Discard(git.root, git.root, [], ["staged"], marks=[""])
        yield Abort(git.root)
    upstream, is_rebase, _ = start.revision.partition("..")
    if call.name == "rebase" and is_rebase:
        if call.has("--skip"):  # It may stop at any of the commits.
            yield Drop(git.root, "HEAD", "HEAD", upstream)
        elif call.has("--continue") and any(isinstance(step, Discard) and step.takes_ours for step in since):
            yield dropped_in_clashes(git, "HEAD", upstream)


def _resets_all(step: OnRepository, root: str) -> bool:
    return isinstance(step, Discard) and step.root == root and "staged" in step.takes and not step.pathspecs


def _drop_stopped_commit(git: Invocation) -> Effects:
    branch = git.real.rebase_note("head-name")
    is_applied = bool(git.real.rebase_note("amend"))  # It has only stopped to let that commit be edited.
    if git.real.has_head("REBASE_HEAD") and not is_applied:
        yield Drop(git.root, branch if branch.startswith("refs/") else "ORIG_HEAD", "REBASE_HEAD", "REBASE_HEAD^")
