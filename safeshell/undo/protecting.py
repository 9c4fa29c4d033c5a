"""Saves what a command would lose before it runs, and says what that achieved."""

from __future__ import annotations

import time

from safeshell.base.limits import cause_of
from safeshell.base.verdict import Result, printable
from safeshell.undo.foreseen import Protection
from safeshell.undo.stakes import Stakes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.trace import Judgement

SECONDS = 7.0  # for saving, which with the analysis must stay well short of the hook's own deadline
NOTHING = "Nothing was saved, so `safeshell undo` can't undo this"
WITHHELD = "Shredded files and credentials outside the project are never saved."


def protect(result: Judgement, command: str, can_ask: bool) -> Protection:
    """Never raises."""
    protection = Protection(result)
    try:
        _protect(protection, result, command, can_ask)
    except Exception as error:
        protection.statement = printable(f"{NOTHING}: {cause_of(error)}.")
    return protection


def _protect(protection: Protection, result: Judgement, command: str, can_ask: bool) -> None:
    deadline = time.monotonic() + SECONDS
    config = result.trace.config
    stakes = Stakes(result.trace, result.findings)
    protection.withheld = stakes.withheld
    is_waived = config.on_loss == "snapshot" and stakes.is_waivable
    passes = is_waived or not result.findings
    if not passes and not can_ask:  # It is refused, so nothing will be lost.
        return
    withheld = WITHHELD if stakes.withheld else ""
    if not stakes.files and not stakes.in_git:
        protection.statement = "" if stakes.is_whole else f"{NOTHING}. {withheld}".strip()
        return

    from safeshell.undo.items import summary  # lazy
    from safeshell.undo.keeping import Keeper  # lazy

    keeper = Keeper(stakes, config, deadline)
    try:
        snapshot = keeper.save(command)
    except Exception as error:
        _ask_about(protection, result, stakes, dict.fromkeys(stakes.files, cause_of(error)))
        raise
    _ask_about(protection, result, stakes, keeper.unsaved)
    protection.snapshot = snapshot.id if snapshot.items else ""
    saved = f"Saved first: {summary(snapshot.items)}."
    if not snapshot.items and keeper.unsaved:
        protection.statement = printable(f"{NOTHING}. {_gap(stakes, keeper.unsaved)}")
    elif keeper.unsaved or not stakes.is_whole:
        gap = _gap(stakes, keeper.unsaved) if keeper.unsaved else withheld
        protection.statement = printable(f"{saved} `safeshell undo` brings back only that, not the rest. {gap}".strip())
    elif passes:
        protection.waived = result.findings
        protection.result = Result([], result.parsed)
    else:
        protection.statement = f"{saved} This can be undone with `safeshell undo`."


def _ask_about(protection: Protection, result: Judgement, stakes: Stakes, unsaved: dict[str, str]) -> None:
    """A loss passes only because it can be undone."""
    if unsaved:
        from safeshell.undo.unsaved import findings_for  # lazy

        if findings := findings_for(result, stakes, unsaved):
            protection.result = Result([*result.findings, *findings], result.parsed)


def _gap(stakes: Stakes, unsaved: dict[str, str]) -> str:
    path, cause = next(iter(unsaved.items()))
    more = f" and {len(unsaved) - 1:,} more" if len(unsaved) > 1 else ""
    return f"Can't save {stakes.zones.name(path)}{more}: {cause}."
