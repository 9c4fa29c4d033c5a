"""Which ignored files a command has left without their rule, and which files it has given one."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.paths import child, normal, parent, relative
from safeshell.base.patterns import is_pattern
from safeshell.host.git_runner import fields_of
from safeshell.world.git_effects import UNTRACKED, Checkout, Discard, OnFiles, Reset, Stash, steps_before
from safeshell.world.pathspecs import Selector, ignore_matcher
from safeshell.world.repository import Repository, kinds_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host.git import Work
    from safeshell.world.disk import Disk


def no_longer_ignored(repository: Repository, work: Work) -> set[str]:
    git, disk = repository.git, repository.disk
    ignored = [relative(path, git.root) for path, kinds in work.items() if kinds == {"ignored"}]
    if not ignored:
        return set()
    given = "".join([f"./{name}\0" for name in ignored])
    fields = fields_of(git.ask("check-ignore", "--verbose", "-z", "--stdin", given=given) or "")
    steps = [step for step in steps_before(disk) if step.root == git.root]
    replacing = [step for step in steps if isinstance(step, Discard | Stash) and not isinstance(step, Reset)]
    versions: dict[str, list[str]] = {}  # of each file of rules
    exposed = set()
    for source, rule, name in zip(fields[::4], fields[2::4], fields[3::4], strict=True):
        file = normal(source, git.root)
        if file not in versions:
            texts = [disk.read(file) or "", *[_text_after(repository, step, file) for step in replacing]]
            versions[file] = [text for text in texts if text is not None]
        if any(rule not in map(str.strip, text.splitlines()) for text in versions[file]):
            exposed.add(f"{git.root}/{name.removeprefix('./')}")
    return exposed


def newly_ignored(disk: Disk, root: str, files: list[str]) -> set[str]:
    """Those of the files that a rule which the command has surely written now covers."""
    sources = [child(root, ".gitignore"), child(root, ".git/info/exclude")]
    if not any(disk.entry(source).text for source in sources):
        return set()
    lines = {source: (disk.read(source) or "").splitlines() for source in sources}
    all_lines = [line for of_source in lines.values() for line in of_source]
    may_be_undone = any(isinstance(step, Discard | Stash) for step in steps_before(disk))
    if may_be_undone or any(line.startswith("!") or not is_known(line) for line in all_lines):
        return set()
    found: set[str] = set()
    for source in sources:
        entry, *others = disk.versions(source)
        for rule in set(entry.text.splitlines()).intersection(lines[source]) if not others else ():
            # Our patterns cross slashes where git's don't.
            if rule.strip("/") and not rule.startswith("#") and not ("/" in rule.rstrip("/") and is_pattern(rule)):
                fits = ignore_matcher(rule, root)
                found.update(file for file in files if fits(parent(file) if rule.endswith("/") else file))
    return found


def _text_after(repository: Repository, step: OnFiles, file: str) -> str | None:
    """What a step leaves in a file: "" if nothing, and None if it leaves the file alone."""
    git = repository.git
    if not file.startswith(git.root + "/") or "/.git/" in file or not Selector(step)(file) or step.is_refused():
        return None
    kinds = at_first = kinds_at(git.work(), file)
    before = Repository(step.at.disk, step.root, step.git_dir)
    if kinds and not before.state.uncommitted:  # An earlier step may have staged or committed it.
        kinds = kinds_at(before.work(), file)
    if kinds.intersection(UNTRACKED):
        return "" if kinds.intersection(step.takes) else None
    if step.removes:
        return ""
    is_committed_since = at_first and not kinds
    if isinstance(step, Checkout) and step.arrival == "tree" and is_committed_since:
        return _text_in(repository, step.revision, file) if step.revision else ""
    if isinstance(step, Checkout):
        return _text_arriving(repository, step, file)
    if step.source and not (step.source == "HEAD" and is_committed_since):
        return _text_in(repository, step.source, file)
    return _text_in(repository, "HEAD" if "staged" in step.takes else "", file) if kinds & set(step.takes) else None


def _text_arriving(repository: Repository, step: Checkout, file: str) -> str | None:
    if step.arrival == "tree":
        text = _text_in(repository, step.revision, file) if step.revision else ""
        return None if text == _text_in(repository, "HEAD", file) else text
    if ".." in step.revision:
        return None
    base = repository.git.merge_base("HEAD", step.revision) if step.arrival == "merge" else step.revision + "^"
    old, new = (step.revision, base) if step.arrival == "revert" else (base, step.revision)
    removed = set(_text_in(repository, old, file).splitlines()) if old else set()
    removed.difference_update(_text_in(repository, new, file).splitlines())
    lines = (step.at.disk.read(file) or "").splitlines()
    return "\n".join([line for line in lines if line not in removed]) if removed else None


def _text_in(repository: Repository, revision: str, file: str) -> str:
    """With no revision, in the index."""
    git = repository.git
    if revision and not git.commit(revision):  # It is a remote's branch, or one that the command has made.
        revision = repository.real_commit(revision)
        if not revision:
            return ""
    return git.ask("cat-file", "blob", "--end-of-options", f"{revision}:{relative(file, git.root)}") or ""
