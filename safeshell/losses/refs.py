"""Which commits and stashes a git step would leave on no ref. `held` tells whether their content is elsewhere."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.losses.git import repository_at
from safeshell.world.arrivals import may_be_detached
from safeshell.world.git_effects import Drop, Fetch, Merge, SetRef, branch_ref, steps_before
from safeshell.world.nearby import nearby_remote
from safeshell.world.repository import Stranded, ancestry, real_commits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.git_effects import Discard, GitStep, Push, Switch, Unstash
    from safeshell.world.repository import RemoteBranch, Repository, Tip

NOTHING = Stranded([], [], [])


class LeftBehind:
    """`ref` no longer points at `tip`. What is `stranded` by that may be nothing."""

    def __init__(self, ref: str, tip: Tip | None, stranded: Stranded) -> None:
        self.ref = ref
        self.tip = tip
        self.stranded = stranded

    @property
    def commits(self) -> list[str]:
        """In words."""
        made = ["the commit that this command makes"] if self.stranded.made else []
        return made + [commit.words for commit in self.stranded.real]


class DroppedStash:
    def __init__(self, index: int, tip: Tip) -> None:
        self.index = index
        self.tip = tip


def _left(effect: GitStep, ref: str, tip: Tip | None, stranded: Stranded) -> LeftBehind:
    return LeftBehind(ref, tip, NOTHING if stranded and effect.is_refused() else stranded)


def left_by_set_ref(effect: SetRef) -> LeftBehind:
    repository = repository_at(effect)
    ref = repository.head if effect.ref == "HEAD" else effect.ref
    old = repository.resolve(repository.head if ref.endswith("/") else ref)
    new = repository.resolve(effect.target) if effect.target else None
    if isinstance(effect, Drop):
        return _left(effect, repository.head if ref.endswith("/") else ref, old, _dropped(repository, effect, ref, new))
    if effect.target and not new and not _may_appear(effect, effect.target):
        return LeftBehind(ref, old, NOTHING)
    return _left(effect, ref, old, repository.stranded(old, ref, new, also=repository.state.uncommitted))


def _dropped(repository: Repository, effect: Drop, ref: str, target: Tip | None) -> Stranded:
    old = None if ref.endswith("/") else repository.resolve(ref)
    tip = (repository_at(effect.seen_from) if effect.seen_from else repository).resolve(effect.tip)
    if isinstance(tip, str) and isinstance(old, str):  # Only what the branch has can be dropped from it.
        tip = repository.git.merge_base(tip, old) or None
    return repository.stranded(tip, ref, target)


def _may_appear(effect: SetRef, revision: str) -> bool:
    """Whether a revision that git doesn't have now may be there in time, by a fetch or another step."""
    is_first = effect.at.span[0] == 0 and effect.at.frame.span is None
    return not is_first or not is_known(revision) or "/" in revision


def left_by_switch(effect: Switch) -> LeftBehind:
    """The commits that only a detached head leads to."""
    if may_be_detached(effect) and is_known(effect.root):
        repository = repository_at(effect)
        if repository.head == "HEAD":
            tip, target = repository.resolve("HEAD"), None if effect.orphan else repository.resolve(effect.target)
            may_be_a_file = not target and not effect.orphan and repository.git.has_file("HEAD", effect.target)
            if not may_be_a_file:
                stranded = repository.stranded(tip, "HEAD", target, also=repository.state.uncommitted)
                return _left(effect, "HEAD", tip, stranded)
    return LeftBehind("HEAD", None, NOTHING)


def left_by_push(effect: Push) -> LeftBehind:
    """The commits of the remote's branch, as it was last fetched."""
    repository = repository_at(effect)
    ref = repository.destination(effect).tracking_ref
    tip, new = repository.resolve(ref), None if effect.deletes else repository.resolve(effect.source)
    return LeftBehind(ref, tip, repository.stranded(tip, ref, new))


def by_others(effect: Push, left: LeftBehind) -> LeftBehind:
    """Those of the commits that the pushed branch never had, or that someone else wrote. The rest are its own past."""
    repository = repository_at(effect)
    git, commits = repository.git, left.stranded.real
    if not commits:
        return LeftBehind(left.ref, left.tip, NOTHING)
    source = repository.head if effect.source in ("HEAD", "@") else branch_ref(effect.source)
    branches = dict.fromkeys([source, branch_ref(repository.destination(effect).name)])
    past = [commit for ref in branches for commit in (git.ask("rev-list", "--walk-reflogs", ref, "--") or "").split()]
    unseen = git.beyond([commit.id for commit in commits], left.stranded.kept + past)
    if effect.needs_inclusion and left.tip in unseen and not _has_taken_in(repository, left.tip):
        return LeftBehind(left.ref, left.tip, NOTHING)  # git refuses it.
    author = git.config.get("user.email", "").lower()
    theirs = [commit for commit in commits if commit.id in unseen or author not in ("", commit.author.lower())]
    return LeftBehind(left.ref, left.tip, Stranded([], theirs, left.stranded.kept))


def _has_taken_in(repository: Repository, tip: Tip | None) -> bool:
    """Whether an earlier step has merged a commit, or moved a branch to it."""
    steps = steps_before(repository.disk)
    revisions = [step.source for step in steps if isinstance(step, Merge)]
    revisions += [step.target for step in steps if isinstance(step, SetRef) and step.target]
    return any(repository.resolve(revision) == tip for revision in revisions)


def has_blind_lease(effect: Push) -> bool:
    """Whether the command's own fetch has renewed the lease, so that it covers commits that nobody has looked at."""
    if effect.names_lease or effect.needs_inclusion:
        return False
    repository = repository_at(effect)
    branch, git = repository.destination(effect), repository.git
    steps = [step for step in steps_before(repository.disk) if step.root == effect.root]
    fetches = [index for index, step in enumerate(steps) if isinstance(step, Fetch) and _renews(step, branch)]
    last_seen = git.commit(branch.tracking_ref) if fetches else None
    if not last_seen:
        return False
    if theirs := nearby_remote(git, branch.remote):
        may_miss_news = theirs.commit(branch_ref(branch.name)) not in (None, last_seen)
    else:
        may_miss_news = not any(isinstance(step, Merge) for step in steps[fetches[-1] :])
    return may_miss_news and not _has_taken_in(repository, last_seen)


def _renews(fetch: Fetch, branch: RemoteBranch) -> bool:
    names = [name.removeprefix("refs/heads/") for name in fetch.branches]
    is_among = not names or branch.name in names or "*" in "".join(names) or not is_known("".join(names))
    return is_among and (fetch.remote in ("", branch.remote) or not is_known(fetch.remote))


def left_by_discard(effect: Discard) -> list[LeftBehind]:
    """The commits that an earlier reset left on no ref, whose work now leaves the work tree too."""
    if not effect.takes or not effect.at.disk.possibly:
        return []
    from safeshell.world.replay import undone_within  # lazy

    repository = repository_at(effect)
    tips = undone_within(repository, effect, wholly=False)
    undone = [LeftBehind(repository.head, tip, repository.stranded(tip)) for tip in tips]
    return [left for left in undone if left.stranded]


def dropped_stashes(effect: Unstash) -> list[DroppedStash]:
    """Those that go without the command having applied them, and that no ref leads to; the latest first."""
    if effect.apply or not effect.drop:
        return []
    repository = repository_at(effect)
    chosen = [DroppedStash(index, tip) for index, tip in enumerate(repository.stashes) if effect.index in (None, index)]
    chosen = [stash for stash in chosen if stash.tip not in repository.state.applied]
    staying = ancestry(repository.kept()) if chosen else {}
    real = real_commits([stash.tip for stash in chosen])
    unreachable = repository.git.beyond(real, real_commits(staying)) if real else set()
    return [
        stash for stash in chosen if stash.tip not in staying and (stash.tip in unreachable or stash.tip not in real)
    ]
