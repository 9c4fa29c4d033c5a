"""Which paths an effect on files would reach."""

from __future__ import annotations

from safeshell.base.holes import NAME, fill, is_known, pieces
from safeshell.base.paths import AWAY, VOLUME, child, parent
from safeshell.known.artefacts import OUTPUTS, is_generated
from safeshell.world.effects import Copy, Delete, Move

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.losses.zones import Zones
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
    if is_surely_worthless(zones, path):
        return []
    if not path.startswith("/"):
        return None
    if not isinstance(effect, Delete):
        return [path]  # A new name is the likely meaning of `out-$(date +%s).log`.
    if not is_known(fill(path, "", NAME)):
        return None
    from safeshell.base.patterns import escape  # lazy

    return [path, *effect.at.disk.glob(fill(escape(path), "*"), "/")]  # A delete counts whatever it could match.


def is_surely_worthless(zones: Zones, path: str) -> bool:
    """Whether what we know of a path settles it: it lies in a disposable or regenerable folder, or is compiled."""
    hole, start = pieces(path)[0]
    if hole is not None or "/" not in start or ".." in path.split("/"):
        return False
    folder = parent(start)
    root = zones.root_of(folder)
    if not root:
        return zones.is_disposable(child(folder, "…"))
    names, known_folders = path.removeprefix(root).split("/"), folder.removeprefix(root).split("/")
    return any(map(is_generated, names)) or not OUTPUTS.isdisjoint(known_folders)


def replaced(effect: OnPath) -> list[str]:
    """The files inside an existing directory that copying a tree over it replaces."""
    if not isinstance(effect, Copy):
        return []
    disk = effect.at.disk
    found = []
    pairs = [(effect.source, effect.path)]
    for source, target in pairs:  # The list grows as folders are entered.
        if disk.kind(target) == "dir" and disk.kind(source) == "dir" and (there := disk.entries(target)):
            shared = sorted(there.keys() & disk.entries(source).keys())
            pairs += [(child(source, name), child(target, name)) for name in shared]
            found += [child(target, name) for name in shared if there[name] == "file"]
    return found


def removal_of_source(move: Move) -> Delete:
    """What a move does to the place that it leaves."""
    removal = Delete(move.source, recursive=True)
    removal.at = move.at
    removal.spelled = move.source
    return removal


def is_named(effect: OnPath, path: str) -> bool:
    """Whether someone wrote the file's name out, as opposed to matching or listing it."""
    return effect.is_named and path == effect.path
