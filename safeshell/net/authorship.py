"""Picks out the files that the user may have saved while a call was under way, so that they don't count as its work.

The system doesn't say who wrote a file. So this goes by what the call could write, by when it ran, and by how people
save files: one at a time, and at any moment.
"""

from __future__ import annotations

import stat

from safeshell.base.paths import basename, lineage, parent
from safeshell.known.outputs import WRITTEN_ENDS
from safeshell.known.secrets import is_env_file
from safeshell.net.stamps import look_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from safeshell.host.sessions import Session
    from safeshell.net.look import Look
    from safeshell.net.pending import Pending

MARGIN = 2  # seconds at each end of a run, in which programs do most of their writing
MOST_AT_ONCE = 3  # files that a person saves within a second or so


def doubted(call: Pending, session: Session, look: Look, ended: float, seconds: float | None) -> list[str]:
    """The call `ended` at that time. It ran for so many `seconds`, if the client says: the rest was its own prompt."""
    writes = set(call["writes"])
    paths = [change.path for change in look.changes if change.path in look.now.files]
    saved_at = _times_of(path for path in paths if "/" not in writes and writes.isdisjoint(lineage(path)))
    if call["is_described"]:
        return list(saved_at)
    began = call["time"] if seconds is None else max(call["time"], ended - seconds)
    before_it_ran = [path for path, moment in saved_at.items() if call["time"] < moment < began - MARGIN]
    midway = [path for path in _lone(saved_at) if began + MARGIN < saved_at[path] < ended - MARGIN]
    by_hand = [path for path in midway if path not in call["named"] and _is_hand_written(path)]
    scratch = _scratch_folders(session, look) if by_hand else set()
    return before_it_ran + [path for path in by_hand if parent(path) not in scratch]


def _times_of(paths: Iterable[str]) -> dict[str, float]:
    """When each of the regular files among these was last written."""
    found = {path: look_at(path) for path in paths}
    return {path: one.st_mtime for path, one in found.items() if one and stat.S_ISREG(one.st_mode)}


def _lone(saved_at: dict[str, float]) -> list[str]:
    """Those that are not part of a burst, such as a formatter makes."""
    neighbours: dict[int, int] = {}  # for each second, the files written in it or next to it
    for second in map(int, saved_at.values()):
        for near in (second - 1, second, second + 1):
            neighbours[near] = neighbours.get(near, 0) + 1
    return [path for path, moment in saved_at.items() if neighbours[int(moment)] <= MOST_AT_ONCE]


def _is_hand_written(path: str) -> bool:
    return path.lower().endswith(WRITTEN_ENDS) or is_env_file(basename(path))


def _scratch_folders(session: Session, look: Look) -> set[str]:
    """Those that git doesn't track, and that held none of the user's files."""
    untracked = {folder for tree in look.now.trees.values() for folder in tree["stamps"]}
    return untracked - {parent(path) for path in look.earlier.files if path not in session["made"]}
