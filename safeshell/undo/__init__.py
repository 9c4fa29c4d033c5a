"""Saves what a command would lose before it runs, and says what that achieved."""

from __future__ import annotations

import time

from safeshell.base.limits import LimitError, UnanswerableError
from safeshell.base.verdict import Result, printable
from safeshell.undo.stakes import Stakes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.trace import Judgement

SECONDS = 8.0  # for saving, which with the analysis must stay well short of the hook's own deadline
NOTHING = "Nothing was saved, so `safeshell undo` can't undo this"


def protect(result: Judgement, command: str, can_ask: bool) -> tuple[Result, str]:
    """The result as it stands once the loss is saved, and a line for the user, if any is due. Never raises."""
    trace = result.trace
    deadline = time.monotonic() + SECONDS
    try:
        stakes = Stakes(trace, result.findings)
        waived = trace.config.on_loss == "snapshot" and stakes.is_waivable
        if result.findings and not can_ask and not waived:  # It is refused.
            return result, ""
        never = "Shredded files and credentials outside the project are never saved." if stakes.withheld else ""
        if not stakes.files and not stakes.in_git:
            return result, "" if stakes.is_whole else f"{NOTHING}. {never}".strip()
        from safeshell.undo.save import save, summary  # lazy

        snapshot, unread = save(stakes, trace.config, command, deadline)
    except (OSError, LimitError, UnanswerableError) as error:
        return result, printable(f"{NOTHING}: {getattr(error, 'strerror', None) or error}.")
    except Exception as error:
        return result, printable(f"{NOTHING}: safeshell failed with {error!r}.")
    saved = f"Saved first: {summary(snapshot['items'])}."
    if unread or not stakes.is_whole:
        gaps = f"Can't read {unread[0]}." if unread else never
        return result, printable(f"{saved} `safeshell undo` brings back only that, not the rest. {gaps}".strip())
    if waived or not result.findings:
        return Result([], result.parsed), ""
    return result, f"{saved} This can be undone with `safeshell undo`."
