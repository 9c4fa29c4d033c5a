"""What a command's git steps put at stake: files, staged content, refs and stashes."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.paths import relative
from safeshell.losses import refs
from safeshell.losses.copies import ENOUGH, staged_files
from safeshell.losses.git import discarded, unknown_selection
from safeshell.undo.items import GitKey
from safeshell.world.git_effects import Discard, Push, SetRef, Switch, Unstash
from safeshell.world.repository import Made, ancestry, real_commits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from safeshell.undo.stakes import Stakes
    from safeshell.world.effects import OnRepository


class GitStakes:
    """Adds to `stakes` for each git step of one command, in their order."""

    def __init__(self, stakes: Stakes) -> None:
        self._stakes = stakes
        self._host = stakes.host
        self._unsaved_refs: list[tuple[SetRef, refs.LeftBehind]] = []  # changed, but with no loss so far

    def follow(self, effect: OnRepository) -> None:
        match effect:
            case Discard():
                self._discard(effect)
            case Unstash():
                self._unstash(effect)
            case SetRef() if is_known(effect.ref):
                self._set_ref(effect)
            case Switch():
                self._add_if_stranded(effect, refs.left_by_switch(effect))
            case Push() if effect.deletes and is_known(effect.remote + effect.target):
                self._add_if_stranded(effect, refs.left_by_deleting_push(effect))

    def _discard(self, effect: Discard) -> None:
        stakes, copies = self._stakes, self._stakes.copies_at(effect)
        lost = discarded(copies, effect)
        staged = staged_files(self._host, effect.root)
        is_sure = not unknown_selection(effect)
        for path in [*lost.edits, *lost.others]:
            is_tree = path.endswith(("/", "/.git"))  # a folder that the command has staged, or a repository
            files = copies.whole_tree(path.removesuffix("/.git").rstrip("/")) if is_tree else [path]
            stakes.add_files(effect, files, unlinked=is_sure and path not in staged)
        lost_from_index = staged.intersection(lost.edits) if "staged" in effect.takes else set()
        self._add_staged(effect.root, lost_from_index - stakes.withheld)
        index_goes_too = lost_from_index and effect.directories  # A whole work tree is removed.
        if not is_sure or index_goes_too or len(lost.others) >= ENOUGH:
            stakes.doubt(effect)
        for left in refs.left_by_discard(effect):
            self._add_ref(effect, left)

    def _unstash(self, effect: Unstash) -> None:
        for stash in reversed(refs.dropped_stashes(effect)):  # The oldest is put back first.
            if isinstance(stash.tip, Made):
                self._add_made(effect, stash.tip)
            else:
                self._stakes.in_git[GitKey("stash", effect.root, stash.tip)] = stash.tip
                self._stakes.hold(effect)

    def _set_ref(self, effect: SetRef) -> None:
        self._stakes.moving.add(effect.ref)
        if effect.keeps_work:
            return
        left = refs.left_by_set_ref(effect)
        self._unsaved_refs.append((effect, left))
        if left.commits:  # The refs that were changed earlier may have led to the same commits.
            for step, left_by_step in self._unsaved_refs:
                self._add_ref(step, left_by_step)
            self._unsaved_refs.clear()

    def _add_if_stranded(self, effect: OnRepository, left: refs.LeftBehind) -> None:
        if left.commits:
            self._add_ref(effect, left)

    def _add_ref(self, effect: OnRepository, left: refs.LeftBehind) -> None:
        commits = ancestry([left.tip])
        for commit in commits:
            if isinstance(commit, Made):
                self._add_made(effect, commit)
        if real := real_commits(commits):
            git = self._host.git(effect.root)
            # An annotated tag is an object of its own, so git is asked what the ref itself holds.
            held = git.tell("rev-parse", left.ref).strip() if git.commit(left.ref) in real else real[0]
            self._stakes.in_git.setdefault(GitKey("ref", effect.root, left.ref), held)
            self._stakes.moving.add(left.ref)
            self._stakes.hold(effect)

    def _add_made(self, effect: OnRepository, commit: Made) -> None:
        """A commit that the command itself makes can't be saved, but the files that go into it can."""
        self._stakes.add_files(effect, self._stakes.copies_at(effect).in_work(effect.root, commit.work))
        self._add_staged(effect.root, staged_files(self._host, effect.root).intersection(commit.work))

    def _add_staged(self, root: str, paths: Iterable[str]) -> None:
        for path in sorted(paths):
            self._stakes.in_git[GitKey("staged", root, relative(path, root))] = ""
