"""`safeshell undo` and `redo`."""

from collections.abc import Sequence

import click

from safeshell.cli.output import counted, warn
from safeshell.cli.undo import listing, preview, setbacks
from safeshell.cli.undo.moments import read_moment
from safeshell.cli.undo.scene import Scene
from safeshell.host import Host
from safeshell.net import edits, pending
from safeshell.system import from_native, os
from safeshell.undo import choosing
from safeshell.undo.choosing import Choice
from safeshell.undo.items import InGit, summary
from safeshell.undo.plans import Plan, plan_elsewhere, plan_for
from safeshell.undo.rewinding import rewind
from safeshell.undo.snapshots import Snapshot
from safeshell.undo.store import Store, Writer
from safeshell.undo.story import Story, Version

LATEST = "latest"  # as a session's id
YES = click.option("-y", "--yes", is_flag=True, help="Don't ask for confirmation.")


@click.command()
@click.argument("words", nargs=-1, metavar="[ID] [PATH]...", type=click.Path(readable=False))
@YES
@click.option("--session", is_flag=False, flag_value=LATEST, metavar="[ID]", help="Undo a session: the latest, or ID.")
@click.option(
    "--since", metavar="WHEN", callback=read_moment, help="Undo all since then: 10m, 2h, 3d, 14:30 or 2027-01-31."
)
@click.option("--diff", is_flag=True, help="Show what would change, and change nothing.")
@click.option("--to", type=click.Path(file_okay=False, resolve_path=True), help="Put the files in this folder instead.")
@click.option("--list", "lists", is_flag=True, help="List this project's losses, or a file's versions.")
@click.option("--all", "everywhere", is_flag=True, help="Take in the snapshots of every project.")
@click.option("--purge", is_flag=True, help="Delete all that is saved, of every project.")
def undo(
    words: tuple[str, ...],
    yes: bool,
    session: str | None,
    since: float | None,
    diff: bool,
    to: str | None,
    lists: bool,
    everywhere: bool,
    purge: bool,
) -> None:
    """Bring back what an agent lost.

    Repeat it to go further back. `safeshell redo` takes it back.

    \b
    Examples:
      safeshell undo                       the latest loss in this project
      safeshell undo notes/ideas.md        that file before its latest change
      safeshell undo --session             your files as the latest session found them
      safeshell undo --since 10m --diff    what going back ten minutes would change
      safeshell undo 3fa9c1d2 --to /tmp/x  a snapshot from --list, restored elsewhere
    """
    is_rewind = session is not None or since is not None
    if purge:
        if words or to or lists or diff or is_rewind:
            raise click.UsageError("--purge empties the whole store, so it goes with no ID, path or option but --yes.")
        _purge(Store(Host()), yes)
        return
    scene = Scene(words[0] if words else "", everywhere)
    story = scene.story
    named = story.find(words[0]) if words else None
    if named and is_rewind:
        raise click.UsageError("A snapshot's ID doesn't go with --session or --since.")
    paths = [_resolved(story, word) for word in (words[1:] if named else words)]
    session_id = None if session is None else _session_named(story, session)

    def in_scope(snapshot: Snapshot) -> bool:
        return session_id in (None, snapshot.session) and snapshot.time >= (since or 0)

    if lists:
        listing.show(story, [named] if named else list(filter(in_scope, story.snapshots)), paths, everywhere)
        return
    choice = rewind(story, in_scope, paths) if is_rewind else _choice(story, named, paths, is_elsewhere=bool(to))
    if not choice.versions:
        preview.show_spared(scene.host, choice)
        if named and any(choosing.is_below(item, paths) for item in named.items):
            click.echo(f"{preview.heading(named)}\nAll of it is already as it was saved.")
            return
        reasons = (
            [] if named or is_rewind else [setbacks.why_nothing(scene, word, _resolved(story, word)) for word in words]
        )
        asked_for = f" for {' '.join(words)}" if words else ""
        warn(reasons or [f"Nothing to undo{asked_for}. See `safeshell undo --list --all`."])
        raise SystemExit(1)
    if to and any(isinstance(version.item, InGit) for version in choice.versions):
        warn(["Staged content, refs and stashes can only go back in place."])
    plan = plan_elsewhere(choice, from_native(to)) if to else plan_for(story, choice, spares_later_work=is_rewind)
    preview.show(scene.host, choice, plan)
    if diff:
        preview.show_diff(scene.host, story.store, plan)
    else:
        _carry_out(scene, plan, yes)


@click.command()
@YES
def redo(yes: bool) -> None:
    """Take back the last undo.

    Repeat it to take back the one before. Files that have changed since the undo are left as they are.

    \b
    Example:
      safeshell undo --yes; safeshell redo --yes   ends where it began
    """
    scene = Scene()
    last = next(scene.story.undos(), None)
    if not last:
        warn(["Nothing to redo."])
        raise SystemExit(1)
    choice = choosing.of_undo(last)
    plan = plan_for(scene.story, choice, spares_later_work=False)
    preview.show(scene.host, choice, plan)
    _carry_out(scene, plan, yes)


def _choice(story: Story, named: Snapshot | None, paths: Sequence[str], is_elsewhere: bool) -> Choice:
    if not named:
        return choosing.of_paths(story, paths) if paths else choosing.latest(story)
    if is_elsewhere:  # A copy is wanted even of what is still in its place.
        return Choice([Version(named, item) for item in named.items if choosing.is_below(item, paths)])
    return choosing.of_snapshot(story, named, paths)


def _carry_out(scene: Scene, plan: Plan, yes: bool) -> None:
    if not plan.only_adds and scene.is_unapproved():
        warn(["This would do more than bring back missing files, so it needs the user's approval. Nothing changed."])
        raise SystemExit(1)
    if not yes and (plan.versions or plan.is_redo):
        click.confirm("Take this undo back?" if plan.is_redo else f"Bring back {summary(plan.items)}?", abort=True)
    record = scene.restore(plan)
    failed = {failure.item.key for failure in plan.failures}
    if plan.is_redo:
        click.echo(f"Took back the undo {plan.source.id}.")
    else:
        click.echo(f"Brought back {summary([item for item in plan.items if item.key not in failed])}.")
    if record.items:
        way_back = f"safeshell undo {record.id}" if plan.is_redo else "safeshell redo"
        click.echo(f"What that replaced is saved: {way_back}")
    if plan.failures:
        warn(setbacks.of_failures(scene.host, plan))
        raise SystemExit(1)


def _purge(store: Store, yes: bool) -> None:
    checkpoints = counted(len(store.archive.checkpoints.names()), "checkpoint")
    held = f"{counted(len(store.archive.snapshots()), 'snapshot')} and {checkpoints}"
    if not yes:
        click.confirm(f"Delete {held} for good?", abort=True)
    with Writer(store) as writer:
        writer.purge()
        for call in pending.every(Host()):
            if call["is_plain_edit"]:  # Its copy is not yet in the store.
                pending.drop(Host(), call)
        edits.forget_all_but(Host(), [])
    click.echo(f"Deleted {held}.")


def _session_named(story: Story, given: str) -> str:
    """The whole id of the session that `given` begins or ends."""
    calls = [one for one in story.snapshots if one.outcome in ("ran", "unconfirmed") or one.session]
    names: Sequence[str] = list(dict.fromkeys(snapshot.session for snapshot in calls))
    if given == LATEST:
        names = names[:1]
    elif given in names:
        return given
    else:
        names = [name for name in names if name.startswith(given) or name.endswith(given)]
    if len(names) > 1:
        raise click.UsageError(f"Several sessions fit {given}: {', '.join(names)}.")
    if not names:
        which = "" if given == LATEST else f" {given}"
        warn([f"No session{which} has changed files here. See `safeshell undo --list`."])
        raise SystemExit(1)
    return names[0]


def _resolved(story: Story, word: str) -> str:
    """As a snapshot names it. A link is followed, unless it may itself be what was lost."""
    folder, name = os.path.split(os.path.abspath(word))
    path = os.path.join(os.path.realpath(folder), name)
    is_saved = any(item.path == path for snapshot in story.snapshots for item in snapshot.items)
    return path if is_saved else os.path.realpath(path)
