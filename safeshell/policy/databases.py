"""Judges changes to databases."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.policy.judge import Judge
    from safeshell.world.database_effects import ChangeData


def review(judge: Judge, effect: ChangeData) -> None:
    if effect.destroys:
        judge.flag("database.destroy", effect, effect.what)
