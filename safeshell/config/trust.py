"""Trust follows a repository into its work trees: the same text is trusted in each of them."""

from __future__ import annotations

from safeshell.base.paths import parent
from safeshell.host import FileError
from safeshell.host.workspace import worktrees

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from safeshell.host import Host


def pins_of_other_trees(host: Host, pinned: Iterable[str]) -> list[str]:
    """Those of the pinned files that lie in another work tree of the project's repository.

    A download can claim any repository as its own, so only the word of the trusted one counts.
    """
    try:
        claimed = set(worktrees(host, host.project)) - {host.project}
        return [path for path in pinned if parent(path) in claimed and host.project in worktrees(host, parent(path))]
    except FileError:
        return []
