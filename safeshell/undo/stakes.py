"""What a command would lose on this machine, whether or not the policy stops it: all that `undo` has to save."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.paths import AWAY, VOLUME, basename, child, parent, relative, within
from safeshell.host import Host
from safeshell.known.artefacts import CACHES
from safeshell.known.secrets import is_precious, is_secret
from safeshell.losses.files import ENOUGH, expand, lost_at, only_copies
from safeshell.losses.zones import Zones
from safeshell.policy import files
from safeshell.policy.judge import Judge
from safeshell.world.effects import Act, Copy, Delete, Link, Move, OnRepository, Permit, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from safeshell.base.verdict import Finding
    from safeshell.host import Kind
    from safeshell.world.disk import Disk
    from safeshell.world.effects import Effect, OnPath
    from safeshell.world.git_effects import Discard
    from safeshell.world.repository import Made
    from safeshell.world.trace import Trace

WAIVABLE = ("files.unsaved", "files.outside", "git.discard", "git.strand", "git.stash")  # once the loss is saved
UNDOABLE = (*WAIVABLE, "files.precious", "files.protected", "system.config")
LOSSLESS = ("secret.", "guard.", "strict.", "system.power", "system.kill")


class LinksAsFiles(Host):
    """The policy takes a symbolic link for no loss. Through this view of a host it finds them as it finds files."""

    def __init__(self, host: Host) -> None:
        vars(self).update(vars(host), real=host.real, git=host.git)

    def kind(self, path: str) -> Kind:
        kind = super().kind(path)
        return "file" if kind == "link" else kind

    def entries(self, path: str) -> dict[str, Kind]:
        return {name: "file" if kind == "link" else kind for name, kind in super().entries(path).items()}


class Stakes:
    """Raises LimitError or UnanswerableError where the host does."""

    def __init__(self, trace: Trace, findings: Sequence[Finding]) -> None:
        self.host, self.zones = trace.host, Zones(LinksAsFiles(trace.host), trace.config)
        self.files: dict[str, bool] = {}  # each with whether the command is sure to unlink it
        self.in_git: dict[tuple[str, str, str], str] = {}  # by kind, repository and name, with the object if known
        self.moving = {"refs/stash"}  # the refs that can't be relied on to keep a commit
        self.withheld: set[str] = set()  # the files that must never be copied
        self._judge, self._edited = Judge(trace), set[str]()
        self._keeps_content = trace.keeps_content
        self._changed_refs: list[tuple[OnRepository, str | Made | None, str]] = []
        self._stopped = {finding.span for finding in findings}
        self._held: set[tuple[int, int]] = set()  # the parts of the command that put something at stake
        self._doubted: set[tuple[int, int]] = set()  # and those that may lose more than that
        for effect in trace.effects:
            if effect.at.frame.probe:
                continue
            if isinstance(effect, (Delete, Write, Copy, Link)):
                self._on_path(effect)
            elif isinstance(effect, OnRepository) and is_known(effect.root) and not effect.root.startswith(AWAY):
                self._on_repository(effect)
            elif isinstance(effect, (Act, Permit)):
                self._doubted.add(effect.at.span)
        self.files = {path: unlinked for path, unlinked in self.files.items() if path not in self.withheld}
        losses, covered = [one for one in findings if not one.rule.startswith(LOSSLESS)], self._held - self._doubted
        self.is_whole = not self.withheld and all(one.rule in UNDOABLE and one.span in covered for one in losses)
        holds_precious = any(map(is_precious, self.files))
        self.is_waivable = self.is_whole and not holds_precious and all(one.rule in WAIVABLE for one in findings)

    def _add(self, effect: Effect, paths: Sequence[str], unlinked: bool = False) -> None:
        for path in paths:
            is_credential = not self.zones.root_of(path) and is_secret(path, self.host.home)
            if is_credential or getattr(effect, "shred", False):
                self.withheld.add(path)
            self.files.setdefault(path, unlinked)
            self._held.add(effect.at.span)

    def _on_path(self, effect: OnPath) -> None:
        disk, span = effect.at.disk, effect.at.span
        if self._keeps_content(effect) and span not in self._stopped:
            self._edited.add(effect.path)
            return
        if isinstance(effect, Move) and effect.path == "/dev/null":
            paths, is_delete, recursive = [effect.source], True, True
        else:
            paths = [*files.targets(self._judge, effect, ""), *files.replaced(effect)]
            is_delete, recursive = isinstance(effect, Delete), getattr(effect, "recursive", False)
        for path in paths:
            if disk.kind(path) in ("file", "link") or (recursive and disk.kind(path) == "dir"):
                if getattr(effect, "shred", False):  # Also what an earlier step has overwritten there.
                    self.withheld.update([file for file in self.files if within(file, path)])
                lost = self._lost(disk, path, span in self._stopped)
                self._add(effect, lost, is_delete and is_known(effect.path))
                if len(lost) >= ENOUGH:
                    self._doubted.add(span)
            elif is_delete and not self.zones.root_of(path) and not self.zones.is_disposable(path):
                self._doubted.add(span)  # It may be there by then.
        if not is_known(effect.path) or effect.path.startswith((AWAY, VOLUME)):
            self._doubted.add(span)

    def _lost(self, disk: Disk, path: str, is_stopped: bool) -> list[str]:
        zones, origins = self.zones, disk.origins(path)
        if "/.git/" in path and not is_stopped:  # a stale lock or the like
            return []
        lost = lost_at(zones, disk, path)
        trees = [parent(file) for file in lost if basename(file) == ".git"]  # Without its history, all is an only copy.
        for origin in origins if is_stopped else ():
            is_placed = zones.root_of(origin) or zones.is_disposable(origin) or self.host.git_root(parent(origin))
            if not is_placed or "/.git/" in origin + "/":  # There a name says too little.
                trees.append(origin)
        more = [file for tree in trees for file in self._tree(disk, tree) if any(within(file, one) for one in origins)]
        lost += [file for file in more if disk.loses(file, path)]
        return lost + [file for one in self._edited if within(one, path) for file in only_copies(zones, disk, one)]

    def _tree(self, disk: Disk, path: str) -> Iterator[str]:
        """All at `path` but caches, and what a clone's remote has too."""
        if self.host.kind(child(path, ".git")) == "dir":
            copies = list(only_copies(self.zones, disk, path))
            if child(path, ".git") not in copies and not self._staged(path):
                yield from copies
                return
        if basename(path).lower() not in CACHES or "/.git/" in path:
            inside = self.host.entries(path) if self.host.kind(path) == "dir" else {}
            if not inside:
                yield path
            for name in inside:
                yield from self._tree(disk, child(path, name))

    def _on_repository(self, effect: OnRepository) -> None:
        from safeshell.policy import git  # lazy
        from safeshell.world.git_effects import Discard, Push, SetRef, Switch, Unstash  # lazy

        if isinstance(effect, Discard):
            self._discard(effect)
        elif isinstance(effect, Unstash):
            for _, stash in reversed(git.dropped_stashes(effect)):
                if not isinstance(stash, str):
                    self._commits(effect, stash, "")
                elif self.host.git(effect.root).unreachable([stash], [], []):
                    self.in_git["stash", effect.root, stash] = stash
                    self._held.add(effect.at.span)
        elif isinstance(effect, Push) and not effect.source and is_known(effect.remote + effect.target):
            repository = git.repository_at(effect)
            ref = "refs/remotes/{}/{}".format(*repository.remote_ref(effect))
            if repository.stranded(tip := repository.resolve(ref), ref):
                self._commits(effect, tip, ref)
        elif isinstance(effect, Switch) and git.left_detached(effect):
            self._commits(effect, git.repository_at(effect).resolve("HEAD"), "HEAD")
        elif isinstance(effect, SetRef) and is_known(effect.ref):
            self.moving.add(effect.ref)
            if not effect.keeps_work:
                ref, commits = git.left_behind(effect)
                self._changed_refs.append((effect, git.repository_at(effect).resolve(ref), ref))
                while commits and self._changed_refs:  # Those changed earlier may have led to the same commits.
                    self._commits(*self._changed_refs.pop(0))

    def _discard(self, effect: Discard) -> None:
        from safeshell.policy import git  # lazy

        edits, others = git.discarded(self.zones, effect)
        root, is_sure, staged = effect.root, is_known("".join(effect.pathspecs)), self._staged(effect.root)
        for path in [*edits, *others]:
            whole = path.endswith(("/", "/.git"))  # a folder that the command has staged, or a repository
            inside = self._tree(effect.at.disk, path.removesuffix("/.git").rstrip("/")) if whole else [path]
            self._add(effect, list(inside), is_sure and path not in staged)
        staged = staged.intersection(edits) if "staged" in effect.kinds else set()
        if not is_sure or len(others) >= ENOUGH or (staged and "directories" in effect.kinds):  # The index goes too.
            self._doubted.add(effect.at.span)
        self.in_git |= {("staged", root, relative(path, root)): "" for path in sorted(staged - self.withheld)}
        repository = git.repository_at(effect)
        for tip in repository.uncommitted if "edits" in effect.kinds else ():
            if repository.stranded(tip):
                self._commits(effect, tip, repository.head)

    def _staged(self, root: str) -> set[str]:
        return {child(root, name) for name, code in self.host.git(root).tracked_status().items() if code[0] in "AMT"}

    def _commits(self, effect: OnRepository, tip: str | Made | None, ref: str) -> None:
        """A commit that the command itself makes can't be saved, but the files that go into it can."""
        from safeshell.world.repository import ancestry  # lazy

        root, git, line = effect.root, self.host.git(effect.root), ancestry([tip])
        for made in [one for one in line if not isinstance(one, str)]:
            self._add(effect, list(expand(self.zones, effect.at.disk, root, made.work, root)))
            self.in_git |= {("staged", root, relative(path, root)): "" for path in self._staged(root) & set(made.work)}
        if ref and (real := [one for one in line if isinstance(one, str)]):
            own = git.tell("rev-parse", ref).strip() if git.commit(ref) in real else real[0]  # A tag is an object too.
            self.in_git.setdefault(("ref", root, ref), own)
            self.moving.add(ref)
            self._held.add(effect.at.span)
