"""Carries out a plan, having first saved what it replaces."""

import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from safeshell.base.paths import basename, lineage, parent
from safeshell.host import Host
from safeshell.system import native, os
from safeshell.undo import git
from safeshell.undo.compare import is_through_link
from safeshell.undo.items import Absent, File, Folder, InGit, Item, OnDisk, Ref, Symlink, label
from safeshell.undo.packs import keep_packs
from safeshell.undo.plans import Failure, Plan
from safeshell.undo.rebuild import give_back_objects
from safeshell.undo.save import item_at, new_snapshot
from safeshell.undo.snapshots import Snapshot
from safeshell.undo.store import Store, Writer, write_all
from safeshell.undo.versions import FOLDER

DRAFT = ".safeshell-draft.env"  # A crash can leave one behind, so it has a name that the guard treats as secret.
# Linux has O_PATH, with which a folder need not be readable.
AS_FOLDER = getattr(os, "O_PATH", os.O_RDONLY) | os.O_DIRECTORY | os.O_NOFOLLOW
SYNCED_ONE_BY_ONE = 200  # files. For more, Linux is quicker at writing out all that waits.

Progress = Callable[[Sequence[Item], str], Iterable[Item]]  # yields each item, and may show the label meanwhile


class Restored(NamedTuple):
    record: Snapshot  # of what was replaced
    done: dict[Item, os.stat_result | None]  # what was put back, each file as it was just afterwards


def restore(host: Host, writer: Writer, plan: Plan, progress: Progress) -> Restored:
    """Adds to the plan's failures. Raises OSError, having replaced nothing, if what is there now can't be saved."""
    _prepare_repositories(plan, writer)
    plan.follow_refs(writer.keep)
    # Refs go last: until one moves, a rerun finds it all.
    steps = sorted([*plan.following, *plan.items], key=lambda item: isinstance(item, Ref))
    restored = Restored(_save_replaced(host, plan, steps, writer, progress), {})
    for item in progress(steps, "Restoring"):
        try:
            _put(item, writer.store, plan.folders)
            restored.done[item] = os.lstat(item.path) if isinstance(item, File | Symlink) else None
        except OSError as error:
            plan.failures.append(Failure(item, error))
    with suppress(OSError):  # The work is back, and the rest is bookkeeping.
        _mark(restored, plan, writer)
    return restored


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


def _save_replaced(host: Host, plan: Plan, steps: Sequence[Item], writer: Writer, progress: Progress) -> Snapshot:
    files = [item for item in steps if isinstance(item, OnDisk)]
    linked = {folder for folder in {parent(item.path) for item in files} if is_through_link(folder)}
    reachable = [item for item in files if parent(item.path) not in linked]
    found = [item_at(item.path, writer.keep) for item in progress(reachable, "Saving what is there")]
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
        _sync([writer.store.object_path(digest) for digest in record.digests()])
        writer.commit(record, durable=True)
    return record


def _sync(paths: Sequence[str]) -> None:
    """Has these files outlast a power cut."""
    if sys.platform == "linux" and len(paths) > SYNCED_ONE_BY_ONE:
        os.sync()
        return
    for path in paths:
        with open(native(path), "r+b") as file:  # Windows flushes only what may be written.
            os.fsync(file)


def _mark(restored: Restored, plan: Plan, writer: Writer) -> None:
    """Only now is anything taken back, so that after a crash the same command goes on with the job."""
    record, done = restored
    if not plan.is_redo and not plan.is_elsewhere:
        record.rewound = {label(item): snapshot.time for snapshot, item in plan.versions if item in done}
    if done or plan.is_redo:
        writer.commit(record, durable=True)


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
    except BaseException:
        with suppress(OSError):
            os.unlink(DRAFT, dir_fd=folder)
        raise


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
            above = here
            here = _step_into(folder, above, modes)
            os.close(above)
        yield here
    finally:
        os.close(here)


def _step_into(folder: str, above: int, modes: Mapping[str, int]) -> int:
    name = basename(folder)
    try:
        return os.open(name, AS_FOLDER, dir_fd=above)
    except FileNotFoundError:
        os.mkdir(name, modes.get(folder, 0o777) | stat.S_IRWXU, dir_fd=above)
        return os.open(name, AS_FOLDER, dir_fd=above)
    except OSError:
        if os.path.islink(folder):
            raise OSError(f"{folder} is now a symbolic link") from None
        raise
