"""`safeshell undo --list`."""

from collections.abc import Sequence
from itertools import groupby
from typing import Literal, NamedTuple

import click

from safeshell.cli.output import counted, paint, warn
from safeshell.cli.undo.preview import heading, name_of
from safeshell.undo.choosing import is_below
from safeshell.undo.compare import differing
from safeshell.undo.harm import harm_of, is_scratch
from safeshell.undo.items import File, Item, summary
from safeshell.undo.snapshots import Snapshot
from safeshell.undo.story import Story, Version

State = Literal["ran", "edit", "not run", "restored", "between", "undo", "redo"]
ORDINARY = ("edit", "between")
SHOWN_IN_A_ROW = 2  # of the ordinary changes between two losses
NAMED = 3  # items in a line
SHORT_SESSION = 8  # characters


class Row(NamedTuple):
    snapshot: Snapshot
    items: list[Item]
    lost: list[Item]  # those of them that its call lost
    state: State


def show(story: Story, snapshots: Sequence[Snapshot], paths: Sequence[str], everywhere: bool) -> None:
    """The latest first. Unless paths are named, a run of ordinary changes is cut short."""
    rows = []
    for snapshot in snapshots:
        if items := [item for item in snapshot.items if is_below(item, paths)]:
            rows.append(_row(story, snapshot, items))
    for is_ordinary, run in groupby(rows, key=lambda row: row.state in ORDINARY and not paths):
        alike = list(run)
        shown = alike[:SHOWN_IN_A_ROW] if is_ordinary else alike
        for row in shown:
            click.echo(_line(story, row))
        if hidden := len(alike) - len(shown):
            click.echo(paint(f"  and {counted(hidden, 'more edit')}: see --list PATH", dim=True))
    if not rows:
        warn(["No snapshots." if everywhere else "No snapshots here. For those of every project, add --all."])


def _row(story: Story, snapshot: Snapshot, items: list[Item]) -> Row:
    harm = harm_of(story, snapshot)
    all_lost = set(harm.lost)
    lost = [item for item in items if item in all_lost]
    return Row(snapshot, items, lost, _state(story, snapshot, items, lost, has_edits=bool(harm.edited)))


def _state(story: Story, snapshot: Snapshot, items: Sequence[Item], lost: Sequence[Item], has_edits: bool) -> State:
    if snapshot.is_undoing:
        return "redo" if snapshot.outcome == "redo" else "undo"
    if all(story.is_taken_back(Version(snapshot, item)) for item in lost or items):
        return "restored"
    if snapshot.outcome == "between":
        return "between"
    if lost and (snapshot.outcome == "ran" or snapshot.lost or differing(snapshot, lost)):
        return "ran"
    return "edit" if has_edits and snapshot.outcome != "awaited" else "not run"


def _contents(story: Story, row: Row) -> str:
    """Of a loss, only what was lost."""
    items = row.items
    verb = ""
    if row.state == "ran":
        items = row.lost
        verb = "discarded its own " if is_scratch(row.snapshot, items) else "lost "
    named = [item for item in items if item.kind != "dir"] or items
    names = ", ".join([name_of(story.host, item) for item in named[:NAMED]])
    return f"{verb}{summary(items)}: {names}{', …' if len(named) > NAMED else ''}"


def _line(story: Story, row: Row) -> str:
    notes = [_contents(story, row)]
    if not all(story.is_stored(item.digest) for item in row.items if isinstance(item, File)):
        notes.append("dropped to make room")
    if row.snapshot.session:  # Some clients begin their ids with the time, so the end tells them apart.
        notes.append(f"session {row.snapshot.session[-SHORT_SESSION:]}")
    contents = paint(f"({'; '.join(notes)})", dim=True)
    return f"{heading(row.snapshot, f'{row.state:8}  ')}  {contents}"
