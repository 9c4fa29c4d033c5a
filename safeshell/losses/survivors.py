"""Which files and refs a whole command surely leaves alone. Only those can stand in for what it destroys."""

from __future__ import annotations

from safeshell.base.holes import is_known, pieces
from safeshell.base.paths import child, lineage, parent
from safeshell.host.workspace import worktrees
from safeshell.world.effects import Delete, Lossless, Move, OnPath, OnRepository
from safeshell.world.git_effects import Commit, Discard, Push, SetRef, Switch, Unstash

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from safeshell.host import Host
    from safeshell.world.effects import Effect


class Tips:
    """Arguments for `git rev-list`: what is `at_hand` (the head, branches and stashes), and what is `shared`."""

    def __init__(self, at_hand: list[str], shared: list[str]) -> None:
        self.at_hand = at_hand
        self.shared = shared


class Survivors:
    """Takes every effect into account, on whichever branch of the command and however late."""

    def __init__(self, host: Host, effects: Iterable[Effect]) -> None:
        self._host = host
        self._touched: set[str] = set()  # files and trees
        self._cleaned: set[str] = set()  # work trees, whose `.git` folder stays
        self._moved_refs: set[str] = set()  # in any repository, since work trees share them
        self._keeps_head = True
        self._keeps_stashes = True
        self._keeps_remotes = True
        self._keeps_other_refs = True
        self.only_unlinks = True  # whether it changes no file in place, which would reach all its hard links
        for effect in effects:
            if effect.at.frame.probe:
                continue
            is_unlink = isinstance(effect, Move) or (isinstance(effect, Delete) and not effect.shred)
            self.only_unlinks &= is_unlink or isinstance(effect, Lossless)
            if isinstance(effect, OnRepository):
                self._follow_git(effect)
            elif isinstance(effect, OnPath) and not isinstance(effect, Lossless):
                self._touched.add(_known_part(effect.path))
                if isinstance(effect, Move):
                    self._touched.add(_known_part(effect.source))

    def has_file(self, path: str) -> bool:
        above = ["/", *lineage(path)]
        return self._touched.isdisjoint(above) and self._cleaned.isdisjoint(above)

    def tips(self, root: str) -> Tips:
        """The refs of a repository that stay. If the repository itself goes, only what its remotes have is left."""
        git = self._host.git(root)
        shared = self._staying("--remotes", "refs/remotes/") if self._keeps_remotes else []
        main_tree = next(iter(worktrees(self._host, root)), root)
        if not self._keeps_other_refs or not self._has_history(main_tree):
            return Tips([], shared)
        if "HEAD" in self._moved_refs:
            self._moved_refs.add(git.symbolic("HEAD"))
        moves_another_branch = "HEAD" in self._moved_refs and not self._keeps_head
        at_hand = [] if moves_another_branch else self._staying("--branches", "refs/heads/")
        # A head that is on a branch is among those. A detached one goes with its work tree.
        if self._keeps_head and not self._moved_refs and self.has_file(child(root, ".git")):
            at_hand.append("HEAD")
        if self._keeps_stashes:
            at_hand += [tip for stash in git.stashes() for tip in (stash, stash + "^@")]
        return Tips(at_hand, shared + self._staying("--tags", "refs/tags/"))

    def _has_history(self, root: str) -> bool:
        folder = child(root, ".git")
        is_changed_inside = any(path.startswith(folder + "/") for path in self._touched)
        may_be_cleaned_away = not self._cleaned.isdisjoint(["/", *lineage(parent(root))])
        return self._touched.isdisjoint(["/", *lineage(folder)]) and not is_changed_inside and not may_be_cleaned_away

    def _staying(self, option: str, prefix: str) -> list[str]:
        moved = sorted(ref.removeprefix(prefix) for ref in self._moved_refs if ref.startswith(prefix))
        return [*[f"--exclude={name}" for name in moved], option]

    def _follow_git(self, effect: OnRepository) -> None:
        match effect:
            case Discard():
                self._cleaned.add(_known_part(effect.root))
            case SetRef(ref="HEAD", target="HEAD"):
                pass  # `git reset --hard HEAD` leaves the branch where it is.
            case SetRef() if is_known(effect.ref):
                self._moved_refs.add(effect.ref)
            case Commit() if effect.amend:
                self._moved_refs.add("HEAD")
            case Switch():
                self._keeps_head = False
            case Unstash():
                self._keeps_stashes = self._keeps_stashes and not effect.drop
            case Push():
                self._keeps_remotes = self._keeps_remotes and not effect.deletes and not effect.force
            case Lossless():
                pass
            case _:  # There is no telling what it leaves.
                self._cleaned.add(_known_part(effect.root))
                self._keeps_remotes = self._keeps_other_refs = False


def _known_part(path: str) -> str:
    """The path, or if it has holes, the folder that it is sure to lie in."""
    if is_known(path):
        return path
    hole, start = pieces(path)[0]
    return parent(start) if hole is None and ".." not in path.split("/") else "/"
