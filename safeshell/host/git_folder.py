"""What git's own files say about a repository. Reading them is far quicker than starting git."""

from __future__ import annotations

from safeshell.base.paths import basename, normal, parent
from safeshell.host.programs import search_path
from safeshell.system import from_native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host

NOTE_BYTES = 4096  # enough for a file of git's that holds one path, name or id
ID_LENGTHS = (40, 64)  # of an object's id, with SHA-1 and with SHA-256
OTHER_HEADS = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "REBASE_HEAD")  # what an operation is taking in
CONFIG_VARIABLES = ("XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM")


def git_home(host: Host) -> str:
    """On Windows too git goes by HOME, where that is set."""
    return host.real(host.environ.get("HOME") or host.home)


class GitFolder:
    """The `.git` of the work tree at `root`, wherever that points; or else the one that `git_dir` names."""

    def __init__(self, host: Host, root: str, git_dir: str = "") -> None:
        self._host = host
        is_bare = not host.kind(root + "/.git") and host.kind(root + "/HEAD") and host.kind(root + "/objects")
        path = git_dir or (root if is_bare else root + "/.git")
        pointer = self._note(path).removeprefix("gitdir:").strip()  # In a linked work tree, it is a file.
        self.path = normal(from_native(pointer), parent(path)) if pointer else path
        self.common = normal(from_native(self.note("commondir")), self.path)  # what all its work trees share
        self.exists = bool(host.kind(path))

    def _note(self, path: str) -> str:
        return (self._host.read(path, NOTE_BYTES) or "").strip()

    def note(self, name: str) -> str:
        """What one of the work tree's small files holds, or ""."""
        return self._note(f"{self.path}/{name}")

    def has(self, name: str) -> bool:
        return bool(self._host.kind(f"{self.path}/{name}"))

    @property
    def has_reftable(self) -> bool:
        return bool(self._host.kind(self.common + "/reftable"))

    def loose_ref(self, ref: str) -> str:
        """What a ref's own file holds, or "" if git must be asked."""
        if self.has_reftable or ".." in ref:
            return ""
        is_shared = ref.startswith(("refs/", "worktrees/", "main-worktree/"))
        return self._note(f"{self.common if is_shared else self.path}/{ref.removeprefix('main-worktree/')}")

    def loose_id(self, ref: str) -> str:
        """The id in a ref's own file, or in that of the ref that it points at; or "" if git must be asked."""
        held = self.loose_ref(ref)
        if held.startswith("ref: refs/"):
            held = self.loose_ref(held.removeprefix("ref: "))
        return held if len(held) in ID_LENGTHS and not held.strip("0123456789abcdef") else ""

    def linked_trees(self) -> dict[str, str]:
        """The path of each linked work tree, by the name of its record. It may have been deleted."""
        records = self.common + "/worktrees"
        pointers = {name: self._note(f"{records}/{name}/gitdir") for name in self._host.entries(records)}
        return {name: parent(normal(from_native(pointer), f"{records}/{name}")) for name, pointer in pointers.items()}

    @property
    def own_head(self) -> str:
        """This work tree's head, as git names it from the others."""
        return "main-worktree/HEAD" if self.path == self.common else f"worktrees/{basename(self.path)}/HEAD"

    def other_heads(self) -> list[str]:
        """The heads of the other work trees, as git names them from this one."""
        others = [name for name in self.linked_trees() if f"{self.common}/worktrees/{name}" != self.path]
        main = ["main-worktree/HEAD"] if self.path != self.common else []
        return main + [f"worktrees/{name}/HEAD" for name in others]

    def may_set(self, *texts: str) -> bool:
        """Whether the settings may hold one of these texts, which are in lower case and without blanks."""
        host = self._host
        home = git_home(host)
        files = [self.common + "/config", self.path + "/config.worktree", home + "/.gitconfig"]
        files += [(host.environ.get("XDG_CONFIG_HOME") or home + "/.config") + "/git/config", "/etc/gitconfig"]
        files += [host.environ[name] for name in ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM") if host.environ.get(name)]
        files += [parent(folder) + "/etc/gitconfig" for folder in search_path(host)]
        if host.windows:  # Git Bash has git one folder deeper.
            files += [parent(parent(folder)) + "/etc/gitconfig" for folder in search_path(host)]
        settings = "".join(
            "".join([host.read(file) or "" for file in files if host.may_exist(file)]).lower().replace('"', "").split()
        )
        return any(text in settings for text in (*texts, "[include"))
