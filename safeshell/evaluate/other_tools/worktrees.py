"""Claude Code's ExitWorktree, which can remove the work tree that the session is in, and its branch."""

from __future__ import annotations

from safeshell.base.paths import basename, parent
from safeshell.world.effects import Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.other_tools.uses import Use
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

BRANCHES = "refs/heads/"


def effects(use: Use, call: Call) -> Effects:
    host = call.disk.host
    tree = host.git_root(call.path("."))
    if use.text("action") != "remove" or not tree or host.kind(f"{tree}/.git") != "file":
        return
    git = host.git(tree)
    common = git.folder.common
    main = parent(common) if basename(common) == ".git" else common
    yield Run(["git", "worktree", "unlock", tree], cwd=main)  # The client holds a lock on its own.
    if not use.is_set("discardchanges"):
        # It refuses if there are edits or new commits, but doesn't look at ignored files.
        yield Run(["git", "worktree", "remove", tree], cwd=main)
        return
    own_branch = f"worktree-{basename(tree)}"
    has_own = git.ask("rev-parse", "--verify", "--quiet", BRANCHES + own_branch)
    branch = own_branch if has_own else git.symbolic("HEAD").removeprefix(BRANCHES)
    yield Run(["git", "worktree", "remove", "--force", tree], cwd=main)
    if branch:
        yield Run(["git", "branch", "-D", branch], cwd=main)
