"""Which paths an effect on files would reach."""

from __future__ import annotations

from safeshell.base.holes import NAME, fill, is_known, pieces
from safeshell.base.paths import AWAY, VOLUME, basename, child, parent, relative, within
from safeshell.known.artefacts import OUTPUTS, is_generated, is_tool_folder
from safeshell.world.effects import Copy, Delete, Move

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Kind
    from safeshell.losses.zones import Zones
    from safeshell.world.disk import Disk
    from safeshell.world.effects import OnPath


def is_elsewhere(path: str) -> bool:
    """Whether a path is on another machine or in a container's volume."""
    return path.startswith((AWAY, VOLUME))


def targets(zones: Zones, effect: OnPath) -> list[str] | None:
    """The paths on this machine that the effect may act on and that matter, or None if there is no telling."""
    path = effect.path
    if is_elsewhere(path):
        return []
    if is_known(path):
        return [path]
    if is_among_output(zones, path):
        return _held_among_output(zones, effect) if isinstance(effect, Delete) else []
    if not path.startswith("/"):
        return None
    if not isinstance(effect, Delete):
        return [path]  # A new name is the likely meaning of `out-$(date +%s).log`.
    if _has_unknown_part(path):
        return None
    return [path, *_possible_matches(effect)]


def _has_unknown_part(path: str) -> bool:
    """Whether a hole may stand for more than a part of one name."""
    return not is_known(fill(path, "", NAME))


def _patterns_for(path: str) -> list[str]:
    """A word with a hole was never expanded, so a `*` in it may be a wildcard or a part of a name."""
    from safeshell.base.patterns import escape  # lazy

    return list(dict.fromkeys([fill(escape(path), "*"), fill(path, "*")]))


def _possible_matches(effect: OnPath) -> list[str]:
    """A delete counts whatever it could match."""
    return list({path: None for pattern in _patterns_for(effect.path) for path in effect.at.disk.glob(pattern, "/")})


def is_among_output(zones: Zones, path: str) -> bool:
    """Whether what we know of a path puts it in a disposable folder, or among what tools make by its names."""
    hole, start = pieces(path)[0]
    if hole is not None or "/" not in start or ".." in path.split("/"):
        return False
    folder = parent(start)
    root = zones.root_of(folder)
    if not root:
        return zones.is_disposable(child(folder, "…"))
    names = path.removeprefix(root).split("/")
    known_folders = folder.removeprefix(root).split("/")
    return any(map(is_generated, names)) or not OUTPUTS.isdisjoint(known_folders)


def _held_among_output(zones: Zones, effect: Delete) -> list[str]:
    """What a delete of an unknown name may take from a folder such as `tmp`, whose own name proves nothing."""
    from safeshell.base.patterns import matches  # lazy
    from safeshell.known.outputs import SHARED_CACHE, SHARED_FOLDERS  # lazy
    from safeshell.losses.copies import OnlyCopies  # lazy

    path = effect.path
    disk = effect.at.disk
    _, start = pieces(path)[0]
    folder = parent(start)
    root = zones.root_of(folder)
    names = set(relative(folder, root).split("/")) - {SHARED_CACHE, *SHARED_FOLDERS}
    if not root or any(map(is_tool_folder, names)) or is_generated(basename(path)):
        return []
    if not _has_unknown_part(path):
        is_the_commands_own = disk.kind(path) and disk.is_made(path)
        return [] if is_the_commands_own else _possible_matches(effect)
    patterns = _patterns_for(path)  # Here a `*` goes to any depth, as the unknown part may.
    if effect.recursive:
        patterns += [child(pattern, "*") for pattern in patterns]
    held = OnlyCopies(zones, disk).lost_with(folder)
    in_reach = [file for file in held if any(matches(pattern, file) for pattern in patterns)]
    was_moved_in = any(not within(file, folder) for file in held)
    return in_reach + (_possible_matches(effect) if was_moved_in else [])


def replaced(effect: OnPath) -> list[str]:
    """The files inside an existing directory that copying a tree over it replaces."""
    if not isinstance(effect, Copy):
        return []
    disk = effect.at.disk
    found = []
    pairs = [(effect.source, effect.path)]
    for source, target in pairs:  # The list grows as folders are entered.
        if disk.may_be(target, "dir") and disk.may_be(source, "dir"):
            shared = _shared_entries(disk, source, target)
            found += [child(target, name) for name, kind in shared.items() if kind == "file"]
            # Where neither can be seen into, a hole stands for all that is below.
            pairs += [(child(source, name), child(target, name)) for name in shared if is_known(name)]
    return found


def _shared_entries(disk: Disk, source: str, target: str) -> dict[str, Kind]:
    """What the target has under the names that the source has too. A folder that can't be listed may have any."""
    there = disk.entries(target)
    coming = disk.entries(source) if there else {}
    if any(disk.is_unlisted(source, name) for name in coming):
        return there
    if any(disk.is_unlisted(target, name) for name in there):
        return {name: disk.kind(child(target, name)) for name in sorted(coming)}
    return {name: there[name] for name in sorted(there.keys() & coming.keys())}


def changes_nothing(effect: OnPath, path: str) -> bool:
    """Whether a copy or a move replaces the file at `path` with one of the same content."""
    if not isinstance(effect, Copy) or not within(path, effect.path):
        return False
    disk = effect.at.disk
    old = _stored_file(disk, path)
    new = _stored_file(disk, effect.source + path.removeprefix(effect.path))
    if not old or not new:
        return False
    from safeshell.host.digests import are_alike  # lazy

    return are_alike(disk.host, old, new)


def _stored_file(disk: Disk, path: str) -> str:
    """The host's file whose very content is surely at a path, or ""."""
    entry, *others = disk.versions(path)
    return entry.origin if entry.kind == "file" and not (others or entry.text or entry.edited) else ""


def removal_of_source(move: Move) -> Delete:
    """What a move does to the place that it leaves."""
    removal = Delete(move.source, recursive=True)
    removal.at = move.at
    removal.spelled = move.source
    return removal


def is_named(effect: OnPath, path: str) -> bool:
    """Whether someone wrote the file's name out, as opposed to matching or listing it."""
    return effect.is_named and path == effect.path
