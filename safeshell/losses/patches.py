"""Which work the command keeps as a patch. Only the whole of one counts, unaltered, in a file that stays."""

from __future__ import annotations

from safeshell.base.paths import within
from safeshell.host.git import MAX_COMMITS
from safeshell.host.git_content import changes_by
from safeshell.world.disk import Disk
from safeshell.world.git_effects import (
    UNTRACKED,
    Apply,
    Conclude,
    Diff,
    Discard,
    Export,
    Stage,
    Unstage,
    Unstash,
    steps_after,
)
from safeshell.world.pathspecs import Selector
from safeshell.world.repository import Repository, ancestry, real_commits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.disk import Change
    from safeshell.world.git_effects import GitStep
    from safeshell.world.repository import Stranded, Tip
    from safeshell.world.trace import Trace

SELECTED_REFS = {"--all": "", "--branches": "refs/heads/", "--tags": "refs/tags/"}  # how their names start, by option


def saved_diffs(trace: Trace, effect: GitStep) -> list[Diff]:
    """Those of the effect's repository that are safe in a file by the time of the effect."""
    disk = effect.at.disk
    events = disk.journal.events if disk.journal.changes else []
    diffs = [step for bit, step in events if isinstance(step, Diff) and step.is_whole and bit & disk.surely]
    return [diff for diff in diffs if diff.root == effect.root and _is_saved(trace, effect, diff)]


def _is_saved(trace: Trace, effect: GitStep, diff: Diff) -> bool:
    journal = trace.journal
    changes = [change for of_path in journal.changes.values() for change in of_path]
    written = [change for change in changes if change.entry and diff.patch in change.entry.text]
    first = min(written, key=lambda change: change.bit, default=None)
    if first is None or first.path.startswith("/dev/"):
        return False
    # A filter may hand on our hole for the patch as it is, and yet cut the real text.
    if any(at.disk.possibly < first.bit and _may_alter(call, diff) for call, at in trace.calls):
        return False
    if not _holders(effect.at.disk, first, diff):
        return False
    if any(isinstance(step, Apply) and step.patch == diff.patch for step in steps_after(effect.at.disk)):
        return True
    everything = (1 << journal.count + 1) - 1
    at_the_end = Disk(trace.host, journal, everything, everything)
    cleans = [step for bit, step in journal.events if isinstance(step, Discard) and bit > first.bit]
    cleans = [step for step in cleans if not set(step.takes).isdisjoint(UNTRACKED)]
    holders = _holders(at_the_end, first, diff)
    return any(not any(within(path, step.root) and Selector(step)(path) for step in cleans) for path in holders)


def _may_alter(call: Call, diff: Diff) -> bool:
    copies_input = call.name == "tee" or (call.name == "cat" and not call.args)
    return not copies_input and diff.patch in "".join([call.stdin or "", *call.args])


def _holders(disk: Disk, first: Change, diff: Diff) -> list[str]:
    """The files that surely hold the patch: the one that it was written to, which may have grown, and copies."""
    found = []
    for path in disk.journal.changes:
        entry, *others = disk.versions(path)
        has_grown = path == first.path and not entry.edited and diff.patch in entry.text
        if not others and (entry is first.entry or has_grown):
            found.append(path)
    return found


def without_patched(trace: Trace, repository: Repository, effect: Discard, paths: list[str]) -> list[str]:
    """Those of the edited files whose work no saved patch holds."""
    work = repository.work(tracked_only=True)
    covered: dict[str, set[str]] = {path: set() for path in paths}
    for diff in saved_diffs(trace, effect):
        if diff.stash is not None or not _was_there(repository, diff):
            continue
        for path in filter(Selector(diff, surely=True), paths):
            is_binary = "\0" in (effect.at.disk.read(path) or "")
            if repository.mark(path) in diff.marks and (diff.has_binaries or not is_binary):
                covered[path].update(diff.takes)
    return [path for path in paths if not (work[path].intersection(effect.takes) or work[path]) <= covered[path]]


def _was_there(repository: Repository, diff: Diff) -> bool:
    """Whether no step since the diff has brought work back, or moved it between the files and the index."""
    since = repository.disk.possibly & ~diff.at.disk.possibly
    steps = [step for bit, step in repository.disk.journal.events if bit & since]
    return not any(isinstance(step, Unstash | Stage | Unstage | Conclude) for step in steps)


def is_stash_patched(trace: Trace, repository: Repository, effect: Unstash, index: int) -> bool:
    """Whether a saved patch holds all of a stash."""
    stash = repository.stashes[index]
    diffs = [diff for diff in saved_diffs(trace, effect) if diff.stash == index and _was_there(repository, diff)]
    if not diffs or not isinstance(stash, str) or stash != repository.git.stashes()[index]:
        return False
    kinds = {kind for held in repository.work_in(stash).values() for kind in held}
    base, *parts = repository.git.tell("rev-parse", f"{stash}^@").split()
    has_binaries = any(one.is_binary for one in changes_by(repository.git, [f"{stash} {base}", *parts]).values())
    return any(kinds.issubset(diff.takes) and (diff.has_binaries or not has_binaries) for diff in diffs)


def are_exported(trace: Trace, effect: GitStep, stranded: Stranded) -> bool:
    """Whether the command has saved all the commits in bundles or patches."""
    missing: set[Tip] = {*stranded.made, *[commit.id for commit in stranded.real]}
    merges = {commit.id for commit in stranded.real if len(commit.parents) > 1}
    for export in saved_diffs(trace, effect):
        if not isinstance(export, Export) or len(stranded.real) >= MAX_COMMITS:
            continue
        if not export.has_binaries:
            changes = changes_by(effect.git, real_commits(missing))
            if stranded.made or any(change.is_binary for change in changes.values()):
                continue
        missing -= _exported(export) - (set() if export.has_merges else merges)
    return not missing


def _exported(export: Export) -> set[Tip]:
    repository = Repository(export.at.disk, export.root, export.git_dir)
    tips: list[Tip | None] = []
    bases: list[Tip | None] = []
    for word in export.revisions:
        base, is_range, tip = word.replace("...", "..").partition("..")
        if word in SELECTED_REFS:
            tips += [held for name, held in repository.refs().items() if name.startswith(SELECTED_REFS[word])]
        elif is_range:
            bases.append(repository.resolve(base or "HEAD"))
            tips.append(repository.resolve(tip or "HEAD"))
        elif word.startswith("^"):
            bases.append(repository.resolve(word.removeprefix("^")))
        else:
            tips.append(repository.resolve(word))
    if not all([*tips, *bases]):
        return set()
    left_out = ancestry(bases)
    taken = [commit for commit in ancestry(tips) if commit not in left_out]
    real = [commit.id for commit in repository.git.unreachable(real_commits(taken), real_commits(left_out))]
    latest_first: list[Tip] = [commit for commit in taken if not isinstance(commit, str)]
    return set([*latest_first, *real][: export.count])
