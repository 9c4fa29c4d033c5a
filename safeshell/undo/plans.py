"""All that putting a choice back would change: the items themselves, a database's journals, a moved branch's files."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from safeshell.base.paths import child, relative
from safeshell.host import Host
from safeshell.system import os
from safeshell.undo import git
from safeshell.undo.choosing import CHANGED_SINCE, Choice
from safeshell.undo.compare import differing, dropped_by, is_missing
from safeshell.undo.databases import SQLITE, files_of
from safeshell.undo.items import Absent, File, Item, OnDisk, Ref, label
from safeshell.undo.rebuild import give_back_objects
from safeshell.undo.snapshots import Snapshot
from safeshell.undo.store import Store, Writer, digest_of
from safeshell.undo.story import Story, Version

if TYPE_CHECKING:
    from safeshell.undo.save import Digester

DUCKDB = b"DUCK"  # after a checksum
CHECKSUM_SIZE = 8  # bytes


class Failure(NamedTuple):
    item: Item
    error: OSError


@dataclass
class Plan:
    source: Snapshot  # the latest that it draws on
    is_redo: bool = False
    is_elsewhere: bool = False  # whether it only makes copies, which takes nothing back
    versions: list[Version] = field(default_factory=list)
    following: list[Item] = field(default_factory=list)  # what goes with the move of a branch that is checked out
    dropped: list[str] = field(default_factory=list)  # the commits that moved refs would lose
    folders: dict[str, int] = field(default_factory=dict)  # the modes of those that may have to be made
    failures: list[Failure] = field(default_factory=list)

    @property
    def items(self) -> list[Item]:
        return [version.item for version in self.versions]

    @property
    def only_adds(self) -> bool:
        """Whether it brings back what is missing, and does nothing else."""
        is_plain = not self.is_redo and not self.is_elsewhere and not self.following
        return is_plain and all(map(is_missing, self.items))

    def follow_refs(self, keep: "Digester") -> None:
        """Fills in `following`. What was saved is newer than what a commit holds."""
        self.following = []
        for snapshot, ref in self.versions:
            if isinstance(ref, Ref) and not is_missing(ref):
                saved = {item.key for item in [*snapshot.items, *self.items]}
                self.following += [item for item in git.checkout(ref, keep) if item.key not in saved]


def plan_for(story: Story, choice: Choice, spares_later_work: bool) -> Plan:
    """Where a ref would move, its saved commits return to the repository already, on no ref, to be compared."""
    plan = Plan(choice.latest_snapshot, is_redo=choice.redoes is not None)
    by_label = {label(version.item): version for version in choice.versions}
    if not plan.is_redo:
        _complete_databases(story.store, by_label)
    for version in by_label.values():
        item = version.item
        try:
            if isinstance(item, Ref) and not is_missing(item):
                with Writer(story.store) as writer:
                    give_back_objects(version.snapshot, item.root, writer)
                git.check_history(item)
                dropped = dropped_by(item)
                if spares_later_work and (dropped or _would_overwrite(item, choice)):
                    choice.spared.append((item, CHANGED_SINCE))
                    continue
                plan.dropped += dropped
            plan.versions.append(version)
        except OSError as error:
            plan.failures.append(Failure(item, error))
    for snapshot in choice.snapshots:
        plan.folders |= snapshot.folders
    plan.follow_refs(digest_of)
    return plan


def plan_elsewhere(choice: Choice, folder: str) -> Plan:
    """As if the files had been lost from below `folder`."""
    plan = Plan(choice.latest_snapshot, is_elsewhere=True)
    plan.folders = {folder: 0o700}  # The files may have relied on a private folder.
    for snapshot, item in choice.versions:
        if isinstance(item, OnDisk) and not isinstance(item, Absent):
            moved = item.at(child(folder, relative(item.path, snapshot.project).lstrip("/")))
            plan.versions += [Version(snapshot, one) for one in differing(snapshot, [moved])]
    return plan


def _would_overwrite(ref: Ref, choice: Choice) -> bool:
    """Whether the work tree's following this ref would touch an uncommitted file that is not going back anyway."""
    touched = {item.path for item in git.checkout(ref, digest_of)} - {version.item.path for version in choice.versions}
    return bool(touched) and any(child(ref.root, name) in touched for name in Host().git(ref.root).status())


def _complete_databases(store: Store, by_label: dict[str, Version]) -> None:
    """A journal of another time would corrupt a database, so all of its files come from one snapshot: the earliest."""
    versions = sorted(by_label.values(), key=lambda version: -version.snapshot.time)
    snapshots = {version.snapshot for version in versions}
    saved = {one: {item.path: item for item in one.items if isinstance(item, File)} for one in snapshots}
    for snapshot, item in versions:
        parts = _whole_database(store, snapshot, saved[snapshot], item.path) if isinstance(item, File) else []
        for part in parts:
            by_label.pop(part.path, None)
        by_label |= {part.path: Version(snapshot, part) for part in differing(snapshot, parts)}


def _whole_database(store: Store, snapshot: Snapshot, saved: Mapping[str, File], file: str) -> list[Item]:
    """If this is one of the files of a database with a journal, saved or present, all of them."""
    database, *journals = paths = files_of(file)
    has_journal = any(journal in saved or os.path.lexists(journal) for journal in journals)
    if not has_journal or database not in saved or not _is_database(store, saved[database]):
        return []
    return [saved.get(path) or Absent(path) for path in paths if path in saved or not _was_left_out(path, snapshot)]


def _was_left_out(journal: str, snapshot: Snapshot) -> bool:
    """Version 1 saved no journal that the command didn't name. One that is still as it was then belongs."""
    return snapshot.version == 1 and os.path.lexists(journal) and os.lstat(journal).st_ctime < snapshot.time


def _is_database(store: Store, file: File) -> bool:
    try:
        start = store.archive.start_of(file.digest)
    except OSError:
        return False
    return start.startswith(SQLITE) or start.startswith(DUCKDB, CHECKSUM_SIZE)
