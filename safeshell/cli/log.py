"""`safeshell log`."""

import json
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from safeshell.agents import audit
from safeshell.base.verdict import SEVERITY
from safeshell.cli.output import badge, brief, counted, paint, warn
from safeshell.host import Host

Entry = dict[str, Any]
SECONDS = {"m": 60, "h": 3_600, "d": 86_400, "w": 604_800}
FIELDS = {"time": str, "session": str, "cwd": str, "tool": str, "command": str, "verdict": str, "rules": list}
FILTERS: dict[str, Callable[[Entry, str], bool]] = {
    "since": lambda entry, start: entry["time"] >= start,
    "verdict": lambda entry, verdict: entry["verdict"] in (("ask", "deny") if verdict == "stop" else (verdict,)),
    "rule": lambda entry, start: any(rule.startswith(start) for rule in entry["rules"]),
    "session": lambda entry, start: entry["session"].startswith(start),
    "tool": lambda entry, start: entry["tool"].lower().startswith(start.lower()),
    "cwd": lambda entry, folder: Path(entry["cwd"]).resolve().is_relative_to(folder),
    "grep": lambda entry, text: text.lower() in entry["command"].lower(),
}


def moment(text: str) -> str:
    """An age or a local date, spelt as logs and transcripts spell a time, so that the two compare as text."""
    try:
        age = re.fullmatch(r"(\d{1,6})([mhdw])", text.lower())
        when = time.time() - int(age[1]) * SECONDS[age[2]] if age else datetime.fromisoformat(text).timestamp()
    except ValueError:
        raise click.BadParameter("give an age such as 30m, 12h, 7d or 2w, or a date such as 2026-03-31.") from None
    return time.strftime(audit.TIME, time.gmtime(max(when, 0)))


since_option = click.option("--since", type=moment, metavar="WHEN", help="An age such as 12h or 7d, or a date.")


@click.command()
@since_option
@click.option("--verdict", type=click.Choice([*SEVERITY, "stop"], case_sensitive=False), help="stop is ask or deny.")
@click.option("--rule", default="", metavar="ID", help="A rule's id, or the start of one.")
@click.option("--session", default="", metavar="ID", help="A session's id, or the start of one.")
@click.option("--tool", default="", metavar="NAME", help="A tool's name, or the start of one.")
@click.option("--cwd", type=click.Path(resolve_path=True), help="Calls made in or below this folder.")
@click.option("--grep", default="", metavar="TEXT", help="Commands that contain this text.")
@click.option("-n", "--last", type=click.IntRange(0), help="How many to show; 0 for all.  [default: 20; all as JSON]")
@click.option("--summary", is_flag=True, help="Count the calls by verdict and by rule.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON lines.")
def log(last: int | None, summary: bool, as_json: bool, **filters: str | None) -> None:
    """Show the calls that the hook has judged, the latest last.

    \b
    Examples:
      safeshell log --verdict stop --since 7d
      safeshell log --cwd . --rule git
      safeshell log --summary
    """
    host = Host()
    tests = [(FILTERS[name], wanted) for name, wanted in filters.items() if wanted]
    entries = [entry for entry in _entries(host) if all(test(entry, wanted) for test, wanted in tests)]
    if summary:
        totals = tally(entries)
        click.echo(json.dumps(totals) if as_json else summarise(totals))
    elif not entries:
        warn([f"No matching calls in {audit.files(host)[1]}"])
    else:
        if last is None:
            last = 0 if as_json else 20
        for entry in entries[-last:]:
            click.echo(json.dumps(entry) if as_json else _line(entry))


def _entries(host: Host) -> Iterator[Entry]:
    """Lines that are damaged, or of another format, are passed over."""
    for line in "\n".join(host.read(path, -1) or "" for path in audit.files(host)).split("\n"):
        with suppress(ValueError, TypeError, KeyError):
            entry = json.loads(line)
            if entry["v"] == audit.FORMAT and all(isinstance(entry[key], kind) for key, kind in FIELDS.items()):
                datetime.fromisoformat(entry["time"])
                yield entry


def _line(entry: Entry) -> str:
    when = paint(f"{datetime.fromisoformat(entry['time']).astimezone():%Y-%m-%d %H:%M:%S}", dim=True)
    tool = "" if entry["tool"] == "Bash" else paint(entry["tool"], bold=True) + " "
    rules = paint("".join(f"  [{rule}]" for rule in entry["rules"]), dim=True)
    return f"{when}  {badge(entry['verdict'], 5)}  {tool}{brief(entry['command'])}{rules}"


def tally(entries: Sequence[Entry]) -> dict[str, Any]:
    verdicts = dict.fromkeys(SEVERITY, 0) | Counter(entry["verdict"] for entry in entries)
    rules = Counter(rule for entry in entries for rule in entry["rules"])
    return {"calls": len(entries), "verdicts": verdicts, "rules": dict(rules.most_common())}


def summarise(totals: dict[str, Any]) -> str:
    calls = totals["calls"]
    verdicts = [f"{n:8,}  {badge(verdict, 5)} {n / (calls or 1):7.1%}" for verdict, n in totals["verdicts"].items()]
    rules = [f"{n:8,}  {paint(rule)}" for rule, n in totals["rules"].items()]
    return "\n".join([counted(calls, "call"), *verdicts, *(["By rule", *rules] if rules else [])])
