"""Scripts that bring others with them, by the `dependsOn` of turbo.json or of pnpm-workspace.yaml."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from safeshell.programs.packages.manifest import Package
    from safeshell.programs.packages.workspaces import Workspace

    Task = tuple[Package, str]  # a package, and the name of a script that it may have

ROOT = "//"


def tasks_named(workspace: Workspace, package: Package, reference: str) -> list[Task]:
    """What `task`, `^task`, `package#task` or `//#task` means in a package."""
    owner, is_qualified, name = reference.rpartition("#")
    if is_qualified:
        return [(other, name) for other in ([workspace.root] if owner == ROOT else workspace.named(owner))]
    if name.startswith("^"):
        return [(other, name[1:]) for other in workspace.dependencies(package)]
    return [(package, name)]


def in_order(wanted: Sequence[Task], needs: Callable[[Task], Sequence[Task]]) -> list[Task]:
    """The tasks and all that they need, each once and after what it needs."""
    ordered: dict[Task, None] = {}
    seen = set()
    pending = list(reversed(wanted))
    while pending:
        task = pending[-1]
        if task in seen:
            ordered[pending.pop()] = None
        else:
            seen.add(task)
            pending += [needed for needed in needs(task) if needed not in seen]
    return list(ordered)
