"""Puts items of a snapshot back, having first saved what they replace."""

import os
import stat
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from safeshell.base.paths import basename, lineage, parent
from safeshell.host import Host
from safeshell.undo import git
from safeshell.undo.compare import is_behind_link
from safeshell.undo.items import Absent, File, Folder, InGit, Item, OnDisk, Ref, Symlink
from safeshell.undo.packs import keep_packs, unpack
from safeshell.undo.save import item_at, new_snapshot
from safeshell.undo.snapshots import Snapshot
from safeshell.undo.store import Store, Writer, write_all

DRAFT = ".safeshell-draft.env"  # A crash can leave one behind, so it has a name that the guard treats as secret.
# Linux has O_PATH, with which a folder need not be readable.
AS_FOLDER = getattr(os, "O_PATH", os.O_RDONLY) | os.O_DIRECTORY | os.O_NOFOLLOW


class Failure(NamedTuple):
    item: Item
    error: OSError


@dataclass
class Outcome:
    replaced: Snapshot | None = None  # what was there before, if anything was
    failures: list[Failure] = field(default_factory=list)


def restore(host: Host, snapshot: Snapshot, items: Sequence[Item], is_all: bool) -> Outcome:
    """Raises OSError, having replaced nothing, if what is there now can't be saved."""
    outcome = Outcome()
    store = Store(host)
    with Writer(store) as writer:
        steps = _plan(snapshot, items, writer, outcome.failures)
        outcome.replaced = _save_replaced(host, snapshot, steps, writer)
        for item in steps:
            try:
                _put(item, store, snapshot.folders)
            except OSError as error:
                outcome.failures.append(Failure(item, error))
        if is_all and not outcome.failures:
            snapshot.restored = True
            with suppress(OSError):  # The work is back, and this is only a mark in the list.
                writer.commit(snapshot, durable=True)
    return outcome


def _plan(snapshot: Snapshot, items: Sequence[Item], writer: Writer, failures: list[Failure]) -> list[Item]:
    """All that is to be put, in order. Gives each repository its objects back, and notes the items that can't be."""
    ready = []
    checkouts: list[Item] = []
    unpacked = set()
    for item in items:
        try:
            if isinstance(item, InGit) and item.root not in unpacked:
                unpack(writer.store, snapshot.packs[item.root], item.root)
                unpacked.add(item.root)
            if isinstance(item, Ref):
                git.check_history(item)
                checkouts += git.checkout(item, writer.keep)
            ready.append(item)
        except OSError as error:
            failures.append(Failure(item, error))
    saved = {item.key for item in snapshot.items}  # These are newer than what a commit holds.
    steps = [item for item in checkouts if item.key not in saved] + ready
    return sorted(steps, key=lambda item: isinstance(item, Ref))  # Refs last: until one moves, a rerun finds it all.


def _save_replaced(host: Host, snapshot: Snapshot, steps: Sequence[Item], writer: Writer) -> Snapshot | None:
    paths = [item.path for item in steps if isinstance(item, OnDisk) and not is_behind_link(item.path)]
    found = [item_at(path, writer.keep) for path in paths]
    on_disk = [item for item in found if isinstance(item, File | Symlink)]  # A folder is never replaced.
    in_git = git.current([item for item in steps if isinstance(item, InGit)])
    if not on_disk and not in_git:
        return None
    moving = {item.name for item in in_git if isinstance(item, Ref)} | {"refs/stash"}
    packs = keep_packs(in_git, moving, writer)
    replaced = new_snapshot(host, f"safeshell undo {snapshot.id}", [*on_disk, *in_git], packs)
    replaced.undoes = snapshot.id
    replaced.project = snapshot.project
    writer.commit(replaced, durable=True)
    return replaced


def _put(item: Item, store: Store, folder_modes: Mapping[str, int]) -> None:
    if isinstance(item, InGit):
        git.put(item)
        return
    with _opened(item.path if isinstance(item, Folder) else parent(item.path), folder_modes) as folder:
        if isinstance(item, Absent):
            with suppress(FileNotFoundError):
                os.unlink(basename(item.path), dir_fd=folder)
        elif isinstance(item, File | Symlink):
            _replace(item, store, folder)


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
        for chunk in store.read(file.digest):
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
