"""The doctor's account of what is protected here: what the net covers, and what has been turned off."""

from __future__ import annotations

from typing import TYPE_CHECKING

from safeshell.base.limits import LimitError, UnanswerableError, cause_of
from safeshell.config.loosened import loosened
from safeshell.install.doctor import Line
from safeshell.net.coverage import coverage_of
from safeshell.undo.store import MB

if TYPE_CHECKING:
    from safeshell.config import Config
    from safeshell.host import Host

NAMED = 5  # paths for each gap
BEYOND = "Outside the project, only a loss that is foreseen is saved. Remote data is never saved."


def of_net(host: Host, config: Config) -> list[Line]:
    if not config.undo:
        return [Line("note", "undo is off, so it covers nothing.")]
    if not host.project:
        return [Line("note", f"There is no project here, so no checkpoint is taken. {BEYOND}")]
    try:
        coverage = coverage_of(host, config)
    except (OSError, LimitError, UnanswerableError) as error:
        return [Line("note", f"No checkpoint can be taken of {host.project}: {cause_of(error)}.")]
    amount = f"files: {coverage.files:,}; {coverage.size / MB:,.1f} MB"
    lines = [Line("ok", f"covers what git can't bring back in {host.project} ({amount}). {BEYOND}")]
    for reason, paths in coverage.gaps.items():
        more = f" and {len(paths) - NAMED:,} more" if len(paths) > NAMED else ""
        lines.append(Line("note", f"Not covered: {', '.join(paths[:NAMED])}{more} ({reason})."))
    return lines


def of_settings(host: Host, config: Config) -> list[Line]:
    """These are the user's choices, so none is a failure."""
    return [Line("note", text) for text in loosened(host, config)] or [Line("ok", "none is turned off")]
