"""A repository as it would be partway through a command: git's own facts, with the command's git steps replayed."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.paths import child, lineage
from safeshell.host.git import REF_FOLDERS
from safeshell.world.git_effects import Fetch, GitStep, Push, Rename, SetRef, Switch, branch_ref

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from safeshell.host.git import Listed, Mark, Work, WorkKind
    from safeshell.world.disk import Disk

MAX_DIGITS = 6  # of the number in `HEAD~2`, which bounds it


class Made:
    """A commit or a stash that the command itself makes, with the only copies that go into it."""

    is_sure = True  # A merge may stop at a conflict, and then makes none.
    is_open = False  # The merge waits for a commit, so an abort takes it back.
    copy_of = ""  # the commit whose change it repeats

    def __init__(self, parents: Iterable[Tip | None], work: Work) -> None:
        self.parents: list[Tip] = [parent for parent in parents if parent]
        self.work = work


Tip = str | Made  # what a ref or a stash points at: a real commit's id, or one still to be made


class RemoteBranch:
    """Where a push goes. `name` is a branch's, "*" for all of them, or what follows `refs/` in another ref."""

    def __init__(self, remote: str, name: str) -> None:
        self.remote = remote
        self.name = name
        self.tracking_ref = f"refs/remotes/{remote}/{name}"


class Stranded:
    """The commits that no ref leads to: those that are `made` by the command, and `real` ones, the latest first."""

    def __init__(self, made: list[Made], real: list[Listed], kept: list[str]) -> None:
        self.made = made
        self.real = real
        self.kept = kept  # the real commits that refs still point at

    def __bool__(self) -> bool:
        return bool(self.made or self.real)


class State:
    """What the command's steps have changed so far. Each next look goes on from here, so none is replayed twice."""

    def __init__(self) -> None:
        self.count = 0  # of the journal's events that have been looked at
        self.bits = 0  # theirs; and of those, the ones that were taken to have run
        self.surely = 0
        self.possibly = 0
        self.refs: dict[str, Tip | None] = {}  # with None for one that has been deleted
        self.uncommitted: dict[Tip, Work] = {}  # commits whose work a reset or a squash left in the work tree
        self.applied: list[Tip] = []  # stashes whose work is back in the work tree
        self.foreign: set[str] = set()  # paths whose work came from a stash, and so is not what the host's file holds
        self.brought_back: list[str] = []  # those stashes
        self.forgotten: set[str] = set()  # files that have left the index, but not the work tree
        self.marks: dict[str, Mark] = {}
        self.is_concluded = False  # whether the operation in progress has been ended
        self.siblings: dict[tuple[str, str], State] = {}  # of the repository's other work trees
        self.at_risk: set[str] | None = None
        # These three are None until git has been asked.
        self.head: str | None = None
        self.work: Work | None = None
        self.stashes: list[Tip] | None = None


class Repository:
    """Cheap to make, and good until the next one is made for a later point of the command."""

    def __init__(self, disk: Disk, root: str, git_dir: str = "", state: State | None = None) -> None:
        self.disk = disk
        self.root = root
        self.git = disk.host.git(root).with_directory(git_dir)
        self.state = state or State()
        if disk.journal.events and not state:
            from safeshell.world.replay import catch_up  # circular

            catch_up(self)

    def work(self, scope: str = "", tracked_only: bool = False) -> Work:
        """The uncommitted work. The arguments only say what is needed, so there may be more."""
        if self.state.work is not None:
            return self.state.work
        if self.is_new:
            entries = self.disk.host.entries(self.root).items()
            return {child(self.root, name) + ("/" if kind == "dir" else ""): {"untracked"} for name, kind in entries}
        return self.git.work(scope, tracked_only)

    @property
    def is_new(self) -> bool:
        """Whether the command itself has made the repository."""
        return not self.git.exists and bool(self.disk.kind(self.git.folder.path))

    def mark(self, path: str) -> Mark:
        """Of a tracked path of the work."""
        changed = self.git.changed.get(path)
        return self.state.marks.get(path, changed.mark if changed else "")

    @property
    def head(self) -> str:
        """The current branch's ref, or "HEAD" if there is none."""
        if self.state.head is None:
            self.state.head = self.git.symbolic("HEAD") or "HEAD"
        return self.state.head

    @property
    def stashes(self) -> list[Tip]:
        """The latest first."""
        if self.state.stashes is None:
            self.state.stashes = list(self.git.stashes())
        return self.state.stashes

    def resolve(self, revision: str) -> Tip | None:
        """What a revision such as `main` or `HEAD~2^` leads to, or None."""
        if not is_known(revision):
            return None
        name = revision.replace("^", "~").partition("~")[0]
        steps = revision.removeprefix(name)
        if name in ("HEAD", "@"):
            name = self.head
        refs = self.state.refs
        tip = next((refs[folder + name] for folder in ("", *REF_FOLDERS) if folder + name in refs), name)
        while isinstance(tip, Made) and steps:  # git can't take these steps, as it hasn't seen the commit.
            tip, steps = _step_back(tip, steps)
        if not isinstance(tip, str) or (tip != name and not steps):
            return tip
        return self.git.commit(tip + steps)

    def real_commit(self, revision: str) -> str:
        """The commit that a revision leads to, or that the command's own commits there rest on; or ""."""
        tip = self.resolve(revision)
        if tip is None and is_known(revision) and (guess := self.git.remote_branch(revision)):
            tip = self.resolve(guess)
        while isinstance(tip, Made):
            tip = tip.parents[0] if tip.parents else None
        return tip or ""

    def leads_to(self, tip: Tip | None, commit: str) -> bool:
        return any(self.git.is_ancestor(commit, base) for base in real_commits(ancestry([tip])))

    def refs(self) -> dict[str, Tip]:
        """The refs and the detached heads, by name."""
        git = self.git
        refs: dict[str, Tip | None] = dict(git.refs())
        refs |= {head: git.commit(head) for head in git.folder.other_heads() if not git.symbolic(head)}
        refs |= self.state.refs
        refs["HEAD"] = self.resolve("HEAD") if self.head == "HEAD" else None
        return {name: tip for name, tip in refs.items() if tip}

    def kept(self, ref: str = "", target: Tip | None = None) -> list[Tip]:
        """What those point at, once `ref` points at `target`."""
        refs: dict[str, Tip | None] = dict(self.refs())
        if ref.endswith("/"):
            refs = {name: tip for name, tip in refs.items() if not name.startswith(ref) and name != "HEAD"}
        refs[ref] = target
        return [tip for tip in refs.values() if tip]

    def stranded(self, tip: Tip | None, ref: str = "", target: Tip | None = None, also: Iterable[Tip] = ()) -> Stranded:
        """The commits that `tip` leads to and no ref would, once `ref` points at `target`; nor any of `also`."""
        if tip is None or tip == target or (isinstance(tip, str) and self._is_safe(tip, ref)):
            return Stranded([], [], [])
        staying = ancestry([*self.kept(ref, target), *also])
        leaving = [commit for commit in ancestry([tip]) if commit not in staying]
        made = [commit for commit in leaving if isinstance(commit, Made) and commit.work]
        kept = real_commits(staying)
        real = self.git.unreachable(real_commits(leaving), kept) if real_commits(leaving) else []
        copied = {commit.copy_of for commit in staying if isinstance(commit, Made)}
        return Stranded(made, [commit for commit in real if commit.id not in copied], kept)

    def _is_safe(self, tip: str, ref: str) -> bool:
        """Where a command moves many refs, one question finds those that a ref which it leaves alone leads to."""
        git, state = self.git, self.state
        if not state.refs or git.refs().get(ref) != tip:
            return False
        if state.at_risk is None:
            moved = _moved_refs(self)
            tips = [held for name, held in git.refs().items() if name in moved]
            others = [held for name, held in git.refs().items() if name not in moved]
            state.at_risk = git.beyond(tips, others)
        return tip not in state.at_risk

    def destination(self, push: Push) -> RemoteBranch:
        """Where a push goes, with what it leaves unsaid taken from the configuration."""
        branch = self.head.removeprefix("refs/heads/")
        target = push.target or push.source
        if push.target in ("HEAD", "@"):
            target = branch
        elif not push.target and push.source == "HEAD":
            follows_upstream = self.git.config.get("push.default") in ("upstream", "tracking")
            upstream = self.git.config.get(f"branch.{branch}.merge")
            target = upstream if upstream and follows_upstream else branch
        remote = push.remote or self.git.config.get(f"branch.{branch}.remote", "origin")
        return RemoteBranch(remote, target.removeprefix("refs/").removeprefix("heads/"))

    def work_in(self, stash: Tip) -> Work:
        """What applying a stash puts into the work tree."""
        if isinstance(stash, Made):
            return stash.work
        git = self.git
        work: Work = {path: {"edits"} for path in git.changed_between(f"{stash}^", stash)}
        if untracked := git.commit(f"{stash}^3"):
            work |= {
                child(self.root, name): {"untracked"} for name in git.names("ls-tree", "-r", "--name-only", untracked)
            }
        return work


def kinds_at(work: Work, path: str) -> set[WorkKind]:
    """How a file or a folder is uncommitted, going by the nearest entry at or above it."""
    return next(filter(None, [work.get(path), *[work.get(above + "/") for above in lineage(path)]]), set())


def _moved_refs(repository: Repository) -> set[str]:
    """All that the command may move, early or late."""
    moved = {repository.git.symbolic("HEAD")}
    steps = [event for _, event in repository.disk.journal.events if isinstance(event, GitStep)]
    moved.update(step.ref for step in steps if isinstance(step, SetRef))
    if "HEAD" in moved:
        moved.update(branch_ref(step.target) for step in steps if isinstance(step, Switch))
        moved.update(repository.git.symbolic(head) for head in repository.git.folder.other_heads())
    moved.update(branch_ref(step.old) for step in steps if isinstance(step, Rename))
    prunes = any(isinstance(step, Fetch) and step.prunes for step in steps)
    if prunes or any(isinstance(step, Push) and (step.deletes or step.force) for step in steps):
        moved.update(name for name in repository.git.refs() if name.startswith("refs/remotes/"))
    return moved


def ancestry(tips: Iterable[Tip | None]) -> dict[Tip, None]:
    """The commits that the command makes on the way down from these, and the real ones that they rest on."""
    found: dict[Tip, None] = {}
    pending = list(tips)
    while pending:
        tip = pending.pop()
        if tip and tip not in found:
            found[tip] = None
            if isinstance(tip, Made):
                pending += tip.parents
    return found


def real_commits(tips: Iterable[Tip]) -> list[str]:
    return [tip for tip in tips if isinstance(tip, str)]


def _step_back(commit: Made, steps: str) -> tuple[Tip | None, str]:
    """Goes back one commit along steps such as `~2^`, and gives the steps that are left."""
    sign, after_sign = steps[0], steps[1:]
    rest = after_sign.lstrip("0123456789")
    digits = after_sign.removesuffix(rest)[:MAX_DIGITS]
    count = int(digits or 1) if sign == "~" else 1
    if count == 0:
        return commit, rest
    parent = commit.parents[0] if commit.parents else None
    if not commit.is_sure:  # The further back, the more is lost.
        return parent, steps
    return parent, f"~{count - 1}{rest}" if count > 1 else rest
