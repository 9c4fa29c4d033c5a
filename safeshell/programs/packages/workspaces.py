"""The packages of a workspace."""

from __future__ import annotations

from safeshell.base.patterns import matches
from safeshell.programs.packages.manifest import Package


def members(root: Package, filters: list[str]) -> list[Package]:
    """The packages that the filters name, or with no filter all of them."""
    call = root.call
    wanted = [pattern.strip("./^") for pattern in filters]  # `...` and `^` add a package's relatives, which we don't.
    found = []
    for pattern in _member_patterns(root):
        for path in call.disk.glob(pattern.replace("**", "*"), root.directory):
            package = Package(call, f"{root.directory}/{path}")
            name = str(package.fields().get("name"))
            spellings = (name, name.rpartition("/")[2], path.strip("./"))  # with its scope, without, and by its folder
            if not wanted or any(matches(one, spelling) for one in wanted for spelling in spellings):
                found.append(package)
    return found


def _member_patterns(root: Package) -> list[str]:
    listed = root.fields().get("workspaces")
    if isinstance(listed, dict):
        listed = listed.get("packages")
    if isinstance(listed, list):
        return [str(pattern) for pattern in listed]
    lines = [line.strip() for line in root.call.lines(f"{root.directory}/pnpm-workspace.yaml")]
    return [line.strip("- '\"") for line in lines if line.startswith("-")]
