"""What a path holds, wherever the command has copied or moved it from. `Disk` loads this when it is first asked."""

from __future__ import annotations

from safeshell.base.holes import SECRET, fill, taints, unknown
from safeshell.base.paths import basename, child, lineage, within
from safeshell.known.artefacts import CACHES
from safeshell.known.secrets import is_secret_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.disk import Disk

MAX_SEARCH = 5_000  # entries of a tree that are searched for secrets


def taints_below(disk: Disk, path: str) -> str:
    if is_secret_folder(path):
        return unknown(basename(path), SECRET)
    if disk.kind(path) != "dir":
        return taints(_taints_of_file(disk, path))
    is_untouched = not any(disk.changes_at(path)) and path not in disk.journal.children
    key = (path, 0, 0) if is_untouched else (path, disk.surely, disk.possibly)
    if key not in disk.journal.tree_taints:
        tree = zip(disk.walk(path, CACHES | {".git"}), range(MAX_SEARCH), strict=False)
        found = [_taints_of_file(disk, below) for (below, kind), _ in tree if kind == "file"]
        disk.journal.tree_taints[key] = taints("".join(found))
    return disk.journal.tree_taints[key]


def _taints_of_file(disk: Disk, path: str) -> str:
    """A settings file that goes as a whole is one secret, by its name, which is what archivers select by."""
    text = disk.read(path, skim=True) or ""
    if disk.journal.hides_in(text):
        return unknown(basename(disk.entry(path).origin or path), SECRET) + taints(fill(text, "", SECRET))
    return taints(text)


def origins_below(disk: Disk, path: str) -> list[str]:
    found: list[str] = []
    places = [(disk, path)]
    seen: set[tuple[int, str]] = set()  # A chain of moves leads to one change in many ways.
    while places:
        disk, path = places.pop()
        found += _origins_now_below(disk, path)
        for change in reversed(list(disk.changes_at(path))):  # A tree that was moved here may have had others moved in.
            if change.source and (change.bit, path) not in seen:
                seen.add((change.bit, path))
                places.append((change.before, change.source_of(path)))
    return list(dict.fromkeys(found))


def _origins_now_below(disk: Disk, path: str) -> list[str]:
    found = [entry.origin for entry in disk.versions(path) if entry.origin]
    pending = [path]
    while pending:
        directory = pending.pop()
        for name in disk.journal.children.get(directory, ()):
            below = child(directory, name)
            pending.append(below)
            if any(change.source for change in disk.journal.changes.get(below, ())):
                found += [entry.origin for entry in disk.versions(below) if entry.origin]
    return found


def holds_last_copy(disk: Disk, origin: str, path: str) -> bool:
    possibly_here = False
    for holder in _holders(disk, origin):
        has_it = [entry.origin == origin for entry in disk.versions(holder)]
        if within(holder, path):
            possibly_here = possibly_here or any(has_it)
        elif all(has_it):
            return False
    return possibly_here


def _holders(disk: Disk, origin: str) -> list[str]:
    """Each path that a file may have been copied or moved to, and its own."""
    arrived = {origin: 0}  # the bit of the change that put it there; only later ones can take it further
    pending = [origin]
    while pending:
        holder = pending.pop()
        for above in lineage(holder):
            for change in disk.journal.copies.get(above, ()):
                copy = change.path + holder[len(change.source) :]
                if change.bit & disk.possibly and change.bit > arrived[holder] and copy not in arrived:
                    arrived[copy] = change.bit
                    pending.append(copy)
    return list(arrived)
