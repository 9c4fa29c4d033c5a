"""`safeshell replay`."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from safeshell.agents.protocols import SHELL_TOOLS
from safeshell.api import judge
from safeshell.base.verdict import Result
from safeshell.cli import hindsight
from safeshell.cli.history import PastCall, since_option, summarise, tally
from safeshell.cli.inputs import Checker, with_checker
from safeshell.cli.output import badge, brief, counted, paint, warn
from safeshell.cli.progress import progress
from safeshell.cli.transcripts import ToolUse, uses_in
from safeshell.host import Host
from safeshell.host.known_values import known_to
from safeshell.install.registration import user_folder
from safeshell.known.clients import CLAUDE
from safeshell.known.redact import redact
from safeshell.world.requests import FileTool, ShellCommand, shell_of


class Replayed(PastCall):
    """Its `command` and `reason` are empty unless it is a stop."""

    reason: str
    uncertain: bool  # whether the verdict rests on what the files were like then


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, readable=False, path_type=Path))
@since_option
@click.option("-n", "--last", type=click.IntRange(0), default=20, show_default=True, help="Stops to show; 0 for all.")
@click.option("--json", "as_json", is_flag=True, help="Print every stop as a JSON line.")
@with_checker
def replay(checker: Checker, paths: tuple[Path, ...], since: str | None, last: int, as_json: bool) -> None:
    """See what would have been stopped in your past work.

    PATHS are Claude Code transcripts or folders of them; the default is all of yours. Nothing is run or written.

    \b
    Examples:
      safeshell replay --since 30d
      safeshell replay --profile strict
    """
    if checker.file:
        checker.check_config()
    transcripts = _transcripts(paths or [_default_folder()])
    uses, unread = _read(transcripts, since or "")
    warn(unread)
    if len(unread) == len(transcripts):
        raise click.ClickException("No transcript could be read.")
    calls = [_judge(checker, use) for use in progress(uses, "Judging calls")]
    stops = [call for call in calls if call["verdict"] != "allow"]
    lines = map(json.dumps, stops) if as_json else _report(stops, last)
    for line in lines:
        click.echo(line)
    click.echo(summarise(tally(calls)), err=as_json)
    source = counted(len(transcripts) - len(unread), "transcript")
    doubts = [call["verdict"] for call in calls if call["uncertain"]]
    passes = doubts.count("allow")
    notes = [f"From {source}, judged against the files as they are now. Replay can't know how they were then."]
    if doubts:
        notes.append(
            f"So {counted(len(doubts) - passes, 'stop')} might have passed, and {counted(passes, 'other call')} that"
            " removed files or edits might have been stopped."
        )
    warn(notes)


def _default_folder() -> Path:
    return user_folder(CLAUDE.folder) / "projects"


def _transcripts(paths: Sequence[Path]) -> list[Path]:
    files = []
    for path in paths:
        files += sorted(path.rglob("*.jsonl")) if path.is_dir() else [path]
    if not files:
        raise click.ClickException(paint(f"No transcripts in {', '.join(map(str, paths))}. Name a file or a folder."))
    return files


def _read(transcripts: Sequence[Path], since: str) -> tuple[list[ToolUse], list[str]]:
    """Their calls, the oldest first, and a line about each transcript that can't be read."""
    by_id: dict[str, ToolUse] = {}  # A resumed session repeats the earlier calls, under the same ids.
    unread = []
    for transcript in progress(transcripts, "Reading transcripts"):
        try:
            by_id |= {use.id: use for use in uses_in(transcript) if use.time >= since}
        except OSError as error:
            unread.append(f"Left out {transcript}: {error.strerror}.")
    return sorted(by_id.values(), key=lambda use: use.time), unread


def _judge(checker: Checker, use: ToolUse) -> Replayed:
    host = Host(use.cwd, workspace=[use.project])
    request = (
        ShellCommand(use.subject, shell=shell_of(use.tool))
        if use.tool in SHELL_TOOLS
        else FileTool(use.tool, use.arguments)
    )
    config = checker.config(host, lenient=True)
    config.drop_personal_consent()
    judgement = judge(request, host, config)
    trace = judgement.trace
    result = Result([one for one in judgement.findings if not hindsight.is_own_work(one, use.turn, trace)])
    if result.findings:
        is_uncertain = all(finding.rule in hindsight.BY_STATE for finding in result.findings)
    else:
        is_uncertain = not judgement.findings and not judgement.allowed and hindsight.may_have_lost(use.turn, trace)
    hindsight.note_made(use, trace)
    return Replayed(
        time=use.time,
        cwd=use.cwd,
        tool=use.tool,
        verdict=result.verdict,
        rules=list(dict.fromkeys(finding.rule for finding in result.findings)),
        command=known_to(host).removed_from(redact(use.subject)) if result.findings else "",
        reason=result.findings[0].reason if result.findings else "",
        uncertain=is_uncertain,
    )


def _report(stops: Sequence[Replayed], last: int) -> Iterator[str]:
    shown = stops[-last:] if last else stops
    for stop in shown:
        tool = "" if stop["tool"] in SHELL_TOOLS else stop["tool"] + " "
        date, _, _ = stop["time"].partition("T")
        where = paint(f"{date} {stop['cwd']}", dim=True)
        yield f"{badge(stop['verdict'])}  {paint(stop['rules'][0], bold=True)}  {where}"
        yield f"  {tool}{brief(stop['command'])}\n  {paint(stop['reason'])}\n"
    if len(shown) < len(stops):
        yield f"These are the last {len(shown):,} of {len(stops):,} stops. For all of them: -n 0\n"
