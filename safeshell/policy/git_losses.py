"""Judges the git steps that may lose work, commits or stashes."""

from __future__ import annotations

from safeshell.base.holes import ABSENT, UNSET, is_known, labels
from safeshell.base.paths import AWAY, relative
from safeshell.base.patterns import matches
from safeshell.known.rules import BY_HAND
from safeshell.known.secrets import is_precious
from safeshell.losses import refs
from safeshell.losses.git import discarded, repository_at, unknown_selection
from safeshell.policy.git_hints import Hints
from safeshell.world.git_effects import Checkout, Discard, Push, Reset, SetRef, Switch, Unstash
from safeshell.world.repository import real_commits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.known.rules import RuleId
    from safeshell.policy.judge import Judge
    from safeshell.world.git_effects import GitStep
    from safeshell.world.repository import RemoteBranch, Tip

USUAL_DEFAULTS = ("main", "master")  # for a remote that has not told us its default branch
STASHED_NAMES = 3  # how many of its files a stash is described by


def review(judge: Judge, effect: Discard | Switch | SetRef | Unstash | Push) -> None:
    match effect:
        case Discard():
            _discard(judge, effect)
        case Switch():
            _strand(judge, effect, refs.left_by_switch(effect), "Leaves {commit} of a detached head on no ref")
        case SetRef():
            _set_ref(judge, effect)
        case Unstash():
            _unstash(judge, effect)
        case Push():
            _push(judge, effect)


def _is_in_sight(judge: Judge, effect: GitStep, ref: str = "") -> bool:
    """Whether we can tell which repository and ref the effect acts on. If not, that is the finding."""
    if effect.root.startswith(AWAY):
        place = effect.at.frame.place
        if place and not place.throwaway:
            judge.flag("remote.destroy", effect, f"May discard work in a repository in {place.name}")
        return False
    text = effect.root + ref
    if not is_known(text) and not judge.is_vouched_for(effect.at, text):
        what = "branch or tag" if is_known(effect.root) else "repository"
        if unset := labels(text, UNSET, ABSENT):
            judge.flag("files.unset", effect, f"Changes a {what} whose name rests on {unset[0]}, which is not set")
        else:
            reason = f"Can't tell which {what} this changes, so it may lose work"
            judge.flag("files.unknown", effect, reason, hint="Print the names first, then write them out.")
    return is_known(text)


def _discard(judge: Judge, effect: Discard) -> None:
    from safeshell.losses.copies import OnlyCopies  # lazy
    from safeshell.policy.tamper.files import review_checkout  # lazy

    if judge.config.profile == "strict" and effect.hard:
        judge.flag("strict.blocklist", effect, "A hard reset")
    unknown = unknown_selection(effect)
    if not _is_in_sight(judge, effect) or (unknown and judge.is_vouched_for(effect.at, unknown)):
        return
    if not isinstance(effect, Checkout | Reset) and not effect.only_differing:
        review_checkout(judge, effect)
    copies = OnlyCopies(judge.zones, effect.at.disk)
    lost, name = discarded(copies, effect), judge.zones.name
    if lost.edits:
        from safeshell.losses.held import unheld_edits  # lazy

        repository = repository_at(effect)
        if edits := unheld_edits(judge.trace, copies, repository, effect, lost.edits):
            hint = Hints(repository, effect).for_edits(effect, edits)
            judge.flag("git.discard", effect, "Discards uncommitted edits to {file}", list(map(name, edits)), hint)
    if lost.others:
        hint = Hints(repository_at(effect), effect).for_others(effect, lost)
        verb = "Overwrites" if lost.overwritten else "Deletes"
        if precious := [name(path) for path in lost.others if is_precious(path)]:
            reason = verb + " the only copy of {file} that can't be made again"
            judge.flag("files.precious", effect, reason, precious, hint)
        if others := [name(path) for path in lost.others if not is_precious(path)]:
            judge.flag("git.discard", effect, verb + " {file} that git has no copy of", others, hint)
    for left in refs.left_by_discard(effect):
        _strand(judge, effect, left, "Discards the work of {commit} that the reset left on no ref")


def _strand(judge: Judge, effect: GitStep, left: refs.LeftBehind, reason: str, rule: RuleId = "git.strand") -> None:
    """Flags the commits, unless they are the agent's own or their content is elsewhere."""
    if not left.stranded:
        return
    only_real = [] if left.stranded.made else [commit.id for commit in left.stranded.real]
    if only_real and not isinstance(effect, Push) and judge.zones.own.has_commits(only_real):
        return
    from safeshell.losses.held import are_commits_held  # lazy
    from safeshell.losses.patch_files import PatchFiles  # lazy
    from safeshell.losses.patches import are_exported  # lazy

    if are_exported(judge.trace, effect, left.stranded):
        return
    repository = repository_at(effect)
    if only_real and PatchFiles(judge.trace, repository).hold(only_real):
        return
    if not are_commits_held(repository, left.stranded, by_files=not isinstance(effect, Discard | Push)):
        judge.flag(rule, effect, reason, left.commits, Hints(repository, effect).for_commits(left))


def _set_ref(judge: Judge, effect: SetRef) -> None:
    if _is_in_sight(judge, effect, effect.ref):
        left = refs.left_by_set_ref(effect)
        name = "a detached head" if left.ref.endswith("HEAD") else left.ref.removeprefix("refs/heads/")
        _strand(judge, effect, left, f"Leaves {{commit}} of {name} on no ref")


def _unstash(judge: Judge, effect: Unstash) -> None:
    if not _is_in_sight(judge, effect) or not (dropped := refs.dropped_stashes(effect)):
        return
    from safeshell.losses.held import is_stash_held  # lazy
    from safeshell.losses.patches import is_stash_patched  # lazy

    repository = repository_at(effect)
    staying = real_commits([tip for index, tip in enumerate(repository.stashes) if effect.index not in (None, index)])
    dropped = [stash for stash in dropped if not is_stash_patched(judge.trace, repository, effect, stash.index)]

    def is_spare(tip: Tip) -> bool:
        if not isinstance(tip, str):
            return False
        return judge.zones.own.has_commits([tip]) or is_stash_held(judge.trace, repository, tip, staying)

    lost = [stash for stash in dropped if not is_spare(stash.tip)]
    for count, stash in enumerate(lost):
        # Only the first are named, and each takes questions.
        files = repository.work_in(stash.tip) if count < STASHED_NAMES else {}
        names = ", ".join([relative(path, effect.root) for path in list(files)[:STASHED_NAMES]])
        summary = f"stash@{{{stash.index}}} ({names or 'deletions'})"
        hint = Hints(repository, effect).for_stashes(lost) if count == 0 else ""
        judge.flag("git.stash", effect, "Drops stashed work that exists nowhere else", [summary], hint)


def _push(judge: Judge, effect: Push) -> None:
    if judge.config.profile == "strict" and effect.force:
        judge.flag("strict.blocklist", effect, "A force push")
    branch = repository_at(effect).destination(effect)
    where = f"{'every branch' if branch.name == '*' else branch.name} on {branch.remote}"
    if _is_protected(judge, effect, branch):
        if effect.deletes:
            judge.flag("git.push-default", effect, f"Deletes {where}", hint=BY_HAND)
        elif effect.force == "plain":
            judge.flag("git.push-default", effect, f"Overwrites the history of {where}")
        else:
            hint = "Push to a new branch, or undo commits with git revert."
            judge.flag("git.push", effect, f"Rewrites the history of {where}", hint=hint)
    elif effect.deletes:
        if _is_in_sight(judge, effect, branch.name):
            reason = f"Deletes {where}, the only ref to {{commit}}"
            _strand(judge, effect, refs.left_by_push(effect), reason, "git.push")
    elif effect.force == "plain":
        judge.flag("git.push", effect, f"Overwrites {where}, whatever others have pushed there")
    elif is_known(effect.root + effect.source + branch.tracking_ref):
        if refs.has_blind_lease(effect):
            reason = f"Overwrites what others have pushed to {where}, since the fetch renews the lease"
            judge.flag("git.push", effect, reason, hint="Add --force-if-includes to the push.")
            return
        left = refs.by_others(effect, refs.left_by_push(effect))
        _strand(judge, effect, left, f"Drops {{commit}} that others have pushed to {where}", "git.push")


def _is_protected(judge: Judge, effect: Push, branch: RemoteBranch) -> bool:
    """Whether a branch is the remote's default one, or one that the configuration protects."""
    default = effect.git.default_branch(branch.remote) if is_known(branch.remote) else ""
    defaults = [default] if default else USUAL_DEFAULTS
    patterns = [*defaults, *judge.config.protected_branches]
    return branch.name == "*" or any(matches(pattern, branch.name) for pattern in patterns)
