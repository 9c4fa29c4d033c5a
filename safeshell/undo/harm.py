"""Tells the changes that lost something from ordinary edits, and both from what may be the user's own doing."""

from typing import NamedTuple

from safeshell.base.paths import within
from safeshell.system import native, os
from safeshell.undo.compare import is_missing, is_wiped, never_unlinked
from safeshell.undo.items import File, InGit, Item, OnDisk, label
from safeshell.undo.likeness import is_binary, is_replaced
from safeshell.undo.snapshots import Snapshot
from safeshell.undo.store import CHUNK, digest_of
from safeshell.undo.story import Story
from safeshell.undo.versions import GONE

EMPTY = digest_of([])
IN_PLACE = ("Edit ", "NotebookEdit ")  # how the calls of the tools that only edit begin


class Harm(NamedTuple):
    """A snapshot's items, without those that its call is not known to have changed."""

    lost: list[Item]
    edited: list[Item]


def harm_of(story: Story, snapshot: Snapshot) -> Harm:
    harm = Harm([], [])
    if snapshot.is_undoing or snapshot.outcome == "between":
        return harm
    may_have_run = story.may_have_run(snapshot)
    spared = set() if snapshot.outcome == "ran" else never_unlinked(snapshot)
    spared.update(snapshot.doubted)
    lost = set(snapshot.lost)
    foreseen = set(snapshot.foreseen)
    for item in snapshot.items:
        if isinstance(item, InGit):
            if may_have_run or (item.path or f"{item.root}/.git/{item.name}") in lost or is_missing(item):
                harm.lost.append(item)
        elif item.path in lost or (item.path not in snapshot.left and is_wiped(item.path)):
            harm.lost.append(item)
        elif may_have_run and item.path not in spared:
            is_foreseen = snapshot.outcome == "awaited" or item.path in foreseen
            if _is_loss(story, snapshot, item, is_foreseen):
                harm.lost.append(item)
            elif snapshot.outcome == "ran" or not snapshot.was_asked:
                harm.edited.append(item)
    return _with_deleted(snapshot, harm) if lost else harm


def _with_deleted(snapshot: Snapshot, harm: Harm) -> Harm:
    """What was deleted along with a loss returns with it, even if it was empty or has a twin, unless it was moved."""
    arrived = set(snapshot.left.values()) - {EMPTY}
    deleted = [item for item in snapshot.items if isinstance(item, OnDisk) and snapshot.left.get(item.path) == GONE]
    lost = dict.fromkeys([*harm.lost, *[item for item in deleted if item.version not in arrived]])
    return Harm(list(lost), [item for item in harm.edited if item not in lost])


def is_scratch(snapshot: Snapshot, lost: list[Item]) -> bool:
    """Whether all of these were the agent's own work."""
    return bool(snapshot.own) and set(snapshot.own).issuperset(label(item) for item in lost if item.kind != "dir")


def _is_loss(story: Story, snapshot: Snapshot, item: Item, is_foreseen: bool) -> bool:
    """For an item that was neither deleted nor emptied, or whose content is elsewhere too."""
    if snapshot.version == 1:  # It saved nothing but losses.
        return True
    if snapshot.was_asked and snapshot.outcome == "ran":
        return is_foreseen or not (snapshot.foreseen or snapshot.lost)
    if snapshot.was_asked and not is_foreseen:
        return False
    if snapshot.was_asked and not (snapshot.project and within(item.path, snapshot.project)):
        return True  # No checkpoint tells a discard from an edit there, and any change is what the ask was about.
    after = snapshot.left.get(item.path)
    if after == GONE:
        return snapshot.was_asked
    if snapshot.command.startswith(IN_PLACE) and not snapshot.was_asked:
        return False
    if not isinstance(item, File):
        return is_foreseen
    old = _start_of(story, item.digest)
    new = _start_of_next(story, item, after)
    if old is None or new is None:
        return is_foreseen
    return (is_foreseen and is_binary(old)) or is_replaced(old, new)


def _start_of(story: Story, digest: str) -> bytes | None:
    try:
        return story.store.archive.start_of(digest)
    except OSError:
        return None


def _start_of_next(story: Story, file: File, version: str | None) -> bytes | None:
    """Of what took a file's place. A version that was never stored may still be there."""
    if version and story.is_stored(version):
        return _start_of(story, version)
    if os.path.islink(file.path) or not os.path.isfile(file.path):
        return None
    try:
        with open(native(file.path), "rb") as present:
            return present.read(CHUNK)
    except OSError:
        return None
