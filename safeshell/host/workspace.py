"""The directories that go with a repository or a project: work trees, submodules, and those that the client adds."""

from __future__ import annotations

from safeshell.base import jsontext
from safeshell.base.paths import normal, within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host

CLIENT_NOTES = ("/.claude/plans/", "/.claude/todos/", "/.claude/CLAUDE.md", "/.codex/AGENTS.md", "/.gemini/GEMINI.md")


def worktrees(host: Host, root: str) -> list[str]:
    """Every work tree of the repository at `root`, read from git's own files."""
    pointer = host.read(root + "/.git", 4096) or ""
    own = normal(pointer.removeprefix("gitdir:").strip(), root) if pointer else root + "/.git"
    common = normal((host.read(own + "/commondir", 4096) or ".").strip(), own)
    folders = [f"{common}/worktrees/{name}" for name in host.entries(common + "/worktrees")]
    marks = [common, *[normal((host.read(folder + "/gitdir", 4096) or "").strip(), folder) for folder in folders]]
    return [host.real(mark.removesuffix("/.git")) for mark in marks if mark.endswith("/.git") and host.kind(mark)]


def submodules(host: Host, root: str) -> list[str]:
    """Those that are checked out."""
    lines = [line.partition("=") for line in (host.read(root + "/.gitmodules") or "").splitlines()]
    paths = [normal(value.strip(), root) for key, _, value in lines if key.strip() == "path"]
    return [path for path in paths if path.startswith(root + "/") and host.kind(path + "/.git")]


def other_roots(host: Host) -> list[str]:
    """Linked work trees, and the directories added in the client's settings or named in its event."""
    base = host.client_directory
    added = list(host.workspace[1:])
    for folder, name in ((host.home, "settings"), (base, "settings"), (base, "settings.local")):
        text = host.read(f"{folder}/.claude/{name}.json") or "{}"
        try:
            added += jsontext.loads(text)["permissions"]["additionalDirectories"][:]
        except (ValueError, LookupError, TypeError):
            continue
    added = [path for path in added if isinstance(path, str) and len(path) > 1]
    paths = [host.home + path[1:] if path[0] == "~" else path for path in added]
    roots = [host.real(normal(path, base)) for path in paths] + (worktrees(host, host.project) if host.project else [])
    return [root for root in roots if host.can_be_project(root)]


def is_client_note(host: Host, path: str) -> bool:
    home = host.home
    is_memory = within(path, home + "/.claude/projects") and "/memory/" in path
    return is_memory or path.startswith(tuple(home + note for note in CLIENT_NOTES))
