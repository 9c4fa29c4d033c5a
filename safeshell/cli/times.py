"""Lengths of time and moments in the past, as people type them."""

import re
from datetime import datetime, timedelta

SECONDS = {"s": 1, "m": 60, "h": 3_600, "d": 86_400, "w": 604_800}  # in each unit, by its first letter
SPAN = re.compile(r"(\d{1,9}(?:\.\d+)?) ?(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)(?![a-z]) ?")
CLOCK = re.compile(r"(\d?\d):(\d\d)(?::(\d\d))?")


def seconds_in(text: str) -> float | None:
    """Of a length such as `90s`, `1h30m` or `2 days`. None if the text is not one."""
    words = text.strip().lower()
    if not words or SPAN.sub("", words):
        return None
    return sum(float(number) * SECONDS[unit[0]] for number, unit in SPAN.findall(words))


def moment_of(text: str, now: float) -> float:
    """In seconds since 1970. A time of day is the last that there was. Raises ValueError."""
    words = text.strip().lower().removesuffix(" ago")
    if (age := seconds_in(words)) is not None:
        return now - age
    if clock := CLOCK.fullmatch(words):
        hour, minute, second = map(int, clock.groups("0"))
        today = datetime.fromtimestamp(now).replace(hour=hour, minute=minute, second=second, microsecond=0)
        return (today if today.timestamp() <= now else today - timedelta(days=1)).timestamp()
    return datetime.fromisoformat(text.strip()).timestamp()
