"""Compares a snapshot with what is there now."""

from collections.abc import Sequence

from safeshell.base.limits import UnanswerableError
from safeshell.base.paths import parent
from safeshell.host import Host
from safeshell.system import os
from safeshell.undo import git
from safeshell.undo.items import Absent, InGit, Item, OnDisk, Ref
from safeshell.undo.save import is_blank, item_at, stamp_at, version_at
from safeshell.undo.snapshots import Snapshot
from safeshell.undo.store import digest_of
from safeshell.undo.versions import UNSAVED


def is_through_link(folder: str) -> bool:
    """Whether a folder is a symbolic link, or lies below one. Nothing in it is read or written."""
    return os.path.realpath(folder) != folder


def differing(snapshot: Snapshot, items: Sequence[Item]) -> list[Item]:
    """What has to be put back for these items to be as they were saved."""
    needed = [_ref_to_set(snapshot, item) if isinstance(item, Ref) else item for item in items]
    in_git = {one.key: one for one in _in_git_now([item for item in needed if isinstance(item, InGit)])}
    changed = []
    for item in filter(None, needed):
        now = _on_disk_now(item.path) if isinstance(item, OnDisk) else in_git.get(item.key)
        is_as_saved = now.content() == item.content() if now else isinstance(item, Absent)
        if not is_as_saved:
            changed.append(item)
    return changed


def _in_git_now(items: Sequence[InGit]) -> list[InGit]:
    try:
        return git.current(items) if items else []
    except (OSError, UnanswerableError):  # A broken repository may be what an undo has to mend.
        return []


def _on_disk_now(path: str) -> OnDisk | None:
    try:
        return item_at(path, digest_of) if os.path.lexists(path) and not is_through_link(parent(path)) else None
    except PermissionError:
        return None


def _ref_to_set(snapshot: Snapshot, ref: Ref) -> Ref | None:
    """The ref that would bring the saved commits back, or None if they were never lost."""
    repository = Host().git(ref.root)
    is_on_a_branch_now = ref.name == "HEAD" and repository.exists and repository.symbolic("HEAD")
    if not is_on_a_branch_now and (not repository.exists or is_missing(ref)):
        return ref
    has_only_grown = repository.is_ancestor(ref.oid, ref.name)
    if has_only_grown and not snapshot.is_undoing:  # Taking back an undo does move a ref backwards.
        return None
    if is_on_a_branch_now:  # It was detached.
        return _ref_to_set(snapshot, Ref(ref.root, f"refs/heads/undo-{snapshot.id}", ref.oid))
    return ref


def version_now(path: str) -> str:
    return UNSAVED if is_through_link(parent(path)) else version_at(path)


def is_missing(item: Item) -> bool:
    """Whether putting it back would replace nothing."""
    if not isinstance(item, InGit):
        return not os.path.lexists(item.path)
    return not _in_git_now([item])


def is_wiped(path: str) -> bool:
    """Whether a file is missing or blank. One that we may not look at is neither."""
    try:
        os.lstat(path)
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return is_blank(path)


def dropped_by(ref: Ref) -> list[str]:
    """The commits that moving a ref there would take off it, each as its short id and its subject."""
    return git.run(ref.root, "log", "--no-show-signature", "--format=%h %s", ref.name, f"^{ref.oid}", "--").splitlines()


def never_unlinked(snapshot: Snapshot) -> set[str]:
    """Of the files that the command was sure to unlink, those that it plainly didn't."""
    present = set()
    edited_in_place = set()
    is_any_untouched = False
    for item in snapshot.items:
        if isinstance(item, OnDisk) and item.stamp and os.path.lexists(item.path):
            present.add(item.path)
            now = stamp_at(item.path)
            if now.inode == item.stamp.inode:  # That alone is no proof, since inodes are used again.
                is_any_untouched |= now.changed == item.stamp.changed
                if now.folder_changed == item.stamp.folder_changed:
                    edited_in_place.add(item.path)
    # One untouched file shows that the command never ran, so whatever replaced the others came later.
    return present if is_any_untouched else edited_in_place
