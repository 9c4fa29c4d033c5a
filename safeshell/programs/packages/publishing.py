"""What goes into a published package."""

from __future__ import annotations

from safeshell.base.holes import SECRET, unknown
from safeshell.base.paths import lineage, relative
from safeshell.base.patterns import matches
from safeshell.known.artefacts import CACHES
from safeshell.known.secrets import is_secret

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.packages.manifest import Package


def packed_secrets(package: Package) -> str:
    """A hole for each secret file that the `files` field lists, or without one that no ignore file leaves out."""
    call = package.call
    root = package.directory
    files = [relative(path, root) for path, kind in call.disk.walk(root, CACHES | {".git"}) if kind == "file"]
    secrets = [path for path in files if is_secret("/" + path)]
    listed = package.fields().get("files")
    if isinstance(listed, list):
        packed = [path for path in secrets if _is_among(path, [str(pattern) for pattern in listed])]
    else:
        ignored = (call.text(f"{root}/.npmignore") or call.text(f"{root}/.gitignore") or "").split()
        packed = [path for path in secrets if not _is_among(path, ignored)]
    return "".join([unknown(path, SECRET) for path in packed])


def _is_among(path: str, patterns: list[str]) -> bool:
    """Whether a pattern names the file, a folder above it, or any one part of its path."""
    names = path.split("/") + [above.removeprefix("/") for above in lineage("/" + path)]
    bare_patterns = [pattern.removeprefix("**").removeprefix("./").strip("/") for pattern in patterns]
    return any(matches(pattern, name) for pattern in bare_patterns for name in names)
