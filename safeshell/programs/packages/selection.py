"""Which packages of a workspace a package manager's call acts on."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.paths import normal, parent
from safeshell.programs.packages import CHOOSING, EXEC_VERBS, INSTALL_VERBS, LIFECYCLES, RUN_VERBS, SHORTCUTS
from safeshell.programs.packages.workspaces import (
    EVERYWHERE,
    PNPM_FILE,
    Workspace,
    find_workspace,
    pnpm_setting,
    pnpm_settings,
    workspace_or_package,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.programs.packages.manifest import Package
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

    Subcommand = Callable[[Call, Package, str, list[str]], Effects]  # with the verb and the words after it


def run_in_workspace(call: Call, here: Package, verb: str, rest: list[str], subcommand: Subcommand) -> Effects:
    """Follows `subcommand` in each package that the call is for."""
    workspace = _workspace_of(call, here)
    packages = _installed(call, workspace, here) if verb in INSTALL_VERBS else _chosen_packages(call, workspace, here)
    if call.name == "pnpm" and verb not in LIFECYCLES and verb not in EXEC_VERBS:
        if call.has("--dry-run"):
            return
        script, *args = (rest or [""]) if verb in RUN_VERBS else [SHORTCUTS.get(verb, verb), *rest]
        yield from _prerequisites(workspace, packages, script, args)
        if any(script in package.scripts() for package in packages):  # Then no package takes it for a program.
            packages = [package for package in packages if script in package.scripts() or package.flaw()]
    for package in packages:
        yield from subcommand(call, package, verb, rest)


def _installed(call: Call, workspace: Workspace, here: Package) -> list[Package]:
    """An install is for the whole workspace, or for its root and the members that were chosen."""
    if call.has(*CHOOSING):
        return list(dict.fromkeys([workspace.root, *_chosen_packages(call, workspace, here)]))
    if all(package.directory != here.directory for package in workspace.packages):
        return [here, *workspace.packages] if call.name == "pnpm" else [here]
    is_in_member = here.directory != workspace.root.directory
    return [workspace.root, here] if is_in_member and call.name == "npm" else workspace.packages


def _prerequisites(workspace: Workspace, packages: list[Package], script: str, args: list[str]) -> Effects:
    """The scripts that pnpm's settings have it run before this one. Few workspaces have any."""
    settings = pnpm_settings(workspace.call, workspace.root.directory)
    if "dependsOn" in settings or not is_known(settings):
        from safeshell.programs.packages.batches import run_prerequisites  # lazy

        yield from run_prerequisites(workspace, packages, script, args)


def _workspace_of(call: Call, here: Package) -> Workspace:
    if call.name != "pnpm":
        return workspace_or_package(call, here.directory, ["package.json"])
    workspace = None if call.has("--ignore-workspace") else find_workspace(call, here.directory, [PNPM_FILE])
    patterns = call.values("--workspace-packages")
    if workspace and not patterns:
        return workspace
    return Workspace(call, workspace.root.directory if workspace else here.directory, patterns or EVERYWHERE)


def _chosen_packages(call: Call, workspace: Workspace, here: Package) -> list[Package]:
    """Those that the options for workspaces choose."""
    if call.name == "npm":
        return _chosen_by_npm(call, workspace, here)
    filters = call.values("--filter")
    if call.has("--workspace-root"):
        if not filters:
            return [workspace.root]
        filters = [*filters, "//"]
        here = workspace.root
    everything = workspace.packages if _includes_root(call, workspace) else workspace.members
    if not filters:
        return everything
    from safeshell.programs.packages.filters import select  # lazy

    return select(workspace, filters, [here.directory, call.path(call.value("--prefix", "."))], everything)


def _includes_root(call: Call, workspace: Workspace) -> bool:
    if call.has("--include-workspace-root") or workspace.root.setting("include-workspace-root") == "true":
        return True
    if call.name != "pnpm":
        return False
    directory = workspace.root.directory
    if not workspace.members or call.has("--ignore-workspace") or not call.kind(f"{directory}/{PNPM_FILE}"):
        return True
    try:
        return pnpm_setting(call, directory, "includeWorkspaceRoot") not in (None, "false")
    except ValueError:
        return True


def _chosen_by_npm(call: Call, workspace: Workspace, here: Package) -> list[Package]:
    """Its `-w` takes a member's name, its folder or the folder above. In a member, that one is the default."""
    from safeshell.programs.packages.filters import by_name  # lazy

    root = [workspace.root] if _includes_root(call, workspace) else []
    words = call.values("--filter")
    if not words:
        inside = [member for member in workspace.members if member.directory == here.directory]
        if not call.has("--recursive"):
            return root + inside if inside else [here]
        return root + (inside if inside and not call.has("--prefix") else workspace.members)
    folders = {normal(word, start) for word in words for start in (call.cwd, workspace.root.directory)}
    chosen = {member for member in workspace.members if folders & {member.directory, parent(member.directory)}}
    for word in words:
        chosen.update(by_name(workspace, word, scope_is_optional=not chosen) if is_known(word) else workspace.members)
    return root + [member for member in workspace.members if member in chosen or member.flaw()]
