"""What goes into a published package."""

from __future__ import annotations

from safeshell.base.holes import SECRET, labels, unknown
from safeshell.base.paths import basename, lineage, parent, relative
from safeshell.base.patterns import matches
from safeshell.known.artefacts import CACHES
from safeshell.known.secrets import is_secret
from safeshell.world.effects import Act, Publish

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.packages.manifest import Package
    from safeshell.world.effects import Effects


def publish(package: Package) -> Effects:
    """Publishes the secret files that would be packed. A folder that can't be listed may hold some."""
    disk = package.call.disk
    files = [path for path, kind in disk.walk(package.directory, CACHES | {".git"}) if kind == "file"]
    unlisted = [path for path in files if disk.is_unlisted(parent(path), basename(path))]
    for path in _packed(package, unlisted):
        yield Act("files.unknown", f"Can't tell what would be published: {labels(path)[-1]}")
    secrets = [path for path in files if is_secret("/" + relative(path, package.directory))]
    yield Publish("".join([unknown(path, SECRET) for path in _packed(package, secrets)]), "the published package")


def _packed(package: Package, paths: list[str]) -> list[str]:
    """Those that the `files` field lists, or without one that no ignore file leaves out, as seen from the package."""
    call = package.call
    root = package.directory
    names = [relative(path, root) for path in paths]
    listed = package.fields().get("files")
    if isinstance(listed, list):
        patterns = [str(pattern) for pattern in listed]
        return [name for name in names if _is_among(name, patterns) or _may_hold(name, patterns)]
    lines = call.lines(f"{root}/.npmignore") or call.lines(f"{root}/.gitignore")
    ignored = [line.strip() for line in lines if not line.startswith("#")]
    return [name for name in names if not _is_among(name, ignored)]


def _may_hold(path: str, patterns: list[str]) -> bool:
    """Whether the path stands for a folder's unknown content, and a pattern reaches into that folder."""
    folder, slash, name = path.rpartition("/")
    starts = (folder + slash, "./" + folder + slash, "*")
    return bool(labels(name)) and any(pattern.startswith(starts) for pattern in patterns)


def _is_among(path: str, patterns: list[str]) -> bool:
    """Whether a pattern names the file, a folder above it or any part of its path, and no later `!` takes it out."""
    names = path.split("/") + [above.removeprefix("/") for above in lineage("/" + path)]
    for pattern in reversed(patterns):
        bare = pattern.removeprefix("!").removeprefix("**").removeprefix("./").strip("/")
        if any(matches(bare, name) for name in names):
            return not pattern.startswith("!")
    return False
