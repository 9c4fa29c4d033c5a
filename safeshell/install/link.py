"""The link by which a project's entry finds the hook, where no installer such as pipx has put one.

A note in the state directory says that the link is ours, and lists the settings files that rely on it.
"""

import filecmp
import shutil
from pathlib import Path

from safeshell.host import Host, locations, state_files
from safeshell.install import entries
from safeshell.system import IS_WINDOWS, native

NOTE = "hook-link"


def _note() -> Path:
    return Path(native(state_files.path_of(Host(), NOTE)))


def make_for(settings: Path) -> bool:
    """Says whether the link is new. Raises OSError or FileError."""
    link = entries.LINK.expanduser()
    is_new = entries.SCRIPT.exists() and not link.exists()
    if is_new:
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        if IS_WINDOWS:  # A link would take a privilege.
            shutil.copy(entries.SCRIPT, link)
        else:
            link.symlink_to(entries.SCRIPT)
    if is_new or _note().exists():
        state_files.write(Host(), NOTE, "\n".join(dict.fromkeys([*_relying(), str(settings)])).encode())
    return is_new


def remove_if_unused() -> bool:
    """Says whether the link has gone. Raises OSError or FileError."""
    if not _note().exists() or _relying():
        return False
    link = entries.LINK.expanduser()
    is_ours = link.exists() and entries.SCRIPT.exists() and filecmp.cmp(link, entries.SCRIPT)
    if is_ours:
        link.unlink()
    _note().unlink()
    return is_ours


def _relying() -> list[str]:
    """The noted files that still name the hook."""
    host = Host()
    files = locations.read_as_client(host, state_files.path_of(host, NOTE)).splitlines()
    return [file for file in files if entries.SCRIPT.name in locations.read_as_client(host, file)]
