"""A repository as it would be partway through a command: git's own facts, with the command's git steps replayed."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.paths import child
from safeshell.world.git_effects import Commit, Discard, Merge, Push, SetRef, Stage, Stash, Switch, Unstash
from safeshell.world.pathspecs import selector

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from safeshell.world.disk import Disk
    from safeshell.world.effects import OnRepository
    from safeshell.world.git_effects import OnFiles, WorkKind

    # Each path that is not committed and unchanged. A folder with nothing tracked in it ends in a slash.
    Work = dict[str, set[WorkKind]]

REF_PREFIXES = ("", "refs/tags/", "refs/heads/", "refs/remotes/")  # in the order that git tries them
MAX_DIGITS = 6  # of the number in `HEAD~2`, which bounds it


class Made:
    """A commit or a stash that the command itself makes, with the only copies that go into it."""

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


class Repository:
    def __init__(self, disk: Disk, root: str) -> None:
        self.root = root
        self.git = disk.host.git(root)
        self.uncommitted: list[Tip] = []  # tips whose work a soft or mixed reset left in the work tree
        self.applied: list[Tip] = []  # stashes whose work is back in the work tree
        self._refs: dict[str, Tip | None] = {}  # those that the command has changed, with None if it deleted one
        # These three are None until git has been asked.
        self._head: str | None = None
        self._work: Work | None = None
        self._stashes: list[Tip] | None = None
        for bit, event in disk.journal.events:
            # A step that saves work counts only if it surely ran; one that drops a copy, if it may have.
            counted = disk.possibly if _drops_a_copy(event) else disk.surely
            if event.root == root and bit & counted:
                self._replay(event)

    # What there is.

    def work(self, scope: str = "", tracked_only: bool = False) -> Work:
        """The uncommitted work. The arguments only say what is needed, so there may be more."""
        if self._work is not None:
            return self._work
        status = self.git.tracked_status() if tracked_only else self.git.status(scope)
        return {child(self.root, name): kinds for name, code in status.items() if (kinds := _kinds_of(code))}

    @property
    def head(self) -> str:
        """The current branch's ref, or "HEAD" if there is none."""
        if self._head is None:
            self._head = self.git.symbolic("HEAD") or "HEAD"
        return self._head

    @property
    def stashes(self) -> list[Tip]:
        """The latest first."""
        if self._stashes is None:
            self._stashes = list(self.git.stashes())
        return self._stashes

    def resolve(self, revision: str) -> Tip | None:
        """What a revision such as `main` or `HEAD~2^` leads to, or None."""
        if not is_known(revision):
            return None
        name = revision.replace("^", "~").partition("~")[0]
        steps = revision.removeprefix(name)
        if name in ("HEAD", "@"):
            name = self.head
        tip = next((self._refs[prefix + name] for prefix in REF_PREFIXES if prefix + name in self._refs), name)
        while isinstance(tip, Made) and steps:  # git can't take these steps, as it hasn't seen the commit.
            tip, steps = _step_back(tip, steps)
        return self.git.commit(tip + steps) if isinstance(tip, str) else tip

    def stranded(self, tip: Tip | None, ref: str = "", target: Tip | None = None) -> list[str]:
        """In words, the commits that `tip` leads to and no ref would, once `ref` points at `target`."""
        refs = {**self._refs, ref: target} if ref else dict(self._refs)
        if self.head == "HEAD" and "HEAD" not in refs:
            refs["HEAD"] = self.resolve("HEAD")
        staying = ancestry(refs.values())
        leaving = [commit for commit in ancestry([tip]) if commit not in staying]
        made = ["the commit that this command makes" for commit in leaving if isinstance(commit, Made) and commit.work]
        if not real_commits(leaving):
            return made
        return made + self.git.unreachable(real_commits(leaving), without=refs, kept=real_commits(staying))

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

    # What the command's steps do to it.

    def _replay(self, event: OnRepository) -> None:
        match event:
            case Stage():
                for path in self._take(event):
                    self.work()[path] = {"staged"}
            case Commit():
                self._commit(event)
            case Stash():
                if work := self._take(event):
                    self.stashes.insert(0, Made([], work))
            case Discard() if event.takes:
                self._take(event)
            case Unstash():
                self._unstash(event)
            case SetRef():
                self._set_ref(event)
            case Switch():
                self._switch(event)
            case Merge():
                self._refs[self.head] = Made([self.resolve("HEAD"), self.resolve(event.source)], {})
            case Push() if event.source != "*":
                self._refs[self.destination(event).tracking_ref] = None if event.deletes else self.resolve(event.source)

    def _take(self, event: OnFiles) -> Work:
        """Removes the selected work, and gives it."""
        work = self._work = self.work()
        selects, takes = selector(event), set(event.takes)
        if event.pathspecs and "untracked" in takes:
            # git lists an untracked folder as a whole, but only some of its files may be selected.
            folders = [path for path, kinds in work.items() if path.endswith("/") and kinds == {"untracked"}]
            for folder in [folder for folder in folders if not selects(folder.rstrip("/"))]:
                files = [path for path, kind in event.at.disk.walk(folder.rstrip("/")) if kind == "file"]
                work |= dict.fromkeys(files, work.pop(folder))
        taken = {path: kinds for path, kinds in work.items() if kinds & takes and selects(path.rstrip("/"))}
        for path, kinds in taken.items():
            work[path] = kinds - takes
        return taken

    def _commit(self, event: Commit) -> None:
        tip = self.resolve("HEAD")
        parent = self.resolve("HEAD^") if event.amend else tip
        # An amended commit and those that a soft reset undid live on in this one, so they count as parents too.
        self._refs[self.head] = Made([parent, tip, *self.uncommitted], self._take(event))
        self.uncommitted = []

    def _switch(self, event: Switch) -> None:
        branch = f"refs/heads/{event.target}"
        if not self.resolve(branch) and (commit := self.resolve(event.target)):
            self._head = "HEAD"
            self._refs["HEAD"] = commit
        else:
            self._head = branch

    def _set_ref(self, event: SetRef) -> None:
        ref = self.head if event.ref == "HEAD" else event.ref
        old = self.resolve(event.ref) if event.keeps_work else None
        if old and event.ref == "HEAD":
            self.uncommitted.append(old)
        elif old and (event.target or self.stranded(old, ref)):
            return  # Without force, git refuses to replace a ref, or to delete one that isn't merged.
        self._refs[ref] = self.resolve(event.target) if event.target else None

    def _unstash(self, event: Unstash) -> None:
        chosen = [stash for index, stash in enumerate(self.stashes) if event.index in (None, index)]
        for stash in chosen:
            if event.apply:
                self._work = self.work()
                if any(self._work.get(path) for path in self.work_in(stash)):
                    continue  # It conflicts, and git keeps the stash.
                self.applied.append(stash)
            if event.drop:
                self.stashes.remove(stash)
                if self._work is not None and stash in self.applied:  # Now the work tree has the only copy.
                    self._work |= self.work_in(stash)

    def work_in(self, stash: Tip) -> Work:
        """What applying a stash puts into the work tree. Of a real one, only the tracked files are listed."""
        if isinstance(stash, Made):
            return stash.work
        return {child(self.root, name): {"edits"} for name in self.git.stashed_files(stash)}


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


def _drops_a_copy(event: OnRepository) -> bool:
    return (isinstance(event, Unstash) and not event.apply) or (isinstance(event, SetRef) and event.target is None)


def _kinds_of(code: str) -> set[WorkKind]:
    """What git's two status letters say could be lost. A deletion holds nothing."""
    if code == "??":
        return {"untracked"}
    if code == "!!":
        return {"ignored"}
    letters: dict[WorkKind, str] = {"staged": code[0], "edits": code[1]}
    return {kind for kind, letter in letters.items() if letter not in " D"}


def _step_back(commit: Made, steps: str) -> tuple[Tip | None, str]:
    """Goes back one commit along steps such as `~2^`, and gives the steps that are left."""
    sign, after_sign = steps[0], steps[1:]
    rest = after_sign.lstrip("0123456789")
    digits = after_sign.removesuffix(rest)[:MAX_DIGITS]
    count = int(digits or 1) if sign == "~" else 1
    if count == 0:
        return commit, rest
    parent = commit.parents[0] if commit.parents else None
    return parent, f"~{count - 1}{rest}" if count > 1 else rest
