"""Says why an undo did nothing, or not all, and what to do next."""

import re
import shlex

from safeshell.base.limits import UnanswerableError
from safeshell.base.paths import relative
from safeshell.cli.undo.preview import name_of
from safeshell.cli.undo.scene import Scene
from safeshell.host import Host
from safeshell.system import os
from safeshell.undo import git, rebuild
from safeshell.undo.choosing import is_below
from safeshell.undo.items import InGit, OnDisk
from safeshell.undo.plans import Plan

LIKE_AN_ID = re.compile(r"[0-9a-f]{4,12}")


def why_nothing(scene: Scene, word: str, path: str) -> str:
    """For a word that was taken for a path."""
    start = f"Nothing to undo for {word}"
    was_saved = any(is_below(item, [path]) for snapshot in scene.story.snapshots for item in snapshot.items)
    if _is_committed(scene.host, path):
        way_back = f"git restore --source=HEAD -- {shlex.quote(word)}"
        return f"{start}. Git has the committed version, and `{way_back}` puts that in place of what is there."
    if was_saved:
        return f"{start}. Its versions are in `safeshell undo --list {shlex.quote(word)}`."
    if os.path.lexists(path):
        return f"{start}: no earlier version of it was saved."
    if LIKE_AN_ID.fullmatch(word):
        return f"{start}: no snapshot has that ID. See `safeshell undo --list --all`."
    return f"{start}: there is no such file, and none was saved under that name. See `safeshell undo --list --all`."


def _is_committed(host: Host, path: str) -> bool:
    try:
        root = host.git_root(os.path.dirname(path))
        return bool(root) and host.git(root).ask("cat-file", "-e", f"HEAD:{relative(path, root)}") is not None
    except UnanswerableError:
        return False


def of_failures(host: Host, plan: Plan) -> list[str]:
    lines = [f"Can't restore {name_of(host, item)}: {error.strerror or error}" for item, error in plan.failures]
    rootless = [item for item, error in plan.failures if isinstance(error, git.MissingHistoryError)]
    for root in dict.fromkeys(item.root for item in rootless if isinstance(item, InGit)):
        lines += _way_to_history(root, plan.source.id)
    if any(isinstance(item, OnDisk) for item, _ in plan.failures):
        lines.append(f"To put files elsewhere: safeshell undo {plan.source.id} --to DIR")
    return lines


def _way_to_history(root: str, snapshot_id: str) -> list[str]:
    fetch = "Run" if git.run(root, "remote").strip() else "If a remote has it, add that remote and run"
    lines = [
        f"Pushed commits are not saved. {fetch} `git fetch --all` in {root}, and then `safeshell undo {snapshot_id}`."
    ]
    if branches := rebuild.salvaged(root):
        lines.append(f"Until then, the files of the unpushed commits are on these new branches: {', '.join(branches)}.")
    return lines
