"""`safeshell undo`."""

from __future__ import annotations

import os
import time
from typing import TYPE_CHECKING

import click

from safeshell.base.paths import child, relative, within
from safeshell.cli.output import brief, counted, paint, warn
from safeshell.host import Host
from safeshell.undo.restore import has_run, key, pending, place, restore
from safeshell.undo.save import summary
from safeshell.undo.store import Store

if TYPE_CHECKING:
    from safeshell.undo.store import Item, Snapshot

SHOWN = 40  # items named before asking


@click.command()
@click.argument("words", nargs=-1, metavar="[ID] [PATH]...", type=click.Path(readable=False))
@click.option("-y", "--yes", is_flag=True, help="Don't ask for confirmation.")
@click.option("--to", type=click.Path(file_okay=False, resolve_path=True), help="Put the files in this folder instead.")
@click.option("--list", "listing", is_flag=True, help="List this project's snapshots, the latest first.")
@click.option("--all", "everywhere", is_flag=True, help="Take in the snapshots of every project.")
@click.option("--purge", is_flag=True, help="Delete every snapshot of every project.")
def undo(words: tuple[str, ...], yes: bool, to: str | None, listing: bool, everywhere: bool, purge: bool) -> None:
    """Bring back what a command lost.

    It comes from the snapshot that the hook took before the command ran.

    \b
    Examples:
      safeshell undo                       the latest loss in this project
      safeshell undo notes/ideas.md        the latest loss of that file
      safeshell undo 3fa9c1d2 --to /tmp/x  a snapshot from --list, restored elsewhere
    """
    host = Host()
    store = Store(host)
    if purge:
        if words or to or listing:
            raise click.UsageError("--purge empties the whole store, so it takes no ID, path, --to or --list.")
        _purge(store, yes)
        return
    snapshots = store.snapshots()
    named = [one for one in snapshots if words[:1] == (one["id"],)]
    paths = [_resolved(word) for word in words[len(named) :]]
    is_empty = True
    for snapshot in named or [one for one in snapshots if everywhere or _is_here(host, one)]:
        chosen = [item for item in snapshot["items"] if not paths or any(within(place(item), path) for path in paths)]
        if not chosen:
            continue
        is_empty = False
        changed = pending(snapshot, chosen)
        state = _state(snapshot, changed)
        if listing:
            click.echo(f"{_heading(snapshot, f'{state:8}  ')}  {paint(f'({summary(chosen)})', dim=True)}")
        elif named or state == "ran" or (paths and changed and state == "restored"):
            click.echo(_heading(snapshot))
            snapshot, items = _moved(snapshot, chosen, to) if to else (snapshot, changed)
            _bring_back(host, snapshot, items, yes, is_all=not paths and not to)
            return
    if not listing:
        warn([f"Nothing to undo{' for ' + ' '.join(words) if words else ''}. See `safeshell undo --list --all`."])
        raise SystemExit(1)
    if is_empty:
        warn(["No snapshots." if everywhere else "No snapshots here. For those of every project, add --all."])


def _purge(store: Store, yes: bool) -> None:
    snapshots = counted(len(store.snapshots()), "snapshot")
    if not yes:
        click.confirm(f"Delete {snapshots} for good?", abort=True)
    with store:
        store.purge()
    click.echo(f"Deleted {snapshots}.")


def _state(snapshot: Snapshot, changed: list[Item]) -> str:
    if snapshot.get("restored"):
        return "restored"
    return "ran" if has_run(snapshot, changed) else "not run"


def _moved(snapshot: Snapshot, items: list[Item], to: str) -> tuple[Snapshot, list[Item]]:
    """As if the files had been lost from below `to`."""
    files = [item for item in items if "path" in item]
    if len(files) < len(items):
        warn(["Staged content, refs and stashes can only go back in place."])
    snapshot = snapshot | {"folders": {to: 0o700}}  # The files may have relied on a private folder.
    moved = [item | {"path": child(to, relative(item["path"], snapshot["project"]).lstrip("/"))} for item in files]
    return snapshot, pending(snapshot, moved)


def _bring_back(host: Host, snapshot: Snapshot, items: list[Item], yes: bool, is_all: bool) -> None:
    if not items:
        click.echo("All of it is already as it was saved.")
        return
    for item in items[:SHOWN]:
        click.echo(f"  {_verb(item):8}{_name(host, item)}")
    if len(items) > SHOWN:
        click.echo(f"  and {len(items) - SHOWN:,} more")
    if not yes:
        click.confirm(f"Bring back {summary(items)}?", abort=True)
    earlier, failures = restore(host, snapshot, items, is_all)
    failed = {key(item) for item, _ in failures}
    click.echo(f"Brought back {summary([item for item in items if key(item) not in failed])}.")
    if earlier:
        click.echo(f"What that replaced is saved: safeshell undo {earlier}")
    if failures:
        warn(f"Can't restore {_name(host, item)}: {error.strerror or error}" for item, error in failures)
        warn([f"To put files elsewhere: safeshell undo {snapshot['id']} --to DIR"])
        raise SystemExit(1)


def _verb(item: Item) -> str:
    if item["kind"] in ("staged", "ref"):
        return "set"
    return "replace" if os.path.lexists(place(item)) else "restore"


def _resolved(word: str) -> str:
    """As a snapshot names it: the last part is not followed, since it may be the link that was lost."""
    folder, name = os.path.split(os.path.abspath(word))
    return os.path.join(os.path.realpath(folder), name)


def _is_here(host: Host, snapshot: Snapshot) -> bool:
    """Without git, a project's root can't be told from inside it. A linked work tree is a root of its own."""
    project, here = snapshot["project"], host.real(host.cwd)
    is_inside = project and within(here, project) and not host.git_root(here)
    return bool(project == host.project or is_inside or host.project == host.git_root(snapshot["cwd"]) != "")


def _heading(snapshot: Snapshot, state: str = "") -> str:
    when = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(snapshot["time"]))
    return f"{paint(snapshot['id'], bold=True)}  {paint(when, dim=True)}  {state}{brief(snapshot['command'], 80)}"


def _name(host: Host, item: Item) -> str:
    if path := place(item):
        return paint(relative(path, host.project) + (" (staged)" if item["kind"] == "staged" else ""))
    what = f"{item['name']} to" if item["kind"] == "ref" else "stash"
    where = "" if item["root"] == host.project else f" in {item['root']}"
    return paint(f"{what} {item['oid'][:8]}{where}")
