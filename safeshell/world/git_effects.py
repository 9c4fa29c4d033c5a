"""What git does to a repository. Revisions are as the user wrote them; `repository` works them out."""

from __future__ import annotations

from safeshell.world.effects import Lossless, OnRepository

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Literal

    from safeshell.world.disk import Disk
    from safeshell.world.trace import Trace

    WorkKind = Literal["edits", "staged", "untracked", "ignored"]  # the ways for a file to be uncommitted
    Force = Literal["", "lease", "plain"]

TRACKED: tuple[WorkKind, ...] = ("edits", "staged")
UNTRACKED: tuple[WorkKind, ...] = ("untracked", "ignored")


class OnFiles(OnRepository):
    """Takes some kinds of work from the files that the pathspecs select, as seen from `cwd`. With none, from all."""

    source = ""  # the revision whose files take the work's place, if it isn't HEAD or the index
    removes = False  # whether the selected files go even if they are committed, as with `git rm`
    excluded: Sequence[str] = ()  # patterns as in .gitignore, for files that are left alone

    def __init__(self, root: str, cwd: str, pathspecs: Sequence[str], takes: Sequence[WorkKind]) -> None:
        self.root = root
        self.cwd = cwd
        self.pathspecs = list(pathspecs)
        self.takes = list(takes)


class Discard(OnFiles):
    """Throws the work away."""

    def __init__(
        self,
        root: str,
        cwd: str,
        pathspecs: Sequence[str],
        takes: Sequence[WorkKind],
        *,
        source: str = "",
        removes: bool = False,
        excluded: Sequence[str] = (),
        hard: bool = False,
        resolving: bool = False,
        directories: bool = False,
        repositories: bool = False,
    ) -> None:
        super().__init__(root, cwd, pathspecs, takes)
        self.source = source
        self.removes = removes
        self.excluded = excluded
        self.hard = hard  # It is a hard reset.
        self.resolving = resolving  # It takes one side of a conflict.
        self.directories = directories  # Folders with nothing tracked in them go too.
        self.repositories = repositories  # So do repositories inside this one.


class Stage(Lossless, OnFiles):
    """Puts the work into the index."""


class Commit(Lossless, OnFiles):
    """Puts the work into a new commit on the current branch."""

    is_judged = False

    def __init__(self, root: str, cwd: str, pathspecs: Sequence[str], takes: Sequence[WorkKind], amend: bool) -> None:
        super().__init__(root, cwd, pathspecs, takes)
        self.amend = amend


class Stash(Lossless, OnFiles):
    """Moves the work into a new stash."""


class Diff(Lossless, OnFiles):
    """Prints the work as a patch. The hole `patch` stands for that text wherever it flows, and for no other."""

    is_judged = False

    def __init__(self, root: str, cwd: str, pathspecs: Sequence[str], takes: Sequence[WorkKind], patch: str) -> None:
        super().__init__(root, cwd, pathspecs, takes)
        self.patch = patch


class Unstash(OnRepository):
    """Applies a stash, drops it, or both. An `index` of None is all of them."""

    def __init__(self, root: str, index: int | None, apply: bool, drop: bool) -> None:
        self.root = root
        self.index = index
        self.apply = apply
        self.drop = drop

    def may_lose(self, trace: Trace) -> bool:
        return not self.apply


class SetRef(OnRepository):
    """Points a ref at `target`, or with None deletes it. "HEAD" is the current branch.

    `keeps_work`: what the commits left behind hold stays in the work tree, or git itself refuses to lose it.
    """

    def __init__(self, root: str, ref: str, target: str | None, keeps_work: bool = False) -> None:
        self.root = root
        self.ref = ref
        self.target = target
        self.keeps_work = keeps_work

    def may_lose(self, trace: Trace) -> bool:
        return not self.keeps_work


class Switch(OnRepository):
    """Makes `target` the current branch, or detaches the head there if it is no branch."""

    def __init__(self, root: str, target: str) -> None:
        self.root = root
        self.target = target

    def may_lose(self, trace: Trace) -> bool:
        return self.may_leave_a_detached_head()

    def may_leave_a_detached_head(self) -> bool:
        """Only such a head has commits that leaving it can lose. Reading its file is far quicker than asking git."""
        return self.at.disk.host.read(self.root + "/.git/HEAD", len("ref:")) != "ref:"


class Merge(Lossless, OnRepository):
    """Takes a revision's work into the current branch."""

    is_judged = False

    def __init__(self, root: str, source: str) -> None:
        self.root = root
        self.source = source


class Push(OnRepository):
    """Points `target` on the remote at `source`. An empty `source` deletes it, and "*" is every branch."""

    def __init__(self, root: str, remote: str, source: str, target: str, force: Force) -> None:
        self.root = root
        self.remote = remote
        self.source = source
        self.target = target
        self.force = force

    @property
    def deletes(self) -> bool:
        return not self.source

    def may_lose(self, trace: Trace) -> bool:
        return self.deletes


def diffs_in(disk: Disk, text: str) -> list[Diff]:
    """The command's diffs whose patch is part of a text."""
    return [event for _, event in disk.journal.events if isinstance(event, Diff) and event.patch in text]


def changes_by_git(disk: Disk) -> list[OnRepository]:
    """All of the command's git steps that have been followed and that may change a repository."""
    return [event for _, event in disk.journal.events if not isinstance(event, Diff)]


def branch_ref(name: str) -> str:
    """The full name of what is taken for a branch."""
    return name if name.startswith("refs/") or name == "HEAD" else f"refs/heads/{name}"
