"""Tools such as `git_reset`, as the git commands that they stand for."""

from __future__ import annotations

from safeshell.base.paths import with_home
from safeshell.world.effects import Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.other_tools.uses import Use
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

CLEAN_FLAGS = {"directories": "-d", "ignored": "-x"}


def effects(use: Use, call: Call) -> Effects:
    subcommand = use.words[-1]
    if subcommand == "reset" and use.text("mode") == "hard":
        words = ["--hard", use.text("target", "commit", "ref") or "HEAD"]
    elif subcommand == "clean":
        words = ["-f", *[flag for key, flag in CLEAN_FLAGS.items() if use.is_set(key)]]
    elif subcommand == "push" and use.is_set("force"):
        words = ["--force", use.text("remote") or "origin", use.text("branch") or "HEAD"]
    else:
        return
    yield Run(
        ["git", subcommand, *words],
        cwd=with_home(use.text("repopath", "path", "directory"), call.disk.host.home) or None,
    )
