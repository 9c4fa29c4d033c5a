"""The states in which git refuses a command, which then loses nothing. Only what is sure counts."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.world.arrivals import standing_at
from safeshell.world.git_effects import (
    TRACKED,
    VISIBLE,
    Checkout,
    Commit,
    Diff,
    Discard,
    Fetch,
    GitStep,
    Merge,
    Push,
    Rename,
    SetRef,
    Stage,
    Stash,
    Switch,
    Unstage,
    Unstash,
    branch_ref,
    steps_before,
)
from safeshell.world.pathspecs import Selector
from safeshell.world.repository import kinds_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.host.git import Git, Mark, WorkKind
    from safeshell.programs.git.invocation import Test
    from safeshell.world.effects import OnRepository
    from safeshell.world.git_effects import OnFiles

CHANGE_NOTHING = ("cd ", "git status", "git log", "git diff", "git show", "git fetch", "echo ", "pwd")  # how they start
LONGEST_LEAD = 500  # characters


def holds_before(step: GitStep, git: Git, tests: list[Test]) -> bool:
    """Whether a test holds, which we can know only if nothing has come before that may change the repository."""
    at = step.at
    start = at.span[0]
    if at.frame.span is not None or start > LONGEST_LEAD or not is_known(git.root + git.git_dir) or not git.exists:
        return False
    if _follows_a_failure(step):
        return True
    lead = at.frame.text[:start].replace("2>&1", "").replace("&&", ";").replace("\n", ";")
    commands = [command.strip() for command in lead.split(";") if command.strip()]
    if not set(lead).isdisjoint("|&<>`(:") or not all(command.startswith(CHANGE_NOTHING) for command in commands):
        return False
    facts = Facts(git)
    return any(test(facts) for test in tests)


def _follows_a_failure(step: GitStep) -> bool:
    """Whether only `&&` and pipes lead to its call from the command's first, which git refuses."""
    first = next((event for _, event in step.at.disk.journal.events if not isinstance(event, Fetch)), step)
    between = step.at.frame.text[first.at.span[1] : step.at.span[0]]
    others = between.replace("&&", "").replace("2>&1", "")
    is_joined = between.lstrip().startswith("&&") and "||" not in others and set(others).isdisjoint(";&\n")
    return is_joined and isinstance(first, GitStep) and first.failure is not None and first.failure(first)


def may_have_new_work(step: GitStep) -> bool:
    """Whether an earlier call of git may have left changes in the files or the index that aren't there now."""
    earlier = [other for other in steps_before(step.at.disk) if other.root == step.root]
    commits = [index for index, other in enumerate(earlier) if isinstance(other, Commit) and not other.pathspecs]
    staged_and_committed = [other for other in earlier[: max(commits, default=0)] if isinstance(other, Stage)]
    earlier = [other for other in earlier if other.at.words != step.at.words and other not in staged_and_committed]
    return not all(map(_leaves_no_work, earlier))


def _leaves_no_work(step: OnRepository) -> bool:
    match step:
        case Checkout():
            return step.arrival in ("tree", "merge") or ".." in step.revision  # A rebase commits what it brings.
        case Discard():
            return not step.removes and (step.source in ("", "HEAD") or step.hard)
        case Merge():
            return step.part in ("history", "commit")
        case SetRef():
            return step.ref != "HEAD" or not step.keeps_work
        case Unstash():
            return not step.apply
        case Unstage():
            return not step.removes
        case Stage():
            return "untracked" not in step.takes
    return isinstance(step, Commit | Diff | Fetch | Push | Rename | Stash | Switch)


class Facts:
    """About a repository as it is now."""

    def __init__(self, git: Git) -> None:
        self.git = git

    def of(self, root: str) -> Facts:
        return Facts(self.git.host.git(root))

    # The work tree.

    def paths(self, *marks: Mark) -> list[str]:
        """The changed files with one of these marks."""
        self.git.tracked_status()
        return [path for mark in marks for path in self.git.marked(mark)]

    def has(self, mark: Mark, among: OnFiles | None = None) -> bool:
        paths = self.paths(mark)
        return any(map(Selector(among, surely=True), paths)) if among else bool(paths)

    def _codes(self) -> dict[str, str]:
        """git's two letters for each ordinary file that is changed."""
        status = self.git.tracked_status()
        return {path: status.get(path.removeprefix(self.git.root + "/"), "  ") for path in self.paths("")}

    def has_work(self, kinds: Sequence[WorkKind] = TRACKED) -> bool:
        """Whether git itself sees any of these kinds. To it, a deletion is a change."""
        if "untracked" in kinds and any(held.intersection(kinds) - set(TRACKED) for held in self.git.work().values()):
            return True
        if "edits" in kinds:
            return bool(self.paths(*VISIBLE))
        return self.has("conflict") or any(code[0] != " " for code in self._codes().values())

    def has_edits(self, among: OnFiles) -> bool:
        """Whether git sees changed content in one of the files that a step selects."""
        work = self.git.work(tracked_only=True)
        return any(map(Selector(among, surely=True), [path for path in self.paths("") if path in work]))

    def has_edits_over_staged(self) -> bool:
        """Whether a file differs from the index, which differs from HEAD."""
        return self.has("intended") or any(code[0] != " " and code[1] == "M" for code in self._codes().values())

    def is_blocked(self, revision: str, marks: Sequence[Mark], by_untracked: bool = True, base: str = "HEAD") -> bool:
        """Whether files with these marks, or untracked ones, stand in the way of going from `base` to a revision."""
        git = self.git
        if not revision or not is_known(revision):
            return False
        revision = git.remote_branch(revision) or revision
        differing = git.changed_between(base, revision)
        edited = {path for path, kinds in git.work(tracked_only=True).items() if "edits" in kinds}
        if not edited.intersection(self.paths(*marks)).isdisjoint(differing):
            return True
        added = git.changed_between("HEAD", revision, "--diff-filter=A") if by_untracked else []
        standing = standing_at(git.host, git.root, sorted(set(added).intersection(differing)))
        files = [path for path in standing if git.host.kind(path) == "file"]
        return any(kinds_at(git.work(), path) == {"untracked"} for path in files)

    def is_blocked_by_staged(self, revision: str) -> bool:
        """Whether a file is staged that the revision changes too, and in another way."""
        git = self.git
        tip = git.commit(git.remote_branch(revision) or revision) if revision and is_known(revision) else None
        if not tip or not self.has_work(["staged"]):
            return False
        staged = {path for path, code in self._codes().items() if code[0] in "AM"}
        unlike = {f"{git.root}/{name}" for name in git.names("diff-index", "--cached", "--name-only", tip, "--")}
        return not (staged & unlike).isdisjoint(git.changed_between("HEAD", tip))

    # Refs.

    @property
    def is_detached(self) -> bool:
        return not self.git.symbolic("HEAD")

    def is_branch(self, name: str) -> bool:
        return is_known(name) and self.git.commit(branch_ref(name)) is not None

    def lacks(self, revision: str) -> bool:
        """Only a step back from HEAD can't have been fetched."""
        return revision.startswith("HEAD") and is_known(revision) and not self.git.commit(revision)

    def is_in_use(self, name: str, here: bool = True) -> bool:
        """Whether a branch is checked out in another work tree, or `here`."""
        git = self.git
        heads = [*git.folder.other_heads(), *(["HEAD"] if here and git.folder.path != git.root else [])]
        in_use = [git.symbolic(head) for head in heads] + ([git.rebase_note("head-name")] if here else [])
        return branch_ref(name) in in_use

    def is_behind(self, older: str, newer: str) -> bool:
        """Whether both are known, and the first is part of the second's history."""
        commits = [self.git.commit(revision) if is_known(revision) else None for revision in (older, newer)]
        return all(commits) and self.git.is_ancestor(older, newer)

    def has_diverged(self, revision: str) -> bool:
        """Whether it and HEAD each have commits that the other lacks."""
        base = self.git.merge_base("HEAD", revision)
        return bool(base) and base not in (self.git.commit("HEAD"), self.git.commit(revision))
