"""Judges what a commit or a push adds to a history: a known secret, or a key of unmistakable shape, in any file."""

from __future__ import annotations

from safeshell.base.holes import SECRET, is_known, labels
from safeshell.base.paths import AWAY, child, relative, within
from safeshell.host import git_additions
from safeshell.host.known_values import known_to
from safeshell.known.artefacts import CACHES
from safeshell.known.keys import keys_by_shape
from safeshell.known.secrets import is_secret
from safeshell.world.git_effects import (
    Commit,
    Discard,
    GitStep,
    Merge,
    OnFiles,
    Push,
    SetRef,
    Stage,
    Stash,
    Switch,
    Unstage,
    steps_before,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from safeshell.policy.judge import Judge

BEFORE_COMMIT = "Have the code read it from the environment or an ignored file, and stage the file again."
BEFORE_PUSH = "Take it out of the commits that aren't pushed yet. A later commit that removes it is not enough."


class Added:
    """A file's version that goes into the history."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text


def review_commit(judge: Judge, commit: Commit) -> None:
    if not _is_here(commit):
        return
    git = commit.git
    steps = _earlier_steps(commit)
    base = git.commit(_base(judge, commit, steps))
    blobs = {child(commit.root, name): blob for name, blob in git_additions.staged(git, base).items()}
    taken: dict[str, str] = {}  # by path, the text of what comes from the work tree
    dropped: list[OnFiles] = []
    for step in [*steps, commit]:
        if isinstance(step, Stage | Commit) and "edits" in step.takes:
            taken |= _from_work_tree(step, [*blobs, *taken], dropped)
            blobs = {path: blob for path, blob in blobs.items() if path not in taken}
        elif isinstance(step, Unstage | Discard | Stash) and _has_surely_run(step, commit):
            dropped += [] if isinstance(step, Unstage) else [step]
            if "staged" in step.takes:
                selects = _selector(step, surely=True)
                blobs = {path: blob for path, blob in blobs.items() if not selects(path)}
                taken = {path: text for path, text in taken.items() if not selects(path)}
    stored = git_additions.blob_texts(git, blobs.values())
    texts = {path: stored[blob] for path, blob in blobs.items() if blob in stored} | taken
    is_committed = _selector(commit) if not commit.includes_staged else lambda _: True
    added = [Added(path, text) for path, text in texts.items() if is_committed(path)]

    def bases() -> list[str]:
        return list(filter(None, [base, git.commit("MERGE_HEAD")]))

    if found := _secrets_in(judge, commit, added, bases):
        judge.flag("secret.publish", commit, "Commits a secret", found, BEFORE_COMMIT)
    message = " ".join(commit.at.words)
    known_to(judge.host).require_all()
    if said := keys_by_shape(message) | known_to(judge.host).found_in(message):
        judge.flag("secret.publish", commit, "Puts a secret into a commit message", list(said.values()))


def review_push(judge: Judge, push: Push) -> None:
    """The commits that the command itself makes are judged as it makes them."""
    if not _is_here(push) or not (tips := _tips(push)):
        return
    names = git_additions.unpushed(push.git, tips)
    stored = git_additions.blob_texts(push.git, names)
    added = [Added(child(push.root, name), text) for blob, text in stored.items() for name in names[blob]]
    if found := _secrets_in(judge, push, added, lambda: git_additions.pushed_bases(push.git, tips)):
        judge.flag("secret.publish", push, "Pushes a commit with a secret", found, BEFORE_PUSH)


def _is_here(step: GitStep) -> bool:
    return bool(step.root) and is_known(step.root + step.git_dir) and not step.root.startswith(AWAY)


def _earlier_steps(step: GitStep) -> list[GitStep]:
    return [one for one in steps_before(step.at.disk) if isinstance(one, GitStep) and one.root == step.root]


def _has_surely_run(step: GitStep, later: GitStep) -> bool:
    disk = later.at.disk
    return any(event is step and bit & disk.surely for bit, event in disk.journal.events)


def _base(judge: Judge, commit: Commit, steps: list[GitStep]) -> str:
    """The revision to compare with. What an amended commit had already is only looked at again on its way out."""
    resets = [step.target for step in steps if isinstance(step, SetRef) and step.ref == "HEAD" and step.keeps_work]
    base = resets[-1] if resets and resets[-1] and is_known(resets[-1]) and commit.git.commit(resets[-1]) else "HEAD"
    is_pushed = any(isinstance(effect, Push) for effect in judge.trace.effects)
    return base + "^" if commit.amend and is_pushed else base


def _selector(step: OnFiles, surely: bool = False) -> Callable[[str], bool]:
    if not step.pathspecs and not step.excluded:
        return lambda _: True
    from safeshell.world.pathspecs import Selector  # lazy

    return Selector(step, surely)


def _from_work_tree(step: OnFiles, indexed: list[str], dropped: list[OnFiles]) -> dict[str, str]:
    """The text of each file that a step takes, as it is by then. It is empty for one that is gone or isn't read."""
    disk = step.at.disk
    paths = [*indexed, *[child(step.root, name) for name in git_additions.unstaged(step.git, "--modified")]]
    if "untracked" in step.takes:
        paths += _without_newly_ignored(step, _untracked(step))
    for earlier in dropped:
        is_gone = _selector(earlier, surely=True)
        stays = set() if "untracked" in earlier.takes else set(_untracked(step))
        paths = [path for path in paths if path in stays or "edits" not in earlier.takes or not is_gone(path)]
    selects = _selector(step)
    paths = list(filter(selects, paths))[: git_additions.MOST_FILES]
    paths += _written(step, selects)
    sizes = {path: _size(step, path) for path in paths if disk.kind(path) == "file"}
    return dict.fromkeys(paths, "") | {path: _text(step, path) for path in git_additions.within_limits(sizes)}


def _untracked(step: OnFiles) -> list[str]:
    """In a repository that the command itself makes, all files are."""
    if not step.git.exists:
        return _files_below(step, step.root)
    kinds = ["--others"] if "ignored" in step.takes else ["--others", "--exclude-standard"]
    return [child(step.root, name) for name in git_additions.unstaged(step.git, *kinds)]


def _files_below(step: OnFiles, folder: str) -> list[str]:
    below = zip(step.at.disk.walk(folder, CACHES | {".git"}), range(git_additions.MOST_FILES), strict=False)
    return [path for (path, kind), _ in below if kind == "file" and is_known(path)]


def _without_newly_ignored(step: OnFiles, paths: list[str]) -> list[str]:
    """Leaves out those that .gitignore covers by rules which git hasn't seen yet."""
    disk = step.at.disk
    file = child(step.root, ".gitignore")
    text = disk.entry(file).text if step.git.exists else disk.read(file)
    if not text or "ignored" in step.takes:
        return paths
    from safeshell.world.pathspecs import ignore_matcher  # lazy

    lines = [line.strip() for line in text.lstrip("\ufeff").splitlines() if line.strip() and is_known(line)]
    ignored = [ignore_matcher(line, step.root) for line in lines if not line.startswith(("#", "!"))]
    kept = [ignore_matcher(line[1:], step.root) for line in lines if line.startswith("!")]
    return [path for path in paths if not any(fits(path) for fits in ignored) or any(fits(path) for fits in kept)]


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
    return _without_newly_ignored(step, [path for path in files if relative(path, step.root) not in ignored])


def _size(step: OnFiles, path: str) -> int:
    entry = step.at.disk.entry(path)
    found = step.at.disk.host.stat(entry.origin) if entry.origin else None
    return len(entry.text) + (found.st_size if found else 0)


def _text(step: OnFiles, path: str) -> str:
    """With the secrets that the command has put there as holes."""
    entry = step.at.disk.entry(path)
    stored = step.at.disk.host.read(entry.origin, -1) if entry.origin and not entry.edited else ""
    return (stored or "") + entry.text


def _tips(push: Push) -> list[str]:
    """The real commits that a push sends, or the option that selects them."""
    if "*" in push.source:
        return ["--tags" if push.source.startswith("refs/tags/") else "--branches"]
    source = push.source if is_known(push.source) else "HEAD"
    steps = _earlier_steps(push)
    if not any(
        isinstance(step, Switch | SetRef | Merge) or (isinstance(step, Commit) and step.amend) for step in steps
    ):
        return list(filter(None, [push.git.commit(source)]))
    from safeshell.world.repository import Made, Repository  # lazy

    tip = Repository(push.at.disk, push.root, push.git_dir).resolve(source)
    tips = []
    while isinstance(tip, Made):  # An amended or undone commit is a later parent, and stays behind.
        tips += [tip.copy_of]
        tip = tip.parents[0] if tip.parents else None
    return list(filter(None, [*tips, tip]))


def _secrets_in(judge: Judge, step: GitStep, added: Iterable[Added], bases: Callable[[], list[str]]) -> list[str]:
    """Names each secret and its file. One that the `bases` hold already is not being added."""
    journal = judge.trace.journal
    known = known_to(judge.host)
    found: dict[str, list[str]] = {}  # by value
    named = []
    for file in added:
        known.require_all()
        text = journal.hidden.real(file.text) if journal.hides_in(file.text) else file.text
        name = judge.zones.name(file.path) if labels(text, SECRET) else ""
        named += [f"{name} ({label})" for label in labels(text, SECRET)]
        secrets = keys_by_shape(text) | known.found_in(text)
        if secrets and is_secret(file.path) and _is_flagged_as_staged(step, file.path):
            continue
        for value, what in secrets.items():
            found.setdefault(value, []).append(f"{judge.zones.name(file.path)} ({what})")
    old = git_additions.held_by(step.git, bases(), found) if found else set()
    return named + [name for value, names in found.items() if value not in old for name in names]


def _is_flagged_as_staged(step: GitStep, path: str) -> bool:
    """Whether this command has added a new file of secrets, which is a finding of its own."""
    stages = [one for one in _earlier_steps(step) if isinstance(one, Stage) and "untracked" in one.takes]
    is_selected = isinstance(step, Commit) and step.git.exists and any(_selector(stage)(path) for stage in stages)
    return is_selected and path in _untracked(stages[-1])
