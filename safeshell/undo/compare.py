"""Compares a snapshot with what is there now."""

import os
from collections.abc import Sequence
from contextlib import suppress

from safeshell.base.paths import parent
from safeshell.host import Host
from safeshell.undo import git
from safeshell.undo.items import InGit, Item, OnDisk, Ref
from safeshell.undo.save import item_at, stamp_of
from safeshell.undo.snapshots import Snapshot
from safeshell.undo.store import digest_of


def is_behind_link(path: str) -> bool:
    """Whether a folder on the way is a symbolic link. Nothing there is read or written."""
    return os.path.realpath(parent(path)) != parent(path)


def pending(snapshot: Snapshot, items: Sequence[Item]) -> list[Item]:
    """What has to be put back for these items to be as they were saved."""
    needed = [_ref_to_set(snapshot, item) if isinstance(item, Ref) else item for item in items]
    in_git = {}
    with suppress(OSError):  # A broken repository may be what an undo has to mend.
        in_git = {one.key: one for one in git.current([item for item in needed if isinstance(item, InGit)])}
    changed = []
    for item in filter(None, needed):
        now = _on_disk_now(item.path) if isinstance(item, OnDisk) else in_git.get(item.key)
        if now is None or now.content() != item.content():
            changed.append(item)
    return changed


def _on_disk_now(path: str) -> OnDisk | None:
    try:
        return None if is_behind_link(path) else item_at(path, digest_of)
    except PermissionError:
        return None


def _ref_to_set(snapshot: Snapshot, ref: Ref) -> Ref | None:
    """The ref that would bring the saved commits back, or None if they were never lost."""
    repository = Host().git(ref.root)
    if not repository.exists:
        return ref
    has_only_grown = repository.ask("merge-base", "--is-ancestor", ref.oid, ref.name) is not None
    if has_only_grown and not snapshot.undoes:  # Taking back an undo does move a ref backwards.
        return None
    if ref.name == "HEAD" and repository.symbolic("HEAD"):  # It was detached, and is on a branch now.
        return _ref_to_set(snapshot, Ref(ref.root, f"refs/heads/undo-{snapshot.id}", ref.oid))
    return ref


def has_run(snapshot: Snapshot, changed: Sequence[Item]) -> bool:
    """Whether the changes are the command's. An edit to a file that it would have unlinked is later work."""
    spared = _never_unlinked(snapshot)
    return any(item.path not in spared for item in changed)


def _never_unlinked(snapshot: Snapshot) -> set[str]:
    """Of the files that the command was sure to unlink, those that it plainly didn't."""
    present = set()
    edited_in_place = set()
    is_any_untouched = False
    for item in snapshot.items:
        if isinstance(item, OnDisk) and item.stamp and os.path.lexists(item.path):
            present.add(item.path)
            now = stamp_of(item.path)
            if now.inode == item.stamp.inode:  # That alone is no proof, since inodes are used again.
                is_any_untouched |= now.changed == item.stamp.changed
                if now.folder_changed == item.stamp.folder_changed:
                    edited_in_place.add(item.path)
    # One untouched file shows that the command never ran, so whatever replaced the others came later.
    return present if is_any_untouched else edited_in_place
