"""What a command's fetches and pushes do to the refs that track a remote."""

from __future__ import annotations

from safeshell.world.git_effects import Push
from safeshell.world.nearby import has_landed, pruned_by

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.git_effects import Fetch
    from safeshell.world.repository import Repository, Tip


def prune(repository: Repository, step: Fetch) -> None:
    """A ref whose work the same fetch brings in another branch is left, to stand for that."""
    for ref, theirs in (pruned_by(step) or {}).items():
        if not has_landed(theirs, repository.git.refs()[ref]):
            repository.state.refs.setdefault(ref, None)


def push(repository: Repository, step: Push) -> None:
    for single in _single_pushes(repository, step):
        _push_one(repository, single)


def _single_pushes(repository: Repository, step: Push) -> list[Push]:
    """A push of all the branches or all the tags, as one for each."""
    if "*" not in step.source:
        return [step]
    folder = {"*": "refs/heads/", "refs/tags/*": "refs/tags/"}.get(step.source)
    names = [name for name in repository.refs() if name.startswith(folder)] if folder and not step.target else []
    return [Push(step.root, step.remote, name, name, step.force) for name in names]


def _push_one(repository: Repository, step: Push) -> None:
    ref = repository.destination(step).tracking_ref
    old, new = repository.resolve(ref), None if step.deletes else repository.resolve(step.source)
    if step.source == "HEAD" and step.target in ("", "HEAD") and not _has_destination(repository, step, old):
        return
    may_be_refused = not step.force or step.needs_inclusion
    if may_be_refused and isinstance(old, str) and new and not repository.leads_to(new, old):
        return  # The remote refuses it.
    repository.state.refs[ref] = new


def _has_destination(repository: Repository, step: Push, old: Tip | None) -> bool:
    """git refuses to guess where a detached head should go, and by default a branch that has never been pushed."""
    if repository.head == "HEAD":
        return False
    if step.target or old:
        return True
    config = repository.git.config
    return config.get("push.default") == "current" or config.get("push.autosetupremote") == "true"
