"""Judges what git would lose, by the repository's real state."""

from __future__ import annotations

from safeshell.known.secrets import is_secret
from safeshell.policy import UnjudgedError
from safeshell.world.git_effects import (
    Checkout,
    Commit,
    Discard,
    Push,
    Reset,
    SetRef,
    Stage,
    Stash,
    Switch,
    Unknown,
    Unstash,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.policy.judge import Judge
    from safeshell.world.effects import OnRepository


def review(judge: Judge, effect: OnRepository) -> None:
    """Everyday commands end here, after a quick look. What may lose something goes on to `git_losses`."""
    if isinstance(effect, Push) and not effect.deletes:
        from safeshell.policy.commits import review_push  # lazy

        review_push(judge, effect)
    match effect:
        case Unknown():
            reason = f"Can't tell what `{effect.words}` does"
            judge.flag("files.unknown", effect, reason, hint="Check its spelling, or do without it.")
        case Stage():
            _stage(judge, effect)
        case Commit():
            from safeshell.policy.commits import review_commit  # lazy

            review_commit(judge, effect)
        case Stash():
            from safeshell.policy.tamper.files import review_checkout  # lazy

            review_checkout(judge, effect)
        case Checkout() | Reset() | Switch() | SetRef() | Unstash() if not effect.may_lose(judge.trace):
            pass
        case Push() if not effect.deletes and not effect.force:
            pass
        case Discard() | Switch() | SetRef() | Unstash() | Push():
            from safeshell.policy import git_losses  # lazy

            git_losses.review(judge, effect)
        case _:
            raise UnjudgedError(effect)


def _stage(judge: Judge, effect: Stage) -> None:
    """Secrets that are named one by one come as `Publish`, so only the others are looked for."""
    from safeshell.world.staging import staged_in_bulk  # lazy

    disk = effect.at.disk
    named = [path for path in staged_in_bulk(effect, is_secret) if disk.kind(path)]
    secrets = [path for path in named if disk.kind(path) != "file" or disk.taints(path)]
    if secrets:
        judge.flag("secret.publish", effect, "Stages {file} with secrets", [judge.zones.name(path) for path in secrets])
