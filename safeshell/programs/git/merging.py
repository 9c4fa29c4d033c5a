"""The git commands that join or replay commits, and what ends one that has stopped halfway."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.programs.git import subcommand
from safeshell.programs.git.operands import doubted, revision_of, tidying
from safeshell.world.effects import Code
from safeshell.world.git_effects import (
    BLOCKING,
    TRACKED,
    Checkout,
    Discard,
    Drop,
    Merge,
    Revert,
    Switch,
    Unstage,
    branch_ref,
    recent_switches,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.git.invocation import Invocation
    from safeshell.programs.git.refusals import Facts
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects
    from safeshell.world.git_effects import GitStep

ENDINGS = "--abort --quit --continue "
SHARED = " --strategy-option|-X= -S|--gpg-sign=? --rerere-autoupdate --signoff"
JOINING = """ --stat -n --summary --compact-summary --log=? --squash --commit --no-commit -e|--edit --cleanup= --ff
    --no-ff --ff-only --verify --verify-signatures -s|--strategy= -v|--verbose -q|--quiet --allow-unrelated-histories
    --progress --autostash --no-autostash"""
MERGE = "-m|--message= -F|--file= --into-name= --no-overwrite-ignore" + JOINING + SHARED
REBASE = """--skip --onto= -x|--exec= -s|--strategy= --keep-base --no-verify -q|--quiet -v|--verbose -n|--no-stat -C=
    --trailer= --committer-date-is-author-date --reset-author-date --ignore-date --ignore-whitespace --whitespace=
    -f|--force-rebase --no-ff --edit-todo|--show-current-patch --apply -m|--merge -i|--interactive -p|--preserve-merges
    --empty= -k|--keep-empty --autosquash --update-refs --autostash --no-autostash --allow-empty-message
    -r|--rebase-merges=? --fork-point --root --reschedule-failed-exec --reapply-cherry-picks"""
PICK = """--skip --cleanup= -n|--no-commit -e|--edit -s -x -r -m|--mainline= --strategy= --ff --allow-empty
    --allow-empty-message --keep-redundant-commits --empty= --reference --stdin"""
AM = """--skip -r|--resolved -i|--interactive -n|--no-verify -b|--binary -3|--3way -q|--quiet -s -u|--utf8 -k|--keep
    --keep-non-patch -m|--message-id --keep-cr -c|--scissors --quoted-cr= --whitespace= --ignore-space-change
    --ignore-whitespace --directory= --exclude= --include= -C= -p= --patch-format= --reject --resolvemsg= --retry
    --show-current-patch=? --allow-empty --committer-date-is-author-date --ignore-date --empty= --rebasing"""
UPSTREAM = "@{upstream}"


def _ends(call: Call) -> bool:
    return call.has("--abort", "--quit", "--continue", "--skip")


def _ending(call: Call, git: Invocation) -> Effects:
    from safeshell.programs.git.operations import ended  # lazy

    yield from ended(call, git)


@subcommand("merge", ENDINGS + MERGE)
def merge(call: Call, git: Invocation) -> Effects:
    if _ends(call):
        yield from _ending(call, git)
        return
    sources = [revision_of(word) for word in call.operands] or [UPSTREAM]
    if len(sources) == 1:
        yield from joined(call, git, sources[0], spares_ignored=call.has("--no-overwrite-ignore"))
    else:
        for source in sources:
            yield Checkout(git.root, source, "merge")
            yield Merge(git.root, source)


def joined(call: Call, git: Invocation, source: str, spares_ignored: bool = False) -> Effects:
    """A merge with one revision."""
    git.refuses_if(lambda now: now.has("conflict") or now.git.operation() in ("merge", "cherry-pick"))
    if call.has("--ff-only"):
        git.refuses_if(lambda now: now.has_diverged(source))
    if call.has("--autostash") or not call.has("--ff-only"):
        yield tidying(git, lambda now: _backs_out(call, now, source))
        yield from _reset_submodules(call, git, source)
    yield tidying(git, lambda now: _clashes_on_skipped(now, now.git.merge_base("HEAD", source), source), "skipped")
    is_refused = git.unless([lambda now: _is_merge_refused(now, source, call.has("--autostash"))])
    arrival = Checkout(git.root, source, "merge")
    # It only spares them when it fast-forwards.
    arrival.refusal = git.unless([lambda now: now.is_behind("HEAD", source)]) if spares_ignored else is_refused
    yield arrival
    if call.has("--autostash"):
        yield _unstashed(git)
    if not (call.has("--squash") and _takes_nothing(call)):
        step = Merge(git.root, source, "squash" if call.has("--squash") else "history")
        step.stays_open = call.has("--no-commit")
        step.refusal = is_refused
        yield step


def _takes_nothing(call: Call) -> bool:
    """Whether the strategy leaves out all that the commits change."""
    return call.value("--strategy") == "ours"


def _reset_submodules(call: Call, git: Invocation, source: str) -> Effects:
    """A merge backs out with a hard reset, which may have been told to enter them."""
    if call.kind(git.root + "/.gitmodules") and git.is_on("submodule.recurse", default=False):
        from safeshell.host.workspace import submodules  # lazy

        for module in submodules(call.disk.host, git.root, nested=True):
            step = Discard(module, module, [], TRACKED)
            step.refusal = git.unless(
                [lambda now: bool(now.git.merge_base("HEAD", source)) and not _backs_out(call, now, source)]
            )
            yield step


def _is_merge_refused(now: Facts, source: str, stashes: bool) -> bool:
    base = now.git.merge_base("HEAD", source)
    if not stashes and now.has_work(["staged"]) and now.has_diverged(source):
        return True
    return bool(base) and now.is_blocked(source, () if stashes else ("", "intended"), base=base)


def _has_to_stash(now: Facts) -> bool:
    return now.has_work() and not now.has("intended") and not now.has("conflict")


def _clashes_on_skipped(now: Facts, base: str, theirs: str) -> bool:
    """Whether they delete a skipped file that we have changed. For that conflict, git writes ours over the edits."""
    git = now.git
    changed = set(now.paths("skipped")).intersection(git.changed_between(base, "HEAD")) if base else set()
    return any(git.has_file(base, path) and not git.has_file(theirs, path) for path in changed)


def _picked(call: Call, git: Invocation, source: str, reverts: bool) -> Effects:
    base, theirs = (source, source + "^") if reverts else (source + "^", source)
    may_have_moved = source.startswith("HEAD") and bool(recent_switches(call.disk))
    yield tidying(git, lambda now: may_have_moved or _clashes_on_skipped(now, base, theirs), "skipped")
    yield Checkout(git.root, source, "revert" if reverts else "pick")


def _backs_out(call: Call, now: Facts, source: str) -> bool:
    """Whether a true merge starts, and then finds work in its way."""
    base = now.git.merge_base("HEAD", source)
    if not base or now.is_behind(source, "HEAD"):
        return False
    if call.has("--autostash") and _has_to_stash(now):
        return True
    if not call.has("--no-ff") and not now.has_diverged(source):
        return False
    return now.has_work(["staged"]) or now.has("intended") or now.is_blocked(source, BLOCKING, base=base)


@subcommand("rebase", ENDINGS + REBASE + SHARED)
def rebase(call: Call, git: Invocation) -> Effects:
    for code in call.values("--exec"):
        yield Code(cwd=git.root).of("shell", code, label="git rebase --exec")
    if _ends(call):
        yield from _ending(call, git)
    elif not call.has("--edit-todo"):
        upstream, branch = ("", call.operand(0)) if call.has("--root") else (call.operand(0, UPSTREAM), call.operand(1))
        upstream = revision_of(upstream)
        onto = call.value("--onto") or upstream
        may_rest = not branch and onto == upstream and not call.has("-i", "--force-rebase", "--no-ff", "--exec")
        is_up_to_date = git.unless([lambda now: may_rest and now.is_behind(upstream, "HEAD")])
        for step in rebased(call, git, upstream, onto, branch):
            if isinstance(step, Checkout):
                step.refusal = is_up_to_date
            yield step


def rebased(call: Call, git: Invocation, upstream: str, onto: str, branch: str = "") -> Effects:
    """Replays the commits of a branch, or else of the current one, that `upstream` doesn't have."""
    may_stash = call.has("--autostash") or (not call.has("--no-autostash") and git.may_set("autostash"))
    git.refuses_if(lambda now: now.has("conflict") or now.git.operation() in ("rebase", "am"))
    git.refuses_if(lambda now: now.lacks(upstream) or now.lacks(onto) or (now.has_work() and not may_stash))
    if may_stash:
        yield tidying(git, _has_to_stash)
    if branch:
        git.refuses_if(lambda now: now.is_in_use(branch, here=False))
        yield Checkout(git.root, branch)
        yield Switch(git.root, branch)
    if call.has("-i"):
        from safeshell.programs.git.todo_list import dropped_by_editor  # lazy

        yield from dropped_by_editor(call, git, upstream)
    if onto:
        yield Checkout(git.root, onto)
    # A file that one of the commits adds and a later one deletes is written on the way.
    yield Checkout(git.root, f"{upstream}..{branch or 'HEAD'}", "revert")
    if _takes_nothing(call):
        yield Drop(git.root, "HEAD", "HEAD", onto)
    elif upstream and onto != upstream:
        yield Drop(git.root, "HEAD", upstream, onto)
    elif "ours" in call.values("--strategy-option"):
        yield dropped_in_clashes(git, branch or "HEAD", onto)
    if onto:
        yield Merge(git.root, onto)
    if may_stash:
        yield _unstashed(git)


def _unstashed(git: Invocation) -> GitStep:
    """What was staged comes back from an autostash as plain edits, if git has had to make one."""
    return doubted(Unstage(git.root, git.root, []), is_plain=False)


def dropped_in_clashes(git: Invocation, branch: str, onto: str) -> Drop:
    """For a rebase that takes the side of `onto`: where the two clash, the replayed lines go."""
    drop = Drop(git.root, "HEAD", "HEAD", onto)
    drop.refusal = lambda step: is_known(git.root + onto + branch) and not step.git.may_clash(branch, onto)
    return drop


@subcommand("cherry-pick revert", ENDINGS + PICK + SHARED)
def pick(call: Call, git: Invocation) -> Effects:
    if _ends(call):
        yield from _ending(call, git)
        return
    git.refuses_if(lambda now: now.has("conflict") or (now.has_work(["staged"]) and not call.has("--no-commit")))
    for source in call.operands:
        yield from _picked(call, git, source, reverts=call.name == "revert")
        first, is_range, last = source.rpartition("..")
        if call.name == "revert" or _takes_nothing(call):
            continue
        if call.has("--no-commit"):
            step = Merge(git.root, source, "change")
            step.refusal = git.unless([lambda now: now.has_work() or now.is_blocked(call.operand(0), ())])
            yield step
        else:
            step = Merge(git.root, last or "HEAD", "commit")
            step.since = (first or "HEAD") if is_range else ""
            step.prefers_ours = "ours" in call.values("--strategy-option")
            yield step
    if call.name == "revert":
        reverting = Revert(git.root, call.operands, commits=not call.has("--no-commit"))
        reverting.mainline = call.value("--mainline")
        yield doubted(reverting, is_plain=not call.has("--edit"))


@subcommand("am", ENDINGS + AM + SHARED)
def am(call: Call, git: Invocation) -> Effects:
    if _ends(call):
        yield from _ending(call, git)


@subcommand("history", "-n|--dry-run --update-refs= --empty= --reedit-message")
def history(call: Call, git: Invocation) -> Effects:
    verb, commit = call.operand(0), call.operand(1)
    if verb == "drop" and commit and not call.has("--dry-run"):
        ref = "HEAD" if call.value("--update-refs") == "head" else "refs/heads/"
        git.refuses_if(lambda now: _is_drop_refused(now, commit))
        rewrite = Discard(git.root, git.root, [], TRACKED, marks=["conflict"])
        rewrite.refusal = git.unless([lambda now: not now.is_behind(commit, "HEAD") and is_known(commit)])
        yield rewrite
        yield Drop(git.root, ref, commit, commit + "^")
    elif verb not in ("", "drop", "fixup", "reword", "split"):
        yield git.unknown("history", verb)


def _is_drop_refused(now: Facts, commit: str) -> bool:
    """git drops no root commit, nor the latest one if that would overwrite work."""
    if not is_known(commit) or not now.git.commit(commit):
        return False
    if not now.git.commit(commit + "^"):
        return True
    if now.git.commit(commit) != now.git.commit("HEAD"):
        return False
    return now.is_blocked("HEAD^", ("", "conflict"), by_untracked=False) or now.is_blocked_by_staged("HEAD^")


@subcommand("replay", "--onto= --advance= --revert= --ref= --ref-action=")
def replay(call: Call, git: Invocation) -> Effects:
    upstream, is_range, branch = call.operand(0).partition("..")
    if call.has("--onto") and is_range and call.value("--ref-action") != "print":
        yield Drop(git.root, branch_ref(call.value("--ref") or branch or "HEAD"), upstream, call.value("--onto"))
