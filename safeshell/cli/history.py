"""What `log` and `replay` share: the `--since` option, and the totals of past calls."""

import time
from collections import Counter
from collections.abc import Sequence
from typing import TypedDict

import click

from safeshell.agents import audit
from safeshell.base.verdict import SEVERITY
from safeshell.cli.output import badge, counted, paint
from safeshell.cli.times import moment_of


class PastCall(TypedDict):
    """The fields that both commands print as JSON."""

    time: str
    cwd: str
    tool: str
    verdict: str
    rules: list[str]
    command: str


class Totals(TypedDict):
    calls: int
    verdicts: dict[str, int]
    rules: dict[str, int]


def moment(text: str) -> str:
    """An age or a local date, spelt as logs and transcripts spell a time, so that the two compare as text."""
    try:
        when = moment_of(text, time.time())
    except (ValueError, OverflowError):
        raise click.BadParameter("give an age such as 30m, 12h, 7d or 2w, or a date such as 2026-03-31.") from None
    return time.strftime(audit.TIME, time.gmtime(max(when, 0)))


since_option = click.option("--since", type=moment, metavar="WHEN", help="An age such as 12h or 7d, or a date.")


def tally(calls: Sequence[PastCall]) -> Totals:
    verdicts = dict.fromkeys(SEVERITY, 0) | Counter(call["verdict"] for call in calls)
    rules = Counter(rule for call in calls for rule in call["rules"])
    return Totals(calls=len(calls), verdicts=verdicts, rules=dict(rules.most_common()))


def summarise(totals: Totals) -> str:
    lines = [counted(totals["calls"], "call")]
    for verdict, count in totals["verdicts"].items():
        share = count / totals["calls"] if count else 0
        lines.append(f"{count:8,}  {badge(verdict, aligned=True)} {share:7.1%}")
    if totals["rules"]:
        lines.append("By rule")
        lines += [f"{count:8,}  {paint(rule)}" for rule, count in totals["rules"].items()]
    return "\n".join(lines)
