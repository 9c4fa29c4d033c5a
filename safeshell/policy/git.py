"""Judges what git would lose, by the repository's real state."""

from __future__ import annotations

from safeshell.base.holes import ABSENT, UNSET, is_known, labels
from safeshell.base.paths import AWAY, basename, child, parent, within
from safeshell.base.patterns import matcher, matches
from safeshell.known.secrets import is_precious, is_secret
from safeshell.policy.judge import UnjudgedError
from safeshell.policy.tamper import files as tamper
from safeshell.world.git_effects import Discard, Push, SetRef, Stage, Stash, Switch, Unstash, patched_paths
from safeshell.world.pathspecs import selector

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from safeshell.known.rules import RuleId
    from safeshell.losses.zones import Zones
    from safeshell.policy.judge import Judge
    from safeshell.world.disk import Disk
    from safeshell.world.effects import OnRepository
    from safeshell.world.repository import Made, Repository, Work

USUAL_DEFAULTS = ("main", "master")


def review(judge: Judge, effect: OnRepository) -> None:
    match effect:
        case Discard():
            discard(judge, effect)
        case Stage():
            stage(judge, effect)
        case Stash():
            tamper.review_checkout(judge, effect)
        case Switch():
            switch(judge, effect)
        case Unstash():
            unstash(judge, effect)
        case SetRef():
            set_ref(judge, effect)
        case Push():
            push(judge, effect)
        case _:
            raise UnjudgedError(effect)


def repository_at(effect: OnRepository) -> Repository:
    from safeshell.world.repository import Repository  # lazy

    return Repository(effect.at.disk, effect.root)


def _is_in_sight(judge: Judge, effect: OnRepository, *values: str) -> bool:
    """Whether we can tell what the effect acts on. If not, that is the finding."""
    text = "".join([effect.root, *values])
    place = effect.at.frame.place
    if effect.root.startswith(AWAY):
        if place and not place.throwaway:
            judge.flag("remote.destroy", effect, f"May discard work in a repository in {place.name}")
    elif not is_known(text) and not judge.is_vouched_for(effect.at, text):
        rule: RuleId = "files.unset" if labels(text, UNSET, ABSENT) else "files.unknown"
        judge.flag(rule, effect, f"Can't tell what git would lose, as that rests on {labels(text)[0]}")
    return is_known(text) and not effect.root.startswith(AWAY)


def discarded(zones: Zones, effect: Discard) -> tuple[list[str], list[str]]:
    """The tracked files whose edits would go, and the other only copies."""
    if effect.kinds == ["removed"]:
        return [], []
    repository = repository_at(effect)
    work = repository.work(tracked_only={"untracked", "ignored"}.isdisjoint(effect.kinds))
    edits = [path for path in _edits(effect, work) if _goes(effect, path)]
    others = dict.fromkeys([*_cleaned(zones, effect, work), *_in_the_way(zones, effect, repository)])
    counted = set(edits)
    return edits, [path for path in others if path not in counted and _goes(effect, path, moved=True)]


def _edits(effect: Discard, work: Work) -> Iterator[str]:
    disk, selects = effect.at.disk, selector(effect)
    patches = _saved_patches(disk)
    for path, held in work.items():
        if not held & {"edits", "staged"}.intersection(effect.kinds) or not selects(path.rstrip("/")):
            continue
        if "resolving" in effect.kinds and "<<<<<<< " in (disk.read(path) or "<<<<<<< "):
            continue  # A file that still has its conflict markers holds nobody's work.
        if not any(_is_in_patch(effect, path, held, words) for words in patches):
            yield path


def _saved_patches(disk: Disk) -> list[list[str]]:
    """The operands of each `git diff` whose output the command has surely kept in a file."""
    files = [disk.versions(path) for path in disk.journal.changes if not path.startswith("/dev/")]
    return [words for versions in files if len(versions) == 1 for words in patched_paths(versions[0].text)]


def _is_in_patch(effect: Discard, path: str, held: set[str], words: list[str]) -> bool:
    disk = effect.at.disk
    folders = [disk.resolve(word, effect.cwd) for word in words if word != "HEAD"] or [effect.root]
    is_covered = ("HEAD" in words or "staged" not in held) and any(within(path, top) for top in folders)
    return is_covered and "\0" not in (disk.read(path) or "")  # A patch leaves binary content out.


def _cleaned(zones: Zones, effect: Discard, work: Work) -> list[str]:
    """The only copies among the untracked and ignored files that go."""
    from safeshell.losses.files import expand, only_copies  # lazy

    disk, root, selects = effect.at.disk, effect.root, selector(effect)
    kinds = {"untracked", "ignored"}.intersection(effect.kinds)
    rules = disk.entry(child(root, ".gitignore"))
    if kinds and (_replaces_rules(disk, root) or (rules.text and "ignored" in kinds)):
        kinds = {"untracked", "ignored"}  # The command has changed which is which.
    enters_folders = "directories" in effect.kinds
    loose = {path: held for path, held in work.items() if held & kinds and (enters_folders or path[-1] != "/")}
    spared = tuple(path for path, held in work.items() if held == {"ignored"} and "ignored" not in kinds)
    found = [path for path in expand(zones, disk, root, loose, root) if selects(path) and not path.startswith(spared)]
    if "repositories" not in effect.kinds:
        found = [path for path in found if zones.host.git_root(parent(path)) == root and not path.endswith("/.git")]
    if "untracked" in kinds:  # What the command has moved here is untracked too.
        found += [file for origin in disk.origins(root)[1:] for file in only_copies(zones, disk, origin)]
    return found


def _replaces_rules(disk: Disk, root: str) -> bool:
    """Whether the command has rewritten or deleted .gitignore, as opposed to adding to it."""
    path = child(root, ".gitignore")
    rules = disk.entry(path)
    return bool(disk.host.kind(path)) and (rules.edited or rules.origin != path)


def _in_the_way(zones: Zones, effect: Discard, repository: Repository) -> list[str]:
    """The only copies that the source revision's new files would overwrite."""
    from safeshell.losses.files import only_copies  # lazy

    tip = effect.source and repository.resolve(effect.source)
    if not tip or not isinstance(tip, str):
        return []
    added = repository.git.names("diff-tree", "-r", "--name-only", "--diff-filter=A", "HEAD", tip)
    paths = filter(selector(effect), [child(effect.root, name) for name in added])
    return [file for path in paths for file in only_copies(zones, effect.at.disk, path)]


def _goes(effect: Discard, path: str, moved: bool = False) -> bool:
    disk = effect.at.disk
    return not disk.host.kind(path) or disk.loses(path, effect.root if moved and not disk.kind(path) else path)


def discard(judge: Judge, effect: Discard) -> None:
    if judge.config.profile == "strict" and "hard" in effect.kinds:
        judge.flag("strict.blocklist", effect, "A hard reset")
    vague = "".join([word for word in effect.pathspecs if not is_known(word)])
    if not _is_in_sight(judge, effect) or (vague and judge.is_vouched_for(effect.at, vague)):
        return
    tamper.review_checkout(judge, effect)
    edits, others = discarded(judge.zones, effect)
    name = judge.zones.name
    if edits:
        judge.flag("git.discard", effect, "Discards uncommitted edits to {file}", list(map(name, edits)))
    if precious := [name(path) for path in others if is_precious(path)]:
        reason = "Deletes the only copy of {file} that can't be made again"
        judge.flag("files.precious", effect, reason, precious, "Spare them with -e, or name the paths to clean.")
    if others := [name(path) for path in others if not is_precious(path)]:
        hint = f"To keep them: git stash {'--all' if 'ignored' in effect.kinds else '-u'}"
        judge.flag("git.discard", effect, "Deletes {file} that git has no copy of", others, hint)
    repository = repository_at(effect)
    for tip in repository.uncommitted if "edits" in effect.kinds else ():
        if commits := repository.stranded(tip):
            judge.flag("git.strand", effect, "Discards the work of {commit} that the reset left on no ref", commits)


def stage(judge: Judge, effect: Stage) -> None:
    """Looks for secrets in the folders that are added. Those named one by one come as `Publish`."""
    disk, root = effect.at.disk, effect.root
    if "untracked" not in effect.kinds or not any(_is_wide(effect, word) for word in effect.pathspecs or [":/"]):
        return
    git, rules = judge.host.git(root), disk.entry(child(root, ".gitignore"))
    found = git.names("ls-files", "--others", "--exclude-standard")
    if _replaces_rules(disk, root):
        found += git.names("ls-files", "--others", "--ignored", "--exclude-standard", "--directory")
    ignored = [matcher(rule.strip("/")) for rule in rules.text.split()]  # as the command itself has written them
    selects = selector(effect)
    paths = [child(root, name) for name in found if not any(fits(name) or fits(basename(name)) for fits in ignored)]
    if secrets := [path for path in paths if is_secret(path) and selects(path) and disk.kind(path)]:
        judge.flag("secret.publish", effect, "Stages {file} with secrets", list(map(judge.zones.name, secrets)))


def _is_wide(effect: Stage, pathspec: str) -> bool:
    disk = effect.at.disk
    return "*" in pathspec or pathspec.startswith(":") or disk.kind(disk.resolve(pathspec, effect.cwd)) == "dir"


def left_detached(effect: Switch) -> list[str]:
    """The commits that only a detached head leads to, and that leaving it puts on no ref."""
    if effect.at.disk.host.read(effect.root + "/.git/HEAD", 4) == "ref:" or not is_known(effect.root + effect.target):
        return []
    repository = repository_at(effect)
    target = repository.resolve(effect.target) if repository.head == "HEAD" else None
    return repository.stranded(repository.resolve("HEAD"), "HEAD", target) if target else []


def switch(judge: Judge, effect: Switch) -> None:
    if commits := left_detached(effect):
        hint = "To keep them: git branch detached-work"
        judge.flag("git.strand", effect, "Leaves {commit} of a detached head on no ref", commits, hint)


def dropped_stashes(effect: Unstash) -> list[tuple[int, str | Made]]:
    """The stashes that go without their work being back in the work tree, each after its index."""
    if effect.apply or not effect.drop:
        return []
    repository = repository_at(effect)
    chosen = [(index, stash) for index, stash in enumerate(repository.stashes) if effect.index in (None, index)]
    return [(index, stash) for index, stash in chosen if stash not in repository.applied]


def unstash(judge: Judge, effect: Unstash) -> None:
    if effect.apply or not _is_in_sight(judge, effect):
        return
    git = judge.host.git(effect.root)
    for index, stash in dropped_stashes(effect):
        if not isinstance(stash, str):
            files = list(map(judge.zones.name, stash.work))
        elif git.unreachable([stash], [], []):
            files = git.stashed_files(stash)
        else:
            continue
        summary = f"stash@{{{index}}} ({', '.join(files[:3]) or 'untracked files'})"
        judge.flag("git.stash", effect, "Drops stashed work that exists nowhere else", [summary])


def left_behind(effect: SetRef) -> tuple[str, list[str]]:
    """The ref's full name, and the commits that changing it leaves on no ref."""
    repository = repository_at(effect)
    ref = repository.head if effect.ref == "HEAD" else effect.ref
    old, new = repository.resolve(ref), effect.target and repository.resolve(effect.target)
    if effect.target and not new:
        may_appear = len(effect.at.disk.journal.events) > 1 or "/" in effect.target or "HEAD" in effect.target
        if is_known(effect.target) and not may_appear:
            return ref, []  # git refuses a revision that doesn't exist. A remote's may be fetched first.
    return ref, repository.stranded(old, ref, new) if old else []


def set_ref(judge: Judge, effect: SetRef) -> None:
    if effect.keeps_work or not _is_in_sight(judge, effect, effect.ref):
        return
    ref, commits = left_behind(effect)
    if commits:
        name = ref.removeprefix("refs/heads/")
        needs_no_quotes = name.replace("/", "").replace("-", "").isalnum()
        hint = f"To keep them: git branch {name}-backup {name}" if needs_no_quotes else ""
        judge.flag("git.strand", effect, f"Leaves {{commit}} of {name} on no ref", commits, hint)


def push(judge: Judge, effect: Push) -> None:
    deletes = not effect.source
    if not deletes and not effect.force:
        return
    if judge.config.profile == "strict" and effect.force:
        judge.flag("strict.blocklist", effect, "A force push")
    repository = repository_at(effect)
    remote, branch = repository.remote_ref(effect)
    where = f"{'every branch' if branch == '*' else branch} on {remote}"
    if _is_protected(judge, repository, remote, branch):
        if deletes:
            judge.flag("git.push-default", effect, f"Deletes {where}")
        elif effect.force == "plain":
            judge.flag("git.push-default", effect, f"Overwrites the history of {where}")
        else:
            hint = "Push to a new branch, or undo commits with git revert."
            judge.flag("git.push", effect, f"Rewrites the history of {where}", hint=hint)
    elif deletes:
        ref = f"refs/remotes/{remote}/{branch}"
        if _is_in_sight(judge, effect, branch) and (commits := repository.stranded(repository.resolve(ref), ref)):
            hint = "Merge it, or keep a local branch of it."
            judge.flag("git.push", effect, f"Deletes {where}, the only ref to {{commit}}", commits, hint)
    elif effect.force == "plain":
        judge.flag("git.push", effect, f"Overwrites {where}, whatever others have pushed there")


def _is_protected(judge: Judge, repository: Repository, remote: str, branch: str) -> bool:
    """Whether a branch is the remote's default one, or one that the configuration protects."""
    head = repository.git.symbolic(f"refs/remotes/{remote}/HEAD") if is_known(remote) else ""
    defaults = [head.removeprefix(f"refs/remotes/{remote}/")] if head else USUAL_DEFAULTS
    return branch == "*" or any(matches(pattern, branch) for pattern in (*defaults, *judge.config.protected_branches))
