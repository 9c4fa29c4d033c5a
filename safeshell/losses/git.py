"""Which uncommitted work a git step would take."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.paths import basename, child, parent, within
from safeshell.base.patterns import matcher
from safeshell.world.git_effects import TRACKED, UNTRACKED, diffs_in
from safeshell.world.pathspecs import selector

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from safeshell.losses.copies import OnlyCopies
    from safeshell.world.disk import Disk
    from safeshell.world.effects import OnRepository
    from safeshell.world.git_effects import Diff, Discard, Stage, WorkKind
    from safeshell.world.repository import Repository, Work

CONFLICT_MARKER = "<<<<<<< "


class Discarded:
    """The tracked files whose `edits` go, and the `others`: only copies that git has never held."""

    def __init__(self, edits: list[str], others: list[str]) -> None:
        self.edits = edits
        self.others = others


def repository_at(effect: OnRepository) -> Repository:
    """The repository as it is just before the effect."""
    from safeshell.world.repository import Repository  # lazy

    return Repository(effect.at.disk, effect.root)


def unknown_selection(effect: Discard) -> str:
    """Those of the words that select the effect's files that have holes in them, joined."""
    return "".join([word for word in (*effect.pathspecs, *effect.excluded) if not is_known(word)])


def discarded(copies: OnlyCopies, effect: Discard) -> Discarded:
    if not effect.takes:
        return Discarded([], [])
    disk, repository = effect.at.disk, repository_at(effect)
    work = repository.work(tracked_only=set(effect.takes).isdisjoint(UNTRACKED))
    edits = [path for path in _edited(effect, work) if _loses(disk, path, path)]
    counted = set(edits)
    others = []
    for path in dict.fromkeys([*_cleaned(copies, effect, work), *_in_the_way(copies, effect, repository)]):
        # One that is no longer in its place may have been moved within the work tree.
        if path not in counted and _loses(disk, path, path if disk.kind(path) else effect.root):
            others.append(path)
    return Discarded(edits, others)


def _loses(disk: Disk, file: str, destroyed: str) -> bool:
    """As `Disk.loses`, for work that may be in the index alone."""
    return not disk.host.kind(file) or disk.loses(file, destroyed)


def _edited(effect: Discard, work: Work) -> Iterator[str]:
    """The tracked files whose work the effect takes, and that no saved patch holds."""
    disk, selects = effect.at.disk, selector(effect)
    takes = set(effect.takes).intersection(TRACKED)
    saved = [diff for diff in _saved_diffs(disk) if diff.root == effect.root]
    for path, kinds in work.items():
        if not kinds & takes or not selects(path.rstrip("/")):
            continue
        if effect.resolving and CONFLICT_MARKER in (disk.read(path) or CONFLICT_MARKER):
            continue  # A file that is missing, or still has its conflict markers, holds nobody's work.
        if not any(_is_in_patch(disk, diff, path, kinds) for diff in saved):
            yield path


def _saved_diffs(disk: Disk) -> list[Diff]:
    """Those whose patch the command has surely kept in a file."""
    files = [disk.versions(path) for path in disk.journal.changes if not path.startswith("/dev/")]
    return [diff for versions in files if len(versions) == 1 for diff in diffs_in(disk, versions[0].text)]


def _is_in_patch(disk: Disk, diff: Diff, path: str, kinds: set[WorkKind]) -> bool:
    if "staged" in kinds and "staged" not in diff.takes:
        return False
    is_selected = within(path, diff.root) and selector(diff)(path.rstrip("/"))
    return is_selected and "\0" not in (disk.read(path) or "")  # A patch leaves binary content out.


def _cleaned(copies: OnlyCopies, effect: Discard, work: Work) -> list[str]:
    """The only copies among the untracked and ignored files that go."""
    disk, root, selects = effect.at.disk, effect.root, selector(effect)
    takes = set(effect.takes).intersection(UNTRACKED)
    if takes and (_has_replaced_ignore_rules(disk, root) or ("ignored" in takes and _added_ignore_rules(disk, root))):
        takes = set(UNTRACKED)  # The command has changed which is which.
    taken = {path: kinds for path, kinds in work.items() if kinds & takes}
    if not effect.directories:
        taken = {path: kinds for path, kinds in taken.items() if not path.endswith("/")}
    spared = tuple(path for path, kinds in work.items() if kinds == {"ignored"} and "ignored" not in takes)
    found = [path for path in copies.in_work(root, taken) if selects(path) and not path.startswith(spared)]
    if not effect.repositories:
        found = [path for path in found if disk.host.git_root(parent(path)) == root and not path.endswith("/.git")]
    if "untracked" in takes:  # What the command has moved here is untracked too.
        found += copies.among([origin for origin in disk.origins(root) if origin != root])
    return found


def _in_the_way(copies: OnlyCopies, effect: Discard, repository: Repository) -> list[str]:
    """The only copies that the source revision's new files would overwrite."""
    tip = repository.resolve(effect.source) if effect.source else None
    if not isinstance(tip, str):
        return []
    added = repository.git.names("diff-tree", "-r", "--name-only", "--diff-filter=A", "HEAD", tip)
    return copies.among(filter(selector(effect), [child(effect.root, name) for name in added]))


def staged_in_bulk(effect: Stage) -> list[str]:
    """The untracked files that are added with a folder or by a pattern. They may have been deleted since."""
    disk, root = effect.at.disk, effect.root
    is_bulk = not effect.pathspecs or any(_selects_many(effect, word) for word in effect.pathspecs)
    if "untracked" not in effect.takes or not is_bulk:
        return []
    git = disk.host.git(root)
    names = git.names("ls-files", "--others", "--exclude-standard")
    if _has_replaced_ignore_rules(disk, root):
        names += git.names("ls-files", "--others", "--ignored", "--exclude-standard", "--directory")
    rules = [matcher(rule.strip("/")) for rule in _added_ignore_rules(disk, root).split()]
    paths = [child(root, name) for name in names if not any(fits(name) or fits(basename(name)) for fits in rules)]
    return list(filter(selector(effect), paths))


def _selects_many(effect: Stage, pathspec: str) -> bool:
    disk = effect.at.disk
    return "*" in pathspec or pathspec.startswith(":") or disk.kind(disk.resolve(pathspec, effect.cwd)) == "dir"


def _added_ignore_rules(disk: Disk, root: str) -> str:
    """What the command itself has written to .gitignore."""
    return disk.entry(child(root, ".gitignore")).text


def _has_replaced_ignore_rules(disk: Disk, root: str) -> bool:
    """Whether the command has rewritten or deleted .gitignore, as opposed to adding to it."""
    path = child(root, ".gitignore")
    rules = disk.entry(path)
    return bool(disk.host.kind(path)) and (rules.edited or rules.origin != path)
