"""What git does to a repository. Revisions are as the user wrote them; `repository` works them out."""

from __future__ import annotations

from safeshell.world.effects import Lossless, OnRepository

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Literal

    from safeshell.host.git import Git, Mark, WorkKind
    from safeshell.world.disk import Disk
    from safeshell.world.trace import Trace

    Force = Literal["", "lease", "plain"]
    # What a merge takes: all the commits, all as staged work, one commit, or one commit's change as staged work.
    Part = Literal["history", "squash", "commit", "change"]
    # The kind of command that discards. The way forward depends on it.
    Manner = Literal["restore", "clean", "evict", "edit"]
    # Which files of a revision are written: all, those of a merge with it, or those that it adds or deletes itself.
    Arrival = Literal["tree", "merge", "pick", "revert"]
    # How a reset leaves the work of the commits that it undoes. New files are untracked only if it is "unstaged".
    Leftover = Literal["staged", "unstaged", "intended"]

TRACKED: tuple[WorkKind, ...] = ("edits", "staged")
UNTRACKED: tuple[WorkKind, ...] = ("untracked", "ignored")
# Changed files by their marks.
VISIBLE: tuple[Mark, ...] = ("", "conflict", "intended")  # Their edits show in git's status.
HIDDEN: tuple[Mark, ...] = ("assumed", "skipped")  # Theirs don't.
ORDINARY: tuple[Mark, ...] = (*VISIBLE, "assumed")  # git rewrites these when forced to,
UNCONFLICTED: tuple[Mark, ...] = ("", "intended", "assumed")  # and these from the index.
BLOCKING: tuple[Mark, ...] = ("", "intended", *HIDDEN)  # Without force, git stops where it would have to rewrite one.
RECENT_STEPS = 50  # among which the latest switch is looked for


class GitStep(OnRepository):
    """`root` is the work tree. One call of git may take several steps."""

    git_dir = ""  # the repository, if it isn't the one that git would find at `root`
    refusal: Callable[[GitStep], bool] | None = None  # whether this step surely doesn't happen
    failure: Callable[[GitStep], bool] | None = None  # whether the whole call surely fails
    is_doubtful = False  # It has options for which git may refuse it, so what it saves can't be relied on.

    @property
    def git(self) -> Git:
        return self.at.disk.host.git(self.root).with_directory(self.git_dir)

    def is_refused(self) -> bool:
        """Whether git surely refuses it. That takes questions, so ask only if something is at stake."""
        return self.refusal is not None and self.refusal(self)

    def __repr__(self) -> str:
        fields = (f"{name}={value!r}" for name, value in vars(self).items() if value and name not in UNSHOWN)
        return f"{type(self).__name__}({', '.join(fields)})"


UNSHOWN = ("at", "seen_from", "refusal", "failure", "marks")


class Unknown(GitStep):
    """A subcommand or an option that we don't know, in `words`."""

    def __init__(self, root: str, words: str) -> None:
        self.root = root
        self.words = words


class OnFiles(GitStep):
    """Takes some kinds of work from the files that the pathspecs select, as seen from `cwd`. With none, from all."""

    source = ""  # the revision whose files take the work's place, if it isn't HEAD or the index
    removes = False  # whether the selected files go even if they are committed, as with `git rm`
    excluded: Sequence[str] = ()  # patterns as in .gitignore, for files that are left alone
    marks: Sequence[Mark] = VISIBLE  # of the tracked files that it reaches

    def __init__(self, root: str, cwd: str, pathspecs: Sequence[str], takes: Sequence[WorkKind]) -> None:
        self.root = root
        self.cwd = cwd
        self.pathspecs = list(pathspecs)
        self.takes = list(takes)


class Discard(OnFiles):
    """Throws the work away."""

    only_differing = False  # It leaves the files that are the same in the source as in HEAD.
    takes_ours = False  # It settles conflicts by the side that HEAD has.

    def __init__(
        self,
        root: str,
        cwd: str,
        pathspecs: Sequence[str],
        takes: Sequence[WorkKind],
        *,
        manner: Manner = "restore",
        source: str = "",
        removes: bool = False,
        excluded: Sequence[str] = (),
        marks: Sequence[Mark] = ORDINARY,
        hard: bool = False,
        overlay: bool = False,
        directories: bool = False,
        repositories: bool = False,
    ) -> None:
        super().__init__(root, cwd, pathspecs, takes)
        self.manner = manner
        self.source = source
        self.removes = removes
        self.excluded = excluded
        self.marks = marks
        self.hard = hard  # It is a hard reset.
        self.overlay = overlay  # It leaves the files that the source lacks.
        self.directories = directories  # Folders with nothing tracked in them go too.
        self.repositories = repositories  # So do repositories inside this one.


class Checkout(Discard):
    """Brings in a revision's files without force. git spares all work, but doesn't count ignored files as work."""

    def __init__(self, root: str, revision: str, arrival: Arrival = "tree") -> None:
        super().__init__(root, root, [], [])
        self.revision = revision  # "" for no files at all
        self.arrival = arrival

    def may_lose(self, trace: Trace) -> bool:
        from safeshell.world.arrivals import may_overwrite  # lazy

        return may_overwrite(self)


class Reset(Discard):
    """What a stash or a failed merge rewrites on its way. It loses only the edits that git doesn't see."""

    def __init__(self, root: str, mark: Mark) -> None:
        super().__init__(root, root, [], ["edits"], marks=[mark])

    def may_lose(self, trace: Trace) -> bool:
        from safeshell.world.arrivals import may_hide_edits  # lazy

        return may_hide_edits(self)


class Stage(Lossless, OnFiles):
    """Puts the work into the index."""


class Intend(Lossless, OnFiles):
    """Has git track new files without storing them, as `git add -N` does."""

    is_judged = False


class Unstage(Lossless, OnFiles):
    """Makes the index as HEAD or a `source` has it, or with `removes` takes files out of it. The work tree stays."""

    is_judged = False

    def __init__(self, root: str, cwd: str, pathspecs: Sequence[str], removes: bool = False, source: str = "") -> None:
        super().__init__(root, cwd, pathspecs, TRACKED if removes else ["staged"])
        self.removes = removes
        self.source = source
        self.marks = ORDINARY if removes else VISIBLE


class Watch(Lossless, GitStep):
    """Has git look again at files that it was told to skip."""

    is_judged = False

    def __init__(self, root: str) -> None:
        self.root = root


class Commit(Lossless, OnFiles):
    """Puts the work into a new commit on the current branch."""

    includes_staged = False  # whether all that is staged goes in too, whatever the pathspecs

    def __init__(self, root: str, cwd: str, pathspecs: Sequence[str], takes: Sequence[WorkKind], amend: bool) -> None:
        super().__init__(root, cwd, pathspecs, takes)
        self.amend = amend


class Stash(Lossless, OnFiles):
    """Moves the work into a new stash."""


class Diff(Lossless, OnFiles):
    """Prints the work as a patch. The hole `patch` stands for that text wherever it flows, and for no other."""

    is_judged = False
    only_reads = True
    is_whole = False  # whether applying it would bring all that work back
    has_binaries = False
    is_reversed = False
    stash: int | None = None  # the stash whose work it prints instead

    def __init__(self, root: str, cwd: str, pathspecs: Sequence[str], takes: Sequence[WorkKind], patch: str) -> None:
        super().__init__(root, cwd, pathspecs, takes)
        self.patch = patch


class Export(Diff):
    """Writes commits out, as a bundle or as patches: those that `revisions` select, or the first `count` of them."""

    only_reads = False
    count: int | None = None
    has_merges = True

    def __init__(self, root: str, revisions: Sequence[str], patch: str) -> None:
        super().__init__(root, root, [], [], patch)
        self.revisions = list(revisions)  # each a name, a range, or an option such as `--all`


class Apply(Lossless, GitStep):
    """Brings back the work that a patch holds."""

    is_judged = False

    def __init__(self, diff: Diff) -> None:
        self.root = diff.root
        self.patch = diff.patch


class Unstash(GitStep):
    """Applies a stash, drops it, or both. An `index` of None is all of them."""

    def __init__(self, root: str, index: int | None, apply: bool, drop: bool) -> None:
        self.root = root
        self.index = index
        self.apply = apply
        self.drop = drop

    def may_lose(self, trace: Trace) -> bool:
        return not self.apply


class Conclude(Lossless, GitStep):
    """Ends the operation in progress. What it had put aside comes back, or else becomes a stash."""

    is_judged = False
    commits = False  # whether what is staged may go into a commit first
    branch = ""  # the ref that a rebase returns to

    def __init__(self, root: str, applies: bool) -> None:
        self.root = root
        self.applies = applies


class SetRef(GitStep):
    """Points a ref at `target`, or with None deletes it. "HEAD" is the current branch.

    `keeps_work`: what the commits left behind hold stays in the work tree, or git itself refuses to lose it.
    """

    leaves: Leftover = "staged"  # what that work then is, if the ref is HEAD

    def __init__(self, root: str, ref: str, target: str | None, keeps_work: bool = False) -> None:
        self.root = root
        self.ref = ref
        self.target = target
        self.keeps_work = keeps_work

    def may_lose(self, trace: Trace) -> bool:
        return not self.keeps_work


class Drop(SetRef):
    """Rewrites a branch without the commits that `tip` leads to and `target` doesn't. The later ones live on.

    A `ref` that ends in a slash is all the refs below it, and the head.
    """

    seen_from: GitStep | None = None  # the earlier step that names `tip`, where the head may have been elsewhere

    def __init__(self, root: str, ref: str, tip: str, target: str) -> None:
        super().__init__(root, ref, target)
        self.tip = tip


class Rename(Lossless, GitStep):
    """Takes the old name away, once a `SetRef` has given a branch its new one."""

    is_judged = False

    def __init__(self, root: str, old: str, new: str) -> None:
        self.root = root
        self.old = old
        self.new = new


class Switch(GitStep):
    """Makes `target` the current branch, or detaches the head there. An `orphan` is a branch with no commit yet."""

    def __init__(self, root: str, target: str, detaches: bool = False, orphan: bool = False) -> None:
        self.root = root
        self.target = target
        self.detaches = detaches
        self.orphan = orphan

    def may_lose(self, trace: Trace) -> bool:
        from safeshell.world.arrivals import may_be_detached  # lazy

        return may_be_detached(self)


class Merge(Lossless, GitStep):
    """Takes a revision's work into the current branch."""

    is_judged = False
    since = ""  # For a range of commits: the revision that it starts after.
    stays_open = False  # It stops short of the commit.
    prefers_ours = False  # Where a picked commit clashes, its lines are left out.

    def __init__(self, root: str, source: str, part: Part = "history") -> None:
        self.root = root
        self.source = source
        self.part = part


class Abort(Lossless, GitStep):
    """Backs out of the command's own merges and picks, if one has stopped at a conflict."""

    is_judged = False

    def __init__(self, root: str) -> None:
        self.root = root


class Revert(Lossless, GitStep):
    """Takes the changes of some commits out of the files. If it `commits`, it makes a commit for each."""

    is_judged = False
    mainline = ""  # the number of the parent that a merge is taken back to

    def __init__(self, root: str, revisions: Sequence[str], commits: bool) -> None:
        self.root = root
        self.revisions = list(revisions)  # A range is one of them.
        self.commits = commits


class Fetch(Lossless, GitStep):
    """Learns where a remote's branches are now: those that are named, or all. An empty `remote` may be any."""

    is_judged = False

    def __init__(self, root: str, remote: str, branches: Sequence[str], prunes: bool = False) -> None:
        self.root = root
        self.remote = remote
        self.branches = list(branches)
        self.prunes = prunes  # It forgets the branches that the remote no longer has.


class Push(GitStep):
    """Points `target` on the remote at `source`. An empty `source` deletes it, and "*" is every branch."""

    names_lease = False  # It says which commit it expects there, so a fetch doesn't change that.
    needs_inclusion = False  # git refuses it unless the local branch has once had what it overwrites.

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
        return self.deletes or bool(self.force)


def diffs_in(disk: Disk, text: str) -> list[Diff]:
    """The command's diffs whose patch is part of a text."""
    events = () if text.isascii() else disk.journal.events
    return [event for _, event in events if isinstance(event, Diff) and event.patch in text]


def is_changed_by_git(disk: Disk) -> bool:
    """Whether a git step that may change a repository may have run by now."""
    return any(not isinstance(step, Diff | Fetch) for step in steps_before(disk))


def steps_before(disk: Disk) -> list[OnRepository]:
    """The git steps that may have run by now, in their order."""
    return [event for bit, event in disk.journal.events if bit & disk.possibly]


def steps_after(disk: Disk) -> list[OnRepository]:
    """Those that come later in the command, on whichever of its branches."""
    return [event for bit, event in disk.journal.events if bit > disk.possibly]


def recent_switches(disk: Disk) -> list[Switch]:
    """Those that may have run by now, among the last steps that the command takes."""
    recent = disk.journal.events[-RECENT_STEPS:]
    return [event for bit, event in recent if bit & disk.possibly and isinstance(event, Switch)]


def branch_ref(name: str) -> str:
    """The full name of what is taken for a branch."""
    return name if name.startswith("refs/") or name == "HEAD" else f"refs/heads/{name}"
