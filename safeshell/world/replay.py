"""What each of a command's git steps does to a repository."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.world import exchanges, merges
from safeshell.world import git_effects as steps
from safeshell.world.pathspecs import Selector
from safeshell.world.repository import Made, Repository, State
from safeshell.world.reverts import revert
from safeshell.world.tracking import retracked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host.git import Mark, Work, WorkKind
    from safeshell.world.repository import Tip


def catch_up(repository: Repository) -> None:
    """Gives a repository the state that it has at its disk's point, going on from the latest where that lies before."""
    disk = repository.disk
    events, replays = disk.journal.events, disk.journal.replays
    key = (repository.root, repository.git.git_dir)
    state = replays.pop(key, None)  # If a step raises, it is left half done.
    if state is None or (disk.surely & state.bits, disk.possibly & state.bits) != (state.surely, state.possibly):
        state = repository.state
    repository.state = state
    while state.count < len(events):
        bit, event = events[state.count]
        if bit > disk.possibly:
            break
        state.count += 1
        if not isinstance(event, steps.GitStep):
            continue
        is_own = (event.root, event.git_dir) == key
        if is_own or _shares_refs(repository, event):
            state.bits |= bit
            # A step that saves work counts only if it surely ran; one that puts it at risk, if it may have.
            if bit & (disk.possibly if _adds_risk(event) else disk.surely):
                replay = _replay if is_own else _replay_in_sibling
                replay(repository, event)
    state.surely = disk.surely & state.bits
    state.possibly = disk.possibly & state.bits
    replays[key] = state


def _shares_refs(repository: Repository, step: steps.GitStep) -> bool:
    """Whether a step is taken in another work tree of the repository."""
    folder = repository.git.folder
    if not folder.exists or not is_known(step.root + step.git_dir) or not folder.other_heads():
        return False
    return step.git.folder.common == folder.common and step.git.folder.path != folder.path


def _replay_in_sibling(repository: Repository, step: steps.GitStep) -> None:
    state = repository.state.siblings.setdefault((step.root, step.git_dir), State())
    sibling = Repository(repository.disk, step.root, step.git_dir, state)
    _hand_refs(repository, sibling)
    _replay(sibling, step)
    _hand_refs(sibling, repository)


def _hand_refs(giver: Repository, taker: Repository) -> None:
    """Work trees share their refs and stashes, and each has its own head."""
    refs = taker.state.refs
    refs |= {name: tip for name, tip in giver.state.refs.items() if name not in ("HEAD", taker.git.folder.own_head)}
    refs[giver.git.folder.own_head] = giver.resolve("HEAD") if giver.head == "HEAD" else None
    taker.state.stashes = giver.state.stashes


def _adds_risk(step: steps.GitStep) -> bool:
    if isinstance(step, steps.SetRef):
        return step.target is None
    if isinstance(step, steps.Unstash):
        return step.drop
    if isinstance(step, steps.Push):
        return step.deletes
    return isinstance(step, steps.Unstage | steps.Intend | steps.Watch | steps.Conclude | steps.Abort | steps.Fetch)


def _replay(repository: Repository, step: steps.GitStep) -> None:
    if isinstance(step, steps.Reset | steps.Diff | steps.Apply):
        return
    entries = retracked(repository, step)
    if (isinstance(step, steps.Checkout | steps.Drop) and not entries) or step.is_refused():
        return
    if isinstance(step, steps.OnFiles) and step.is_doubtful:
        _replay_in_doubt(repository, step)
    elif isinstance(step, steps.SetRef) and step.is_doubtful:
        if not step.keeps_work:  # Neither its old commit nor the new one is sure to be kept.
            repository.state.refs[step.ref] = None
    elif not isinstance(step, steps.Drop):
        _apply(repository, step)
    if entries:
        _work(repository).update(entries)


def _replay_in_doubt(repository: Repository, step: steps.OnFiles) -> None:
    """The work is then both where the step would put it and where it was."""
    state, work = repository.state, _work(repository)
    work_before, marks_before, undone_before = dict(work), dict(state.marks), dict(state.uncommitted)
    _apply(repository, step)
    work |= {path: kinds | work.get(path, set()) for path, kinds in work_before.items()}
    state.marks = marks_before
    state.uncommitted |= undone_before


def _apply(repository: Repository, step: steps.GitStep) -> None:
    state = repository.state
    match step:
        case steps.Stage():
            for path in _take(repository, step):
                _work(repository)[path] = {"staged"}
                state.marks[path] = ""
            for undone in undone_within(repository, step, wholly=True):
                state.uncommitted[undone] = {path: {"staged"} for path in state.uncommitted[undone]}
        case steps.Intend():
            for path in _take(repository, step):
                _work(repository)[path] = {"edits"}
                state.marks[path] = "intended"
        case steps.Unstage():
            _unstage(repository, step)
        case steps.Watch():
            state.marks |= {path: "" for path in _work(repository) if repository.mark(path) == "skipped"}
        case steps.Commit():
            _commit(repository, step)
        case steps.Stash():
            _stash(repository, step)
        case steps.Discard() if step.takes:
            _discard(repository, step)
        case steps.Unstash():
            _unstash(repository, step)
        case steps.Conclude():
            _conclude(repository, step)
        case steps.SetRef():
            _set_ref(repository, step)
        case steps.Rename():
            _rename(repository, step)
        case steps.Switch():
            _switch(repository, step)
        case steps.Merge(part="squash" | "change"):
            _stage_changes(repository, step)
        case steps.Merge():
            merges.merge(repository, step)
        case steps.Abort():
            merges.abort(repository)
        case steps.Revert() if step.commits:
            revert(repository, step)
        case steps.Fetch() if step.prunes:
            exchanges.prune(repository, step)
        case steps.Push():
            exchanges.push(repository, step)


def _work(repository: Repository) -> Work:
    """The work, as a copy that may be changed."""
    if repository.state.work is None:
        repository.state.work = dict(repository.work())
    return repository.state.work


def _has(repository: Repository, mark: Mark) -> bool:
    work = _work(repository)
    marked = [*repository.git.marked(mark), *repository.state.marks]
    return any(work.get(path) and repository.mark(path) == mark for path in marked)


def _take(repository: Repository, step: steps.OnFiles) -> Work:
    """Removes the selected work, and gives it."""
    work = _work(repository)
    selects, takes = Selector(step, surely=not isinstance(step, steps.Unstage | steps.Intend)), set(step.takes)
    if step.pathspecs and "untracked" in takes:
        # git lists an untracked folder as a whole, but only some of its files may be selected.
        for folder in selects.partly(work):
            if work[folder] == {"untracked"}:
                files = [path for path, kind in step.at.disk.walk(folder.rstrip("/")) if kind == "file"]
                kinds = work.pop(folder)
                work |= {path: kinds for path in files if path not in work}
    selected = [path for path in selects.among(work) if work[path] & takes and repository.mark(path) in step.marks]
    if isinstance(step, steps.Discard) and not step.repositories:  # A repository in a folder stays, at any depth.
        selected = [path for path in selected if not path.endswith("/")]
    if isinstance(step, steps.Discard) and step.overlay:
        selected = [path for path in selected if repository.git.has_file(step.source, path)]
    if not isinstance(step, steps.Discard):  # git leaves a repository inside this one alone.
        selected = [path for path in selected if not (path.endswith("/") and step.at.disk.kind(path + ".git"))]
    taken = {path: work[path] for path in selected}
    for path, kinds in taken.items():
        work[path] = kinds - takes
        if not work[path]:
            del work[path]
    return taken


def undone_within(repository: Repository, step: steps.OnFiles, wholly: bool) -> list[Tip]:
    """The commits that a reset has undone whose work a step takes: some of it, or `wholly`."""
    if not repository.state.uncommitted or "" not in step.marks:
        return []
    selects, takes = Selector(step, surely=wholly), {"staged", *step.takes} if wholly else set(step.takes)
    found = []
    for tip, work in repository.state.uncommitted.items():
        # The root stands for files that we can't list.
        reached = [selects(path) or (path == step.root and not wholly) for path in work]
        taken = [is_reached and bool(kinds & takes) for is_reached, kinds in zip(reached, work.values(), strict=True)]
        if all(taken) if wholly else any(taken):
            found.append(tip)
    return found


def _take_undone(repository: Repository, step: steps.OnFiles, wholly: bool) -> list[Tip]:
    taken = undone_within(repository, step, wholly)
    for tip in taken:
        del repository.state.uncommitted[tip]
    return taken


def _discard(repository: Repository, step: steps.Discard) -> None:
    state = repository.state
    _take(repository, step)
    _take_undone(repository, step, wholly=False)
    state.applied = [stash for stash in state.applied if not Selector(step).among(repository.work_in(stash))]
    if step.source and step.pathspecs and "staged" in step.takes and not step.only_differing:
        _take_files_from(repository, step)


def _take_files_from(repository: Repository, step: steps.Discard) -> None:
    """Checking out every file that a branch has changed is a squash by hand."""
    git, source = repository.git, repository.resolve(step.source)
    if isinstance(source, str) and (base := git.merge_base("HEAD", source)):
        changed = git.changed_between(base, source, "--diff-filter=d")
        if changed and all(map(Selector(step, surely=True), changed)):
            _uncommit(repository, source, base, "staged")


def _stash(repository: Repository, step: steps.Stash) -> None:
    if _has(repository, "conflict") or ("edits" in step.takes and _has(repository, "intended")):
        return
    stash = Made(_take_undone(repository, step, wholly=True), _take(repository, step))
    if stash.work or stash.parents:
        repository.stashes.insert(0, stash)
    if any(path.endswith("/") for path in stash.work):  # Of those folders, the repositories in them stay.
        names = repository.git.names("ls-files", "--others", "--exclude-standard")
        _work(repository).update({f"{step.root}/{name}": {"untracked"} for name in names if name.endswith("/")})


def _unstage(repository: Repository, step: steps.Unstage) -> None:
    work, selects = _work(repository), Selector(step)
    intended = [path for path in work if repository.mark(path) == "intended" and selects(path)]
    taken = _take(repository, step)
    # Without force, git removes none of them if one is staged and edited again.
    may_be_refused = step.removes and any(kinds.issuperset(steps.TRACKED) for kinds in taken.values())
    for path in [*taken, *intended]:
        stays_tracked = not step.removes and repository.git.has_file("HEAD", path)
        work[path] = {"edits" if stays_tracked else "untracked"}
        if may_be_refused:
            work[path] |= taken.get(path, set())
        repository.state.marks[path] = ""
        if not stays_tracked:
            repository.state.forgotten.add(path)
    for undone in undone_within(repository, step, wholly=False):
        repository.state.uncommitted[undone] = {repository.root: {"edits", "untracked"}}


def _commit(repository: Repository, step: steps.Commit) -> None:
    state = repository.state
    if "edits" not in step.takes and _has(repository, "conflict"):
        return
    tip = repository.resolve("HEAD")
    parent = repository.resolve("HEAD^") if step.amend else tip
    taken = _take_undone(repository, step, wholly=True)
    # An amended commit and those that a soft reset undid live on in this one, so they count as parents too.
    commit = Made([parent, tip, *taken], _take(repository, step))
    # With nothing to commit, git makes none. But the command may have written files.
    commit.is_sure = bool(commit.work or taken or step.amend or step.at.disk.journal.changes)
    state.refs[repository.head] = commit
    if not state.is_concluded and repository.git.folder.has("MERGE_HEAD"):
        commit.parents += filter(None, [repository.resolve("MERGE_HEAD")])
        _conclude(repository, steps.Conclude(step.root, applies=True))


def _switch(repository: Repository, step: steps.Switch) -> None:
    state = repository.state
    branch = f"refs/heads/{step.target}"
    commit = None if step.orphan else repository.resolve(branch)
    if step.orphan:
        state.refs[branch] = None
    elif step.detaches or not commit:
        if commit := repository.resolve(step.target):
            branch = "HEAD"
        elif guess := repository.git.remote_branch(step.target):
            commit = repository.resolve(guess)
        elif repository.git.has_file("HEAD", step.target):
            return  # It is a file that had been deleted.
        state.refs[branch] = commit
    state.head = branch


def _set_ref(repository: Repository, step: steps.SetRef) -> None:
    state = repository.state
    ref = repository.head if step.ref == "HEAD" else step.ref
    old = repository.resolve(step.ref) if step.keeps_work else None
    new = repository.resolve(step.target) if step.target else None
    if old and step.ref == "HEAD":
        if not new and step.target:
            return  # It may have been a path.
        _uncommit(repository, old, new, step.leaves)
    elif old and (step.target or repository.stranded(old, ref)):
        return  # Without force, git refuses to replace a ref, or to delete one that isn't merged.
    state.refs[ref] = new


def _uncommit(repository: Repository, tip: Tip, base: Tip | None, leaves: steps.Leftover) -> None:
    """Notes that the work between two commits is now in the work tree."""
    git = repository.git
    kind: WorkKind = "staged" if leaves == "staged" else "edits"
    work: Work = {repository.root: {kind, "untracked"} if leaves == "unstaged" else {kind}}
    if isinstance(tip, str) and isinstance(base, str):
        added = set(git.changed_between(base, tip, "--diff-filter=A")) if leaves == "unstaged" else set()
        changed = git.changed_between(base, tip, "--diff-filter=d")
        work = {path: {"untracked" if path in added else kind} for path in changed}
    repository.state.uncommitted[tip] = work


def _rename(repository: Repository, step: steps.Rename) -> None:
    state = repository.state
    old = repository.head if step.old == "HEAD" else step.old
    tip = repository.resolve(old)
    if old != step.new and tip and repository.resolve(step.new) == tip:
        if repository.head == old:
            state.head = step.new
        state.refs[old] = None


def _stage_changes(repository: Repository, step: steps.Merge) -> None:
    tip, source = repository.resolve("HEAD"), repository.resolve(step.source)
    base = repository.resolve(step.source + "^") if step.part == "change" else None
    is_all = step.part == "squash" or (isinstance(base, str) and repository.leads_to(tip, base))
    if source and is_all and not (isinstance(source, str) and repository.leads_to(tip, source)):
        _uncommit(repository, source, base, "staged")


def _unstash(repository: Repository, step: steps.Unstash) -> None:
    state = repository.state
    chosen = [stash for index, stash in enumerate(repository.stashes) if step.index in (None, index)]
    for stash in chosen:
        if step.apply:
            if _has(repository, "conflict") or _is_in_the_way(repository, stash):
                continue  # git keeps the stash.
            state.applied.append(stash)
        if step.drop:
            repository.stashes.remove(stash)
            if stash in state.applied:  # Now the work tree has the only copy.
                state.applied.remove(stash)
                _bring_back(repository, stash)


def _is_in_the_way(repository: Repository, stash: Tip) -> bool:
    """Whether there is work in one of the files that applying a stash would write."""
    work = _work(repository)
    return any(work.get(path) for path in repository.work_in(stash))


def _bring_back(repository: Repository, stash: Tip) -> None:
    work = repository.work_in(stash)
    # What was staged comes back as a plain edit.
    _work(repository).update({path: kinds | {"edits"} if "staged" in kinds else kinds for path, kinds in work.items()})
    if isinstance(stash, str):
        repository.state.foreign.update(work)
        repository.state.brought_back.append(stash)
    else:
        repository.state.uncommitted |= {tip: {repository.root: {"edits", "untracked"}} for tip in stash.parents}


def _conclude(repository: Repository, step: steps.Conclude) -> None:
    state = repository.state
    stash = None if state.is_concluded else repository.git.autostash()
    state.is_concluded = True
    if step.commits:  # It may also stop again, so the work is both in the commit and where it was.
        staged = {path: kinds for path, kinds in _work(repository).items() if "staged" in kinds}
        commit = Made([repository.resolve("HEAD"), repository.resolve(step.branch or "HEAD")], staged)
        commit.is_sure = False
        state.head = step.branch or repository.head
        state.refs[state.head] = commit
    if stash and step.applies and not _is_in_the_way(repository, stash):
        _bring_back(repository, stash)
    elif stash:
        repository.stashes.insert(0, stash)
