"""Saves what a command would lose before it runs, and says what that achieved."""

from __future__ import annotations

import time

from safeshell.base.limits import cause_of
from safeshell.base.verdict import Result, printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.base.verdict import Finding
    from safeshell.world.trace import Judgement

SECONDS = 8.0  # for saving, which with the analysis must stay well short of the hook's own deadline
NOTHING = "Nothing was saved, so `safeshell undo` can't undo this"
WITHHELD = "Shredded files and credentials outside the project are never saved."


class Protection:
    """What came of saving a command's foreseen losses."""

    def __init__(self, result: Result, statement: str = "") -> None:
        self.result = result  # as it stands once they are saved
        self.statement = statement  # for the user, if any is due
        self.snapshot = ""  # its id
        self.waived: list[Finding] = []  # what `on_loss` lets through
        self.withheld: set[str] = set()  # the files that must never be copied


def protect(result: Judgement, command: str, can_ask: bool) -> Protection:
    """Never raises."""
    protection = Protection(result)
    try:
        _protect(protection, result, command, can_ask)
    except Exception as error:
        protection.statement = printable(f"{NOTHING}: {cause_of(error)}.")
    return protection


def _protect(protection: Protection, result: Judgement, command: str, can_ask: bool) -> None:
    from safeshell.undo.stakes import Stakes  # lazy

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
    from safeshell.undo.save import save  # lazy

    snapshot, unread = save(stakes, config, command, deadline)
    protection.snapshot = snapshot.id if snapshot.items else ""
    saved = f"Saved first: {summary(snapshot.items)}."
    if unread or not stakes.is_whole:
        gap = f"Can't read {unread[0]}." if unread else withheld
        protection.statement = printable(f"{saved} `safeshell undo` brings back only that, not the rest. {gap}".strip())
    elif passes:
        protection.waived = result.findings
        protection.result = Result([], result.parsed)
    else:
        protection.statement = f"{saved} This can be undone with `safeshell undo`."
