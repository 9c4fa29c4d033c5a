"""The directories that go with a repository or a project: work trees, submodules, and those that the client adds."""

from __future__ import annotations

from safeshell.base.paths import normal, with_home
from safeshell.host.client_settings import Settings
from safeshell.host.git_folder import GitFolder
from safeshell.host.locations import client_folder
from safeshell.known.clients import RECORDS
from safeshell.system import from_native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host


def worktrees(host: Host, root: str) -> list[str]:
    """Every work tree of the repository at `root`, the main one first, read from git's own files."""
    folder = GitFolder(host, root)
    main = [folder.common.removesuffix("/.git")] if folder.common.endswith("/.git") else []
    return [host.real(path) for path in (*main, *folder.linked_trees().values()) if host.kind(path + "/.git")]


def submodules(host: Host, root: str, nested: bool = False) -> list[str]:
    """Those that are checked out; with `nested`, theirs too."""
    lines = [line.partition("=") for line in (host.read(root + "/.gitmodules") or "").splitlines()]
    paths = [normal(value.strip().strip('"'), root) for key, _, value in lines if key.strip().lower() == "path"]
    found = [path for path in paths if path.startswith(root + "/") and host.kind(path + "/.git")]
    return found + [inner for path in found if nested for inner in submodules(host, path, host.real(path) == path)]


def other_roots(host: Host) -> list[str]:
    """Linked work trees, and the directories added in the client's settings or named in its event."""
    added: list[object] = list(host.workspace[1:])  # The first is the project's own.
    for client in RECORDS:
        if client.directories_setting:
            added += Settings(host, client).items(client.directories_setting)
    paths = [path for path in added if isinstance(path, str) and path not in ("", ".")]
    paths = [with_home(path, host.home) for path in paths]
    roots = [host.real(normal(from_native(path), host.client_directory)) for path in paths]
    if host.project:
        roots += worktrees(host, host.project)
    return [root for root in roots if host.can_be_project(root)]


def is_client_note(host: Host, path: str) -> bool:
    """Whether a path is among the plans and memories that a client keeps in the user's folder."""
    for client in RECORDS:
        if client.notes:
            folder = client_folder(host, client.folder) + "/"
            if path.startswith(folder) and any(_fits(path.removeprefix(folder), note) for note in client.notes):
                return True
    return False


def _fits(path: str, note: str) -> bool:
    names, wanted = path.split("/"), note.rstrip("/").split("/")
    is_deep_enough = len(names) > len(wanted) if note.endswith("/") else len(names) == len(wanted)
    return is_deep_enough and all(pattern in ("*", name) for name, pattern in zip(names, wanted, strict=False))
