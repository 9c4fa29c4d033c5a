"""What a hook for every user of the machine needs besides its entry: a copy fit to share, and the client's own lock."""

from __future__ import annotations

import os
import re
import stat
import sys
import sysconfig
import tomllib
from collections.abc import Iterator
from pathlib import Path

from safeshell.install import entries
from safeshell.install.settings import SettingsError, parse_toml
from safeshell.known.client_record import NAME, Client, Managed, setting_at
from safeshell.system import IS_WINDOWS

SIGNATURE = f"  # {NAME}"  # ends each line that we add to a TOML file
OPEN_TO_ALL = 0o022  # as a umask
REMEDY = "Install it as root in a place of its own, such as a virtual environment in /opt/safeshell, with umask 022."


def folder_of(managed: Managed) -> Path:
    if IS_WINDOWS:
        return Path(managed.windows_folder)
    return Path(managed.mac_folder if sys.platform == "darwin" else managed.folder)


def hook_files(client: Client) -> list[Path]:
    """The machine's files that can hold hooks, in the order in which the client reads them."""
    paths = [Path(path) for path in client.managed_files]
    if IS_WINDOWS:
        if not client.managed or not client.managed.windows_folder:
            return []
        paths = list(dict.fromkeys(folder_of(client.managed) / path.name for path in paths))
    if client.managed:
        own = folder_of(client.managed) / client.managed.file
        paths += sorted(own.parent.glob("[!.]*.json")) if client.managed.has_drop_ins else [own]
    return [path for path in paths if os.access(path, os.R_OK)]


def closed_to_client(client: Client, path: Path) -> str:
    """Why the client would pass over a managed file, or ""."""
    if not client.managed or not client.managed.needs_root:
        return ""
    for part in (path, *path.parents):
        facts = part.stat()
        if part.is_relative_to(folder_of(client.managed)) and (facts.st_uid or facts.st_mode & OPEN_TO_ALL):
            return f"{client.title} ignores {part} unless root owns it and nobody else can change it. Correct that."
    return ""


def unfitness(administrator: int) -> str:
    """Why this copy can't serve every user, or "". Besides root, only `administrator` may be able to change it."""
    try:
        for path in _parts():
            if fault := _fault(path, administrator):
                return f"{path} {fault}. {REMEDY}"
    except OSError as error:
        return f"{error}. {REMEDY}"
    return ""


def _parts() -> Iterator[Path]:
    """All that the hook's process may load, and the folders on the way to it."""
    trees = [entries.PACKAGE, *map(Path, entries.shared_libraries())]
    singles = [Path(entries.python()), Path(sys.prefix, "pyvenv.cfg"), Path(sysconfig.get_path("stdlib"))]
    for path in filter(Path.exists, trees + singles):
        for spelling in (path, path.resolve()):
            yield from reversed(spelling.parents)
            yield spelling
    for tree in trees:
        yield from filter(Path.exists, tree.rglob("*"))


def _fault(path: Path, administrator: int) -> str:
    facts = path.stat()
    mode = facts.st_mode
    is_folder = stat.S_ISDIR(mode)
    if facts.st_uid not in (0, administrator):
        return "belongs to a user who could change what everyone runs"
    # In a sticky folder such as /tmp others can only add files, which matters where Python looks for them.
    is_passed_through = is_folder and not _is_searched(path)
    if mode & (stat.S_IWGRP | stat.S_IWOTH) and not (is_passed_through and mode & stat.S_ISVTX):
        return "can be changed by other users" if path.name != ".lock" else ""  # uv leaves that one open, and empty.
    needed = 0 if is_passed_through else stat.S_IROTH
    if is_folder or mode & stat.S_IXUSR:
        needed |= stat.S_IXOTH
    return "" if mode & needed == needed else "is closed to other users"


def _is_searched(folder: Path) -> bool:
    roots = (entries.PACKAGE.parent, *map(Path, entries.shared_libraries()))
    return any(folder.is_relative_to(root) for root in roots)


def with_lock(path: Path, text: str, key: str) -> str:
    """TOML in which `key`, a table and a name, is true. The rest stays as it is. Raises SettingsError."""
    if setting_at(parse_toml(path, text), key) is True:
        return text
    table, name = key.split(".")
    line = f"{name} = true{SIGNATURE}\n"
    ended = text if text.endswith("\n") or not text else text + "\n"
    if header := re.search(rf"^[ \t]*\[{table}\].*\n", ended, re.MULTILINE):
        new = ended[: header.end()] + line + ended[header.end() :]
    else:
        new = f"{ended}[{table}]{SIGNATURE}\n{line}"
    try:
        tomllib.loads(new)
    except tomllib.TOMLDecodeError:
        raise SettingsError(f"{path} needs {key} = true, which has to be set by hand") from None
    return new


def without_lock(text: str) -> str:
    """Takes out the lines that we added, but not a table's header that others have put lines under."""
    text = re.sub(rf"^\w+ = true{SIGNATURE}\r?\n", "", text, flags=re.MULTILINE)
    return re.sub(rf"^\[\w+\]{SIGNATURE}\r?\n(?=\s*(\[|\Z))", "", text, flags=re.MULTILINE)
