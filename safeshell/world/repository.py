"""A repository as it would be partway through a command: git's own facts, with the command's git steps replayed."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.paths import child
from safeshell.world.git_effects import Commit, Discard, Merge, OnFiles, Push, SetRef, Stage, Stash, Switch, Unstash
from safeshell.world.pathspecs import selector

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.disk import Disk
    from safeshell.world.effects import Effect

    Work = dict[str, set[str]]  # each path that is not committed and unchanged, with its kinds as `OnFiles` names them

REF_PREFIXES = ("", "refs/tags/", "refs/heads/", "refs/remotes/")  # in the order that git tries them


class Made:
    """A commit or a stash that the command itself makes, with the only copies that go into it."""

    def __init__(self, parents: list[str | Made], work: Work) -> None:
        self.parents, self.work = parents, work


def kinds_of(code: str) -> set[str]:
    """What git's two status letters say could be lost. A deletion holds nothing."""
    if code in ("??", "!!"):
        return {"untracked" if code == "??" else "ignored"}
    return {kind for kind, letter in zip(("staged", "edits"), code, strict=True) if letter not in " D"}


class Repository:
    def __init__(self, disk: Disk, root: str) -> None:
        self.root, self.git = root, disk.host.git(root)
        self.refs: dict[str, str | Made | None] = {}  # those that the command has changed
        self.uncommitted: list[str | Made] = []  # tips whose work a soft or mixed reset left in the work tree
        self.applied: list[str | Made] = []  # stashes whose work is back in the work tree
        self._head: str | None = None
        self._work: Work | None = None
        self._stashes: list[str | Made] | None = None
        for bit, event in disk.journal.events:
            # A step that saves work counts only if it surely ran; one that drops a copy, if it may have.
            drops_stash = isinstance(event, Unstash) and not event.apply
            drops_ref = isinstance(event, SetRef) and event.target is None
            if event.root == root and bit & (disk.possibly if drops_stash or drops_ref else disk.surely):
                self.replay(event)

    # The work tree.

    def work(self, scope: str = "", tracked_only: bool = False) -> Work:
        if self._work is not None:
            return self._work
        status = self.git.tracked_status() if tracked_only else self.git.status(scope)
        return {child(self.root, name): kinds for name, code in status.items() if (kinds := kinds_of(code))}

    def _take(self, event: OnFiles) -> Work:
        """Removes the selected work, and gives it."""
        work = self._work = self.work()
        selects = selector(event)
        for folder in [path for path in work if path[-1] == "/" and event.pathspecs and not selects(path.rstrip("/"))]:
            if work[folder] == {"untracked"} and "untracked" in event.kinds:  # A part of it may be selected.
                files = (path for path, kind in event.at.disk.walk(folder.rstrip("/")) if kind == "file")
                work |= dict.fromkeys(files, work.pop(folder))
        taken = {path: kinds for path, kinds in work.items() if kinds & set(event.kinds) and selects(path.rstrip("/"))}
        for path, kinds in taken.items():
            work[path] = kinds - set(event.kinds)
        return taken

    # Refs.

    @property
    def head(self) -> str:
        """The current branch's ref, or "HEAD" if there is none."""
        if self._head is None:
            self._head = self.git.symbolic("HEAD") or "HEAD"
        return self._head

    @property
    def stashes(self) -> list[str | Made]:
        if self._stashes is None:
            self._stashes = list(self.git.stashes())
        return self._stashes

    def resolve(self, revision: str) -> str | Made | None:
        if not is_known(revision):
            return None
        end = min([index for index in map(revision.find, "~^") if index >= 0], default=len(revision))
        name, steps = revision[:end], revision[end:]
        name = self.head if name in ("HEAD", "@") else name
        changed = [prefix + name for prefix in REF_PREFIXES if prefix + name in self.refs]
        tip = self.refs[changed[0]] if changed else name
        while isinstance(tip, Made) and steps:
            digits = steps[1:].removesuffix(steps[1:].lstrip("0123456789"))[:6]
            count = int(digits or 1) if steps[0] == "~" else 1
            if count:
                tip = tip.parents[0] if tip.parents else None
            steps = (f"~{count - 1}" if count > 1 else "") + steps[1 + len(digits) :]
        return self.git.commit(tip + steps) if isinstance(tip, str) else tip

    def stranded(self, tip: str | Made | None, ref: str = "", target: str | Made | None = None) -> list[str]:
        """The work that `tip` leads to and no ref would, once `ref` points at `target`."""
        refs = {**self.refs, ref or "-": target}
        if self.head == "HEAD" and "HEAD" not in refs:
            refs["HEAD"] = self.resolve("HEAD")
        leaving, staying = ancestry([tip]), ancestry(list(refs.values()))
        made = [one for one in leaving if isinstance(one, Made) and one not in staying and one.work]
        commits = [one for one in leaving if isinstance(one, str) and one not in staying]
        kept = [one for one in staying if isinstance(one, str)]
        real = self.git.unreachable(commits, refs, kept) if commits else []
        return ["the commit that this command makes" for _ in made] + real

    def remote_ref(self, push: Push) -> tuple[str, str]:
        """The remote, and the branch or ref there, that a push goes to."""
        branch = self.head.removeprefix("refs/heads/")
        target = push.target
        if target in ("HEAD", "@"):
            target = branch
        elif not target and push.source == "HEAD":
            follows_upstream = self.git.config.get("push.default") in ("upstream", "tracking")
            target = (follows_upstream and self.git.config.get(f"branch.{branch}.merge")) or branch
        remote = push.remote or self.git.config.get(f"branch.{branch}.remote", "origin")
        return remote, (target or push.source).removeprefix("refs/").removeprefix("heads/")

    # Replay.

    def replay(self, event: Effect) -> None:
        if isinstance(event, Stage):
            for path in self._take(event):
                self.work()[path] = {"staged"}
        elif isinstance(event, Commit):
            tip = self.resolve("HEAD")
            parent = self.resolve("HEAD^") if "amend" in event.kinds else tip
            work = self._take(event)
            self.refs[self.head] = Made([one for one in (parent, tip, *self.uncommitted) if one], work)
            self.uncommitted = []
        elif isinstance(event, Stash):
            if work := self._take(event):
                self.stashes.insert(0, Made([], work))
        elif isinstance(event, Discard) and event.kinds != ["removed"]:
            self._take(event)
        elif isinstance(event, Unstash):
            self._unstash(event)
        elif isinstance(event, SetRef):
            self._set_ref(event)
        elif isinstance(event, Switch):
            branch = f"refs/heads/{event.target}"
            if not self.resolve(branch) and (commit := self.resolve(event.target)):
                self._head, self.refs["HEAD"] = "HEAD", commit
            else:
                self._head = branch
        elif isinstance(event, Merge):
            self.refs[self.head] = Made([tip for tip in (self.resolve("HEAD"), self.resolve(event.source)) if tip], {})
        elif isinstance(event, Push) and event.source != "*":
            remote, branch = self.remote_ref(event)
            self.refs[f"refs/remotes/{remote}/{branch}"] = self.resolve(event.source) if event.source else None

    def _set_ref(self, event: SetRef) -> None:
        ref = self.head if event.ref == "HEAD" else event.ref
        old = self.resolve(event.ref) if event.keeps_work else None
        if old and event.ref == "HEAD":
            self.uncommitted.append(old)
        elif old and (event.target or self.stranded(old, ref)):
            return  # git refuses.
        self.refs[ref] = event.target and self.resolve(event.target)

    def _unstash(self, event: Unstash) -> None:
        chosen = self.stashes[:] if event.index is None else self.stashes[event.index :][:1]
        for stash in chosen:
            if event.apply:
                stashed = self._work_in(stash)
                self._work = self.work()
                if any(self._work.get(path) for path in stashed):
                    continue  # It conflicts, and git keeps the stash.
                self.applied.append(stash)
            if event.drop:
                self.stashes.remove(stash)
                if self._work is not None and stash in self.applied:  # Now the work tree has the only copy.
                    self._work |= self._work_in(stash)

    def _work_in(self, stash: str | Made) -> Work:
        if isinstance(stash, Made):
            return stash.work
        return {child(self.root, name): {"edits"} for name in self.git.stashed_files(stash)}


def ancestry(tips: list[str | Made | None]) -> dict[str | Made, None]:
    """The commits that the command makes on the way down from these, and the real ones that they rest on."""
    found: dict[str | Made, None] = {}
    while tips:
        tip = tips.pop()
        if tip and tip not in found:
            found[tip] = None
            tips += tip.parents if isinstance(tip, Made) else []
    return found
