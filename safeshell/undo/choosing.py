"""What each form of `undo`, and `redo`, is to put back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from safeshell.base.paths import within
from safeshell.undo.compare import differing, is_wiped, version_now
from safeshell.undo.harm import Harm, harm_of, is_scratch
from safeshell.undo.items import Absent, File, Item, OnDisk
from safeshell.undo.snapshots import Snapshot
from safeshell.undo.story import Story, Version

CHANGED_SINCE = "changed since"
IN_DOUBT = "its change may be yours"
NOT_STORED = "no longer in the store"

Picker = Callable[[Snapshot, Harm], Sequence[Item]]


@dataclass
class Choice:
    versions: list[Version] = field(default_factory=list)
    spared: list[tuple[Item, str]] = field(default_factory=list)  # what stays as it is, each with the reason
    edits: int = 0  # the files that the same call only edited, which stay too
    redoes: Snapshot | None = None  # the undo that it takes back

    @property
    def snapshots(self) -> list[Snapshot]:
        return [self.redoes] if self.redoes else list(dict.fromkeys(version.snapshot for version in self.versions))

    @property
    def latest_snapshot(self) -> Snapshot:
        return max(self.snapshots, key=lambda snapshot: snapshot.time)


def latest(story: Story) -> Choice:
    """The latest loss of the user's work. Failing that, of the agent's own, and failing that, the latest edit."""

    def users_loss(snapshot: Snapshot, harm: Harm) -> list[Item]:
        return [] if is_scratch(snapshot, harm.lost) else harm.lost

    pickers: list[Picker] = [users_loss, lambda _, harm: harm.lost, lambda _, harm: harm.edited]
    return next(filter(None, (_latest(story, pick) for pick in pickers)), Choice())


def of_paths(story: Story, paths: Sequence[str]) -> Choice:
    choice = Choice()
    for path in paths:
        choice.versions += _of_path(story, path).versions
    return choice


def of_snapshot(story: Story, snapshot: Snapshot, paths: Sequence[str]) -> Choice:
    """What its call lost, or all that it changed if that is nothing or if paths are named."""
    if snapshot.outcome == "undo" and not paths:
        return of_undo(snapshot, leaves_changes=False)
    doubted = set(snapshot.doubted).difference(paths)
    items = [item for item in snapshot.items if is_below(item, paths)]
    choice = Choice(spared=[(item, IN_DOUBT) for item in items if item.path in doubted])
    if not paths and snapshot.outcome != "awaited" and (harm := harm_of(story, snapshot)).lost:
        items = harm.lost
        choice.edits = len(harm.edited)
    choice.versions = _changed(snapshot, [item for item in items if item.path not in doubted])
    return choice


def of_undo(undo: Snapshot, leaves_changes: bool = True) -> Choice:
    """Takes an undo back: what it replaced returns, and what it made goes."""
    replaced = {item.path for item in undo.items if isinstance(item, OnDisk)}
    made = [Absent(path) for path in sorted(undo.left, reverse=True) if path not in replaced]
    choice = Choice(redoes=undo)
    for item in differing(undo, [*made, *undo.items]):
        is_recorded = isinstance(item, OnDisk) and item.path in undo.left
        if leaves_changes and is_recorded and version_now(item.path) != undo.left[item.path]:
            choice.spared.append((item, CHANGED_SINCE))
        else:
            choice.versions.append(Version(undo, item))
    return choice


def is_below(item: Item, paths: Sequence[str]) -> bool:
    """With no paths, everything is."""
    return not paths or any(within(item.path, path) for path in paths)


def _of_path(story: Story, path: str) -> Choice:
    """A file goes back by one change. A folder gets back its latest loss."""

    def lost_below(_: Snapshot, harm: Harm) -> list[Item]:
        return [item for item in harm.lost if item.path != path]

    def changed(snapshot: Snapshot, harm: Harm) -> Sequence[Item]:
        if story.may_have_run(snapshot) and snapshot.outcome != "awaited":
            return snapshot.items
        if snapshot.outcome == "between":  # The user's edits are passed over, but not a delete or a discard.
            is_ended = is_wiped(path) or not story.is_stored(snapshot.left.get(path, ""))
            return [item for item in snapshot.items if item.path == path and is_ended]
        return [*harm.lost, *harm.edited]

    found = _latest(story, lost_below, path) or _latest(story, changed, path, steps_back=True)
    return found or _last_seen(story, path)


def _latest(story: Story, pick: Picker, path: str = "", steps_back: bool = False) -> Choice | None:
    """Passes over what has been taken back, and unless it `steps_back`, what is known to have come back otherwise."""
    paths = [path] if path else []
    seen_later = set()
    for snapshot in story.snapshots:
        items = [item for item in snapshot.items if is_below(item, paths) and _can_return(story, item)]
        standing = {item for item in items if not story.is_taken_back(Version(snapshot, item))}
        if snapshot.is_undoing or not standing:
            continue
        harm = harm_of(story, snapshot)
        picked = [item for item in pick(snapshot, harm) if item in standing]
        if versions := _changed(snapshot, [item for item in picked if _identity(item) not in seen_later]):
            return Choice(versions, edits=0 if path else len(standing.intersection(harm.edited).difference(picked)))
        if not steps_back:
            seen_later |= set(map(_identity, standing))
    return None


def _last_seen(story: Story, path: str) -> Choice:
    """What is missing or emptied comes back for those who name it, whoever's doing that was."""
    for snapshot in story.snapshots:
        below = [item for item in snapshot.items if isinstance(item, OnDisk) and within(item.path, path)]
        if versions := _changed(snapshot, [item for item in below if _can_return(story, item) and is_wiped(item.path)]):
            return Choice(versions)
    return Choice()


def _identity(item: Item) -> str:
    return repr(item.content())


def _can_return(story: Story, item: Item) -> bool:
    return not isinstance(item, File) or story.is_stored(item.digest)


def _changed(snapshot: Snapshot, items: Sequence[Item]) -> list[Version]:
    return [Version(snapshot, item) for item in differing(snapshot, items)] if items else []
