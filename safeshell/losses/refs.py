"""Which commits and stashes a git step would leave on no ref."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.losses.git import repository_at
from safeshell.world.git_effects import changes_by_git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.git_effects import Discard, Push, SetRef, Switch, Unstash
    from safeshell.world.repository import Tip


class LeftBehind:
    """`ref` no longer points at `tip`. The `commits` that no other ref leads to are in words, and may be none."""

    def __init__(self, ref: str, tip: Tip | None, commits: list[str]) -> None:
        self.ref = ref
        self.tip = tip
        self.commits = commits


class DroppedStash:
    def __init__(self, index: int, tip: Tip) -> None:
        self.index = index
        self.tip = tip


def left_by_set_ref(effect: SetRef) -> LeftBehind:
    repository = repository_at(effect)
    ref = repository.head if effect.ref == "HEAD" else effect.ref
    old = repository.resolve(ref)
    new = repository.resolve(effect.target) if effect.target else None
    is_refused = effect.target and not new and not _may_appear(effect, effect.target)
    return LeftBehind(ref, old, repository.stranded(old, ref, new) if old and not is_refused else [])


def _may_appear(effect: SetRef, revision: str) -> bool:
    """Whether a revision that git doesn't have now may be there in time, by a fetch or another step."""
    has_other_steps = len(changes_by_git(effect.at.disk)) > 1
    return not is_known(revision) or has_other_steps or "/" in revision or "HEAD" in revision


def left_by_switch(effect: Switch) -> LeftBehind:
    """The commits that only a detached head leads to."""
    if effect.may_leave_a_detached_head() and is_known(effect.root + effect.target):
        repository = repository_at(effect)
        if repository.head == "HEAD" and (target := repository.resolve(effect.target)):
            tip = repository.resolve("HEAD")
            return LeftBehind("HEAD", tip, repository.stranded(tip, "HEAD", target))
    return LeftBehind("HEAD", None, [])


def left_by_deleting_push(effect: Push) -> LeftBehind:
    """The commits of the remote's branch, as it was last fetched."""
    repository = repository_at(effect)
    ref = repository.destination(effect).tracking_ref
    tip = repository.resolve(ref)
    return LeftBehind(ref, tip, repository.stranded(tip, ref))


def left_by_discard(effect: Discard) -> list[LeftBehind]:
    """The commits that an earlier soft or mixed reset left on no ref, whose work now leaves the work tree too."""
    if "edits" not in effect.takes:
        return []
    repository = repository_at(effect)
    undone = [LeftBehind(repository.head, tip, repository.stranded(tip)) for tip in repository.uncommitted]
    return [left for left in undone if left.commits]


def dropped_stashes(effect: Unstash) -> list[DroppedStash]:
    """Those that go without their work being back in the work tree or on a ref, the latest first."""
    if effect.apply or not effect.drop:
        return []
    repository = repository_at(effect)
    dropped = []
    for index, tip in enumerate(repository.stashes):
        goes = effect.index in (None, index) and tip not in repository.applied
        if goes and (not isinstance(tip, str) or repository.git.unreachable([tip])):
            dropped.append(DroppedStash(index, tip))
    return dropped
