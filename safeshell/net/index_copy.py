"""A copy of a repository's index, which git may refresh as it takes our status.

Git reads a file again at every status until the index says that it is unchanged, as it can't just after a checkout.
The user's index is never ours to write, so without a copy each checkpoint might read the whole project.
"""

from __future__ import annotations

import time

from safeshell.host import locations, state_files
from safeshell.net.stamps import TOO_FRESH, look_at, stamp_to_keep
from safeshell.system import native, os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host

FOLDER = "indexes"  # in the state directory
LIFETIME = 7 * 86_400  # seconds


def copy_of(host: Host, index: str) -> str:
    """The name in the state directory of the copy of an index as it is now, or "" if there can be none."""
    found = look_at(index)
    stamp = stamp_to_keep(found)
    if not found or stamp == TOO_FRESH:
        return ""
    owner = f"{FOLDER}/{state_files.file_name(index)}."
    name = owner + stamp.replace(" ", "-")
    if look_at(state_files.path_of(host, name)):
        return name
    try:
        # Git compares the index's time with those of the files, so they must come from one clock.
        if os.stat(locations.state_dir(host)).st_dev != found.st_dev:
            return ""
        with open(native(index), "rb") as file:
            state_files.write(host, name, file.read(), time_ns=found.st_mtime_ns)
        _clear(host, owner, but=name)
    except OSError:
        return ""
    return name


def _clear(host: Host, owner: str, but: str) -> None:
    """Removes an index's earlier copies, and those of repositories that have been left."""
    for name in state_files.names_in(host, FOLDER):
        found = look_at(state_files.path_of(host, name))
        if found and not name.startswith(but) and (name.startswith(owner) or time.time() - found.st_ctime > LIFETIME):
            state_files.remove(host, name)
