"""Carries out a plan, having first saved what it replaces."""

import stat
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

from safeshell.base.paths import basename, lineage, parent, within
from safeshell.host import Host
from safeshell.host.workspace import other_roots
from safeshell.system import os
from safeshell.undo import git
from safeshell.undo.compare import is_behind_link
from safeshell.undo.items import Absent, File, Folder, InGit, Item, OnDisk, Ref, Symlink, label
from safeshell.undo.packs import keep_packs
from safeshell.undo.plans import Failure, Plan, give_back_objects
from safeshell.undo.save import item_at, new_snapshot
from safeshell.undo.snapshots import Snapshot
from safeshell.undo.store import Store, Writer, write_all
from safeshell.undo.versions import FOLDER

DRAFT = ".safeshell-draft.env"  # A crash can leave one behind, so it has a name that the guard treats as secret.
# Linux has O_PATH, with which a folder need not be readable.
AS_FOLDER = getattr(os, "O_PATH", os.O_RDONLY) | os.O_DIRECTORY | os.O_NOFOLLOW


def restore(host: Host, store: Store, plan: Plan) -> Snapshot:
    """Gives the record of what it replaced, and adds to the plan's failures.

    Raises OSError, having replaced nothing, if what is there now can't be saved.
    """
    with Writer(store) as writer:
        _prepare_repositories(plan, writer)
        plan.follow_refs(writer.keep)
        # Refs go last: until one moves, a rerun finds it all.
        steps = sorted([*plan.following, *plan.items], key=lambda item: isinstance(item, Ref))
        record = _save_replaced(host, plan, steps, writer)
        done = []
        for item in steps:
            try:
                _put(item, store, plan.folders)
                done.append(item)
            except OSError as error:
                plan.failures.append(Failure(item, error))
        with suppress(OSError):  # The work is back, and the rest is bookkeeping.
            _mark(record, plan, done, writer)
            _update_checkpoints(host, plan, done, writer)
    return record


def _prepare_repositories(plan: Plan, writer: Writer) -> None:
    """Gives each its objects back, and takes the items that can't return out of the plan."""
    ready = []
    prepared = set()
    for version in plan.versions:
        snapshot, item = version
        try:
            if isinstance(item, InGit) and (snapshot, item.root) not in prepared:
                give_back_objects(snapshot, item.root, writer)
                prepared.add((snapshot, item.root))
            if isinstance(item, Ref):
                git.check_history(item)
            ready.append(version)
        except OSError as error:
            plan.failures.append(Failure(item, error))
    plan.versions = ready


def _save_replaced(host: Host, plan: Plan, steps: Sequence[Item], writer: Writer) -> Snapshot:
    reachable = [item for item in steps if isinstance(item, OnDisk) and not is_behind_link(item.path)]
    found = [item_at(item.path, writer.keep) for item in reachable]
    on_disk = [item for item in found if isinstance(item, File | Symlink)]  # A folder is never replaced.
    in_git = git.current([item for item in steps if isinstance(item, InGit)])
    moving = {item.name for item in in_git if isinstance(item, Ref)} | {"refs/stash"}
    command = "safeshell redo" if plan.is_redo else f"safeshell undo {plan.source.id}"
    record = new_snapshot(host, command, [*on_disk, *in_git], keep_packs(in_git, moving, writer))
    record.outcome = "redo" if plan.is_redo else "undo"
    record.undoes = plan.source.id
    record.project = plan.source.project
    above = {folder for nearest in {parent(item.path) for item in reachable} for folder in lineage(nearest)}
    record.left = {folder: FOLDER for folder in above if not os.path.lexists(folder)}
    record.left |= {item.path: item.version for item in reachable}
    if record.items:
        writer.commit(record, durable=True)
    return record


def _mark(record: Snapshot, plan: Plan, done: Sequence[Item], writer: Writer) -> None:
    """Only now is anything taken back, so that after a crash the same command goes on with the job."""
    if not plan.is_redo and not plan.is_elsewhere:
        put = set(done)
        record.rewound = {label(item): snapshot.time for snapshot, item in plan.versions if item in put}
    if done or plan.is_redo:
        writer.commit(record, durable=True)


def _update_checkpoints(host: Host, plan: Plan, done: Sequence[Item], writer: Writer) -> None:
    """Else the next look would lay these changes at the door of some call, or of the user."""
    store = writer.store
    touched = [root for root in other_roots(host) if any(within(item.path, root) for item in done)]
    for root in {*touched, *[version.snapshot.project for version in plan.versions]}:
        checkpoint = store.checkpoint(root)
        if not os.path.exists(store.checkpoint_path(root)):
            continue
        for item in done:
            if isinstance(item, File | Symlink) and within(item.path, root):
                if isinstance(item, File):
                    writer.loosen(item.digest)
                found = os.lstat(item.path)
                mode = stat.S_IMODE(found.st_mode)
                checkpoint.files[item.path] = {
                    "stamp": "",
                    "version": item.version,
                    "mode": mode,
                    "size": found.st_size,
                }
            elif isinstance(item, Absent):
                checkpoint.files.pop(item.path, None)
        writer.commit_checkpoint(checkpoint)


def _put(item: Item, store: Store, folder_modes: Mapping[str, int]) -> None:
    if isinstance(item, InGit):
        git.put(item)
        return
    with _opened(item.path if isinstance(item, Folder) else parent(item.path), folder_modes) as folder:
        if isinstance(item, Absent):
            _remove(item.path, folder)
        elif isinstance(item, File | Symlink):
            _replace(item, store, folder)


def _remove(path: str, folder: int) -> None:
    """A folder that holds anything stays."""
    if os.path.isdir(path) and not os.path.islink(path):
        with suppress(OSError):
            os.rmdir(basename(path), dir_fd=folder)
    else:
        with suppress(FileNotFoundError):
            os.unlink(basename(path), dir_fd=folder)


def _replace(item: File | Symlink, store: Store, folder: int) -> None:
    """Writes beside the path and renames over it, so that it is whole at every moment, and a link there is replaced."""
    with suppress(FileNotFoundError):
        os.unlink(DRAFT, dir_fd=folder)
    try:
        if isinstance(item, Symlink):
            os.symlink(item.target, DRAFT, dir_fd=folder)
        else:
            _write_draft(item, store, folder)
        os.rename(DRAFT, basename(item.path), src_dir_fd=folder, dst_dir_fd=folder)
    finally:
        with suppress(OSError):
            os.unlink(DRAFT, dir_fd=folder)


def _write_draft(file: File, store: Store, folder: int) -> None:
    draft = os.open(DRAFT, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600, dir_fd=folder)
    try:
        for chunk in store.archive.read(file.digest):
            write_all(draft, chunk)
        os.fchmod(draft, file.mode)
    finally:
        os.close(draft)


@contextmanager
def _opened(path: str, modes: Mapping[str, int]) -> Iterator[int]:
    """Opens a folder one step at a time, making what is missing and following no link."""
    here = os.open("/", AS_FOLDER)
    try:
        for folder in reversed(lineage(path)):
            if not os.path.lexists(folder):
                os.mkdir(basename(folder), modes.get(folder, 0o777) | stat.S_IRWXU, dir_fd=here)
            elif os.path.islink(folder):
                raise OSError(f"{folder} is now a symbolic link")
            above = here
            here = os.open(basename(folder), AS_FOLDER, dir_fd=above)
            os.close(above)
        yield here
    finally:
        os.close(here)
