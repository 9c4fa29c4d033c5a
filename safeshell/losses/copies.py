"""Which of the host's files exist nowhere else: not committed, not regenerable, and held by nothing else."""

from __future__ import annotations

from safeshell.base.limits import UnanswerableError
from safeshell.base.paths import basename, child, lineage, parent, within
from safeshell.host.workspace import submodules, worktrees
from safeshell.known.artefacts import CACHES, is_compiled, is_tool_folder
from safeshell.known.outputs import is_test_database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable, Iterator

    from safeshell.host import Host, Kind
    from safeshell.host.git import Work
    from safeshell.losses.zones import Zones
    from safeshell.world.disk import Disk

ENOUGH = 20_000  # only copies, after which the rest of a tree is not listed
PROBED_ENTRIES = 2_000  # at the top of a tracked tree, among which folders that can't be listed are looked for


class OnlyCopies:
    """Answers at one point of a command, which `disk` gives. A repository's history is listed as its `.git`.

    To the policy a symbolic link is no loss, nor a file whose content is elsewhere too, nor the agent's own work, nor a
    database that is named as a test's. But undo has to bring those back, so `for_undo` they count.
    """

    def __init__(self, zones: Zones, disk: Disk, for_undo: bool = False) -> None:
        self.zones = zones
        self.host = zones.host
        self.disk = disk
        self._for_undo = for_undo
        self._file_kinds: tuple[Kind, ...] = ("file", "link") if for_undo else ("file",)

    def among(self, paths: Iterable[str]) -> list[str]:
        """The only copies at or below these paths of the host's, each once."""
        return self.unique([file for path in paths for file in self._at(path)])

    def unique(self, files: Iterable[str]) -> list[str]:
        """Those of the host's files whose content no ref, stash or other file holds once the whole command has run.

        Each is given once. So is whatever isn't a regular file, or can't be compared.
        """
        files = list(dict.fromkeys(files))
        if files and not self._for_undo:
            files = [file for file in files if not self.zones.own.has_file(file)]
            files = [file for file in files if not is_test_database(basename(file).lower())]
        if self._for_undo or not files:
            return files
        if self.zones.twins is None:
            from safeshell.losses.twins import Twins  # lazy

            self.zones.twins = Twins(self.zones)
        return self.zones.twins.without_any(files)

    def lost_with(self, path: str) -> list[str]:
        """Those that go with all that is now at `path`, given what the command has moved and copied."""
        return [file for file in self.among(self.disk.origins(path)) if self.disk.loses(file, path)]

    def in_work(self, root: str, work: Work, below: str = "") -> Iterator[str]:
        """Those among uncommitted work of the repository at `root`, its folders opened up; all, or `below` a path.

        This goes by git's status alone. `unique` tells which of them have their content elsewhere.
        """
        below = below or root
        ignored = {entry.rstrip("/") for entry, kinds in work.items() if "ignored" in kinds}
        for entry, kinds in work.items():
            name = entry.rstrip("/")
            if not kinds or not (within(name, below) or within(below, name)):
                continue
            path = max(name, below, key=len)  # whichever lies inside the other
            if self.zones.is_configured_disposable(path):
                continue
            if kinds & {"edits", "staged"} and not entry.endswith("/"):
                yield path
            else:
                from safeshell.losses.regenerable import base_for  # lazy

                yield from self._in_untracked(path, base_for(root, name, name in ignored), ignored)

    def is_spare_clone(self, path: str) -> bool:
        """Whether a folder is a whole clone that holds nothing but what its remote has and what tools make."""
        if self.host.kind(child(path, ".git")) != "dir" or len(worktrees(self.host, path)) > 1:
            return False
        has_remote = any(key.startswith("remote.") and key.endswith(".url") for key in self.host.git(path).config)
        return has_remote and not self.among([path]) and not staged_files(self.host, path)

    def whole_tree(self, path: str) -> Iterator[str]:
        """Each file and empty folder at `path`, but for caches and for what a clone's remote has too.

        This is what goes where names say too little, or where a repository's history goes with its files.
        """
        host = self.host
        if host.kind(child(path, ".git")) == "dir":
            copies = self.among([path])
            if child(path, ".git") not in copies and not staged_files(host, path):
                yield from copies
                return
        if basename(path).lower() in CACHES and "/.git/" not in path:
            return
        names = host.entries(path) if host.kind(path) == "dir" else {}
        if not names:
            yield path
        for name in names:
            yield from self.whole_tree(child(path, name))

    def _at(self, path: str) -> Iterator[str]:
        kind = self.host.kind(path)
        name = basename(path)
        is_a_compilers = is_compiled(name) and (kind != "dir" or is_tool_folder(name))
        if kind not in (*self._file_kinds, "dir") or is_a_compilers or self.zones.is_disposable(path):
            return
        if name == ".git":
            if _holds_history(self.disk, parent(path)):
                yield path
            return
        if not self._for_undo and is_spare_module(self.disk, path):
            return
        root = self._root_of(path, kind)
        if root and "/.git/" not in path:
            yield from self._in_repository(root, path)
        else:
            yield from self._in_untracked(path, self.zones.root_of(path) or parent(path))

    def _root_of(self, path: str, kind: Kind) -> str:
        if kind == "dir":
            try:
                return self.host.git_root(path)
            except UnanswerableError:
                pass  # It can't be entered. The walk will say whether that matters.
        return self.host.git_root(parent(path))

    def _in_repository(self, root: str, path: str) -> Iterator[str]:
        if self.zones.uncommitted is None:
            from safeshell.losses.uncommitted import Uncommitted  # lazy

            self.zones.uncommitted = Uncommitted()
        work = self.zones.uncommitted.at(self.disk, root, path)
        yield from self.in_work(root, work, below=path)
        if self.host.kind(path) != "dir":
            return
        if path == root:
            self.host.entries(root)  # This raises if the repository's own folder can't be listed.
        for folder in self._unlistable(path, work):
            yield from self._in_untracked(folder, root)
        if path == root:
            yield from self._at(child(root, ".git"))
        for module in submodules(self.host, root):
            if module != path and within(module, path):
                yield from self._at(module)

    def _unlistable(self, top: str, work: Work) -> Iterator[str]:
        """The folders near the top of a tree that git's status leaves out, as if empty, because it can't open them."""
        folders = [] if any(path + "/" in work for path in lineage(top)) else [top]
        room = PROBED_ENTRIES
        for folder in folders:  # The list grows, so the shallowest come first.
            try:
                entries = self.host.entries(folder)
            except UnanswerableError:
                yield folder
                continue
            room -= len(entries)
            if room <= 0:
                return
            inside = [child(folder, name) for name, kind in entries.items() if kind == "dir" and name != ".git"]
            folders += [path for path in inside if path + "/" not in work]

    def _in_untracked(self, path: str, base: str, ignored: Container[str] = ()) -> Iterator[str]:
        from safeshell.losses.untracked import Untracked  # lazy

        for found, kind in Untracked(self.zones, ignored, self._for_undo).walk(path, base, ENOUGH):
            yield from self._at(found) if kind == "dir" else [found]


def staged_files(host: Host, root: str) -> set[str]:
    """The files for which the index holds content that HEAD doesn't: added, modified, or of another type."""
    return {child(root, name) for name, code in host.git(root).tracked_status().items() if code[0] in "AMT"}


def is_spare_module(disk: Disk, path: str) -> bool:
    """Whether a folder in `.git/modules` is whole repositories of submodules, with nothing that their remotes lack."""
    root, is_inside, _ = (path + "/").partition("/.git/modules/")
    if not is_inside:
        return False
    from safeshell.losses.histories import holds_only_pushed_modules  # lazy

    return holds_only_pushed_modules(disk, root, path)


def _holds_history(disk: Disk, root: str) -> bool:
    """Whether a repository has commits or stashes that no remote has. A linked work tree's live elsewhere."""
    if disk.host.kind(child(root, ".git")) != "dir":
        return False
    if not any(step.root == root for _, step in disk.journal.events):
        from safeshell.host.git_history import has_unpushed_commits  # lazy

        return has_unpushed_commits(disk.host.git(root))
    from safeshell.losses.histories import has_unpushed_by_then  # lazy

    return has_unpushed_by_then(disk, root)
