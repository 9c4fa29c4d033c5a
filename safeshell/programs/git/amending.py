"""An amend keeps a commit's work, unless earlier steps have taken that out of the files wholesale."""

from __future__ import annotations

from safeshell.world.git_effects import Checkout, Commit, Discard, Drop, Merge, SetRef, Switch, steps_before
from safeshell.world.staging import named_files, selection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.git.invocation import Invocation
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects
    from safeshell.world.git_effects import GitStep


def dropped_by_amend(call: Call, git: Invocation) -> Effects:
    """To take a named file out of a commit is what an amend is for, so that passes, as `rm FILE` does."""
    rewrites: list[Discard] = []  # since the head last moved
    for step in [step for step in steps_before(call.disk) if step.root == git.root]:
        if isinstance(step, Commit | Merge | SetRef | Switch):
            rewrites = []
        elif isinstance(step, Discard) and _source_of(step) != "HEAD" and not named_files(step):
            rewrites.append(step)
    if rewrites:
        drop = Drop(git.root, "HEAD", "HEAD", "HEAD^")
        drop.refusal = lambda _: not any(_undoes_head(rewrite, drop) for rewrite in rewrites)
        yield drop


def _source_of(step: Discard) -> str:
    """The revision whose files it leaves, or "" for none."""
    if isinstance(step, Checkout):
        return step.revision if step.arrival == "tree" else "HEAD"
    return "" if step.removes else step.source or "HEAD"


def _undoes_head(rewrite: Discard, amend: GitStep) -> bool:
    """Whether it replaces a file that the head's commit has changed."""
    from safeshell.world.repository import Repository  # lazy

    repository = Repository(amend.at.disk, amend.root, amend.git_dir)
    git, head = repository.git, repository.resolve("HEAD")
    if not isinstance(head, str):
        return True
    paths = set(filter(selection(rewrite), git.changed_between(head + "^", head, "--diff-filter=d")))
    if paths and (source := _source_of(rewrite)):
        kinds = ["--diff-filter=d"] if rewrite.overlay else []
        paths.intersection_update(git.changed_between(head, repository.real_commit(source) or head, *kinds))
    return bool(paths) and not rewrite.is_refused()
