"""Walks what git doesn't track for only copies, to a budget, so that a folder of data can't crowd out the rest."""

from __future__ import annotations

from safeshell.base.limits import UnanswerableError
from safeshell.base.paths import basename, child, lineage, parent, within
from safeshell.host import locations
from safeshell.known.outputs import WEB_ENDS, WRITTEN_ENDS
from safeshell.known.secrets import is_precious
from safeshell.losses.regenerable import base_for, is_regenerable, standing_below, standing_of
from safeshell.losses.untracked import NEST_DEPTH
from safeshell.net.stamps import all_hold, look_at, stamp_to_keep
from safeshell.net.worth import IGNORED, UNTRACKED, VALUABLE, new_tree
from safeshell.system import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

    from safeshell.host import Host
    from safeshell.losses.regenerable import Standing
    from safeshell.undo.checkpoints import Tree

NOTE_ENDS = tuple(end for end in WRITTEN_ENDS if end not in WEB_ENDS)
KEPT_OF_BULK = 200  # valuable files
BULK_IN_BULK = 4  # A folder that holds so many folders of bulk is bulk itself.
ROOM = 10  # One checkpoint lists at most so many times as many entries as it may save files.


class Walk:
    """Fills `trees`. A folder with more than `most` entries below it is bulk, and becomes a tree of its own."""

    def __init__(self, host: Host, earlier: dict[str, Tree], trees: dict[str, Tree], most: int) -> None:
        self._host = host
        self._earlier = earlier
        self._trees = trees
        self._most = most
        self._state = locations.state_dir(host)
        self._room = ROOM * most
        self._ignored: Container[str] = ()

    def folder(self, root: str, path: str, ignored: Container[str]) -> Tree:
        """All below a folder of the project at `root`. Git ignores the `ignored` by their own names."""
        self._ignored = ignored
        above = standing_below(self._host, parent(path), base_for(root, path, path in ignored), ignored)
        tree, _ = self._visit(path, above, NEST_DEPTH)
        return tree

    def files(self, root: str, paths: list[str], ignored: Container[str]) -> Tree:
        """Those that git names one by one."""
        self._ignored = ignored
        tree = new_tree()
        by_folder: dict[tuple[str, str], list[str]] = {}
        for path in paths:
            by_folder.setdefault((parent(path), base_for(root, path, path in ignored)), []).append(path)
        for (folder, base), files in sorted(by_folder.items(), key=lambda group: len(group[1])):
            if len(files) > self._most or len(tree["files"]) > self._most:
                tree["is_bulk"] = True
                tree["files"] |= _precious_among(files[: self._most])
            else:
                tree["files"] |= self._ranked(files, standing_below(self._host, folder, base, ignored))
        return tree

    def _visit(self, folder: str, above: Standing, depth: int) -> tuple[Tree, int]:
        """The tree, and how many entries it counts for. In a build's output, `depth` is how much deeper to go."""
        tree = new_tree()
        tree["stamps"][folder] = stamp_to_keep(look_at(folder))
        if folder == self._state:
            return new_tree(), 0
        if os.path.lexists(child(folder, ".git")):
            tree["repositories"].append(folder)
            return tree, 1
        files, folders = self._first_entries(folder)
        count = len(files) + len(folders)
        self._room -= count
        if count > self._most:  # What the folder is for can't be asked without listing it all.
            tree["files"] = _precious_among(files)
            return as_bulk(folder, tree), count
        standing = standing_of(self._host, folder, above, folder in self._ignored)
        tree["is_output"] = standing.use == "tool" or standing.is_ignored_output
        if standing.use == "tool":
            return tree, 0
        tree["files"] = self._ranked(files, standing)
        depth = depth - 1 if standing.is_ignored and standing.use == "build" else NEST_DEPTH
        for inner in sorted(folders, key=_apparent_size) if depth > 0 else ():
            if count > self._most or self._room < 0:
                return as_bulk(folder, tree), count
            count += self._add(tree, inner, standing, depth)
        return (as_bulk(folder, tree) if count > self._most else tree), count

    def _add(self, tree: Tree, folder: str, above: Standing, depth: int) -> int:
        """Adds a folder's finds to its parent's tree, and gives what they count for."""
        inner, count = self._earlier.get(folder), 0
        if not (inner and inner["is_bulk"] and all_hold(inner["stamps"])):
            inner, count = self._visit(folder, above, depth)
        if inner["is_bulk"]:
            self._trees[folder] = inner
            tree["bulk"].append(folder)
            return self._most // BULK_IN_BULK + 1
        tree["stamps"] |= inner["stamps"]
        tree["files"] |= inner["files"]
        tree["repositories"] += inner["repositories"]
        tree["bulk"] += inner["bulk"]
        return count

    def _first_entries(self, folder: str) -> tuple[list[str], list[str]]:
        """A folder's files and its folders, up to one too many."""
        try:
            entries = self._host.first_entries(folder, self._most + 1)
        except UnanswerableError:
            return [], []  # What we can't list, a call with our rights can't empty.
        files = [child(folder, name) for name, kind in entries.items() if kind != "dir"]
        return files, [child(folder, name) for name, kind in entries.items() if kind == "dir"]

    def _ranked(self, files: list[str], standing: Standing) -> dict[str, int]:
        ranks = {}
        for path in files:
            is_listed = path in self._ignored
            if self._is_regenerable(path, standing, is_listed):
                if standing.use == "leftovers" and path.lower().endswith(NOTE_ENDS):
                    ranks[path] = IGNORED  # No prompt guards `tmp`, but people do keep plans and scripts there.
            elif is_precious(path) or path.lower().endswith(WRITTEN_ENDS):
                ranks[path] = VALUABLE
            else:
                ranks[path] = IGNORED if is_listed or standing.is_ignored else UNTRACKED
        return ranks

    def _is_regenerable(self, path: str, standing: Standing, is_listed: bool) -> bool:
        try:
            return is_regenerable(self._host, path, standing, is_listed)
        except UnanswerableError:
            return False


def as_bulk(folder: str, tree: Tree) -> Tree:
    """The tree with only its most valuable files, the shallowest first, and only their folders watched."""
    valuable = [path for path, rank in tree["files"].items() if rank <= VALUABLE]
    valuable.sort(key=lambda path: (not is_precious(path), path.count("/"), path))
    bulk = new_tree()
    bulk["is_bulk"] = True
    bulk["is_output"] = tree["is_output"]
    bulk["files"] = dict.fromkeys(valuable[:KEPT_OF_BULK], VALUABLE)
    bulk["repositories"] = tree["repositories"]
    watched = {folder} | {above for path in bulk["files"] for above in lineage(parent(path)) if within(above, folder)}
    bulk["stamps"] = {path: stamp for path, stamp in tree["stamps"].items() if path in watched}
    return bulk


def _precious_among(files: list[str]) -> dict[str, int]:
    precious = [path for path in files if is_precious(basename(path))]
    return dict.fromkeys(precious[:KEPT_OF_BULK], VALUABLE)


def _apparent_size(folder: str) -> int:
    """On most file systems this grows with a folder's entries, so the small ones are walked first."""
    found = look_at(folder)
    return found.st_size + found.st_nlink if found else 0
