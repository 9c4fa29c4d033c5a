"""`safeshell replay`."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import click

from safeshell.agents.protocols import FILE_TOOLS, SHELL_TOOLS
from safeshell.api import judge
from safeshell.cli.inputs import Guard, with_guard
from safeshell.cli.log import Entry, since_option, summarise, tally
from safeshell.cli.output import badge, brief, counted, paint, warn
from safeshell.host import Host
from safeshell.known.redact import redact
from safeshell.world.requests import FileTool, ShellCommand

# Each tool that the hook judges, and the argument that stands for a call of it.
SUBJECTS = dict.fromkeys(SHELL_TOOLS, "command") | FILE_TOOLS | {"Grep": "pattern"}


class Call(NamedTuple):
    time: str
    project: str
    cwd: str
    tool: str
    subject: str
    arguments: dict[str, Any]


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@since_option
@click.option("-n", "--last", type=click.IntRange(0), default=20, show_default=True, help="Stops to show; 0 for all.")
@click.option("--json", "as_json", is_flag=True, help="Print every stop as a JSON line.")
@with_guard
def replay(guard: Guard, paths: tuple[Path, ...], since: str | None, last: int, as_json: bool) -> None:
    """See what would have been stopped in your past work.

    PATHS are Claude Code transcripts or folders of them; the default is all of yours. Nothing is run or written.

    \b
    Examples:
      safeshell replay --since 30d
      safeshell replay --profile strict
    """
    if guard.file:
        guard.config()
    paths = paths or (Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude", "projects"),)
    files = [file for path in paths for file in ([path] if path.is_file() else sorted(path.rglob("*.jsonl")))]
    if not files:
        raise click.ClickException(paint(f"No transcripts in {', '.join(map(str, paths))}. Name a file or a folder."))
    # A resumed session repeats the earlier calls, under the same ids.
    calls = {id: call for file in files for id, call in _calls(file) if call.time >= (since or "")}
    ordered = sorted(calls.values(), key=lambda call: call.time)
    with click.progressbar(ordered, label="Judging", file=sys.stderr, hidden=not sys.stderr.isatty()) as progress:
        entries = [_judge(guard, call) for call in progress]
    stops = [entry for entry in entries if entry["verdict"] != "allow"]
    for line in map(json.dumps, stops) if as_json else _report(stops[-last:], len(stops)):
        click.echo(line)
    click.echo(summarise(tally(entries)), err=as_json)
    warn([f"From {counted(len(files), 'transcript')}, judged against the files as they are now, not as they were."])


def _calls(transcript: Path) -> Iterator[tuple[str, Call]]:
    """The format is the client's own, so whatever has another shape is passed over."""
    project = ""
    with transcript.open("rb") as lines:
        for line in lines:
            if project and b'"tool_use"' not in line:
                continue
            with suppress(ValueError, TypeError, KeyError):
                event = json.loads(line)
                cwd = os.fspath(event["cwd"])
                project = project or cwd
                for use in event["message"]["content"]:
                    if use["type"] == "tool_use" and (key := SUBJECTS.get(use["name"])) in use["input"]:
                        when, subject = str(event.get("timestamp", "")), str(use["input"][key])
                        yield str(use["id"]), Call(when, project, cwd, use["name"], subject, use["input"])


def _judge(guard: Guard, call: Call) -> Entry:
    host = Host(call.cwd, workspace=[call.project])
    config = guard.config(host, lenient=True)
    request = ShellCommand(call.subject) if call.tool in SHELL_TOOLS else FileTool(call.tool, call.arguments)
    result = judge(request, host, config)
    entry = {"time": call.time, "cwd": call.cwd, "tool": call.tool, "verdict": result.verdict}
    rules = list(dict.fromkeys(finding.rule for finding in result.findings))
    texts = {"command": redact(call.subject), "reason": redact(result.findings[0].reason)} if rules else {}
    return {**entry, "rules": rules, **texts}


def _report(shown: list[Entry], stops: int) -> Iterable[str]:
    for entry in shown:
        tool = "" if entry["tool"] in SHELL_TOOLS else entry["tool"] + " "
        where = paint(f"{entry['time'][:10]} {entry['cwd']}", dim=True)
        yield f"{badge(entry['verdict'])}  {paint(entry['rules'][0], bold=True)}  {where}"
        yield f"  {tool}{brief(entry['command'])}\n  {paint(entry['reason'])}\n"
    if len(shown) < stops:
        yield f"These are the last {len(shown):,} of {stops:,} stops. For all of them: -n 0\n"
