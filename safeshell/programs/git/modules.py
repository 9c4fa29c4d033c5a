"""What git does to the work trees that go with a repository: its submodules, and linked ones."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.paths import relative, within
from safeshell.base.patterns import matches
from safeshell.host.workspace import submodules
from safeshell.programs.git.invocation import is_true
from safeshell.world.git_effects import HIDDEN, ORDINARY, TRACKED, UNTRACKED, Discard, Switch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.git.invocation import Invocation
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


def selected_modules(call: Call, git: Invocation, pathspecs: list[str]) -> list[str]:
    """The submodules that the pathspecs may select. With none, all."""
    modules = submodules(call.disk.host, git.root)
    if not pathspecs or any(word[:1] == ":" or not is_known(word) for word in pathspecs):
        return modules
    paths = [call.path(word) for word in pathspecs]
    return [module for module in modules if any(within(module, path) or matches(path, module) for path in paths)]


def recorded_commit(git: Invocation, module: str, revision: str) -> str:
    """The commit that a revision, or with "" the index, has for a submodule; or ""."""
    name = f"{revision}:{relative(module, git.root)}"
    return (git.real.ask("rev-parse", "--verify", "--quiet", "--end-of-options", name) or "").strip()


def recursed(call: Call, git: Invocation, pathspecs: list[str], source: str, is_forced: bool, overlay: bool) -> Effects:
    """What a command that brings in `source` does to the submodules, if it has been told to enter them.

    One that the source lacks is emptied, unless the command is an `overlay`.
    """
    modules = selected_modules(call, git, pathspecs)
    for module in modules if modules and _recurses(call, git) else ():
        recorded = recorded_commit(git, module, source)
        if not recorded and not overlay:
            yield Discard(module, module, [], TRACKED if is_forced else [], manner="evict")
            yield Switch(module, "origin/HEAD", detaches=True)
        elif recorded and (is_forced or recorded != recorded_commit(git, module, "HEAD")):
            yield from updated(call, module, recorded, is_forced, nested=True)


def _recurses(call: Call, git: Invocation) -> bool:
    if call.has("--recurse-submodules"):
        return is_true(call.value("--recurse-submodules") or "true")
    return not call.has("--no-recurse-submodules") and git.is_on("submodule.recurse", default=False)


def pulled(call: Call, git: Invocation) -> Effects:
    """A pull that enters the submodules ends with `git submodule update`, whether or not it has moved them."""
    for module in selected_modules(call, git, []) if _recurses(call, git) else ():
        yield from updated(call, module, recorded_commit(git, module, ""), is_forced=False, nested=True)


def updated(call: Call, module: str, commit: str, is_forced: bool, nested: bool) -> Effects:
    """Checks a commit out in a submodule."""
    for tree in [module, *(submodules(call.disk.host, module, nested=True) if nested else [])]:
        if is_forced:
            yield Discard(tree, tree, [], TRACKED)
        yield Switch(tree, commit if tree == module and commit else "origin/HEAD", detaches=True)


def evicted(git: Invocation, tree: str, is_forced: bool) -> Effects:
    """Removes a whole work tree. Without force git refuses one with any work, but it doesn't see all that is there."""
    if not is_forced:
        git.refuses_if(lambda now: now.of(tree).has_work([*TRACKED, "untracked"]))
    takes = TRACKED + UNTRACKED if is_forced else ("edits", "ignored")
    marks = (*ORDINARY, "skipped") if is_forced else HIDDEN
    yield Discard(tree, tree, [], takes, manner="evict", marks=marks, directories=True, repositories=True)
