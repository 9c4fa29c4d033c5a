"""Whether a file is as the project has it on record, which is what vouches for a script."""

from __future__ import annotations

from safeshell.base.paths import lineage, parent, relative

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host


def is_settled(host: Host, path: str) -> bool:
    """Whether a file is committed and unchanged."""
    root = host.git_root(parent(path))
    if not root or host.kind(path) != "file" or "/.git/" in path:
        return False
    name = relative(path, root)
    status = host.git(root).status(name.partition("/")[0])
    return name not in status and not any(relative(above, root) + "/" in status for above in lineage(path))
