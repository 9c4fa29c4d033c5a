"""Which of the host's files exist nowhere else: not committed, not regenerable, and held by nothing else."""

from __future__ import annotations

from safeshell.base.paths import basename, child, parent, relative, within
from safeshell.host.workspace import submodules
from safeshell.known.artefacts import CACHES, IGNORED_OUTPUTS, OUTPUTS, is_compiled, is_generated

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from safeshell.host import Host, Kind
    from safeshell.losses.zones import Zones
    from safeshell.world.disk import Disk
    from safeshell.world.repository import Work

NEST_DEPTH = 3  # how deep a regenerable folder is searched for a repository
ENOUGH = 20_000  # only copies, after which the rest of a tree is not listed
REGENERABLE_MARKS = ("pyvenv.cfg", "CACHEDIR.TAG")  # files by which a folder says so itself
PROGRAM_HEADS = ("\x7fELF", "\udccf\udcfa\udced\udcfe")  # ELF and Mach-O, as `Host.read` gives them


class Visit:
    """A path still to be looked at. Inside a regenerable folder, `depth` is how much deeper to search; else None."""

    __slots__ = ("path", "kind", "depth")

    def __init__(self, path: str, kind: Kind, depth: int | None) -> None:
        self.path = path
        self.kind = kind
        self.depth = depth


class OnlyCopies:
    """Answers at one point of a command, which `disk` gives. A repository's history is listed as its `.git`.

    To the policy a symbolic link is no loss, nor a file whose content is elsewhere too. But undo has to bring those
    back, so `for_undo` they count.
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
        for entry, kinds in work.items():
            name = entry.rstrip("/")
            if not kinds or not (within(name, below) or within(below, name)):
                continue
            path = max(name, below, key=len)  # whichever lies inside the other
            if self.zones.is_configured_disposable(path):
                continue
            if kinds & {"edits", "staged"} and not entry.endswith("/"):
                yield path
            else:  # An untracked file among tracked ones is no build's output, whatever its folder is called.
                is_ignored = "ignored" in kinds
                in_cache = any(map(is_generated, relative(name, root).split("/")))
                yield from self._in_untracked(path, root if is_ignored or in_cache else parent(name), is_ignored)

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
        if kind not in (*self._file_kinds, "dir") or is_compiled(basename(path)) or self.zones.is_disposable(path):
            return
        if basename(path) == ".git":
            if _holds_history(self.host, parent(path)):
                yield path
            return
        root = self.host.git_root(path if kind == "dir" else parent(path))
        if root and "/.git/" not in path:
            yield from self._in_repository(root, path)
        else:
            yield from self._in_untracked(path, self.zones.root_of(path) or parent(path), is_ignored=True)

    def _in_repository(self, root: str, path: str) -> Iterator[str]:
        from safeshell.world.repository import Repository  # lazy

        work = Repository(self.disk, root).work(_top_folder(path, root))
        yield from self.in_work(root, work, below=path)
        if path == root:
            yield from self._at(child(root, ".git"))
        for module in submodules(self.host, root):
            if module != path and within(module, path):
                yield from self._at(module)

    def _in_untracked(self, path: str, base: str, is_ignored: bool) -> Iterator[str]:
        """Those in a tree that no repository tracks. Only the names below `base` say what is regenerable."""
        host = self.host
        depth = NEST_DEPTH if self._is_named_as_output(path, base, is_ignored) else None
        pending = [Visit(path, host.kind(path), depth)]
        count = 0
        while pending and count < ENOUGH:
            visit = pending.pop()
            if visit.kind in self._file_kinds:
                if visit.depth is None and not _is_compiled_program(host, visit.path):
                    count += 1
                    yield visit.path
            elif visit.kind == "dir" and host.kind(child(visit.path, ".git")):
                yield from self._at(visit.path)
            elif visit.kind == "dir" and visit.depth != 0 and not self.zones.is_configured_disposable(visit.path):
                pending += _visits_inside(host, visit)

    def _is_named_as_output(self, path: str, base: str, is_ignored: bool) -> bool:
        names = relative(path, base).split("/")
        folders = names if self.host.kind(path) == "dir" else names[:-1]
        outputs = OUTPUTS | IGNORED_OUTPUTS if is_ignored and self.host.git_root(base) else OUTPUTS
        return any(map(is_generated, names)) or any(name.lower() in outputs for name in folders)


def is_settled(host: Host, path: str) -> bool:
    """Whether a file is committed and unchanged."""
    root = host.git_root(parent(path))
    if not root or host.kind(path) != "file" or "/.git/" in path:
        return False
    name = relative(path, root)
    status = host.git(root).status(_top_folder(path, root))
    return not any(name == entry or (entry.endswith("/") and name.startswith(entry)) for entry in status)


def staged_files(host: Host, root: str) -> set[str]:
    """The files for which the index holds content that HEAD doesn't: added, modified, or of another type."""
    return {child(root, name) for name, code in host.git(root).tracked_status().items() if code[0] in "AMT"}


def _top_folder(path: str, root: str) -> str:
    """The scope in which to ask git about a path: its first name below the root, or "" for the root itself."""
    return relative(path, root).partition("/")[0] if path != root else ""


def _visits_inside(host: Host, folder: Visit) -> list[Visit]:
    """The last comes first, as they are taken from the end. In a regenerable folder only folders matter."""
    depth = folder.depth
    if depth is None and any(host.kind(child(folder.path, mark)) for mark in REGENERABLE_MARKS):
        depth = NEST_DEPTH
    visits = []
    for name, kind in sorted(host.entries(folder.path).items(), reverse=True):
        path = child(folder.path, name)
        if depth is None:
            is_output = is_generated(name) or (kind == "dir" and name.lower() in OUTPUTS)
            visits.append(Visit(path, kind, NEST_DEPTH if is_output else None))
        elif kind == "dir" and basename(folder.path) == "node_modules":
            visits.append(Visit(path, kind, 1 if name.startswith("@") else 0))  # Packages lie in it, or in an `@scope`.
        elif kind == "dir":
            visits.append(Visit(path, kind, depth - 1))
    return visits


def _is_compiled_program(host: Host, path: str) -> bool:
    """Only a file with no extension to go by is opened."""
    return "." not in basename(path) and host.read(path, len(PROGRAM_HEADS[0])) in PROGRAM_HEADS


def _holds_history(host: Host, root: str) -> bool:
    """Whether a repository has commits or stashes that no remote has. A linked work tree's live elsewhere."""
    return host.kind(child(root, ".git")) == "dir" and host.git(root).may_have_unpushed_commits()
