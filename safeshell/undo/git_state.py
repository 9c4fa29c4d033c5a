"""Reads what a repository has besides its work tree: refs, stashes, staged content and git's own files."""

from __future__ import annotations

from safeshell.base.limits import UnanswerableError
from safeshell.base.paths import child
from safeshell.host.git_folder import ID_LENGTHS, OTHER_HEADS
from safeshell.host.git_runner import fields_of
from safeshell.system import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host.git import Git
    from safeshell.host.git_folder import GitFolder

FETCHED = ("refs/remotes/", "refs/prefetch/")
SETTINGS = ("config", "info/exclude", "info/attributes", "shallow", "objects/info/alternates")
OPERATION_FILES = (*OTHER_HEADS, "MERGE_MSG", "MERGE_MODE", "MERGE_AUTOSTASH", "SQUASH_MSG")
OPERATION_FOLDERS = ("sequencer", "rebase-merge", "rebase-apply")
MOST_FILES = 200  # of one such folder, or of the hooks


def is_sound(folder: GitFolder) -> bool:
    """If not, git would pass it over and answer for a repository further up."""
    head = folder.note("HEAD")
    has_head = head.startswith("ref: refs/") or len(head) in ID_LENGTHS
    return has_head and all(os.path.isdir(f"{folder.common}/{name}") for name in ("objects", "refs"))


def signs_of_refs(folder: GitFolder) -> list[str]:
    """The paths of which one changes whenever a ref or a stash does, or objects are thrown away."""
    names = ("packed-refs", "logs/refs/stash", "reftable", "objects", "objects/pack", "worktrees")
    paths = [folder.path + "/HEAD", *[f"{folder.common}/{name}" for name in names]]
    paths += [f"{folder.common}/worktrees/{name}/HEAD" for name in folder.linked_trees()]
    for path, inner, _ in os.walk(folder.common + "/refs"):
        paths.append(path)
        if os.path.dirname(path) == folder.common + "/refs/remotes":
            inner.clear()  # There may be hundreds, and to miss a fetch is only to save too much.
    return paths


def refs_of(git: Git) -> dict[str, str]:
    """Each ref's own object, which for an annotated tag is not the commit. Detached heads are among them."""
    listing = git.tell("for-each-ref", "--format=%(refname) %(objectname) %(symref)")
    rows = [line.split(" ") for line in listing.split("\n")[:-1]]
    refs = {name: oid for name, oid, target in rows if not target}
    for head in ["HEAD", *[name for name in git.folder.other_heads() if name.startswith("worktrees/")]]:
        if not git.symbolic(head) and (commit := git.commit(head)):
            refs[head] = commit
    return refs


def other_heads_of(git: Git) -> list[str]:
    """The commits that an operation in progress is taking in."""
    return [oid for name in OTHER_HEADS for oid in git.folder.note(name).split() if len(oid) in ID_LENGTHS]


def staged_of(git: Git, commit: str) -> dict[str, list[str]]:
    """Where the index differs from a commit: by name, each entry as its mode, its object and its stage."""
    staged: dict[str, list[str]] = {}
    try:
        options = ("--cached", "-z", "--no-renames", "--ita-invisible-in-index", "--ignore-submodules=none")
        fields = fields_of(git.tell("diff-index", *options, commit, "--")) if commit else []
        has_conflict = False
        for change, name in zip(fields[::2], fields[1::2], strict=True):
            _old_mode, mode, _old_oid, oid, status = change.split()
            has_conflict |= status == "U"
            staged[name] = [] if status == "U" else [f"{mode} {oid} 0"]
        if has_conflict or not commit:
            for line in git.names("ls-files", "--unmerged" if commit else "--stage"):
                entry, _, name = line.partition("\t")
                staged.setdefault(name, []).append(entry)
    except UnanswerableError:  # The index is damaged, and the refs can be saved all the same.
        return {}
    return staged


def settings_of(folder: GitFolder) -> list[str]:
    """The paths of the settings and the hooks, whether or not they exist."""
    hooks = [path for path in _files_in(folder.common + "/hooks") if not path.endswith(".sample")]
    return [f"{folder.common}/{name}" for name in SETTINGS] + hooks


def operation_of(folder: GitFolder) -> list[str]:
    """The files in which git keeps a merge or the like that has stopped halfway."""
    inside = [path for name in OPERATION_FOLDERS for path in _files_in(child(folder.path, name))]
    return [child(folder.path, name) for name in OPERATION_FILES if folder.has(name)] + inside


def _files_in(folder: str) -> list[str]:
    return [f"{path}/{name}" for path, _, names in os.walk(folder) for name in names][:MOST_FILES]
