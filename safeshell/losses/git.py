"""Which uncommitted work a git step would take."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.paths import child, lineage, parent, within
from safeshell.world.arrivals import in_the_way, standing_at
from safeshell.world.git_effects import TRACKED, UNTRACKED, Checkout, Commit, Stage, Unstage, steps_after, steps_before
from safeshell.world.pathspecs import Selector
from safeshell.world.repository import Repository, kinds_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host.git import Work
    from safeshell.losses.copies import OnlyCopies
    from safeshell.world.disk import Disk
    from safeshell.world.git_effects import Discard, GitStep


class Discarded:
    """The tracked files whose `edits` go; and of the only copies that git has never held, those that are `cleaned`
    away and those that are `overwritten`."""

    def __init__(self, edits: list[str], cleaned: list[str], overwritten: list[str]) -> None:
        self.edits = edits
        self.cleaned = cleaned
        self.overwritten = overwritten

    @property
    def others(self) -> list[str]:
        return self.cleaned + self.overwritten


def repository_at(effect: GitStep) -> Repository:
    """The repository as it is just before the effect."""
    return Repository(effect.at.disk, effect.root, effect.git_dir)


def unknown_selection(effect: Discard) -> str:
    """Those of the words that select the effect's files that have holes in them, joined."""
    return "".join([word for word in (*effect.pathspecs, *effect.excluded) if not is_known(word)])


def discarded(copies: OnlyCopies, effect: Discard) -> Discarded:
    """The edits may still have their content elsewhere: `held` tells."""
    if isinstance(effect, Checkout):
        found = Discarded([], [], _ignored_in_the_way(copies, effect))
    elif effect.takes:
        disk, repository = effect.at.disk, repository_at(effect)
        work = repository.work(tracked_only=set(effect.takes).isdisjoint(UNTRACKED))
        edits = [path for path in _edited(repository, effect, work) if _loses(disk, path, path)]
        edits += [path for path in _staged_in_another_place(effect, work) if path not in edits]
        # One that is no longer in its place may have been moved within the work tree.
        cleaned = _cleaned(copies, repository, effect, work)
        cleaned = [path for path in cleaned if _loses(disk, path, path if disk.kind(path) else effect.root)]
        found = Discarded(edits, cleaned, _overwritten(copies, repository, effect))
    else:
        found = Discarded([], [], [])
    counted = set(found.edits)
    found.cleaned = [path for path in found.cleaned if path not in counted]
    found.overwritten = [path for path in found.overwritten if path not in counted]
    return Discarded([], [], []) if (found.edits or found.others) and effect.is_refused() else found


def _loses(disk: Disk, file: str, destroyed: str) -> bool:
    """As `Disk.loses`, for work that may be in the index alone."""
    return not disk.host.kind(file) or disk.loses(file, destroyed)


def _edited(repository: Repository, effect: Discard, work: Work) -> list[str]:
    """The tracked files whose work the effect takes."""
    takes, git = set(effect.takes).intersection(TRACKED), repository.git
    if effect.source and takes == {"edits"} and _is_index_replaced_later(effect):
        takes.add("staged")  # Once the file is rewritten, only the index has what was staged.
    paths = [path for path in Selector(effect).among(work) if work[path] & takes] if takes else []
    paths = [path for path in paths if repository.mark(path) in effect.marks]
    source = repository.resolve(effect.source) if paths and (effect.overlay or effect.only_differing) else None
    if isinstance(source, str) and effect.overlay:
        paths = [path for path in paths if git.has_file(source, path)]
    if isinstance(source, str) and effect.only_differing:
        paths = sorted(set(paths).intersection(git.changed_between("HEAD", source)))
    return paths


def _staged_in_another_place(effect: Discard, work: Work) -> list[str]:
    """The work that the command has moved or copied, and has staged where the effect takes it."""
    disk, root = effect.at.disk, effect.root
    places = [change.path for changes in disk.journal.copies.values() for change in changes]
    if not places:
        return []
    stages = [Selector(step) for step in steps_before(disk) if isinstance(step, Stage) and step.root == root]
    staged = [path for path in places if within(path, root) and any(selects(path) for selects in stages)]
    origins = {origin for path in staged if Selector(effect)(path) for origin in disk.origins(path)}
    takes = set(effect.takes).intersection(TRACKED)
    moved = [path for path in work if work[path] & takes and not origins.isdisjoint(lineage(path))]
    return [path for path in moved if disk.loses(path, root)]


def _is_index_replaced_later(effect: Discard) -> bool:
    later = steps_after(effect.at.disk)
    return any(
        isinstance(step, Stage | Unstage) or (isinstance(step, Commit) and "edits" in step.takes) for step in later
    )


def _cleaned(copies: OnlyCopies, repository: Repository, effect: Discard, work: Work) -> list[str]:
    """The only copies among the untracked and ignored files that go."""
    takes = set(effect.takes).intersection(UNTRACKED)
    if not takes:
        return []
    disk, root, selects = effect.at.disk, effect.root, Selector(effect)
    if takes == {"ignored"} and disk.entry(child(root, ".gitignore")).text:
        takes = set(UNTRACKED)  # The command has changed which is which.
    exposed: set[str] = set()
    if "ignored" not in takes and disk.possibly:
        from safeshell.losses.ignored import no_longer_ignored  # lazy

        exposed = no_longer_ignored(repository, work)
    taken = {path: kinds for path, kinds in work.items() if kinds & takes or path in exposed}
    if not effect.directories:
        taken = {path: kinds for path, kinds in taken.items() if not path.endswith("/")}
    spared = {path.rstrip("/") for path, kinds in work.items() if kinds == {"ignored"} and path not in taken}
    found = [path for path in copies.in_work(root, taken) if selects(path) and spared.isdisjoint(lineage(path))]
    if not effect.repositories:
        found = [path for path in found if not _is_in_another_repository(disk, root, path)]
    if found and "ignored" not in takes and disk.journal.changes:
        from safeshell.losses.ignored import newly_ignored  # lazy

        covered = newly_ignored(disk, root, found)
        found = [path for path in found if path not in covered]
    found = copies.unique(found)
    if "untracked" in takes:  # What the command has moved here is untracked too.
        found += copies.among([origin for origin in disk.origins(root) if origin != root])
    return list(dict.fromkeys(found))


def _is_in_another_repository(disk: Disk, root: str, path: str) -> bool:
    return path.endswith("/.git") or len(disk.host.git_root(parent(path))) > len(root)


def _overwritten(copies: OnlyCopies, repository: Repository, effect: Discard) -> list[str]:
    """The only copies that stand where a forced step puts a file that the index doesn't have."""
    if effect.manner != "restore" or effect.removes or "edits" not in effect.takes or effect.only_differing:
        return []
    if not effect.source and "staged" not in effect.takes:
        return []
    git, selects = repository.git, Selector(effect)
    tip = repository.resolve(effect.source) if effect.source else None
    if repository.is_new:  # Any file may be in what it has fetched.
        work = repository.work()
        untracked = {path: work[path] for path in selects.among(work) if "untracked" in work[path]}
        return copies.unique(copies.in_work(effect.root, untracked)) if not repository.resolve("HEAD") else []
    if not tip and effect.source and is_known(effect.source):
        tip = git.remote_branch(effect.source) or None
    added = git.changed_between("HEAD", tip, "--diff-filter=A") if isinstance(tip, str) else []
    removed = [child(git.root, name) for name, code in git.tracked_status().items() if code == "D "]
    standing = standing_at(git.host, git.root, list(filter(selects, added + removed)))
    forgotten = [path for path in selects.among(repository.state.forgotten) if git.has_file("HEAD", path)]
    return _only_copies_at(copies, effect, standing) + copies.unique(forgotten)


def _ignored_in_the_way(copies: OnlyCopies, effect: Checkout) -> list[str]:
    standing = in_the_way(effect)
    work = repository_at(effect).work() if standing else {}
    return _only_copies_at(copies, effect, [path for path in standing if kinds_at(work, path) == {"ignored"}])


def _only_copies_at(copies: OnlyCopies, effect: Discard, paths: list[str]) -> list[str]:
    return [file for path in paths if effect.at.disk.kind(path) for file in copies.lost_with(path)]
