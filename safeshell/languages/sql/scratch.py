"""Databases that live in a file, as SQLite's and DuckDB's do."""

from __future__ import annotations

from safeshell.base.holes import NAME, fill, is_known
from safeshell.base.paths import AWAY, VOLUME, within
from safeshell.known.places import is_in_temp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call

HOSTED = "md:"  # DuckDB's prefix for a database at MotherDuck


def is_scratch(word: str, call: Call) -> bool:
    """Whether a file database holds nothing to lose: it is in memory, new, a copy, or in a temp directory."""
    name = word.removeprefix("file:").partition("?")[0]
    if name in ("", ":memory:"):
        return True
    path, disk = call.path(name), call.disk
    if name.startswith(HOSTED) or not is_known(fill(path, "", NAME)):
        return False
    if disk.place and path.startswith((AWAY, VOLUME)):
        return is_in_temp(path.removeprefix(AWAY)) or (disk.place.throwaway and path.startswith(AWAY))
    origin = disk.entry(path).origin
    is_new = not origin and disk.is_made(path)
    is_copy = bool(origin) and origin != path and not disk.loses(origin, path)
    # The project or the home may itself lie in a temp directory.
    is_users = within(path, disk.host.project or disk.host.home) or within(path, disk.host.home)
    return is_new or is_copy or (is_in_temp(path) and not is_users)
