"""Judges what git would lose, by the repository's real state."""

from __future__ import annotations

from safeshell.base.holes import ABSENT, UNSET, is_known, labels
from safeshell.base.paths import AWAY, relative
from safeshell.base.patterns import matches
from safeshell.known.secrets import is_precious, is_secret
from safeshell.losses import refs
from safeshell.losses.git import discarded, repository_at, staged_in_bulk, unknown_selection
from safeshell.policy.judge import UnjudgedError
from safeshell.policy.tamper import files as tamper
from safeshell.world.git_effects import Discard, Push, SetRef, Stage, Stash, Switch, Unstash

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.known.rules import RuleId
    from safeshell.policy.judge import Judge
    from safeshell.world.effects import OnRepository
    from safeshell.world.repository import RemoteBranch

USUAL_DEFAULTS = ("main", "master")  # for a remote that has not told us its default branch
STASHED_NAMES = 3  # how many of its files a stash is described by


def review(judge: Judge, effect: OnRepository) -> None:
    match effect:
        case Discard():
            _discard(judge, effect)
        case Stage():
            _stage(judge, effect)
        case Stash():
            tamper.review_checkout(judge, effect)
        case Switch():
            _switch(judge, effect)
        case Unstash():
            _unstash(judge, effect)
        case SetRef():
            _set_ref(judge, effect)
        case Push():
            _push(judge, effect)
        case _:
            raise UnjudgedError(effect)


def _is_in_sight(judge: Judge, effect: OnRepository, ref: str = "") -> bool:
    """Whether we can tell which repository and ref the effect acts on. If not, that is the finding."""
    if effect.root.startswith(AWAY):
        place = effect.at.frame.place
        if place and not place.throwaway:
            judge.flag("remote.destroy", effect, f"May discard work in a repository in {place.name}")
        return False
    text = effect.root + ref
    if not is_known(text) and not judge.is_vouched_for(effect.at, text):
        rule: RuleId = "files.unset" if labels(text, UNSET, ABSENT) else "files.unknown"
        judge.flag(rule, effect, f"Can't tell what git would lose, as that rests on {labels(text)[0]}")
    return is_known(text)


def _discard(judge: Judge, effect: Discard) -> None:
    from safeshell.losses.copies import OnlyCopies  # lazy

    if judge.config.profile == "strict" and effect.hard:
        judge.flag("strict.blocklist", effect, "A hard reset")
    unknown = unknown_selection(effect)
    if not _is_in_sight(judge, effect) or (unknown and judge.is_vouched_for(effect.at, unknown)):
        return
    tamper.review_checkout(judge, effect)
    lost, name = discarded(OnlyCopies(judge.zones, effect.at.disk), effect), judge.zones.name
    if edits := [name(path) for path in lost.edits]:
        judge.flag("git.discard", effect, "Discards uncommitted edits to {file}", edits)
    if precious := [name(path) for path in lost.others if is_precious(path)]:
        reason = "Deletes the only copy of {file} that can't be made again"
        judge.flag("files.precious", effect, reason, precious, "Spare them with -e, or name the paths to clean.")
    if others := [name(path) for path in lost.others if not is_precious(path)]:
        hint = f"To keep them: git stash {'--all' if 'ignored' in effect.takes else '-u'}"
        judge.flag("git.discard", effect, "Deletes {file} that git has no copy of", others, hint)
    for left in refs.left_by_discard(effect):
        judge.flag("git.strand", effect, "Discards the work of {commit} that the reset left on no ref", left.commits)


def _stage(judge: Judge, effect: Stage) -> None:
    """Secrets that are named one by one come as `Publish`, so only the others are looked for."""
    secrets = [path for path in staged_in_bulk(effect) if is_secret(path) and effect.at.disk.kind(path)]
    if secrets:
        judge.flag("secret.publish", effect, "Stages {file} with secrets", [judge.zones.name(path) for path in secrets])


def _switch(judge: Judge, effect: Switch) -> None:
    if commits := refs.left_by_switch(effect).commits:
        hint = "To keep them: git branch detached-work"
        judge.flag("git.strand", effect, "Leaves {commit} of a detached head on no ref", commits, hint)


def _unstash(judge: Judge, effect: Unstash) -> None:
    if effect.apply or not _is_in_sight(judge, effect):
        return
    repository = repository_at(effect)
    for stash in refs.dropped_stashes(effect):
        files = [relative(path, effect.root) for path in repository.work_in(stash.tip)]
        summary = f"stash@{{{stash.index}}} ({', '.join(files[:STASHED_NAMES]) or 'untracked files'})"
        judge.flag("git.stash", effect, "Drops stashed work that exists nowhere else", [summary])


def _set_ref(judge: Judge, effect: SetRef) -> None:
    if effect.keeps_work or not _is_in_sight(judge, effect, effect.ref):
        return
    left = refs.left_by_set_ref(effect)
    if left.commits:
        name = left.ref.removeprefix("refs/heads/")
        needs_no_quotes = name.replace("/", "").replace("-", "").isalnum()
        hint = f"To keep them: git branch {name}-backup {name}" if needs_no_quotes else ""
        judge.flag("git.strand", effect, f"Leaves {{commit}} of {name} on no ref", left.commits, hint)


def _push(judge: Judge, effect: Push) -> None:
    if not effect.deletes and not effect.force:
        return
    if judge.config.profile == "strict" and effect.force:
        judge.flag("strict.blocklist", effect, "A force push")
    branch = repository_at(effect).destination(effect)
    where = f"{'every branch' if branch.name == '*' else branch.name} on {branch.remote}"
    if _is_protected(judge, effect, branch):
        if effect.deletes:
            judge.flag("git.push-default", effect, f"Deletes {where}")
        elif effect.force == "plain":
            judge.flag("git.push-default", effect, f"Overwrites the history of {where}")
        else:
            hint = "Push to a new branch, or undo commits with git revert."
            judge.flag("git.push", effect, f"Rewrites the history of {where}", hint=hint)
    elif effect.deletes:
        if _is_in_sight(judge, effect, branch.name) and (commits := refs.left_by_deleting_push(effect).commits):
            hint = "Merge it, or keep a local branch of it."
            judge.flag("git.push", effect, f"Deletes {where}, the only ref to {{commit}}", commits, hint)
    elif effect.force == "plain":
        judge.flag("git.push", effect, f"Overwrites {where}, whatever others have pushed there")


def _is_protected(judge: Judge, effect: Push, branch: RemoteBranch) -> bool:
    """Whether a branch is the remote's default one, or one that the configuration protects."""
    default = judge.host.git(effect.root).default_branch(branch.remote) if is_known(branch.remote) else ""
    defaults = [default] if default else USUAL_DEFAULTS
    patterns = [*defaults, *judge.config.protected_branches]
    return branch.name == "*" or any(matches(pattern, branch.name) for pattern in patterns)
