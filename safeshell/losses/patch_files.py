"""Which work is held by a patch file that was there before the command, and that stays."""

from __future__ import annotations

from safeshell.base.limits import UnanswerableError
from safeshell.base.paths import child, parent
from safeshell.host.git_content import hunks
from safeshell.losses.survivors import Survivors
from safeshell.world.git_effects import UNTRACKED, Discard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.repository import Repository
    from safeshell.world.trace import Trace

ENDINGS = (".patch", ".diff")
MAX_PATCHES = 20  # that are read in one folder


def untracked_survivors(trace: Trace) -> Survivors:
    """For files that git doesn't track, which a step that only restores tracked ones leaves alone."""
    effects = [one for one in trace.effects if not isinstance(one, Discard) or set(one.takes) & set(UNTRACKED)]
    return Survivors(trace.host, effects)


class PatchFiles:
    """Those at the top of a work tree, in its `patches`, beside it, and in the home. Only whole hunks count."""

    def __init__(self, trace: Trace, repository: Repository) -> None:
        self._git = repository.git
        self._host = trace.host
        self._trace = trace
        root = repository.root
        folders = dict.fromkeys([root, child(root, "patches"), parent(root), self._host.home])
        self._text = "".join([text for folder in folders for text in self._read_in(folder)])

    def _read_in(self, folder: str) -> list[str]:
        try:
            entries = self._host.entries(folder)
            names = sorted(name for name, kind in entries.items() if kind == "file" and name.endswith(ENDINGS))
            paths = [child(folder, name) for name in names[:MAX_PATCHES]]
            return [self._host.read(path) or "" for path in paths if self._stays(path)]
        except UnanswerableError:
            return []  # What can't be seen holds nothing.

    def _stays(self, path: str) -> bool:
        if self._git.work().get(path) in ({"untracked"}, {"ignored"}):
            return untracked_survivors(self._trace).has_file(path)
        return Survivors(self._host, self._trace.effects).has_file(path)

    def holding_edits(self, paths: list[str], with_staged: bool) -> set[str]:
        """Those of the edited files whose difference from the index, or `with_staged` from HEAD, is in a patch."""
        if not self._text or not self._git.commit("HEAD"):
            return set()
        found = [hunks(self._git, "diff-index", "HEAD")] + ([] if with_staged else [hunks(self._git, "diff-files")])
        held = {child(self._git.root, name) for each in found for name, text in each.items() if self._has(text)}
        return held.intersection(paths)

    def hold(self, commits: list[str]) -> bool:
        """Whether they have all that these commits change. Each is given as its id, or as "ID BASE"."""
        if not self._text or not 0 < len(commits) <= MAX_PATCHES:
            return False
        found = [
            hunks(self._git, "diff-tree", "--stdin", "-r", "--root", "--no-commit-id", given=one) for one in commits
        ]
        return all(found) and all(self._has(text) for each in found for text in each.values())

    def _has(self, text: str) -> bool:
        return bool(text) and text in self._text
