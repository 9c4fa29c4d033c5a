"""Where the programs that we run ourselves are found: git, and the helpers that git runs.

Never on PATH, which a repository can set for the hook. `install` notes where the user's own git is; failing that, it
is looked for in the usual places.
"""

from __future__ import annotations

from safeshell.base.paths import within
from safeshell.host import FileError
from safeshell.host.locations import state_dir
from safeshell.system import GIT, PROGRAM_FOLDERS, os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host

NOTE = "git-path"  # in the state directory, spelt like PATH: the folder of the user's git, then those of its helpers
# Apple's git in this folder is slow, as it first looks for the real one. With none, it opens an installer.
APPLE_STUBS = "/usr/bin"
APPLE_TOOLS = (
    "/var/db/xcode_select_link/usr/bin",
    "/Library/Developer/CommandLineTools/usr/bin",
    "/Applications/Xcode.app/Contents/Developer/usr/bin",
)


def search_path(host: Host) -> list[str]:
    """The folders to look in, in order."""
    if host.program_folders is None:
        host.program_folders = list(dict.fromkeys(noted_folders(host) + usual_folders(host)))
    return host.program_folders


def usual_folders(host: Host) -> list[str]:
    folders = [folder.replace("~", host.home) for folder in PROGRAM_FOLDERS]
    if not host.bsd:
        return folders
    folders = [folder for folder in (*folders, *APPLE_TOOLS) if folder != APPLE_STUBS]
    return [*folders, APPLE_STUBS] if any(map(has_git, folders)) else folders


def noted_folders(host: Host) -> list[str]:
    """Those that `install` noted; none if its git is gone. What lies in this project is left out."""
    try:
        noted = (host.read(f"{state_dir(host)}/{NOTE}") or "").removesuffix("\n").split(":")
    except FileError:
        return []
    usable = [folder for folder in noted if folder.startswith("/") and not _is_in_project(host, folder)]
    return usable if usable[:1] == noted[:1] and has_git(usable[0]) else []


def has_git(folder: str) -> bool:
    return os.access(f"{folder}/{GIT}", os.X_OK)


def _is_in_project(host: Host, folder: str) -> bool:
    return bool(host.project) and any(within(host.real(path), host.project) for path in (folder, f"{folder}/{GIT}"))
