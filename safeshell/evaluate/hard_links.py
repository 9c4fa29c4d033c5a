"""The other names of a file, which a change in place reaches too."""

from __future__ import annotations

from itertools import islice

from safeshell.base.holes import is_known
from safeshell.base.paths import parent, within
from safeshell.host import ForbiddenError
from safeshell.known.artefacts import CACHES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.world.disk import Disk
    from safeshell.world.effects import HardLink

SEARCHED = 2_000  # entries of the project, among which the names of a file are looked for


def other_names(disk: Disk, path: str, made: Sequence[HardLink]) -> list[str]:
    """Those in the project, and those that the command has `made`. A name that has been replaced is none."""
    entry = disk.entry(path)
    names = [path, *_stored_names(disk, path)]
    for link in [*reversed(made), *made]:  # back to the first name, and on to the others
        disk.host.budget.spend("LOOKUPS", len(names))
        for one, other in ((link.source, link.path), (link.path, link.source)):
            names += [other + name.removeprefix(one) for name in dict.fromkeys(names) if within(name, one)]
    entries = {name: disk.entry(name) for name in names if name != path}
    origins = {entry.origin, *names}  # Each stored name is its own origin.
    return [name for name, its in entries.items() if its.kind and its.origin in origins and its.text == entry.text]


def _stored_names(disk: Disk, file: str) -> list[str]:
    host = disk.host
    found = host.stat(file) if host.project and disk.origins(file) == [file] else None
    if not found or found.st_nlink == 1:
        return []
    names = []
    for path, kind in islice(disk.walk(host.project, CACHES | {".git"}), SEARCHED):
        try:
            if not is_known(path):  # It stands for a folder's names, and the host says why they are unknown.
                host.entries(parent(path))
            its = host.stat(path) if kind == "file" else None
        except ForbiddenError:
            continue  # What is closed to us can't be told from another file.
        if its and (its.st_dev, its.st_ino) == (found.st_dev, found.st_ino):
            names.append(path)
    return names
