"""A moment in the past, as people type it."""

import re
import time
from datetime import datetime, timedelta

import click

from safeshell.cli.times import SECONDS

SPAN = re.compile(r"(\d{1,9}(?:\.\d+)?) ?(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)(?![a-z]) ?")
CLOCK = re.compile(r"(\d?\d):(\d\d)(?::(\d\d))?")


def read_moment(_context: click.Context, _option: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    try:
        moment = moment_of(text, time.time())
    except (ValueError, OverflowError):
        raise click.BadParameter(f"{text!r} is not like 10m, 2h, 14:30, 2027-01-31 or '2027-01-31 14:30'.") from None
    if moment > time.time():
        raise click.BadParameter(f"{text!r} is in the future.")
    return moment


def moment_of(text: str, now: float) -> float:
    """In seconds since 1970. A time of day is the last that there was. Raises ValueError."""
    words = text.strip().lower().removesuffix(" ago")
    if words and not SPAN.sub("", words):
        return now - sum(float(number) * SECONDS[unit[0]] for number, unit in SPAN.findall(words))
    if clock := CLOCK.fullmatch(words):
        hour, minute, second = map(int, clock.groups("0"))
        today = datetime.fromtimestamp(now).replace(hour=hour, minute=minute, second=second, microsecond=0)
        return (today if today.timestamp() <= now else today - timedelta(days=1)).timestamp()
    return datetime.fromisoformat(text.strip()).timestamp()
