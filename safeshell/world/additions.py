"""The versions of files that a commit or a push adds to a history, after the command's earlier steps."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.paths import child, relative, within
from safeshell.host import git_additions
from safeshell.host.git_content import has_blob
from safeshell.known.artefacts import CACHES
from safeshell.world.git_effects import (
    Commit,
    Discard,
    GitStep,
    Merge,
    SetRef,
    Stage,
    Stash,
    Switch,
    Unstage,
    steps_before,
)
from safeshell.world.staging import named_files, selection, without_newly_ignored

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.world.git_effects import OnFiles, Push

FEW_FILES = 50
FEW_BYTES = 500_000  # of them all


class Added:
    """A file's version that goes into the history."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text


def earlier_steps(step: GitStep) -> list[GitStep]:
    """Those that may have run in the same work tree."""
    return [one for one in steps_before(step.at.disk) if isinstance(one, GitStep) and one.root == step.root]


# Commits.


def base_of(commit: Commit, is_pushed: bool) -> str | None:
    """The commit to compare with. What an amended commit had already is only looked at again on its way out."""
    resets = [step for step in earlier_steps(commit) if isinstance(step, SetRef) and step.ref == "HEAD"]
    target = next((step.target for step in reversed(resets) if step.keeps_work), None)
    base = target if target and is_known(target) and commit.git.commit(target) else "HEAD"
    return commit.git.commit(base + "^" if commit.amend and is_pushed else base)


def added_by_commit(commit: Commit, base: str | None) -> list[Added]:
    blobs = {child(commit.root, name): blob for name, blob in git_additions.staged(commit.git, base).items()}
    taken: dict[str, str] = {}  # by path, the text of what comes from the work tree
    dropped: list[OnFiles] = []
    for step in [*earlier_steps(commit), commit]:
        if isinstance(step, Stage | Commit) and "edits" in step.takes:
            taken |= _from_work_tree(step, [*blobs, *taken], dropped)
            blobs = {path: blob for path, blob in blobs.items() if path not in taken}
        elif isinstance(step, Unstage | Discard | Stash) and _has_surely_run(step, commit):
            dropped += [] if isinstance(step, Unstage) else [step]
            if "staged" in step.takes:
                selects = selection(step, surely=True)
                blobs = {path: blob for path, blob in blobs.items() if not selects(path)}
                taken = {path: text for path, text in taken.items() if not selects(path)}
    is_committed = selection(commit)
    texts = _staged_texts(commit, blobs) | taken
    return [Added(path, text) for path, text in texts.items() if commit.includes_staged or is_committed(path)]


def _has_surely_run(step: GitStep, later: GitStep) -> bool:
    disk = later.at.disk
    return not step.is_doubtful and any(event is step and bit & disk.surely for bit, event in disk.journal.events)


def _staged_texts(commit: Commit, blobs: dict[str, str]) -> dict[str, str]:
    """By path. What is staged is mostly in the files too, and for a few of those reading is quicker than git."""
    host = commit.at.disk.host
    sizes = [found.st_size for path in blobs if len(blobs) <= FEW_FILES and (found := host.stat(path))]
    is_little = len(sizes) == len(blobs) and sum(sizes) <= FEW_BYTES
    if is_little and all(has_blob(host, path, blob) for path, blob in blobs.items()):
        return {path: host.read(path, -1) or "" for path in blobs}
    stored = git_additions.blob_texts(commit.git, blobs.values())
    return {path: stored[blob] for path, blob in blobs.items() if blob in stored}


def _from_work_tree(step: OnFiles, indexed: list[str], dropped: list[OnFiles]) -> dict[str, str]:
    """The text of each file that a step takes, as it is by then. It is empty for one that is gone or isn't read."""
    disk, selects = step.at.disk, selection(step)
    paths = named_files(step) or _listed(step, indexed)
    for earlier in dropped:
        is_gone = selection(earlier, surely=True)
        stays = set() if "untracked" in earlier.takes else set(untracked(step))
        paths = [path for path in paths if path in stays or "edits" not in earlier.takes or not is_gone(path)]
    paths = list(filter(selects, paths))[: git_additions.MOST_FILES]
    paths += _written(step, selects)
    sizes = {path: _size(step, path) for path in paths if disk.kind(path) == "file"}
    return dict.fromkeys(paths, "") | {path: _text(step, path) for path in git_additions.within_limits(sizes)}


def _listed(step: OnFiles, indexed: list[str]) -> list[str]:
    """All the changed files of the kinds that a step takes."""
    paths = [*indexed, *[child(step.root, name) for name in git_additions.unstaged(step.git, "--modified")]]
    return paths + without_newly_ignored(step, untracked(step)) if "untracked" in step.takes else paths


def untracked(step: OnFiles) -> list[str]:
    """The untracked files of the kinds that a step takes. In a repository that the command itself makes, all are."""
    if not step.git.exists:
        return _files_below(step, step.root)
    kinds = ["--others"] if "ignored" in step.takes else ["--others", "--exclude-standard"]
    return [child(step.root, name) for name in git_additions.unstaged(step.git, *kinds)]


def _files_below(step: OnFiles, folder: str) -> list[str]:
    below = zip(step.at.disk.walk(folder, CACHES | {".git"}), range(git_additions.MOST_FILES), strict=False)
    return [path for (path, kind), _ in below if kind == "file" and is_known(path)]


def _written(step: OnFiles, selects: Callable[[str], bool]) -> list[str]:
    """The files that the command itself has written, copied or moved, and that git would take."""
    disk = step.at.disk
    git = step.git
    changed = [path for path in disk.journal.changes if within(path, step.root) and is_known(path)]
    for folder in [path for path in changed if disk.kind(path) == "dir" and disk.origins(path)]:
        changed += _files_below(step, folder)
    files = [path for path in changed if disk.kind(path) == "file" and selects(path) and "/.git/" not in path]
    if not files or "ignored" in step.takes:
        return files
    if "untracked" not in step.takes:
        tracked = set(git.names("ls-files"))
        return [path for path in files if relative(path, step.root) in tracked]
    names = "".join([relative(path, step.root) + "\0" for path in files])
    ignored = (git.ask("check-ignore", "-z", "--stdin", given=names) or "").split("\0")
    return without_newly_ignored(step, [path for path in files if relative(path, step.root) not in ignored])


def _size(step: OnFiles, path: str) -> int:
    entry = step.at.disk.entry(path)
    found = step.at.disk.host.stat(entry.origin) if entry.origin else None
    return len(entry.text) + (found.st_size if found else 0)


def _text(step: OnFiles, path: str) -> str:
    """With the secrets that the command has put there as holes."""
    entry = step.at.disk.entry(path)
    stored = step.at.disk.host.read(entry.origin, -1) if entry.origin and not entry.edited else ""
    return (stored or "") + entry.text


# Pushes.


def added_by_push(push: Push, tips: list[str]) -> list[Added]:
    """The commits that the command itself makes are left out."""
    names = git_additions.unpushed(push.git, tips)
    stored = git_additions.blob_texts(push.git, names)
    return [Added(child(push.root, name), text) for blob, text in stored.items() for name in names[blob]]


def pushed_tips(push: Push) -> list[str]:
    """The real commits that a push sends, or the option that selects them."""
    if "*" in push.source:
        return ["--tags" if push.source.startswith("refs/tags/") else "--branches"]
    source = push.source if is_known(push.source) else "HEAD"
    if not any(map(_moves_refs, earlier_steps(push))):
        return list(filter(None, [push.git.commit(source)]))
    from safeshell.world.repository import Made, Repository  # lazy

    tip = Repository(push.at.disk, push.root, push.git_dir).resolve(source)
    tips = []
    while isinstance(tip, Made):  # An amended or undone commit is a later parent, and stays behind.
        tips += [tip.copy_of]
        tip = tip.parents[0] if tip.parents else None
    return list(filter(None, [*tips, tip]))


def _moves_refs(step: GitStep) -> bool:
    """Whether a name may then lead to other real commits than it does now."""
    return isinstance(step, Switch | SetRef | Merge) or (isinstance(step, Commit) and step.amend)
