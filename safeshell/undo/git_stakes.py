"""What a command's git steps put at stake: files, staged content, refs and stashes."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.paths import child, lineage, relative
from safeshell.host.workspace import worktrees
from safeshell.losses import refs
from safeshell.losses.copies import ENOUGH
from safeshell.losses.git import discarded, repository_at, unknown_selection
from safeshell.undo import git_state
from safeshell.undo.items import GitKey, Ref
from safeshell.world.arrivals import may_hide_edits
from safeshell.world.git_effects import Discard, Push, Reset, SetRef, Switch, Unknown, Unstash
from safeshell.world.repository import Made, ancestry, real_commits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from safeshell.undo.stakes import Stakes
    from safeshell.world.effects import OnRepository
    from safeshell.world.git_effects import GitStep

MOST_FOLDERS = 20  # of those that are cleaned away, each of which takes a question for git


class GitStakes:
    """Adds to `stakes` for each git step of one command, in their order."""

    def __init__(self, stakes: Stakes) -> None:
        self._stakes = stakes
        self._host = stakes.host
        self._unsaved_refs: list[tuple[SetRef, refs.LeftBehind]] = []  # changed, but with no loss so far
        self._indexes: dict[tuple[str, str], set[str]] = {}  # by work tree and repository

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
            case Push() if (effect.deletes or effect.force) and is_known(effect.remote + effect.source + effect.target):
                self._add_if_stranded(effect, refs.left_by_push(effect))
            case Unknown():
                self._stakes.doubt(effect)

    def _discard(self, effect: Discard) -> None:
        stakes, copies = self._stakes, self._stakes.copies_at(effect)
        if isinstance(effect, Reset) and not may_hide_edits(effect):
            return
        lost = discarded(copies, effect)
        staged = self._staged(effect) if lost.edits or lost.others else set()
        is_sure = not unknown_selection(effect)
        for path in [*lost.edits, *lost.others]:
            is_tree = path.endswith(("/", "/.git"))  # a folder that the command has staged, or a repository
            files = copies.whole_tree(path.removesuffix("/.git").rstrip("/")) if is_tree else [path]
            stakes.add_files(effect, files, unlinked=is_sure and path not in staged and effect.manner != "edit")
        lost_from_index = staged.intersection(lost.edits) if "staged" in effect.takes else set()
        if not effect.git_dir:
            self._add_staged(effect.root, lost_from_index - stakes.withheld)
            if lost.edits and "staged" in effect.takes and not effect.pathspecs:
                self._add_operation(effect)
        if lost.cleaned and effect.directories:
            self._add_cleaned_folders(effect, lost.cleaned)
        # With a whole work tree its index goes too. One that lies apart from its files can't be put back.
        loses_index = lost_from_index and (effect.directories or effect.git_dir)
        if not is_sure or loses_index or len(lost.others) >= ENOUGH:
            stakes.doubt(effect)
        if effect.manner == "evict" and effect.at.disk.possibly:  # A submodule's history may be deleted next.
            repository = repository_at(effect)
            for commit in ancestry([repository.resolve("HEAD"), *repository.stashes]):
                if isinstance(commit, Made):
                    self._add_made(effect, commit)
        for left in refs.left_by_discard(effect):
            self._add_ref(effect, left)
        if foreign := repository_at(effect).state.foreign.intersection(lost.edits + lost.others):
            for stash in repository_at(effect).state.brought_back:
                if not foreign.isdisjoint(repository_at(effect).work_in(stash)):
                    self._add_stash(effect, stash)

    def _add_cleaned_folders(self, effect: Discard, cleaned: list[str]) -> None:
        work = repository_at(effect).work()
        folders = {above for path in cleaned for above in lineage(path) if "untracked" in work.get(above + "/", ())}
        for folder in sorted(folders)[:MOST_FOLDERS]:
            self._stakes.add_alongside(effect, folder, cleaned)

    def _add_operation(self, effect: Discard) -> None:
        """A merge or the like comes back halfway, as it was: with its heads, its conflicts and what it has staged."""
        git = effect.git
        if git.operation() not in ("rebase", "am"):  # Those have moved the head too.
            self._stakes.add_files(effect, git_state.operation_of(git.folder), are_needed=False)
            self._add_staged(effect.root, set(git.marked("conflict")) - self._stakes.withheld)

    def _staged(self, effect: GitStep) -> set[str]:
        """The files for which the index holds content that HEAD doesn't: added, modified, or of another type."""
        key = (effect.root, effect.git_dir)
        if key not in self._indexes:
            status = effect.git.tracked_status()
            self._indexes[key] = {child(effect.root, name) for name, code in status.items() if code[0] in "AMT"}
        return self._indexes[key]

    def _add_stash(self, effect: GitStep, stash: str) -> None:
        self._stakes.in_git[GitKey("stash", _home_of(effect), stash)] = stash
        self._stakes.hold(effect)

    def _unstash(self, effect: Unstash) -> None:
        for stash in reversed(refs.dropped_stashes(effect)):  # The oldest is put back first.
            if isinstance(stash.tip, Made):
                self._add_made(effect, stash.tip)
            else:
                self._add_stash(effect, stash.tip)

    def _set_ref(self, effect: SetRef) -> None:
        self._stakes.moving.add(effect.ref)
        if effect.keeps_work:
            return
        left = refs.left_by_set_ref(effect)
        self._unsaved_refs.append((effect, left))
        if left.stranded:  # The refs that were changed earlier may have led to the same commits.
            for step, left_by_step in self._unsaved_refs:
                self._add_ref(step, left_by_step)
            self._unsaved_refs.clear()
            if left.ref.startswith("worktrees/"):
                self._add_committed_files(effect, left)

    def _add_committed_files(self, effect: SetRef, left: refs.LeftBehind) -> None:
        """The files of a removed work tree that its stranded commits have changed come back to their place too."""
        git, commits = effect.git, left.stranded.real
        tree = git.folder.linked_trees()[left.ref.split("/")[1]]
        changed = git.changed_between(commits[-1].id + "^", commits[0].id) if commits else []
        paths = [child(tree, relative(path, git.root)) for path in changed]
        self._stakes.add_files(effect, [path for path in paths if self._host.kind(path) == "file"])

    def _add_if_stranded(self, effect: GitStep, left: refs.LeftBehind) -> None:
        if left.stranded:
            self._add_ref(effect, left)

    def _add_ref(self, effect: GitStep, left: refs.LeftBehind) -> None:
        commits = ancestry([left.tip])
        for commit in commits:
            if isinstance(commit, Made):
                self._add_made(effect, commit)
        if real := real_commits(commits):
            git = effect.git
            # An annotated tag is an object of its own, so git is asked what the ref itself holds.
            held = git.tell("rev-parse", left.ref).strip() if git.commit(left.ref) in real else real[0]
            self._stakes.in_git.setdefault(GitKey("ref", _home_of(effect), Ref.name_for(left.ref)), held)
            self._stakes.moving.add(left.ref)
            self._stakes.hold(effect)

    def _add_made(self, effect: GitStep, commit: Made) -> None:
        """A commit that the command itself makes can't be saved, but the files that go into it can."""
        copies = self._stakes.copies_at(effect)
        for root in dict.fromkeys([effect.root, *worktrees(self._host, effect.root)]):
            self._stakes.add_files(effect, copies.in_work(root, commit.work))
        self._add_staged(effect.root, self._staged(effect).intersection(commit.work))

    def _add_staged(self, root: str, paths: Iterable[str]) -> None:
        for path in sorted(paths):
            self._stakes.in_git[GitKey("staged", root, relative(path, root))] = ""


def _home_of(effect: GitStep) -> str:
    """A directory in which git finds the step's repository by itself."""
    return effect.git_dir.removesuffix("/.git") or effect.root
