"""What a command would lose on this machine, whether or not the policy stops it: all that `undo` has to save."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.limits import UnanswerableError
from safeshell.base.paths import basename, child, lineage, parent
from safeshell.host.git import SCOPES
from safeshell.known.artefacts import is_compiled, is_tool_folder
from safeshell.known.rules import loss_of
from safeshell.known.secrets import is_precious, is_secret
from safeshell.losses.copies import ENOUGH, OnlyCopies
from safeshell.losses.files import is_elsewhere, removal_of_source, replaced, targets
from safeshell.losses.zones import Zones
from safeshell.undo.databases import existing_files_of, files_of
from safeshell.undo.foreseen import empties
from safeshell.world.database_effects import ChangeData
from safeshell.world.effects import Act, Copy, Delete, Link, Move, OnRepository, Permit, Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from safeshell.base.verdict import Finding
    from safeshell.undo.git_stakes import GitStakes
    from safeshell.undo.items import GitKey
    from safeshell.world.effects import Effect, OnPath
    from safeshell.world.trace import Trace

    Span = tuple[int, int]


class Stakes:
    """Raises LimitError or UnanswerableError where the host does."""

    def __init__(self, trace: Trace, findings: Sequence[Finding]) -> None:
        self.host = trace.host
        self.zones = Zones(trace.host, trace.config)
        self.files: dict[str, bool] = {}  # each with whether the command is sure to unlink it
        self.needed: dict[str, Effect] = {}  # those whose loss may pass only if they are saved, each with its cause
        self.journals: list[str] = []  # of the databases among them whose names don't tell
        self.in_git: dict[GitKey, str] = {}  # each with its object if that is known
        self.moving = {"refs/stash"}  # the refs that can't be relied on to keep a commit
        self.withheld: set[str] = set()  # the files that must never be copied
        self._trace = trace
        self._git: GitStakes | None = None
        # Each of these has, for a path, the files at or below it.
        self._extended: dict[str, list[str]] = {}  # those that the command changes while keeping their content
        self._staked: dict[str, list[str]] = {}  # those in `files`
        self._untracked: dict[str, dict[str, list[str]]] = {}  # those that git doesn't ignore, by what it was asked
        self._folders_asked = 0
        self._stopped: set[Span] = {finding.span for finding in findings}
        self._held: set[Span] = set()  # the parts of the command that put something at stake
        self._on_local_data: set[Span] = set()  # those of them that change a database which is a file
        self._doubted: set[Span] = set()  # and those that may lose more than that

        self._follow_all()
        self.is_whole = self._covers(findings)  # whether saving these makes good all that the findings speak of
        self.is_waivable = self.is_whole and self._may_waive(findings)  # whether the user may choose to drop them

    def copies_at(self, effect: Effect) -> OnlyCopies:
        return OnlyCopies(self.zones, effect.at.disk, for_undo=True)

    def add_files(self, effect: Effect, paths: Iterable[str], unlinked: bool = False, are_needed: bool = True) -> None:
        for path in paths:
            if are_needed:
                self.needed.setdefault(path, effect)
            if not self.zones.root_of(path) and is_secret(path, self.host.home):
                self.withheld.add(path)
            if path not in self.files:
                self.files[path] = unlinked
                _note_below(self._staked, path)
            self.hold(effect)

    def hold(self, effect: Effect) -> None:
        """Notes that something is saved for this part of the command."""
        self._held.add(effect.at.span)

    def doubt(self, effect: Effect) -> None:
        """Notes that this part of the command may lose more than is saved."""
        self._doubted.add(effect.at.span)

    def _covers(self, findings: Sequence[Finding]) -> bool:
        covered = self._held - self._doubted
        losses = [finding for finding in findings if loss_of(finding.rule) != "none"]
        return not self.withheld and all(loss.span in covered and self._can_be_undone(loss) for loss in losses)

    def _can_be_undone(self, loss: Finding) -> bool:
        return loss_of(loss.rule) != "lasting" or (loss.rule == "database.destroy" and loss.span in self._on_local_data)

    def _may_waive(self, findings: Sequence[Finding]) -> bool:
        holds_precious = any(map(is_precious, self.files))
        return not holds_precious and all(loss_of(finding.rule) == "waivable" for finding in findings)

    def _follow_all(self) -> None:
        for effect in self._trace.effects:
            try:
                if not effect.at.frame.probe:
                    self._follow(effect)
            except UnanswerableError:
                if effect.at.span not in self._stopped:
                    raise
                self.doubt(effect)  # The user is told, and the rest of the command can still be saved.
        self.files = {path: unlinked for path, unlinked in self.files.items() if path not in self.withheld}

    def _follow(self, effect: Effect) -> None:
        if isinstance(effect, Move) and effect.path == "/dev/null":
            self._follow_on_path(removal_of_source(effect))
        elif isinstance(effect, Delete | Write | Copy | Link):
            self._follow_on_path(effect)
            if isinstance(effect, Move) and is_known(effect.source) and self.zones.is_disposable(effect.path):
                self._set_aside(effect)
        elif isinstance(effect, ChangeData):
            self._change_data(effect)
        elif isinstance(effect, OnRepository) and is_known(effect.root) and not is_elsewhere(effect.root):
            from safeshell.undo.git_stakes import GitStakes  # lazy

            self._git = self._git or GitStakes(self)
            self._git.follow(effect)
        elif isinstance(effect, Act | Permit):
            self.doubt(effect)

    def _set_aside(self, move: Move) -> None:
        """Once it is in a temp directory, a later call may delete it unasked."""
        if not is_elsewhere(move.source) and move.at.span not in self._stopped:
            self.add_files(move, self._lost(removal_of_source(move), move.source), are_needed=False)

    def _change_data(self, effect: ChangeData) -> None:
        path = effect.database.path
        origins = effect.at.disk.origins(path) if path and is_known(path) and not is_elsewhere(path) else []
        files = [file for origin in origins for file in files_of(origin) if self.host.kind(file) == "file"]
        if not files:
            self.doubt(effect)
        elif effect.at.span in self._stopped or self.copies_at(effect).among(files):
            self.add_files(effect, files, are_needed=effect.destroys)
            self._on_local_data.add(effect.at.span)

    def _follow_on_path(self, effect: OnPath) -> None:
        if (
            self._trace.keeps_content(effect)
            and effect.at.span not in self._stopped
            and not empties(self._trace, effect)
        ):
            if effect.path not in self._extended:
                _note_below(self._extended, effect.path)
            return
        is_delete = isinstance(effect, Delete)
        takes_folders = isinstance(effect, Delete) and effect.recursive
        for path in [*(targets(self.zones, effect) or []), *replaced(effect)]:
            kind = effect.at.disk.kind(path)
            if kind in ("file", "link") or (kind == "dir" and takes_folders):
                self._destroy(effect, path)
            elif is_delete and self.zones.is_outside(path):
                self.doubt(effect)  # It may be there by then.
        if not is_known(effect.path) or is_elsewhere(effect.path):
            self.doubt(effect)

    def _destroy(self, effect: OnPath, path: str) -> None:
        lost = self._lost(effect, path)
        if isinstance(effect, Delete) and effect.shred:
            overwritten_earlier = self._staked.get(path, [])
            self.withheld.update(lost, overwritten_earlier)
        self.add_files(effect, lost, unlinked=isinstance(effect, Delete) and is_known(effect.path))
        if len(lost) >= ENOUGH:
            self.doubt(effect)
        elif lost and effect.at.disk.kind(path) == "dir" and not (isinstance(effect, Delete) and effect.shred):
            self.add_alongside(effect, path, lost)
        elif len(lost) == 1:
            self.journals += existing_files_of(lost[0])

    def add_alongside(self, effect: Effect, folder: str, lost: Iterable[str]) -> None:
        """Among a person's files, `logs` or `ship.obj` may be theirs too. Only git's ignoring it says otherwise."""
        root = self.host.git_root(folder)
        if effect.at.span not in self._stopped or not self.zones.root_of(folder) or "/.git/" in folder + "/":
            return
        files = self._untracked_in(root, folder) if root else list(self.copies_at(effect).whole_tree(folder))
        for file in set(files).difference(lost):
            is_a_tools = any(is_tool_folder(name) or is_compiled(name) for name in file.removeprefix(folder).split("/"))
            if not is_a_tools and not self.zones.is_configured_disposable(file):
                self.add_files(effect, [file], are_needed=False)

    def _untracked_in(self, root: str, folder: str) -> list[str]:
        """Git is asked about the first few folders one by one, and then once about the whole repository."""
        self._folders_asked += 1
        scope = folder if self._folders_asked <= SCOPES else root
        if scope not in self._untracked:
            names = self.host.git(root).names("ls-files", "--others", "--exclude-standard", "--", f":(literal){scope}")
            self._untracked[scope] = {}
            for name in names:
                if not name.endswith("/"):
                    _note_below(self._untracked[scope], child(root, name))
        return self._untracked[scope].get(folder, [])

    def _lost(self, effect: OnPath, path: str) -> list[str]:
        """All that has to be saved to bring back what is at `path`, which is more than its only copies."""
        is_stopped = effect.at.span in self._stopped
        if "/.git/" in path and not is_stopped and not path.endswith("/info/exclude"):  # a stale lock or the like
            return []
        disk, copies = effect.at.disk, self.copies_at(effect)
        origins = dict.fromkeys(disk.origins(path))
        lost = copies.lost_with(path)
        trees = [parent(file) for file in lost if basename(file) == ".git"]  # Without its history, all is an only copy.
        if is_stopped:
            trees += filter(self._name_says_too_little, origins)
        for tree in trees:
            here = [file for file in copies.whole_tree(tree) if not origins.keys().isdisjoint(lineage(file))]
            lost += [file for file in here if disk.loses(file, path)]
        return lost + copies.among(self._extended.get(path, []))

    def _name_says_too_little(self, path: str) -> bool:
        """In git's own folder, and outside both the project and any repository, `logs` or `build` may be anything."""
        return "/.git/" in path + "/" or (self.zones.is_outside(path) and not self.host.git_root(parent(path)))


def _note_below(index: dict[str, list[str]], file: str) -> None:
    for path in lineage(file):
        index.setdefault(path, []).append(file)
