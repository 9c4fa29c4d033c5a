"""The commits that merges and picks add to the branch, and what is left of them if the command backs out."""

from __future__ import annotations

from safeshell.world.repository import Made

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.git_effects import Merge
    from safeshell.world.repository import Repository, Tip


def merge(repository: Repository, step: Merge) -> None:
    tip = repository.resolve("HEAD")
    for source in _sources(repository, step):
        # What the command has made itself has no id to copy, so a range that ends there counts as a whole.
        is_whole = step.part == "history" or (bool(step.since) and isinstance(source, Made))
        commit = Made([tip, source if is_whole else None], {})
        commit.is_sure = False
        commit.is_open = step.stays_open
        commit.copy_of = source if isinstance(source, str) else ""
        if not (step.prefers_ours and _may_stop(repository, commit)):
            tip = commit
    repository.state.refs[repository.head] = tip


def _sources(repository: Repository, step: Merge) -> list[Tip | None]:
    """The oldest first."""
    source = repository.resolve(step.source)
    if not step.since or not isinstance(source, str):
        return [source]
    first = repository.real_commit(step.since)
    return [commit.id for commit in reversed(repository.git.unreachable([source], [first]))] if first else []


def abort(repository: Repository) -> None:
    """If any of the merges and picks at the head may have stopped, none of them is sure to stay."""
    tip = repository.resolve("HEAD")
    taken = []
    while isinstance(tip, Made) and not tip.is_sure and tip.parents:
        taken.append(tip)
        tip = tip.parents[0]
    if any(isinstance(tip, Made) or _may_stop(repository, commit) for commit in taken):
        repository.state.refs[repository.head] = tip


def _may_stop(repository: Repository, commit: Made) -> bool:
    """Whether git may leave it unfinished: because it is told to, or at a conflict."""
    source = commit.copy_of
    if commit.is_open or not source:
        return True
    is_pick = len(commit.parents) == 1
    head = repository.real_commit("HEAD")
    base = source + "^" if is_pick and not _follows_its_parent(commit, repository) else ""
    return repository.git.may_clash(head, source, base)


def _follows_its_parent(pick: Made, repository: Repository) -> bool:
    """Whether the commit before it has been picked just before, as in a range."""
    before = pick.parents[0]
    return isinstance(before, Made) and before.copy_of == repository.git.commit(pick.copy_of + "^")
