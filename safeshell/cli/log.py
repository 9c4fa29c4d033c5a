"""`safeshell log`."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import NotRequired

import click

from safeshell.agents import audit
from safeshell.base.verdict import SEVERITY
from safeshell.cli.history import PastCall, since_option, summarise, tally
from safeshell.cli.output import badge, brief, paint, warn
from safeshell.host import Host


class Entry(PastCall):
    """A line of the log."""

    session: str
    waived: NotRequired[list[str]]  # the rules that `on_loss` let through
    allowed: NotRequired[list[str]]  # those that the user has said yes to
    allowed_by: NotRequired[list[str]]
    event: NotRequired[str]  # if it is not a call, but a step such as `safeshell pause`


@cache
def _lies_in(cwd: str, folder: str) -> bool:
    return Path(cwd).resolve().is_relative_to(folder)


SHOWN = 20  # lines of text, unless -n is given
FIELDS = {"time": str, "session": str, "cwd": str, "tool": str, "command": str, "verdict": str, "rules": list}
VERDICTS = {"stop": ("ask", "deny")}  # that a word stands for
LISTS = ("rules", "waived", "allowed", "allowed_by")  # the fields that are lists of text
# Each option that narrows the log, and whether an entry passes it.
FILTERS: dict[str, Callable[[Entry, str], bool]] = {
    "since": lambda entry, start: entry["time"] >= start,
    "verdict": lambda entry, verdict: "event" not in entry and entry["verdict"] in VERDICTS.get(verdict, (verdict,)),
    "rule": lambda entry, start: any(rule.startswith(start) for rule in _all_rules(entry)),
    "session": lambda entry, start: entry["session"].startswith(start),
    "tool": lambda entry, start: entry["tool"].lower().startswith(start.lower()),
    "cwd": lambda entry, folder: _lies_in(entry["cwd"], folder),
    "grep": lambda entry, text: text.lower() in entry["command"].lower(),
}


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
    """Show the judged calls, grants and pauses, the latest last.

    \b
    Examples:
      safeshell log --verdict stop --since 7d
      safeshell log --cwd . --rule git
      safeshell log --summary
    """
    host = Host()
    tests = [(FILTERS[name], wanted) for name, wanted in filters.items() if wanted]
    entries = (entry for entry in _latest_first(host) if all(test(entry, wanted) for test, wanted in tests))
    if summary:
        totals = tally([entry for entry in entries if "event" not in entry][::-1])
        click.echo(json.dumps(totals) if as_json else summarise(totals))
        return
    if last is None:
        last = 0 if as_json else SHOWN
    shown = [entry for _, entry in zip(range(last), entries, strict=False)] if last else entries
    lines = [json.dumps(entry) if as_json else _line(entry) for entry in shown]
    if lines:
        click.echo("\n".join(reversed(lines)))
    else:
        _, current_file = audit.files(host)
        warn([f"No matching calls in {current_file}"])


def _latest_first(host: Host) -> Iterator[Entry]:
    """Lines that are damaged, or of another format, are passed over."""
    for path in reversed(audit.files(host)):
        text = host.read(path, -1) or ""
        for line in reversed(text.split("\n")):
            with suppress(ValueError, TypeError, KeyError):
                yield _entry(line)


def _entry(line: str) -> Entry:
    """Raises ValueError, TypeError or KeyError unless every field can be relied on."""
    fields = json.loads(line)
    if fields["v"] != audit.FORMAT or not all(isinstance(fields[key], kind) for key, kind in FIELDS.items()):
        raise ValueError("not of this format")
    entry: Entry = fields
    lists = [fields.get(key, []) for key in LISTS]
    if not all(isinstance(items, list) and all(isinstance(item, str) for item in items) for items in lists):
        raise ValueError("not a list of text")
    datetime.fromisoformat(entry["time"])
    return entry


def _all_rules(entry: Entry) -> list[str]:
    return [*entry["rules"], *entry.get("waived", ()), *entry.get("allowed", ())]


def _line(entry: Entry) -> str:
    when = paint(f"{datetime.fromisoformat(entry['time']).astimezone():%Y-%m-%d %H:%M:%S}", dim=True)
    tool = "" if entry["tool"] == "Bash" else paint(entry["tool"], bold=True) + " "
    notes = [*entry["rules"], *[f"{rule} waived: saved first" for rule in entry.get("waived", ())]]
    if allowed := entry.get("allowed"):
        notes.append(f"{', '.join(allowed)} allowed by {', '.join(entry.get('allowed_by', ()))}")
    rules = paint("".join(f"  [{note}]" for note in notes), dim=True)
    verdict = "user" if "event" in entry else entry["verdict"]
    return f"{when}  {badge(verdict, aligned=True)}  {tool}{brief(entry['command'])}{rules}"
