"""Which of the work tree's files a step such as `git add` takes. Every commit comes this way, so little is loaded."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.paths import child
from safeshell.world.call import without_mark

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.world.git_effects import OnFiles, Stage


def named_files(step: OnFiles) -> list[str]:
    """The step's files if each of its pathspecs plainly names one, and else none. Then git need not list any."""
    disk = step.at.disk
    if not all(is_known(word) and set(word).isdisjoint(":*?[\\") for word in step.pathspecs) or step.excluded:
        return []
    paths = [disk.resolve(word, step.cwd, follow=False) for word in step.pathspecs]
    return paths if all(disk.kind(path) == "file" for path in paths) else []


def selection(step: OnFiles, surely: bool = False) -> Callable[[str], bool]:
    """A `Selector`, or in the usual cases a test that does without that module."""
    if not step.pathspecs and not step.excluded:
        return lambda _: True
    if files := set(named_files(step)):
        return lambda path: path in files
    from safeshell.world.pathspecs import Selector  # lazy

    return Selector(step, surely)


def staged_in_bulk(step: Stage, matters: Callable[[str], bool]) -> list[str]:
    """The untracked files that are added with a folder or by a pattern, if they matter. Some may be gone by then."""
    is_bulk = not step.pathspecs or any(_selects_many(step, word) for word in step.pathspecs)
    if "untracked" not in step.takes or not is_bulk:
        return []
    names = step.git.names("ls-files", "--others", "--exclude-standard")
    if _has_replaced_ignore_rules(step):
        names += step.git.names("ls-files", "--others", "--ignored", "--exclude-standard", "--directory")
    paths = [path for name in names if matters(path := child(step.root, name))]
    return without_newly_ignored(step, list(filter(selection(step), paths))) if paths else []


def _selects_many(step: Stage, pathspec: str) -> bool:
    disk = step.at.disk
    return "*" in pathspec or pathspec.startswith(":") or disk.kind(disk.resolve(pathspec, step.cwd)) == "dir"


def _has_replaced_ignore_rules(step: Stage) -> bool:
    """Whether the command has rewritten or deleted .gitignore, as opposed to adding to it."""
    disk, path = step.at.disk, child(step.root, ".gitignore")
    rules = disk.entry(path)
    return bool(disk.host.kind(path)) and (rules.edited or rules.origin != path)


def without_newly_ignored(step: OnFiles, paths: list[str]) -> list[str]:
    """Leaves out those that .gitignore covers by rules which git hasn't seen yet."""
    disk = step.at.disk
    file = child(step.root, ".gitignore")
    text = disk.entry(file).text if step.git.exists else disk.read(file)
    if not text or "ignored" in step.takes:
        return paths
    from safeshell.world.pathspecs import ignore_matcher  # lazy

    lines = [line.strip() for line in without_mark(text).splitlines() if line.strip() and is_known(line)]
    ignored = [ignore_matcher(line, step.root) for line in lines if not line.startswith(("#", "!"))]
    kept = [ignore_matcher(line[1:], step.root) for line in lines if line.startswith("!")]
    return [path for path in paths if not any(fits(path) for fits in ignored) or any(fits(path) for fits in kept)]
