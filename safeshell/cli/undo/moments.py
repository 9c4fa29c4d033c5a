"""A moment in the past, as people type it."""

import time

import click

from safeshell.cli.times import moment_of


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
