"""The git commands that can discard uncommitted work."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.host.workspace import submodules
from safeshell.programs.git import subcommand
from safeshell.programs.git.operands import FROM_FILE, pathspecs
from safeshell.world.effects import DONE
from safeshell.world.git_effects import TRACKED, UNTRACKED, Discard, SetRef, Switch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.programs.git import Invocation
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects
    from safeshell.world.git_effects import WorkKind

RECURSE = " --recurse-submodules=?"
CHECKOUT = "-f|--force -b= -B= --orphan= -p|--patch -m|--merge --conflict= --ours|--theirs|-2|-3 -t|--track=?"
SWITCH = "-f|--force|--discard-changes -b|-c|--create= -B|-C|--force-create= --orphan= --conflict= -t|--track=?"
RESTORE = "-s|--source= -S|--staged -W|--worktree -p|--patch -m|--merge --ours|--theirs --conflict="


@subcommand("checkout", CHECKOUT + RECURSE + FROM_FILE)
def checkout(call: Call, git: Invocation) -> Effects:
    revisions = _count_revisions(call, git)
    start = call.operand(0) if revisions else ""
    if paths := pathspecs(call, call.operands[revisions:]):
        yield from _put_back(call, git, paths, TRACKED if start else ["edits"], start)
    else:
        yield from _switch_to(call, git, start)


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
    return not may_be_path or (word != "." and call.disk.host.git(git.root).commit(word) is not None)


@subcommand("switch", SWITCH + RECURSE)
def switch(call: Call, git: Invocation) -> Effects:
    yield from _switch_to(call, git, call.operand(0))


def _switch_to(call: Call, git: Invocation, start: str) -> Effects:
    """Goes to `start`, or to the branch that the options make there."""
    if call.has("-f"):
        yield from _reset_all(call, git, start)
    new_branch = call.value("-b") or call.value("-B") or call.value("--orphan")
    if new_branch:
        yield SetRef(git.root, f"refs/heads/{new_branch}", start or "HEAD", keeps_work=not call.has("-B"))
    if new_branch or start:
        yield Switch(git.root, new_branch or start)
    yield DONE


@subcommand("restore", RESTORE + FROM_FILE)
def restore(call: Call, git: Invocation) -> Effects:
    paths = pathspecs(call, call.operands)
    changes_files = call.has("--worktree") or not call.has("--staged")
    if paths and changes_files:
        yield from _put_back(call, git, paths, TRACKED if call.has("--staged") else ["edits"], call.value("--source"))


def _put_back(call: Call, git: Invocation, paths: list[str], takes: Sequence[WorkKind], source: str) -> Effects:
    if not call.has("--patch") or call.stdin:  # Hunk by hunk, it needs someone to say yes.
        yield Discard(git.root, call.cwd, paths, takes, source=source, resolving=call.has("--ours", "--merge"))


@subcommand("reset", "--hard --soft --mixed --merge --keep -p|--patch -q|--quiet" + RECURSE + FROM_FILE)
def reset(call: Call, git: Invocation) -> Effects:
    mode = call.last("--hard", "--soft", "--mixed", "--merge", "--keep")
    target = "" if call.dashes == 0 else call.operand(0)
    if mode == "--hard":
        yield from _reset_all(call, git, target, hard=True)
    elif mode == "--merge" and not call.kind(git.root + "/.git/MERGE_HEAD"):  # In a merge, it is the way to abort.
        yield Discard(git.root, call.cwd, [], ["staged"])
    is_revision = target and len(call.operands) == 1 and (mode or not call.kind(target))
    if is_revision:
        yield SetRef(git.root, "HEAD", target, keeps_work=mode in ("", "--soft", "--mixed"))


def _reset_all(call: Call, git: Invocation, source: str, hard: bool = False) -> Effects:
    yield Discard(git.root, call.cwd, [], TRACKED, source=source, hard=hard)
    modules = submodules(call.disk.host, git.root)
    if modules and (call.has("--recurse-submodules") or git.is_on("submodule.recurse", default=False)):
        for module in modules:
            yield Discard(module, module, [], TRACKED)


@subcommand("clean", "-f|--force -n|--dry-run --no-dry-run -i|--interactive -d -x -X -e|--exclude= -q|--quiet")
def clean(call: Call, git: Invocation) -> Effects:
    is_dry_run = call.last("--dry-run", "--no-dry-run") == "--dry-run"
    if is_dry_run or (call.has("--interactive") and not call.stdin):
        return
    if not call.has("--force", "--interactive") and git.is_on("clean.requireforce", default=True):
        return
    takes: Sequence[WorkKind] = UNTRACKED if call.has("-x") else ["untracked"]
    excluded = call.values("--exclude")
    if call.has("-X"):  # The patterns add to what is ignored, so now they spare nothing.
        takes, excluded = ["ignored"], []
    yield Discard(
        git.root,
        call.cwd,
        call.operands or ["."],
        takes,
        excluded=excluded,
        directories=call.has("-d") or bool(call.operands),
        repositories=len(call.values("--force")) > 1,
    )


@subcommand("read-tree", "-u --reset -n|--dry-run --prefix=")
def read_tree(call: Call, git: Invocation) -> Effects:
    if call.has("-u") and call.has("--reset") and not call.has("--dry-run"):
        yield Discard(git.root, call.cwd, [], TRACKED, source=call.operand(0))


@subcommand("checkout-index", "-f|--force -a|--all --prefix= --stdin")
def checkout_index(call: Call, git: Invocation) -> Effects:
    if call.has("--force") and not call.has("--prefix"):
        yield Discard(git.root, call.cwd, ["."] if call.has("--all", "--stdin") else call.operands, ["edits"])


@subcommand("rm", "-f|--force -r -n|--dry-run --cached" + FROM_FILE)
def rm(call: Call, git: Invocation) -> Effects:
    paths = pathspecs(call, call.operands)
    if paths and not call.has("--dry-run", "--cached"):
        takes = TRACKED if call.has("--force") else ()  # Without force, it refuses a file that has edits.
        yield Discard(git.root, call.cwd, paths, takes, removes=True)
