"""Which of the host's files exist nowhere else, and which of those an effect would destroy."""

from __future__ import annotations

from safeshell.base.paths import basename, child, parent, relative, within
from safeshell.host.workspace import submodules
from safeshell.known.artefacts import IGNORED_OUTPUTS, OUTPUTS, is_compiled, is_generated

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from safeshell.host import Host, Kind
    from safeshell.losses.zones import Zones
    from safeshell.world.disk import Disk
    from safeshell.world.repository import Work

NEST_DEPTH = 3  # how deep a regenerable folder is searched for a repository
ENOUGH = 20_000  # only copies, after which the rest of a tree is not listed


def is_settled(host: Host, path: str) -> bool:
    """Whether a file is committed and unchanged."""
    root = host.git_root(parent(path))
    if not root or host.kind(path) != "file" or "/.git/" in path:
        return False
    name = relative(path, root)
    status = host.git(root).status(name.partition("/")[0])
    return not any(name == entry or (entry.endswith("/") and name.startswith(entry)) for entry in status)


def lost_at(zones: Zones, disk: Disk, path: str) -> list[str]:
    """The host's only copies that go with all that is now at `path`. A repository's history is listed as `.git`."""
    found = [file for origin in disk.origins(path) for file in only_copies(zones, disk, origin)]
    return [file for file in dict.fromkeys(found) if disk.loses(file, path)]


def only_copies(zones: Zones, disk: Disk, path: str) -> Iterator[str]:
    """The files at or below one of the host's paths that are neither committed nor regenerable."""
    host = zones.host
    kind = host.kind(path)
    if kind not in ("file", "dir") or is_compiled(basename(path)) or zones.is_disposable(path):
        return
    if basename(path) == ".git":
        if _holds_history(host, parent(path)):
            yield path
        return
    root = host.git_root(path if kind == "dir" else parent(path))
    if not root or "/.git/" in path:
        yield from unversioned(zones, disk, path, zones.root_of(path) or parent(path), ignored=True)
        return
    from safeshell.world.repository import Repository  # lazy

    scope = relative(path, root).partition("/")[0] if path != root else ""
    yield from expand(zones, disk, root, Repository(disk, root).work(scope), path)
    if path == root:
        yield from only_copies(zones, disk, child(root, ".git"))
    for module in submodules(host, root):
        if module != path and within(module, path):
            yield from only_copies(zones, disk, module)


def expand(zones: Zones, disk: Disk, root: str, work: Work, path: str) -> Iterator[str]:
    """The only copies within `path` among a repository's uncommitted work, its folders opened up."""
    for entry, kinds in work.items():
        name = entry.rstrip("/")
        if not kinds or not (within(name, path) or within(path, name)):
            continue
        inner = max(name, path, key=len)
        if zones.matches(inner, zones.config.disposable_paths):
            continue
        if kinds & {"edits", "staged"} and entry[-1] != "/":
            yield inner
        else:  # An untracked file among tracked ones is no build's output, whatever its folder is called.
            in_cache = any(map(is_generated, relative(name, root).split("/")))
            base = root if "ignored" in kinds or in_cache else parent(name)
            yield from unversioned(zones, disk, inner, base, "ignored" in kinds)


def unversioned(zones: Zones, disk: Disk, path: str, base: str, ignored: bool) -> Iterator[str]:
    """The same for a tree that no repository tracks. Only the names below `base` say what is regenerable."""
    host = zones.host
    parts = relative(path, base).split("/")
    folders = parts if host.kind(path) == "dir" else parts[:-1]
    outputs = OUTPUTS | IGNORED_OUTPUTS if ignored and host.git_root(base) else OUTPUTS
    regenerable = any(map(is_generated, parts)) or any(name.lower() in outputs for name in folders)
    pending, count = [(path, host.kind(path), NEST_DEPTH if regenerable else None)], 0
    while pending and count < ENOUGH:
        here, kind, depth = pending.pop()  # `depth` is None outside regenerable folders.
        if kind == "file" and depth is None and not _is_built(host, here):
            count += 1
            yield here
        elif kind == "dir" and host.kind(child(here, ".git")):
            yield from only_copies(zones, disk, here)
        elif kind == "dir" and depth != 0 and not zones.matches(here, zones.config.disposable_paths):
            pending += _inside(host, here, depth)


def _inside(host: Host, folder: str, depth: int | None) -> list[tuple[str, Kind, int | None]]:
    """What to visit in a folder: each path, its kind, and how much deeper to search it if it is regenerable."""
    if depth is None and (host.kind(child(folder, "pyvenv.cfg")) or host.kind(child(folder, "CACHEDIR.TAG"))):
        depth = NEST_DEPTH
    entries = sorted(host.entries(folder).items(), reverse=True)
    if depth is None:
        return [(child(folder, name), kind, NEST_DEPTH if _is_output(name, kind) else None) for name, kind in entries]
    folders = [name for name, kind in entries if kind == "dir"]
    if basename(folder) == "node_modules":  # Packages lie directly in it, or in an `@scope`.
        return [(child(folder, name), "dir", 1 if name[0] == "@" else 0) for name in folders]
    return [(child(folder, name), "dir", depth - 1) for name in folders]


def _is_output(name: str, kind: Kind) -> bool:
    return is_generated(name) or (kind == "dir" and name.lower() in OUTPUTS)


def _is_built(host: Host, path: str) -> bool:
    """Whether a file with no telling name is a compiled program."""
    return "." not in basename(path) and (host.read(path, 4) or "")[:4] in ("\x7fELF", "\udccf\udcfa\udced\udcfe")


def _holds_history(host: Host, root: str) -> bool:
    """Whether a repository has commits or stashes that no remote has. A linked work tree's live elsewhere."""
    if host.kind(child(root, ".git")) != "dir":
        return False
    git = host.git(root)
    published = ["--remotes", "--tags"] if git.ask("for-each-ref", "--count=1", "refs/remotes") else []
    return git.ask("rev-list", "--max-count=1", "--all", "--not", *published) != ""
