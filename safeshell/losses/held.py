"""Whether what git would throw away is held elsewhere, going by content and not by status or commit id."""

from __future__ import annotations

from safeshell.base.paths import basename, child, parent, relative
from safeshell.host import git_content as content
from safeshell.host.git import MAX_COMMITS
from safeshell.host.git_folder import OTHER_HEADS
from safeshell.losses.patch_files import PatchFiles, untracked_survivors
from safeshell.losses.patches import without_patched
from safeshell.losses.survivors import Survivors
from safeshell.losses.twins import History
from safeshell.world.git_effects import UNTRACKED
from safeshell.world.repository import Made, ancestry, kinds_at, real_commits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host.git_content import Changes
    from safeshell.losses.copies import OnlyCopies
    from safeshell.world.git_effects import Discard
    from safeshell.world.repository import Repository, Stranded
    from safeshell.world.trace import Trace

MARKERS = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")
COPY_ENDINGS = (".kept", ".bak", ".orig", ".backup", ".old", ".copy", ".saved", "~")
SPARE_QUESTIONS = 20  # for git, with fewer of which left nothing more is compared


# Uncommitted work.


def unheld_edits(
    trace: Trace, copies: OnlyCopies, repository: Repository, effect: Discard, edits: list[str]
) -> list[str]:
    """Those of the discarded edits that would then be nowhere."""
    foreign = repository.state.foreign
    own = without_patched(trace, repository, effect, [path for path in edits if path not in foreign])
    own = [path for path in own if not _has_copy_beside(trace, repository, path)]
    host, git = repository.disk.host, repository.git
    lost = set(copies.unique([path for path in own if host.kind(path)]))
    if lost:
        lost -= _made_by_git(copies, repository, sorted(lost))
    if lost:
        with_staged = "staged" in effect.takes or bool(effect.source)
        lost -= PatchFiles(trace, repository).holding_edits(sorted(lost), with_staged)
    if "staged" in effect.takes:  # The index may hold a version that the file no longer does.
        status = git.tracked_status()
        differing = [path for path in own if _index_differs(status.get(relative(path, git.root), "  "))]
        blobs = {
            path: git.changed[path].blobs[0]
            for path in differing
            if path not in lost and not copies.zones.own.has_file(path)
        }
        held = _reachable(copies, repository, set(blobs.values()))
        lost.update(path for path, blob in blobs.items() if blob not in held)
    return [path for path in edits if path in lost or path in foreign]


def _index_differs(code: str) -> bool:
    return code[0] in "AMT" and code[1] in "MTD"


def _reachable(copies: OnlyCopies, repository: Repository, blobs: set[str]) -> set[str]:
    zones = copies.zones
    if not blobs or repository.git.git_dir:
        return set()
    return History(zones, Survivors(zones.host, zones.effects), repository.root).holding(blobs, has_secrets=True)


def _has_copy_beside(trace: Trace, repository: Repository, path: str) -> bool:
    """Whether an untracked file such as `main.py.bak` has the same content, and stays."""
    host, disk = repository.disk.host, repository.disk
    names = [basename(path) + ending for ending in COPY_ENDINGS]
    for copy in [child(parent(path), name) for name in names if name in host.entries(parent(path))]:
        blob = content.blob_of(host, path)
        is_untracked = kinds_at(repository.work(), copy).intersection(UNTRACKED)
        is_twin = blob and is_untracked and content.has_blob(host, copy, blob) and disk.entry(copy).origin == copy
        if is_twin and untracked_survivors(trace).has_file(copy):
            return True
    return False


def _made_by_git(copies: OnlyCopies, repository: Repository, paths: list[str]) -> set[str]:
    """Those of the files that a merge or the like has written, and that nobody has touched since."""
    git = repository.git
    heads = [name for name in OTHER_HEADS if git.has_head(name)]
    squashed = [line.split()[1] for line in git.folder.note("SQUASH_MSG").splitlines() if line.startswith("commit ")]
    sides = [side for head in [*heads, *squashed[:1]] for side in (head, head + "^")]
    status = git.tracked_status()
    conflicts = {path: git.changed[path].blobs for path in paths if repository.mark(path) == "conflict"}
    if not git.operation():  # After `checkout --merge`, one side is somebody's uncommitted work.
        held = _reachable(copies, repository, {blob for blobs in conflicts.values() for blob in blobs})
        conflicts = {path: [blob for blob in blobs if blob in held] for path, blobs in conflicts.items()}
    staged = [path for path in paths if status.get(relative(path, git.root)) == "M "] if sides else []
    sources = {path: [f"{side}:{relative(path, git.root)}" for side in ("HEAD", *sides)] for path in staged}
    if sources:
        sources = {path: names for path, names in sources.items() if path not in git.resolved()}
    texts = content.texts(git, [name for names in (sources | conflicts).values() for name in names])
    found = set()
    for path, names in (sources | conflicts).items():
        versions = [texts[name] for name in names if name in texts]
        text = repository.disk.read(path) or ""
        lines = text.splitlines()
        known = {line for version in versions for line in version.splitlines()}
        # Whoever has taken the markers out has made a choice, and that is work too.
        is_unresolved = any(line.startswith(MARKERS[0]) for line in lines)
        is_merged = is_unresolved if path in conflicts else len(set(versions)) > 1
        if text in versions or (is_merged and all(line in known or line.startswith(MARKERS) for line in lines)):
            found.add(path)
    return found


# Commits and stashes.


def are_commits_held(repository: Repository, stranded: Stranded, by_files: bool = True) -> bool:
    """Whether later commits, or `by_files` the uncommitted work, repeat them: one by one, or squashed."""
    git, commits = repository.git, stranded.real
    if stranded.made or len(commits) >= MAX_COMMITS or git.host.budget.left["QUESTIONS"] < SPARE_QUESTIONS:
        return False
    ids = [commit.id for commit in commits]
    each = content.changes_by(git, ids)
    if not each:  # A merge that git has made alone can be made again. An empty commit is there for its message.
        return all(len(commit.parents) > 1 for commit in commits)
    bases = sorted({parent_id for commit in commits for parent_id in commit.parents}.difference(ids))
    forms = [each]
    if len(commits) > 1 and bases:
        latest = git.tell("merge-base", "--independent", *bases).split()[0] if len(bases) > 1 else bases[0]
        forms += filter(None, [content.changes_by(git, [f"{ids[0]} {latest}"])])
    return _is_any_repeated(repository, forms, bases, stranded.kept, by_files)


def is_stash_held(trace: Trace, repository: Repository, stash: str, staying: list[str]) -> bool:
    """Whether commits, the stashes that are `staying`, a patch file or the uncommitted work repeat it."""
    git = repository.git
    if git.host.budget.left["QUESTIONS"] < SPARE_QUESTIONS:
        return False
    base, *parts = git.tell("rev-parse", f"{stash}^@").split()
    changes = content.changes_by(git, [f"{stash} {base}", *parts])
    _index, *untracked = parts or [""]
    if PatchFiles(trace, repository).hold([f"{stash} {base}", *untracked]):
        return True
    return _is_any_repeated(repository, [changes], [base], [*real_commits(ancestry(repository.kept())), *staying], True)


def _is_any_repeated(
    repository: Repository, forms: list[dict[str, Changes]], bases: list[str], kept: list[str], by_files: bool
) -> bool:
    names = sorted({name for form in forms for name in form})
    later = content.changes_since(repository.git, bases, kept, names)
    missing = [[name for name in form if not _is_among(form[name], later.get(name))] for form in forms]
    if not all(missing) or not by_files:
        return not all(missing)
    uncommitted = _in_files(repository, sorted({name for of_form in missing for name in of_form}))
    pairs = zip(forms, missing, strict=True)
    return any(all(_is_among(form[name], uncommitted.get(name)) for name in names) for form, names in pairs)


def _is_among(changes: Changes, others: Changes | None) -> bool:
    return changes.are_among(others or content.Changes())


def _in_files(repository: Repository, names: list[str]) -> dict[str, Changes]:
    """The changes in the files that the command has left as they are, or has committed as they were."""
    git, disk = repository.git, repository.disk
    paths = {name: child(git.root, name) for name in names}
    made = [commit for commit in ancestry(repository.kept()) if isinstance(commit, Made)] if disk.possibly else []
    foreign = repository.state.foreign
    work = {path: kinds for commit in made for path, kinds in commit.work.items()}
    work = {path: kinds for path, kinds in (work | repository.work()).items() if path not in foreign}
    paths = {name: path for name, path in paths.items() if kinds_at(work, path) or not disk.kind(path)}
    paths = {name: path for name, path in paths.items() if next(disk.changes_at(path), None) is None}
    found = content.uncommitted_changes(git, list(paths)) if paths else {}
    # One that is as HEAD has it goes with the next checkout, whatever its status.
    paths = {name: path for name, path in paths.items() if name in found or not git.has_file("HEAD", path)}
    for name, path in paths.items():
        if blob := content.blob_of(git.host, path, like=git.commit("HEAD") or ""):
            found.setdefault(name, content.Changes()).blobs.add(blob)
    return {name: changes for name, changes in found.items() if name in paths}
