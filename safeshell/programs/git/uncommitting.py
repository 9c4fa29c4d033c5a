"""An amend or a soft reset keeps the commits' work, unless earlier steps have taken that out of the files wholesale."""

from __future__ import annotations

from safeshell.world.git_effects import Checkout, Commit, Discard, Drop, Merge, SetRef, Switch, steps_before
from safeshell.world.staging import named_files, selection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.git.invocation import Invocation
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


def dropped_since(call: Call, git: Invocation, base: str) -> Effects:
    """For the commits after `base`. To take a named file out of one is what an amend is for, so that passes."""
    rewrites: list[Discard] = []  # since the head last moved
    for step in [step for step in steps_before(call.disk) if step.root == git.root]:
        if isinstance(step, Commit | Merge | SetRef | Switch):
            rewrites = []
        elif isinstance(step, Discard) and _source_of(step) != "HEAD" and not named_files(step):
            rewrites.append(step)
    if rewrites:
        drop = Drop(git.root, "HEAD", "HEAD", base)
        drop.refusal = lambda _: not any(_undoes(rewrite, drop, base) for rewrite in rewrites)
        yield drop


def _source_of(step: Discard) -> str:
    """The revision whose files it leaves, or "" for none."""
    if isinstance(step, Checkout):
        return step.revision if step.arrival == "tree" else "HEAD"
    return "" if step.removes or step.manner == "evict" else step.source or "HEAD"


def _undoes(rewrite: Discard, drop: Drop, base: str) -> bool:
    """Whether it replaces a file that the commits have changed."""
    from safeshell.world.repository import Repository  # lazy

    repository = Repository(drop.at.disk, drop.root, drop.git_dir)
    git, head = repository.git, repository.resolve("HEAD")
    if not isinstance(head, str):
        return True
    changed = git.changed_between(repository.real_commit(base) or head, head, "--diff-filter=d")
    paths = set(filter(selection(rewrite), changed))
    if paths and (source := _source_of(rewrite)):
        kinds = ["--diff-filter=d"] if rewrite.overlay else []
        paths.intersection_update(git.changed_between(head, repository.real_commit(source) or head, *kinds))
    return bool(paths) and not rewrite.is_refused()
