"""Which packages the values of `--filter` select, as in pnpm, turbo and bun."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.paths import normal
from safeshell.base.patterns import escape, matches
from safeshell.programs.globs import alternatives, fits
from safeshell.programs.packages.workspaces import reachable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.programs.packages.manifest import Package
    from safeshell.programs.packages.workspaces import Workspace

RELATIVES = "..."


class Filter:
    """`[!][...[^]][NAME][{FOLDER}][[REF]][[^]...]`, or with a path that starts with a dot for the name and folder."""

    def __init__(self, text: str, tool: str) -> None:
        text = text.removeprefix("=")  # as in `-F=web`
        self.excludes = text.startswith("!")
        text = text.removeprefix("!")
        self.dependents = text.startswith(RELATIVES)
        self.dependencies = text.endswith(RELATIVES)
        text = text.removeprefix(RELATIVES).removesuffix(RELATIVES)
        self.only_relatives = text.startswith("^") or text.endswith("^")
        text, bracket, _ = text.strip("^").partition("[")
        self.is_exact = is_known(text) and not bracket  # We don't ask git what has changed since a ref.
        if text.endswith(RELATIVES):  # turbo's `NAME...[REF]`
            text = text.removesuffix(RELATIVES)
        self.name = self.folder = ""
        if text.startswith("."):
            self.folder = text + "*" if bracket else text  # The bracket may be part of the glob.
            if tool == "pnpm":  # It ignores the marks for relatives around a bare path.
                self.dependents = self.dependencies = self.only_relatives = False
        elif is_known(text):
            self.name, _, folder = text.partition("{")
            self.folder = folder.removesuffix("}")


def select(
    workspace: Workspace, texts: Sequence[str], starts: list[str], unfiltered: Sequence[Package]
) -> list[Package]:
    """Every package that may be selected. Lone exclusions are taken from `unfiltered`.

    Tools and their versions differ on where a filter's path starts, so it may be any of `starts`.
    """
    chosen = {package for start in set(starts) for package in _select_from(workspace, texts, start, unfiltered)}
    return [package for package in workspace.packages if package in chosen]


def _select_from(workspace: Workspace, texts: Sequence[str], start: str, unfiltered: Sequence[Package]) -> set[Package]:
    filters = [Filter(text, workspace.call.name) for text in texts]
    if workspace.call.name != "pnpm":  # Only there can a later filter bring back what an earlier one left out.
        filters.sort(key=lambda one: one.excludes)
    chosen: set[Package] = set()
    if all(one.excludes for one in filters):
        chosen.update(unfiltered)
    elif filters[0].excludes:
        chosen.update(workspace.packages)
    for one in filters:
        if not one.excludes:
            chosen |= _selected(workspace, one, start)
        elif one.is_exact:
            chosen -= _selected(workspace, one, start)
    return chosen


def by_name(workspace: Workspace, pattern: str, scope_is_optional: bool = True) -> list[Package]:
    """The packages whose names fit. If there is none, the name may be missing its scope."""
    if not is_known(pattern):
        return workspace.packages
    patterns = alternatives(pattern)
    found = [package for package in workspace.packages if any(matches(one, package.name()) for one in patterns)]
    if not found and scope_is_optional and "/" not in pattern:
        return by_name(workspace, f"@*/{pattern}")
    return found


def _selected(workspace: Workspace, one: Filter, start: str) -> set[Package]:
    named = _named(workspace, one, start)
    found = set() if one.only_relatives else set(named)

    def dependencies(package: Package) -> list[Package]:
        return workspace.dependencies(package, surely=one.excludes)

    dependents: set[Package] = set()
    if one.dependents:
        users: dict[Package, list[Package]] = {}
        for package in workspace.packages:
            for used in dependencies(package):
                users.setdefault(used, []).append(package)
        dependents = reachable(named, lambda package: users.get(package, []))
    if one.dependencies:
        found |= reachable([*named, *dependents], dependencies)
    return found | dependents


def _named(workspace: Workspace, one: Filter, start: str) -> list[Package]:
    found = workspace.packages
    if one.name == "//":  # turbo's name for the root
        found = [workspace.root]
    elif one.name:
        found = by_name(workspace, one.name, scope_is_optional=not one.excludes or workspace.call.name == "pnpm")
        if one.excludes and len(found) > 1 and "*" not in one.name:  # Several scopes have it, so it names none.
            found = []
    if one.folder and is_known(one.folder):
        pattern = normal(one.folder, escape(start))
        found = [package for package in found if fits(pattern, package.directory)]
    if not one.excludes:  # A package that we can't read may have any name.
        found = found + [package for package in workspace.packages if package.flaw() and not one.folder]
    return found
