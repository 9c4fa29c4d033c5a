"""The packages of a workspace, and how they depend on each other."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.paths import lineage, normal
from safeshell.programs.documents import read_object, strings, table
from safeshell.programs.globs import fits, folders
from safeshell.programs.packages.manifest import Package, enclosing_package

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from safeshell.world.call import Call

PNPM_FILE = "pnpm-workspace.yaml"
EVERYWHERE = ["**"]  # also stands in for a list that we can't read
DEPENDENCY_FIELDS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
SKIP_HIDDEN_FOLDERS = ("npm", "npx", "pnpm", "pn")


class Workspace:
    def __init__(self, call: Call, directory: str, patterns: Sequence[str]) -> None:
        self.call = call
        self.root = Package(call, directory)
        self.patterns = patterns
        candidates = [Package(call, folder) for folder in self._folders() if folder != directory]
        self.members = [member for member in candidates if member.may_exist()]
        self.packages = [self.root, *self.members]
        self._by_name: dict[str, list[Package]] = {}
        self._by_directory = {package.directory: package for package in self.packages}

    def _folders(self) -> list[str]:
        root = self.root.directory
        dots = self.call.name not in SKIP_HIDDEN_FOLDERS
        patterns = list(self.patterns) if is_known("".join(self.patterns)) else EVERYWHERE
        if self.call.name != "npm":  # Only there can a later pattern bring back what an earlier one left out.
            patterns = sorted(patterns, key=lambda pattern: pattern.startswith("!"))
        found: dict[str, None] = {}
        for pattern in patterns:
            if pattern.startswith("!"):
                unwanted = normal(pattern[1:]) + "/package.json"
                found = {path: None for path in found if not fits(unwanted, f"{path.removeprefix(root)}/package.json")}
            else:
                found |= dict.fromkeys(folders(self.call.disk, pattern, root, dots))
        return list(found)

    def named(self, name: str) -> list[Package]:
        if not self._by_name:
            for package in self.packages:
                self._by_name.setdefault(package.name(), []).append(package)
        return self._by_name.get(name, [])

    def dependencies(self, package: Package, surely: bool = False) -> list[Package]:
        """The members that a package uses. A plain version may mean a member or a download, so it isn't sure."""
        fields = package.fields()
        found = []
        skips_development = surely and any(word.startswith("--filter-prod") for word in self.call.args)
        for field in DEPENDENCY_FIELDS[:1] if skips_development else DEPENDENCY_FIELDS:
            for name, version in table(fields.get(field)).items():
                protocol, _, target = str(version).partition(":")
                if protocol == "workspace" or not surely:
                    found += self._linked(package, name, target)
        return found

    def _linked(self, package: Package, name: str, target: str) -> list[Package]:
        """A dependency may be a member under another name, as in `workspace:other@*` or `link:../other`."""
        if target.startswith("."):
            member = self._by_directory.get(normal(target, package.directory))
            return [member] if member else []
        return self.named(target.rpartition("@")[0] or name)


def reachable(start: Iterable[Package], neighbours: Callable[[Package], Iterable[Package]]) -> set[Package]:
    """The packages that are one step or more away."""
    found: set[Package] = set()
    pending = list(start)
    while pending:
        new = set(neighbours(pending.pop())) - found
        found |= new
        pending += new
    return found


def pnpm_settings(call: Call, directory: str) -> str:
    path = f"{directory}/{PNPM_FILE}"
    return (call.text(path) or "") if call.kind(path) else ""


def pnpm_setting(call: Call, directory: str, key: str) -> object:
    """A key of pnpm-workspace.yaml, or None. Raises ValueError if it can't be read."""
    text = pnpm_settings(call, directory)
    if key not in text and is_known(text):
        return None
    from safeshell.programs.documents.yaml import read_yaml  # lazy

    return table(read_yaml(text)).get(key)


def find_workspace(call: Call, start: str, files: Sequence[str]) -> Workspace | None:
    """The nearest workspace that one of these files declares. In one folder, the lists of several add up."""
    for directory in lineage(call.path(start)):
        lists = [_declared(call, directory, name) for name in files if call.kind(f"{directory}/{name}")]
        if any(patterns is not None for patterns in lists):
            return Workspace(call, directory, [pattern for patterns in lists for pattern in patterns or ()])
    return None


def workspace_or_package(call: Call, start: str, files: Sequence[str]) -> Workspace:
    return find_workspace(call, start, files) or Workspace(call, enclosing_package(call, start).directory, [])


def _declared(call: Call, directory: str, name: str) -> list[str] | None:
    """The patterns that a file lists, or None if it declares no workspace."""
    try:
        if name == PNPM_FILE:
            listed = pnpm_setting(call, directory, "packages") or []
        else:
            key = "workspaces" if name == "package.json" else "packages"
            listed = read_object(call.text(f"{directory}/{name}") or "").get(key)
    except ValueError:
        return EVERYWHERE
    if isinstance(listed, dict):
        listed = listed.get("packages", [])
    if listed is None:
        return None
    return strings(listed) if isinstance(listed, list) and listed == strings(listed) else EVERYWHERE
