"""`undo --session` and `--since`: each path goes back to the start of the agent's latest unbroken chain of changes."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from safeshell.base.limits import LimitError, UnanswerableError
from safeshell.base.paths import child, within
from safeshell.undo.choosing import CHANGED_SINCE, IN_DOUBT, NOT_STORED, Choice, is_below
from safeshell.undo.compare import differing, is_missing, is_wiped, version_now
from safeshell.undo.databases import LOG_ENDS, files_of
from safeshell.undo.items import Absent, File, InGit, Item, OnDisk, Ref, Staged
from safeshell.undo.snapshots import Snapshot
from safeshell.undo.story import Story, Version
from safeshell.undo.versions import GONE, UNSAVED

IN_GIT = "git has it: `git restore`"

Scope = Callable[[Snapshot], bool]


class Step(NamedTuple):
    """One change to a path."""

    snapshot: Snapshot
    before: OnDisk | None  # None if it held no only copy
    after: str
    is_link: bool  # whether it is the agent's, and in scope


def rewind(story: Story, in_scope: Scope, paths: Sequence[str]) -> Choice:
    choice = Choice()
    changes = _steps(story, in_scope)
    for path, steps in changes.items():
        if not paths or any(within(path, named) for named in paths):
            _rewind_path(story, path, steps, in_scope, choice)
    in_use = {version for version in choice.versions if _has_later_data(version.item.path, changes)}
    choice.versions = [version for version in choice.versions if version not in in_use]
    choice.spared += [(version.item, CHANGED_SINCE) for version in sorted(in_use, key=lambda one: one.item.path)]
    _rewind_git(story, in_scope, paths, choice)
    left = [path for path in _left_to_git(story, changes) if is_below(Absent(path), paths)]
    choice.spared += [(Absent(path), IN_GIT) for path in left]
    return choice


def _left_to_git(story: Story, changes: Mapping[str, Sequence[Step]]) -> list[str]:
    """The committed files that the agent has changed, and those that are missing, of which nothing is on record."""
    root = story.host.git_root(story.host.real(story.host.cwd))
    try:
        status = story.host.git(root).tracked_status() if root else {}
    except (LimitError, UnanswerableError):
        return []
    left = []
    for name, code in status.items():
        path = child(root, name)
        steps = changes.get(path, ())
        chain = _chain(steps, version_now(path))
        if "A" not in code and (chain[-1].before is None if chain else "D" in code and not steps):
            left.append(path)
    return left


def _steps(story: Story, in_scope: Scope) -> dict[str, list[Step]]:
    """Each path's changes that still stand, the latest first."""
    steps = defaultdict(list)
    for snapshot in story.snapshots:
        if snapshot.is_undoing:
            continue
        before = {item.path: item for item in snapshot.items if isinstance(item, OnDisk)}
        is_in_scope = in_scope(snapshot) and snapshot.outcome != "between"
        by_call = snapshot.changed_by_call()
        for path in before | snapshot.left:
            item = before.get(path)
            if story.is_taken_back(Version(snapshot, item or Absent(path))):
                continue
            if path in snapshot.left:
                after = snapshot.left[path]
                is_link = path in by_call or (item is not None and _was_wiped(story, after))
                steps[path].append(Step(snapshot, item, after, is_in_scope and is_link))
            elif item and not steps[path] and is_wiped(item.path) and (now := version_now(path)) != item.version:
                steps[path].append(Step(snapshot, item, now, is_in_scope))  # It was only foreseen.
    return steps


def _has_later_data(path: str, changes: Mapping[str, Sequence[Step]]) -> bool:
    """A database goes back with its log, so neither may have been changed by anyone else."""
    database, *journals = files_of(path)
    logs = [journal for journal in journals if journal.endswith(LOG_ENDS)]
    for other in {database, *logs} - {path}:
        steps = changes.get(other)
        is_as_left = steps and steps[0].snapshot.outcome == "ran" and steps[0].after == version_now(other)
        if not is_as_left and not is_wiped(other):
            return True
    return False


def _was_wiped(story: Story, version: str) -> bool:
    try:
        is_blank = story.is_stored(version) and not any(map(bytes.strip, story.store.archive.read(version)))
    except OSError:
        return False
    return version == GONE or is_blank


def _rewind_path(story: Story, path: str, steps: Sequence[Step], in_scope: Scope, choice: Choice) -> None:
    saved = [step.before for step in steps if step.before and step.is_link]
    of_calls = [step for step in steps if step.snapshot.outcome != "between" and in_scope(step.snapshot)]
    doubted = [step.before for step in of_calls if step.before]
    if not doubted:
        return
    now = version_now(path)
    chain = _chain(steps, now)
    if not chain:
        if all(item.version != now for item in doubted):
            choice.spared.append((doubted[0], CHANGED_SINCE if saved else IN_DOUBT))
        return
    start = chain[-1]
    if start.before is None or start.before.version == now:
        return
    if isinstance(start.before, File) and not story.is_stored(start.before.digest):
        choice.spared.append((start.before, NOT_STORED))
    else:
        choice.versions.append(Version(start.snapshot, start.before))


def _chain(steps: Sequence[Step], now: str) -> list[Step]:
    """The agent's changes that lead to what is there now, with nobody else's between them. The latest first."""
    chain: list[Step] = []
    for step in steps:
        follower = chain[-1] if chain else None
        if follower and _is_repeat(step, follower):
            continue
        expected = now
        if follower:  # A file that was missing or committed has no saved version to compare.
            expected = follower.before.version if follower.before else step.after
        if not step.is_link or step.after != expected or expected == UNSAVED:
            break
        chain.append(step)
    return chain


def _is_repeat(step: Step, follower: Step) -> bool:
    """A call's change can be on record twice: from a look while it was open, and from its end."""
    if not step.before or not follower.before or step.snapshot.outcome != "unconfirmed":
        return False
    is_same_call = step.snapshot.command == follower.snapshot.command
    return is_same_call and step.after == follower.after and step.before.version == follower.before.version


def _rewind_git(story: Story, in_scope: Scope, paths: Sequence[str], choice: Choice) -> None:
    """Nothing records what a call left in git, so these come back only where they can't replace later work."""
    earliest: dict[tuple[str, ...], Version] = {}
    for snapshot in filter(in_scope, story.snapshots):
        for item in snapshot.items:
            version = Version(snapshot, item)
            is_wanted = isinstance(item, InGit) and is_below(item, paths) and not snapshot.is_undoing
            if is_wanted and snapshot.outcome != "between" and not story.is_taken_back(version):
                earliest[item.key] = version
    returning = {(version.snapshot, version.item.path) for version in choice.versions}
    for snapshot, saved in earliest.values():
        for item in differing(snapshot, [saved]):
            if _may_return(snapshot, item, with_its_file=(snapshot, item.path) in returning):
                choice.versions.append(Version(snapshot, item))
            else:
                choice.spared.append((item, CHANGED_SINCE))


def _may_return(snapshot: Snapshot, item: Item, with_its_file: bool) -> bool:
    """A moved ref is looked at again when it is known what moving it would change."""
    if isinstance(item, Staged):
        return with_its_file
    return is_missing(item) or (isinstance(item, Ref) and snapshot.outcome == "ran")
