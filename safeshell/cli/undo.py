"""`safeshell undo`."""

import os
import time
from collections.abc import Iterator, Sequence
from copy import copy
from typing import Literal, NamedTuple

import click

from safeshell.base.paths import child, relative, within
from safeshell.cli.output import brief, counted, paint, warn
from safeshell.host import Host
from safeshell.undo.compare import has_run, pending
from safeshell.undo.items import Item, OnDisk, Ref, Staged, Stash, summary
from safeshell.undo.restore import restore
from safeshell.undo.snapshots import Snapshot
from safeshell.undo.store import Store, Writer

SHOWN = 40  # items named before asking
COMMAND_WIDTH = 80
SHORT_OID = 8  # characters


class Candidate(NamedTuple):
    """A snapshot, as far as it bears on the paths that the user named."""

    snapshot: Snapshot
    items: list[Item]
    changed: list[Item]  # those that are no longer as they were saved

    @property
    def state(self) -> Literal["restored", "ran", "not run"]:
        if self.snapshot.restored:
            return "restored"
        return "ran" if has_run(self.snapshot, self.changed) else "not run"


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
    named = [one for one in snapshots if words and one.id == words[0]]
    paths = [_resolved(word) for word in (words[1:] if named else words)]
    candidates = _candidates(named or [one for one in snapshots if everywhere or _is_here(host, one)], paths)
    if listing:
        _list(list(candidates), everywhere)
        return

    chosen = next((one for one in candidates if named or _is_a_loss(one, by_path=bool(paths))), None)
    if not chosen:
        asked_for = f" for {' '.join(words)}" if words else ""
        warn([f"Nothing to undo{asked_for}. See `safeshell undo --list --all`."])
        raise SystemExit(1)
    click.echo(_heading(chosen.snapshot))
    if to:
        chosen = _moved(chosen, to)
    if not chosen.changed:
        click.echo("All of it is already as it was saved.")
        return
    _preview(host, chosen.changed)
    if not yes:
        click.confirm(f"Bring back {summary(chosen.changed)}?", abort=True)
    _bring_back(host, chosen.snapshot, chosen.changed, is_all=not paths and not to)


def _purge(store: Store, yes: bool) -> None:
    snapshots = counted(len(store.snapshots()), "snapshot")
    if not yes:
        click.confirm(f"Delete {snapshots} for good?", abort=True)
    with Writer(store) as writer:
        writer.purge()
    click.echo(f"Deleted {snapshots}.")


def _candidates(snapshots: Sequence[Snapshot], paths: Sequence[str]) -> Iterator[Candidate]:
    """One at a time, since comparing a snapshot reads its files."""
    for snapshot in snapshots:
        items = [item for item in snapshot.items if not paths or any(within(item.path, path) for path in paths)]
        if items:
            yield Candidate(snapshot, items, pending(snapshot, items))


def _is_a_loss(candidate: Candidate, by_path: bool) -> bool:
    """What was restored once and has changed again comes back only for those who name it."""
    if candidate.state == "restored":
        return by_path and bool(candidate.changed)
    return candidate.state == "ran"


def _list(candidates: Sequence[Candidate], everywhere: bool) -> None:
    for candidate in candidates:
        heading = _heading(candidate.snapshot, f"{candidate.state:8}  ")
        contents = paint(f"({summary(candidate.items)})", dim=True)
        click.echo(f"{heading}  {contents}")
    if not candidates:
        warn(["No snapshots." if everywhere else "No snapshots here. For those of every project, add --all."])


def _moved(candidate: Candidate, to: str) -> Candidate:
    """As if the files had been lost from below `to`."""
    files = [item for item in candidate.items if isinstance(item, OnDisk)]
    if len(files) < len(candidate.items):
        warn(["Staged content, refs and stashes can only go back in place."])
    snapshot = copy(candidate.snapshot)
    snapshot.folders = {to: 0o700}  # The files may have relied on a private folder.
    moved: list[Item] = [item.at(child(to, relative(item.path, snapshot.project).lstrip("/"))) for item in files]
    return Candidate(snapshot, moved, pending(snapshot, moved))


def _preview(host: Host, items: Sequence[Item]) -> None:
    for item in items[:SHOWN]:
        click.echo(f"  {_verb(item):8}{_name(host, item)}")
    if len(items) > SHOWN:
        click.echo(f"  and {len(items) - SHOWN:,} more")


def _bring_back(host: Host, snapshot: Snapshot, items: Sequence[Item], is_all: bool) -> None:
    outcome = restore(host, snapshot, items, is_all)
    failed = {failure.item.key for failure in outcome.failures}
    click.echo(f"Brought back {summary([item for item in items if item.key not in failed])}.")
    if outcome.replaced:
        click.echo(f"What that replaced is saved: safeshell undo {outcome.replaced.id}")
    if outcome.failures:
        warn(f"Can't restore {_name(host, item)}: {error.strerror or error}" for item, error in outcome.failures)
        warn([f"To put files elsewhere: safeshell undo {snapshot.id} --to DIR"])
        raise SystemExit(1)


def _verb(item: Item) -> str:
    if isinstance(item, Staged | Ref):
        return "set"
    return "replace" if os.path.lexists(item.path) else "restore"


def _resolved(word: str) -> str:
    """As a snapshot names it: the last part is not followed, since it may be the link that was lost."""
    folder, name = os.path.split(os.path.abspath(word))
    return os.path.join(os.path.realpath(folder), name)


def _is_here(host: Host, snapshot: Snapshot) -> bool:
    """Whether it belongs to the project that the user is in."""
    if snapshot.project == host.project:
        return True
    if host.project and host.project == host.git_root(snapshot.cwd):  # A linked work tree is a root of its own.
        return True
    here = host.real(host.cwd)  # Without git, a project's root can't be told from inside it.
    return bool(snapshot.project) and within(here, snapshot.project) and not host.git_root(here)


def _heading(snapshot: Snapshot, state: str = "") -> str:
    when = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(snapshot.time))
    return f"{paint(snapshot.id, bold=True)}  {paint(when, dim=True)}  {state}{brief(snapshot.command, COMMAND_WIDTH)}"


def _name(host: Host, item: Item) -> str:
    if isinstance(item, Ref | Stash):
        what = f"{item.name} to" if isinstance(item, Ref) else "stash"
        where = "" if item.root == host.project else f" in {item.root}"
        return paint(f"{what} {item.oid[:SHORT_OID]}{where}")
    return paint(relative(item.path, host.project) + (" (staged)" if isinstance(item, Staged) else ""))


@click.command(hidden=True)
def redo() -> None:
    """Not available yet."""
    raise click.UsageError("This is not available yet.")
