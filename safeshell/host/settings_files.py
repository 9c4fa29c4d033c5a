"""The settings files on this machine."""

from __future__ import annotations

from safeshell.base.limits import UnanswerableError
from safeshell.base.paths import child, parent, relative
from safeshell.host import FileError
from safeshell.known.artefacts import CACHES
from safeshell.known.clients import RECORDS
from safeshell.known.secrets import (
    LARGEST_SETTINGS,
    is_config_file,
    is_readable,
    is_secret,
    is_settings_file,
    may_be_settings_file,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host
    from safeshell.known.settings_text import Setting

DEPTH = 2  # folders below the project in which settings files are looked for, as in apps/web/.env
MOST_FOLDERS = 100  # that are listed, nearest first
# Every call pays for this search, so in a crowded folder, or once so many entries have been seen, it tries a few names.
MOST_ENTRIES = 3_000
MOST_BELOW = 200  # entries of a folder other than the project's own
USUAL_NAMES = (".env", ".env.local")


def is_secret_on(host: Host, path: str) -> bool:
    """As `is_secret`, which also counts a client's login in the folder that a variable such as CODEX_HOME names."""
    if is_secret(path, host.home):
        return True
    name = path[path.rfind("/") :]
    owners = [client for client in RECORDS if f"/{client.folder.usual}{name}" in client.credentials]
    moves = [(client.folder, host.environ.get(client.folder.variable, "")) for client in owners]
    return any(host.real(folder.path(host.home, moved_to)) + name == path for folder, moved_to in moves if moved_to)


def settings_text(host: Host, path: str) -> str | None:
    """The real text of a file that can be judged by content, or None for any other. Raises FileError."""
    if not is_settings_file(path, host.home) or _leads_to_store(host, path):
        return None
    text = host.read(path, LARGEST_SETTINGS + 1)
    is_whole = text is not None and len(text.encode(errors="surrogateescape")) <= LARGEST_SETTINGS
    return text if text is not None and is_whole and is_readable(text) else None


def is_unsearchable_config(host: Host, path: str) -> bool:
    """Whether a file is configuration that may hold a credential, but is too large to search, or in UTF-16."""
    try:
        return is_config_file(path, host.home) and host.kind(path) == "file" and settings_text(host, path) is None
    except FileError:
        return False  # Whoever reads it is told of that.


def _leads_to_store(host: Host, path: str) -> bool:
    target = host.real(path)
    if is_secret(target, host.home):
        return not is_settings_file(target, host.home)
    return is_secret_on(host, target)


def committed_defaults(host: Host, path: str, text: str) -> set[Setting]:
    """The secrets of the text that are none, since they are ordinary words that HEAD's version of the file has too."""
    from safeshell.known.settings_text import possible_defaults  # lazy

    candidates = possible_defaults(path, text)
    if not candidates:
        return set()
    from safeshell.host.git_content import texts  # lazy

    try:
        root = host.git_root(parent(path))
        stored = "".join(texts(host.git(root), [f"HEAD:{relative(path, root)}"]).values()) if root else ""
    except UnanswerableError:
        return set()  # Then they all stay secret.
    return candidates & possible_defaults(path, stored) if is_readable(stored) else set()


def masked_text(host: Host, path: str) -> str | None:
    """A settings file with its secrets masked, line for line. None if it can't be masked. Raises FileError."""
    from safeshell.known.settings_text import masked  # lazy

    text = settings_text(host, path)
    return text and masked(path, text, committed_defaults(host, path, text))


def project_settings_files(host: Host, failures: list[UnanswerableError]) -> list[str]:
    """Those near the top of the project. The folders that can't be listed are added to `failures`."""
    found = []
    folders = [(host.project, 0)] if host.project else []
    room = MOST_ENTRIES
    for folder, depth in folders:  # It grows on the way.
        most = min(room, MOST_BELOW) if depth else room
        try:
            entries = host.first_entries(folder, most)
            room -= len(entries)
            if len(entries) == most:
                # The folders within a crowded one hold data.
                entries = {name: kind for name, kind in entries.items() if kind != "dir" or not depth}
                entries |= {name: kind for name in USUAL_NAMES if (kind := host.kind(child(folder, name)))}
        except FileError as error:
            failures.append(error)
            continue
        for name, kind in entries.items():
            if kind != "dir":
                if may_be_settings_file(folder, name) and is_settings_file(child(folder, name), host.home):
                    found.append(child(folder, name))
            elif depth < DEPTH and len(folders) < MOST_FOLDERS and name not in CACHES and name != ".git":
                folders.append((child(folder, name), depth + 1))
    return found
