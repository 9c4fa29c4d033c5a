"""The git commands that put a revision's files into the work tree: checkout, switch, restore and reset."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.programs.git import subcommand
from safeshell.programs.git.invocation import REJECTED
from safeshell.programs.git.operands import FROM_FILE, HUNKS, RECURSE, doubted, into_submodules, pathspecs, revision_of
from safeshell.world.effects import DONE
from safeshell.world.git_effects import (
    BLOCKING,
    HIDDEN,
    ORDINARY,
    TRACKED,
    UNCONFLICTED,
    Abort,
    Checkout,
    Conclude,
    Discard,
    Merge,
    Revert,
    SetRef,
    Switch,
    Unstage,
    steps_before,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.host.git import WorkKind
    from safeshell.programs.git.invocation import Invocation
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

SHARED = " -q|--quiet --progress -m|--merge --conflict=" + RECURSE
TO_A_BRANCH = """ -f|--force --orphan= -t|--track=? --no-track -d|--detach --guess --no-overwrite-ignore
    --ignore-other-worktrees"""
BY_HUNK = " -p|--patch --auto-advance" + HUNKS + FROM_FILE
OF_PATHS = " --ours|-2 --theirs|-3 --overlay --no-overlay --ignore-skip-worktree-bits" + BY_HUNK
CHECKOUT = "-b= -B= -l" + TO_A_BRANCH + OF_PATHS + SHARED
SWITCH = "-b|-c|--create= -B|-C|--force-create= --discard-changes" + TO_A_BRANCH + SHARED
RESTORE = "-s|--source= -S|--staged -W|--worktree --no-worktree --ignore-unmerged" + OF_PATHS + SHARED
RESET = "--hard --soft --mixed --merge --keep -q|--quiet --no-refresh -N|--intent-to-add" + BY_HUNK + RECURSE


@subcommand("checkout", CHECKOUT)
def checkout(call: Call, git: Invocation) -> Effects:
    revisions = _count_revisions(call, git)
    start = call.operand(0) if revisions else ""
    paths = pathspecs(call, call.operands[revisions:])
    if paths or call.has("--patch"):
        if call.has("--detach", "--track", "--no-track", "-b", "-B", "--orphan", "-l") and is_known("".join(paths)):
            yield REJECTED
            return
        takes: Sequence[WorkKind] = TRACKED if start else ["edits"]
        yield from _put_back(call, git, paths, takes, start, call.has("--force"), not call.has("--no-overlay"))
    elif call.has("--ours", "--theirs", "--overlay", "--no-overlay") and is_known(start):
        yield REJECTED
    else:
        yield from _switch_to(call, git, start, call.has("--force"))


def _count_revisions(call: Call, git: Invocation) -> int:
    """How many of checkout's operands it takes for revisions. The rest are paths."""
    if call.dashes is not None:
        return call.dashes
    if not call.operands or call.has("-b", "-B", "--orphan"):
        return len(call.operands)
    return 1 if _is_revision(call, git, call.operands[0]) else 0


def _is_revision(call: Call, git: Invocation, word: str) -> bool:
    if not is_known(word):
        return len(call.operands) == 1  # Alone, it is far more often a branch.
    may_be_path = call.kind(word, follow=False) or word.startswith(":") or any(sign in word for sign in "*?[")
    if not may_be_path and len(call.operands) > 1:
        may_be_path = git.real.has_file("HEAD", call.path(word))  # It has been deleted.
    return not may_be_path or (word != "." and git.real.commit(word) is not None)


@subcommand("switch", SWITCH)
def switch(call: Call, git: Invocation) -> Effects:
    start = call.operand(0)
    git.refuses_if(lambda now: now.git.operation())
    if _is_no_branch(start) and not call.has("--detach", "-b", "-B"):
        yield REJECTED
    else:
        yield from _switch_to(call, git, start, call.has("--force", "--discard-changes"))


def _is_no_branch(revision: str) -> bool:
    return revision == "HEAD" or "~" in revision


def _switch_to(call: Call, git: Invocation, start: str, is_forced: bool) -> Effects:
    """Goes to `start`, or to the branch that the options make there."""
    start = revision_of(start)
    created = call.value("-b") or call.value("--orphan")
    branch = created or call.value("-B")
    names_no_branch = not branch and is_known(start) and "/" not in start  # `--track` takes the name from a remote's.
    if (call.has("--track", "--no-track") and names_no_branch) or _has_rival_options(call):
        yield REJECTED
        return
    empties = call.name == "switch" and call.has("--orphan")
    # To make a branch where it stands, switch doesn't even look at the files.
    is_forced = is_forced and bool(start or empties or call.name == "checkout")
    _note_refusals(call, git, start, is_forced)
    if empties and not is_forced:
        git.refuses_if(
            lambda now: any(call.kind(path) and now.git.has_file("HEAD", path) for path in now.paths("", "assumed"))
        )
    if is_forced:
        yield from _reset_all(call, git, start)
    elif start:
        yield from into_submodules(call, git, [], start, is_forced=call.has("--merge", "--conflict"))
    if (start or empties) and (is_forced or not call.has("--no-overwrite-ignore")):
        yield Checkout(git.root, start)
    if call.has("--orphan"):
        if not empties:  # The files stay, as staged work.
            yield Switch(git.root, start or "HEAD", detaches=True)
            yield SetRef(git.root, "HEAD", None, keeps_work=True)
        yield Switch(git.root, branch, orphan=True)
    elif branch:
        yield SetRef(git.root, f"refs/heads/{branch}", start or "HEAD", keeps_work=bool(created))
        yield Switch(git.root, branch)
    elif call.has("--track") and "/" in start:  # The branch is named after the remote's.
        yield Switch(git.root, start.removeprefix("refs/").removeprefix("remotes/").partition("/")[2])
    elif call.has("--detach") or start not in ("", "HEAD", "@"):
        yield Switch(git.root, start or "HEAD", detaches=call.has("--detach"))
    yield from _end_merge(git)
    yield DONE


def _has_rival_options(call: Call) -> bool:
    """Whether it is told to go to a branch in two ways, or both to merge the edits and to discard them."""
    if call.has("--force") and call.has("--merge"):
        return True
    return len([option for option in ("-b", "-B", "--orphan", "--detach") if call.has(option)]) > 1


def _note_refusals(call: Call, git: Invocation, start: str, is_forced: bool) -> None:
    created, replaced = call.value("-b") or call.value("--orphan"), call.value("-B")
    git.refuses_if(lambda now: now.lacks(start) or (created and now.is_branch(created)))
    if not call.has("--ignore-other-worktrees", "--detach") and not created:
        git.refuses_if(lambda now: now.is_in_use(replaced or start, here=False))
    if is_forced:
        git.refuses_if(lambda now: now.is_blocked(start, HIDDEN, by_untracked=False))
    elif call.has("--merge", "--conflict"):
        git.refuses_if(lambda now: start and (now.has("conflict") or now.is_blocked(start, HIDDEN)))
    elif start or (replaced and call.name == "checkout"):
        git.refuses_if(lambda now: now.has("conflict") or now.is_blocked(start, BLOCKING))
        git.refuses_if(lambda now: now.is_blocked_by_staged(start))


@subcommand("restore", RESTORE)
def restore(call: Call, git: Invocation) -> Effects:
    paths = pathspecs(call, call.operands)
    if (not paths and not call.has("--patch")) or (call.has("--no-worktree") and not call.has("--staged")):
        return
    if call.has("--staged") and not call.has("--worktree"):
        is_plain = call.has_only("--staged", "--source", "--quiet", "--pathspec-from-file")
        yield doubted(Unstage(git.root, call.cwd, paths, source=call.value("--source")), is_plain)
        return
    source = call.value("--source") or ("HEAD" if call.has("--staged") else "")
    takes: Sequence[WorkKind] = TRACKED if call.has("--staged") else ["edits"]
    yield from _put_back(call, git, paths, takes, source, call.has("--ignore-unmerged"), call.has("--overlay"))


def _put_back(
    call: Call,
    git: Invocation,
    paths: list[str],
    takes: Sequence[WorkKind],
    source: str,
    passes_conflicts: bool,
    overlay: bool,
) -> Effects:
    if call.has("--patch") and not call.stdin:  # Hunk by hunk, it needs someone to say yes.
        return
    takes_conflicts = bool(source) or call.has("--ours", "--theirs", "--merge", "--conflict")
    marks = ORDINARY if takes_conflicts else UNCONFLICTED
    if call.has("--ignore-skip-worktree-bits"):
        marks = (*marks, "skipped")
    step = Discard(git.root, call.cwd, paths, takes, source=source, marks=marks, overlay=overlay and bool(source))
    step.takes_ours = call.has("--ours") or source == "HEAD"
    git.refuses_if(lambda now: now.lacks(source))
    if not takes_conflicts and not passes_conflicts and not call.has("--patch"):
        git.refuses_if(lambda now: now.has("conflict", among=step))
    yield step
    if source not in ("", "HEAD"):
        skipped = Discard(git.root, call.cwd, paths, takes, source=source, marks=["skipped"], overlay=overlay)
        skipped.only_differing = True
        yield skipped
    if call.has("--merge", "--conflict") and not source and is_known(git.root):
        yield from _unresolve(git, step)
    yield from into_submodules(call, git, paths or [":/"], source, is_forced=True, overlay=overlay or not source)


def _unresolve(git: Invocation, step: Discard) -> Effects:
    """A conflict that has been resolved and staged is made again."""
    from safeshell.world.pathspecs import Selector  # lazy

    if step.at.frame.place is None and (paths := Selector(step).among(git.real.resolved())):
        yield Discard(git.root, git.root, [f":(literal){path}" for path in paths], TRACKED)


@subcommand("reset", RESET)
def reset(call: Call, git: Invocation) -> Effects:
    mode = call.last("--hard", "--soft", "--mixed", "--merge", "--keep") or "--mixed"
    has_target = call.dashes != 0 and (mode != "--mixed" or call.dashes or not call.kind(call.operand(0)))
    target = call.operand(0) if has_target else ""
    paths = pathspecs(call, call.operands[1:] if target else call.operands)
    if mode != "--mixed" and (call.has("--intent-to-add") or (paths and is_known("".join(paths)))):
        return  # Those are only for a reset of the index.
    git.refuses_if(lambda now: now.lacks(target))
    if mode == "--mixed":
        is_plain = call.has_only("--mixed", "--quiet", "--pathspec-from-file")
        yield doubted(Unstage(git.root, call.cwd, paths, source=target if paths else ""), is_plain)
    else:
        yield from _reset_in_mode(call, git, mode, target)
    if call.has("--patch") or (paths and mode == "--mixed"):
        return
    yield from _end_merge(git)
    if mode in ("--hard", "--merge") and any(isinstance(step, Merge) for step in steps_before(call.disk)):
        yield Abort(git.root)
    if target:
        yield from _move_head(call, git, mode, target)


def _reset_in_mode(call: Call, git: Invocation, mode: str, target: str) -> Effects:
    """What any but a mixed reset does to the files and the index."""
    if mode in ("--soft", "--keep"):
        git.refuses_if(lambda now: now.has("conflict") or now.git.operation() == "merge")
    if mode == "--hard":
        git.refuses_if(lambda now: now.is_blocked(target, HIDDEN, by_untracked=False))
        yield from _reset_all(call, git, target, hard=True)
    elif mode == "--merge":
        yield from reset_merge(git, target)
        yield from into_submodules(call, git, [], target or "HEAD", is_forced=True)
    elif mode == "--keep":
        git.refuses_if(lambda now: now.is_blocked(target, BLOCKING) or now.is_blocked_by_staged(target))
        yield doubted(Unstage(git.root, call.cwd, []), call.has_only("--keep", "--quiet"))
        yield from into_submodules(call, git, [], target or "HEAD", is_forced=False)


def _move_head(call: Call, git: Invocation, mode: str, target: str) -> Effects:
    step = SetRef(git.root, "HEAD", target, keeps_work=mode in ("--soft", "--mixed"))
    if mode != "--soft":
        step.leaves = "intended" if call.has("--intent-to-add") else "unstaged"
    if not step.keeps_work:
        yield Checkout(git.root, target)
    elif any(isinstance(earlier, Discard | Revert) for earlier in steps_before(call.disk)):
        from safeshell.programs.git.uncommitting import dropped_since  # lazy

        yield from dropped_since(call, git, target)
    yield step


def _reset_all(call: Call, git: Invocation, source: str, hard: bool = False) -> Effects:
    """Makes every tracked file as the source, or else HEAD, has it."""
    yield Discard(git.root, call.cwd, [], TRACKED, source=source, hard=hard)
    yield from into_submodules(call, git, [], source or "HEAD", is_forced=True)


def _end_merge(git: Invocation) -> Effects:
    """Any reset or switch of the whole tree ends a merge, and what that had put aside becomes a stash."""
    if git.folder.has("MERGE_AUTOSTASH"):
        yield Conclude(git.root, applies=False)


def reset_merge(git: Invocation, target: str, is_careful: bool = True) -> Effects:
    """As a hard reset, but the files that only have unstaged edits keep them.

    Unless git `is_careful`, the conflicts are gone by the time that it finds a reason to refuse.
    """
    if is_careful:
        git.refuses_if(lambda now: now.has_edits_over_staged() or now.is_blocked(target, BLOCKING))
    yield Discard(git.root, git.root, [], TRACKED, marks=["conflict"])
    staged = Discard(git.root, git.root, [], ["staged"], marks=[""])
    staged.refusal = git.unless([lambda now: now.has_edits_over_staged() and not now.has("intended")])
    yield staged
