"""Every protection that is turned off or loosened, in words."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING

from safeshell.base.verdict import SEVERITY, printable
from safeshell.config.floor import UNDO_LIMITS
from safeshell.config.schema import DEFAULTS, by_key
from safeshell.host import grants
from safeshell.known.redact import redact
from safeshell.known.rules import RULES

if TYPE_CHECKING:
    from collections.abc import Iterator

    from safeshell.config import Config
    from safeshell.host import Host
    from safeshell.host.grants import Grant

NAMED = 5  # targets of a grant


def loosened(host: Host, config: Config) -> list[str]:
    """A sentence for each, about the host's project. Empty where the defaults hold, or stricter settings."""
    return [printable(line) for line in (*_in_settings(config), *_by_consent(host, config))]


def _in_settings(config: Config) -> Iterator[str]:
    for rule, verdict in config.rules.items():
        usual = RULES[rule].verdict_in(config.profile)
        if SEVERITY[verdict] < SEVERITY[usual]:
            yield f'The rule {rule} is set to "{verdict}", and its default is "{usual}".'
    if not config.undo:
        yield "undo is off, so nothing is saved."
    for key, value in by_key(config).items():
        default = DEFAULTS[key]
        if key in UNDO_LIMITS and isinstance(value, int) and isinstance(default, int) and value < default:
            yield f"{key} is {value:,}, and its default is {default:,}."
    if not config.audit:
        yield "audit is off, so nothing is logged."
    if config.on_loss == "snapshot":
        yield 'on_loss is "snapshot", so a loss that has been saved passes unasked.'
    if config.approve == "read-only":
        yield 'approve is "read-only", so commands that only read skip the client\'s prompt.'
    if config.disposable_paths:
        yield f"These disposable_paths may be deleted freely: {', '.join(config.disposable_paths)}."
    for entry in config.allow:
        yield f"An [[allow]] entry lets {entry.rule} through for {redact(entry.command) or ', '.join(entry.paths)}."
    if config.lapsed:
        yield config.lapsed


def _by_consent(host: Host, config: Config) -> Iterator[str]:
    consent = grants.load(host)
    if config.may_allow:
        for grant in grants.unused(consent):
            yield f"Grant {grant['id']} allows {describe(grant)}. To end it: safeshell allow --revoke {grant['id']}"
    if config.may_pause and consent["paused_until"]:
        yield f"Asks are paused until {clock(consent['paused_until'])}. To end that: safeshell resume"


def describe(grant: Grant) -> str:
    """What it lets through, and for how long."""
    targets = [f"{target['rule']} on {target['shown']}" for target in grant["targets"]]
    more = [f"and {len(targets) - NAMED:,} more"] if len(targets) > NAMED else []
    once = ["once"] if grant["is_once"] else []
    until = [f"until {clock(grant['until'])}"] if grant["until"] else []
    return ", ".join([*targets[:NAMED], *more, *once, *until])


def clock(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds).astimezone():%Y-%m-%d %H:%M}"
