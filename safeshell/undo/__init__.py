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
WITHHELD = "Shredded files and credentials outside the project are never saved."


def protect(result: Judgement, command: str, can_ask: bool) -> tuple[Result, str]:
    """The result as it stands once the loss is saved, and a line for the user, if any is due. Never raises."""
    try:
        return _protect(result, command, can_ask)
    except OSError as error:
        cause = error.strerror or str(error)
    except (LimitError, UnanswerableError) as error:
        cause = str(error)
    except Exception as error:
        cause = f"safeshell failed with {error!r}"
    return result, printable(f"{NOTHING}: {cause}.")


def _protect(result: Judgement, command: str, can_ask: bool) -> tuple[Result, str]:
    deadline = time.monotonic() + SECONDS
    config = result.trace.config
    stakes = Stakes(result.trace, result.findings)
    is_waived = config.on_loss == "snapshot" and stakes.is_waivable
    passes = is_waived or not result.findings
    if not passes and not can_ask:  # It is refused, so nothing will be lost.
        return result, ""
    withheld = WITHHELD if stakes.withheld else ""
    if not stakes.files and not stakes.in_git:
        return result, "" if stakes.is_whole else f"{NOTHING}. {withheld}".strip()

    from safeshell.undo.items import summary  # lazy
    from safeshell.undo.save import save  # lazy

    items, unread = save(stakes, config, command, deadline)
    saved = f"Saved first: {summary(items)}."
    if unread or not stakes.is_whole:
        gap = f"Can't read {unread[0]}." if unread else withheld
        return result, printable(f"{saved} `safeshell undo` brings back only that, not the rest. {gap}".strip())
    if passes:
        return Result([], result.parsed), ""
    return result, f"{saved} This can be undone with `safeshell undo`."
