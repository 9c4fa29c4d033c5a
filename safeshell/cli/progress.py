"""A progress bar for whatever may take long."""

import sys
import time
from collections.abc import Collection, Iterator
from typing import TypeVar

import click

PATIENCE = 0.5  # seconds; work that is done sooner shows nothing

Step = TypeVar("Step")


def progress(steps: Collection[Step], label: str) -> Iterator[Step]:
    """Yields each step. If they take a while, and standard error is a terminal, a bar there counts them."""
    is_watched = sys.stderr.isatty()
    show_from = time.monotonic() + PATIENCE
    with click.progressbar(steps, label=label, file=sys.stderr, show_pos=True, show_eta=False, hidden=True) as bar:
        for step in bar:
            yield step
            bar.hidden = not is_watched or time.monotonic() < show_from
