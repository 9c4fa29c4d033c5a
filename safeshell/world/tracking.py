"""What git starts and stops tracking when a step gives the head or the index another tree.

An ignored file that the new tree has is then a tracked one with edits, and a submodule that it lacks is untracked.
"""

from __future__ import annotations

from safeshell.host.workspace import submodules
from safeshell.world.arrivals import standing_at
from safeshell.world.git_effects import UNTRACKED, Checkout, Discard, Drop, OnFiles, SetRef, Unstage
from safeshell.world.pathspecs import Selector
from safeshell.world.repository import kinds_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host.git import Work
    from safeshell.world.git_effects import GitStep
    from safeshell.world.repository import Repository


def retracked(repository: Repository, step: GitStep) -> Work:
    """The entries of the work that a step changes in that way. `repository` is as it is before the step."""
    git = repository.git
    modules = submodules(git.host, git.root)
    leaves_files = isinstance(step, Unstage | SetRef)
    revision = _new_tree(repository, step) if modules or leaves_files else None
    tree = repository.real_commit(revision) if revision else ""
    if revision is None or (revision and not tree):
        return {}
    found: Work = {module + "/": {"untracked"} for module in modules if not (tree and git.has_file(tree, module))}
    if tree and leaves_files:
        for path in standing_at(git.host, git.root, git.changed_between("HEAD", tree, "--diff-filter=A")):
            if (kinds := kinds_at(repository.work(), path)).intersection(UNTRACKED):
                found[path] = kinds | {"edits"}
    return {path: found[path] for path in filter(Selector(step), found)} if isinstance(step, OnFiles) else found


def _new_tree(repository: Repository, step: GitStep) -> str | None:
    """The revision that tells what is tracked after a step: "" if nothing is, and None if that doesn't change."""
    match step:
        case Checkout(arrival="tree"):
            return step.revision
        case Checkout(arrival="revert") if ".." not in step.revision:
            return step.revision + "^"
        case Unstage(removes=True):
            return ""
        case Unstage() | Discard() if "staged" in step.takes:
            return step.source or None
        case Drop():
            return step.target or None
        case SetRef() if step.ref in ("HEAD", repository.head):
            return step.target
    return None
