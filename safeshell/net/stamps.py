"""Tells that a file or a folder is unchanged, without reading it."""

from __future__ import annotations

import time

from safeshell.system import CLOCK_TICK, os

MISSING = "missing"
TOO_FRESH = "fresh"  # matches no stamp
SECOND = 1_000_000_000  # nanoseconds
# Two changes within one tick of a file system's clock get the same time.
FINE_TICK = CLOCK_TICK
COARSE_TICK = 2 * SECOND


def look_at(path: str) -> os.stat_result | None:
    """None if nothing is there, or nothing that we may see."""
    try:
        return os.lstat(path)
    except OSError:
        return None


def stamp_of(found: os.stat_result | None) -> str:
    return f"{found.st_ino} {found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}" if found else MISSING


def stamp_to_keep(found: os.stat_result | None) -> str:
    """For what is about to be read. If it could change again with no trace, it will be read next time too."""
    if found and abs(time.time_ns() - found.st_ctime_ns) < _tick_of(found):
        return TOO_FRESH
    return stamp_of(found)


def is_unchanged_since(path: str, nanoseconds: int) -> bool:
    found = look_at(path)
    return found is not None and found.st_ctime_ns + _tick_of(found) < nanoseconds


def _tick_of(found: os.stat_result) -> int:
    return FINE_TICK if found.st_ctime_ns % SECOND else COARSE_TICK


def may_share_inode(one: str, other: str) -> bool:
    """For two stamps, either of which may say nothing of its file."""
    inodes = {stamp.partition(" ")[0] for stamp in (one, other) if " " in stamp}
    return len(inodes) <= 1


def all_hold(stamps: dict[str, str]) -> bool:
    return all(stamp_of(look_at(path)) == stamp for path, stamp in stamps.items())
