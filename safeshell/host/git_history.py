"""Whether a repository that is being deleted has commits that exist nowhere else."""

from __future__ import annotations

from safeshell.base.paths import within
from safeshell.host.git import revision_list

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.host.git import Git

MAKE_NO_COMMIT = ("clone", "checkout", "reset")  # how such entries of a reflog start


def has_unpushed_commits(git: Git, pushed: Sequence[str] = ()) -> bool:
    """`pushed` are commits that a remote will have, besides those that it had at the last fetch."""
    folder = git.folder
    if not git.exists:
        return False
    if within(folder.common, git.root):
        return has_own_commits(git, pushed) or any(map(has_own_commits, modules_in(git, folder.common + "/modules")))
    if folder.path == folder.common:
        return False  # A submodule's history stays in the repository above it.
    # Of a linked work tree, only the head goes.
    return _any_beyond(git, _heads(git, ["HEAD"]), [*git.refs().values(), *_heads(git, folder.other_heads())])


def has_own_commits(git: Git, pushed: Sequence[str] = ()) -> bool:
    if git.stashes() or git.autostash():
        return True
    refs = git.refs()
    published = [held for name, held in refs.items() if name.startswith("refs/remotes/")] + list(pushed)
    tips = [*refs.values(), *_heads(git, ["HEAD", *git.folder.other_heads()])]
    if not _any_beyond(git, tips, published):
        return False
    local = local_tags(git)
    fetched = [held for name, held in refs.items() if name.startswith("refs/tags/") and name not in local]
    return _any_beyond(git, tips, published + fetched)


def local_tags(git: Git) -> set[str]:
    """Those on commits that no remote's branch has, unless there is a sign that a remote has the tag."""
    refs = git.refs()
    tags = {name: held for name, held in refs.items() if name.startswith("refs/tags/")}
    published = [held for name, held in refs.items() if name.startswith("refs/remotes/")]
    unpublished = git.beyond(tags.values(), published) if tags else set()
    tags = {name: held for name, held in tags.items() if held in unpublished}
    if not tags:
        return set()
    # git doesn't note where a tag is from. In a clone, the reflog shows whether its commit was made here.
    listing = git.ask("log", "--walk-reflogs", "--format=%H %gs", "--no-show-signature", "HEAD", "--") or ""
    entries = [line.split(" ", 1) for line in listing.split("\n")[:-1]]
    if any(action.startswith("clone:") for _, action in entries):
        made_here = {commit for commit, action in entries if not action.startswith(MAKE_NO_COMMIT)}
        tags = {name: held for name, held in tags.items() if held in made_here}
    last_fetch = git.host.read(git.folder.path + "/FETCH_HEAD", -1) or ""
    origin = git.address("origin")
    theirs = git.host.git(origin).refs() if origin.startswith("/") else {}
    fetched = [name for name in tags if f"tag '{name.removeprefix('refs/tags/')}' of" in last_fetch]
    return {name for name, held in tags.items() if theirs.get(name) != held}.difference(fetched)


def _heads(git: Git, names: list[str]) -> list[str]:
    return [commit for name in names if (commit := git.commit(name))]


def _any_beyond(git: Git, tips: list[str], kept: list[str]) -> bool:
    return bool(tips and git.tell("rev-list", "--max-count=1", "--stdin", "--", given=revision_list(tips, kept)))


def modules_in(git: Git, folder: str) -> list[Git]:
    """The submodules' repositories at or below a folder, whether or not they are checked out."""
    host = git.host
    if host.kind(folder + "/HEAD") == "file":
        return [git.with_directory(folder), *modules_in(git, folder + "/modules")]
    inside = [f"{folder}/{name}" for name, kind in host.entries(folder).items() if kind == "dir"]
    return [module for path in inside for module in modules_in(git, path)]
