"""The commits that a `git revert` adds to the branch. A later `HEAD~2` counts only those that git surely makes."""

from __future__ import annotations

from safeshell.world.repository import Made, kinds_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.git_effects import Revert
    from safeshell.world.repository import Repository


def revert(repository: Repository, step: Revert) -> None:
    tip = repository.resolve("HEAD")
    count = _sure_commits(repository, step, tip) if isinstance(tip, str) and not step.is_doubtful else 0
    for _ in range(max(count, 1)):
        tip = Made([tip], {})
        tip.is_sure = count > 0
    repository.state.refs[repository.head] = tip


def _sure_commits(repository: Repository, step: Revert, head: str) -> int:
    """How many git makes before one may conflict, be empty or find work in its way."""
    if any("staged" in kinds for kinds in repository.work().values()):
        return 0
    commits = _named_commits(repository, step)
    latest = head  # of the commits whose changes still stand
    for count, commit in enumerate(commits):
        if not _reverts_cleanly(repository, commit, latest, step.mainline):
            return count
        if commit == latest:
            latest = repository.real_commit(f"{commit}^{step.mainline}")
    return len(commits)


def _named_commits(repository: Repository, step: Revert) -> list[str]:
    """In the order that git takes them. Empty unless they are one range, or single commits that all exist."""
    if len(step.revisions) == 1 and ".." in step.revisions[0]:
        first, last = (repository.real_commit(end or "HEAD") for end in step.revisions[0].split("..", 1))
        return [commit.id for commit in repository.git.unreachable([last], [first])] if first and last else []
    tips = list(dict.fromkeys(map(repository.resolve, step.revisions)))
    commits = [tip for tip in tips if isinstance(tip, str)]
    return commits if commits == tips else []


def _reverts_cleanly(repository: Repository, commit: str, latest: str, mainline: str) -> bool:
    git = repository.git
    if (git.commit(commit + "^2") and not mainline) or not git.is_ancestor(commit, latest):
        return False
    changed = set(git.changed_between(f"{commit}^{mainline}", commit))
    if not changed or any(kinds_at(repository.work(), path) for path in changed):
        return False
    return changed.isdisjoint(git.changed_between(commit, latest))
