"""Keeps the store out of the reach of a repository that it lies in, as when the home is one."""

from __future__ import annotations

from safeshell.base.paths import lineage
from safeshell.host import locations, state_files
from safeshell.system import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host


def shelter(host: Host) -> None:
    """Git adds, stashes and cleans nothing that is ignored, and even `git clean -x` spares another repository."""
    state = locations.state_dir(host)
    if os.path.exists(state + "/.gitignore") or not any(os.path.lexists(one + "/.git") for one in lineage(state)):
        return
    for name in ("", "/objects", "/refs"):
        state_files.make_private(f"{state}/undo/.git{name}")
    state_files.write(host, "undo/.git/HEAD", b"ref: refs/heads/main\n")
    state_files.write(host, ".gitignore", b"*\n")
