"""Whether a repository that the command deletes holds, by then, commits that exist nowhere else."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.paths import normal, within
from safeshell.host import git_history
from safeshell.world.git_effects import Commit, Stash, steps_before
from safeshell.world.repository import Made, Repository, ancestry, real_commits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.disk import Disk


def has_unpushed_by_then(disk: Disk, root: str) -> bool:
    """With what the command's own steps have committed, stashed and pushed."""
    repository = Repository(disk, root)
    git, refs = repository.git, repository.refs()
    remotes = tuple(f"refs/remotes/{name}/" for name in _lasting_remotes(repository))
    published = ancestry([tip for name, tip in refs.items() if name.startswith(remotes)])
    unpublished = [tip for tip in ancestry([*refs.values(), *repository.stashes]) if tip not in published]
    if any(isinstance(tip, Made) and tip.work for tip in unpublished):
        return True
    return git_history.has_unpushed_commits(git, pushed=real_commits(published))


def _lasting_remotes(repository: Repository) -> list[str]:
    """Those that are set up, and whose address isn't inside the repository."""
    urls = {
        key: url for key, url in repository.git.config.items() if key.startswith("remote.") and key.endswith(".url")
    }
    lasting = [
        key for key, url in urls.items() if not within(normal(url, repository.root), repository.root) or ":" in url
    ]
    return [key.removeprefix("remote.").removesuffix(".url") for key in lasting]


def holds_only_pushed_modules(disk: Disk, root: str, folder: str) -> bool:
    git = disk.host.git(root)
    modules = [
        module for module in git_history.modules_in(git, root + "/.git/modules") if within(module.git_dir, folder)
    ]
    for step in steps_before(disk):
        if isinstance(step, Commit | Stash) and (not is_known(step.root) or within(step.git.folder.common, folder)):
            return False
    return bool(modules) and not any(map(git_history.has_own_commits, modules))
