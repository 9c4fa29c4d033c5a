"""A project's roots are its own directory, its linked work trees and the directories added to it.

A call pays for those that it runs in or names. The rest take turns at being looked in on.
"""

from __future__ import annotations

import time

from safeshell.base.paths import within
from safeshell.host.workspace import other_roots
from safeshell.known import places
from safeshell.net.stamps import look_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.host import Host
    from safeshell.net.pending import Pending
    from safeshell.undo.store import Store

TURN_SECONDS = 15  # With any number of idle roots, one's turn comes this often.
MOST_TURNS = 3  # in one call


def beside(host: Host, root: str) -> list[str]:
    """The other roots, but for those that are covered with this one, or with each other."""
    roots = [one for one in dict.fromkeys([host.project, *other_roots(host)]) if one and one not in places.TEMP]
    roots = [one for one in roots if not (root and within(one, root)) and look_at(one)]
    return [one for one in roots if not any(one != outer and within(one, outer) for outer in roots)]


def of_call(call: Pending) -> list[str]:
    """Those in which changes may be its doing, its own first. That an idle one has vanished is cheap to see."""
    return [call["root"], *call["other_roots"], *[root for root in call["idle_roots"] if not look_at(root)]]


def may_change(call: Pending, paths: Sequence[str]) -> set[str]:
    """Those of the paths that are within a call's reach."""
    if call["only"]:
        return {call["only"]}.intersection(paths)
    roots = list(filter(None, of_call(call)))
    return {path for path in paths if any(within(path, root) for root in roots)}


def due(store: Store, idle: Sequence[str]) -> list[str]:
    """Those whose checkpoint is missing, old, or older than a change to the root's own entries. The oldest first."""
    looked = {root: _modified(store.checkpoint_path(root)) for root in idle}
    stale_before = time.time() - TURN_SECONDS * len(idle)
    stale = [root for root in idle if looked[root] < max(stale_before, _modified(root))]
    return sorted(stale, key=lambda root: looked[root])[:MOST_TURNS]


def _modified(path: str) -> float:
    found = look_at(path)
    return found.st_mtime if found else 0
