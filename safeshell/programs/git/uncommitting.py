"""An amend or a soft reset keeps the commits' work, unless earlier steps have taken that out of the files wholesale."""

from __future__ import annotations

from safeshell.world.git_effects import Checkout, Discard, Drop, GitStep, Merge, Revert, SetRef, Switch, steps_before
from safeshell.world.staging import named_files, selection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.git.invocation import Invocation
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


def dropped_since(call: Call, git: Invocation, base: str) -> Effects:
    """For the commits after `base`. To take a named file out of one is what an amend is for, so that passes."""
    for step in _steps_on_this_branch(call, git):
        if isinstance(step, Revert):
            for revision in step.revisions:
                last = revision.rpartition("..")[2] or "HEAD"
                yield _drop(step, last, base)
        elif isinstance(step, Discard) and _source_of(step) != "HEAD" and not named_files(step):
            yield _drop(step, "HEAD", base)


def _drop(cause: Revert | Discard, tip: str, base: str) -> Drop:
    drop = Drop(cause.root, "HEAD", tip, base)
    drop.seen_from = cause
    drop.refusal = lambda _: (isinstance(cause, Discard) and not _undoes(cause, drop)) or cause.is_refused()
    return drop


def _steps_on_this_branch(call: Call, git: Invocation) -> list[GitStep]:
    """The earlier steps, since the head last moved other than by a commit of its own."""
    steps: list[GitStep] = []
    for step in steps_before(call.disk):
        if isinstance(step, GitStep) and step.root == git.root:
            steps = [] if isinstance(step, Merge | SetRef | Switch) else [*steps, step]
    return steps


def _source_of(step: Discard) -> str:
    """The revision whose files it leaves, or "" for none."""
    if isinstance(step, Checkout):
        return step.revision if step.arrival == "tree" else "HEAD"
    return "" if step.removes or step.manner == "evict" else step.source or "HEAD"


def _undoes(rewrite: Discard, drop: Drop) -> bool:
    """Whether it replaces a file that the commits have changed."""
    from safeshell.world.repository import Repository  # lazy

    base = Repository(drop.at.disk, drop.root, drop.git_dir).real_commit(drop.target or "")
    repository = Repository(rewrite.at.disk, drop.root, drop.git_dir)
    git, head = repository.git, repository.resolve("HEAD")
    if not isinstance(head, str):
        return True
    changed = git.changed_between(base or head, head, "--diff-filter=d")
    paths = set(filter(selection(rewrite), changed))
    if paths and (source := _source_of(rewrite)):
        kinds = ["--diff-filter=d"] if rewrite.overlay else []
        paths.intersection_update(git.changed_between(head, repository.real_commit(source) or head, *kinds))
    return bool(paths)
