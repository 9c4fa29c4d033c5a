"""Running several scripts by one word: a glob, pnpm's `/regex/`, or a task of pnpm-workspace.yaml."""

from __future__ import annotations

from safeshell.base.holes import is_known, unknown
from safeshell.programs.documents import strings, table
from safeshell.programs.globs import fits
from safeshell.programs.packages.pipelines import in_order, tasks_named
from safeshell.programs.packages.workspaces import PNPM_FILE, pnpm_setting
from safeshell.world.effects import Unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.programs.packages.manifest import Package
    from safeshell.programs.packages.pipelines import Task
    from safeshell.programs.packages.workspaces import Workspace
    from safeshell.world.effects import Effects


def run_matching(package: Package, pattern: str, args: Sequence[str]) -> Effects:
    """As in a path, `*` stays between the colons of a name, and `**` crosses them."""
    if package.flaw():
        yield Unread(package.flaw(), "scripts")
    for name in package.scripts():
        if not is_known(pattern) or fits(pattern, name, separator=":"):
            yield from package.run_script(name, args)


def names_by_regex(package: Package, word: str) -> list[str]:
    """The scripts that `/regex/` selects, or all of them if we can't match as JavaScript would."""
    from safeshell.base.regex import compile_posix  # lazy

    names = list(package.scripts())
    regex = compile_posix(word[1:-1], extended=True, text="\n".join(names)) if is_known(word) else None
    return [name for name in names if regex is None or regex.search(name)]


def run_prerequisites(workspace: Workspace, packages: list[Package], word: str, args: Sequence[str]) -> Effects:
    """What a recursive run of pnpm starts besides the script that it was asked for."""
    try:
        declared = table(pnpm_setting(workspace.call, workspace.root.directory, "tasks"))
    except ValueError:
        yield Unread(unknown(f"the tasks of {PNPM_FILE}, which can't be read"), "scripts")
        return
    selected = set(packages)

    def needs(task: Task) -> list[Task]:
        package, name = task
        references = strings(table(declared.get(name)).get("dependsOn"))
        needed = [other for reference in references for other in tasks_named(workspace, package, reference)]
        return [(owner, script) for owner, script in needed if owner in selected]

    is_regex = word.startswith("/")
    wanted = [(one, name) for one in packages for name in (names_by_regex(one, word) if is_regex else [word])]
    asked_for = set(wanted)
    for package, name in in_order(wanted, needs):
        if (package, name) not in asked_for:
            yield from package.run_script(name, args)
