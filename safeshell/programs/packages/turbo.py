"""turbo: the scripts that its tasks stand for, with those that turbo.json makes them depend on."""

from __future__ import annotations

from safeshell.base.holes import is_known, unknown
from safeshell.base.paths import within
from safeshell.programs import program
from safeshell.programs.documents import read_object, strings, table
from safeshell.programs.packages.pipelines import ROOT, in_order, tasks_named
from safeshell.programs.packages.workspaces import PNPM_FILE, Workspace, workspace_or_package
from safeshell.world.effects import Unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.programs.packages.manifest import Package
    from safeshell.programs.packages.pipelines import Task
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

# The value of an option such as `--force true` is left as an operand, where it names no task.
OPTIONS = """-F|--filter|--scope= --cwd= --root-turbo-json= --only --single-package --affected
    --dry-run|--dry|--graph|--version|-h=? --cache|--cache-workers|--cache-dir|--concurrency|--global-deps=
    --output-logs|--log-order|--log-prefix|--api|--heap|--ui|--login|--team|--token|--trace|--verbosity="""
OWN_VERBS = """bin completion daemon devtools docs generate g gen get-mfe-port hook info link login logout ls prune
    query setup telemetry unlink boundaries scan""".split()
FILES = ("turbo.json", "turbo.jsonc")
INHERITED = "$TURBO_EXTENDS$"  # in a package's list, it keeps the root's entries


@program("turbo", OPTIONS)
def turbo(call: Call) -> Effects:
    names = call.operands[: call.dashes]
    args = call.operands[len(names) :]
    if not names or names[0] in OWN_VERBS or call.has("--dry-run"):
        return
    if names[0] in ("run", "watch"):
        names = names[1:]
    start = call.path(call.value("--cwd", "."))
    workspace = workspace_or_package(call, start, [PNPM_FILE, "package.json"])
    if call.has("--single-package"):
        workspace = Workspace(call, workspace.root.directory, [])
    pipeline = Pipeline(call, workspace)
    packages = _in_scope(call, workspace, start)
    # A package that is named with a task gets the other tasks too.
    packages += [owner for name in names if "#" in name for owner, _ in tasks_named(workspace, workspace.root, name)]
    wanted = [task for name in names for task in pipeline.entry_points(packages, name)]
    tasks = in_order(wanted, pipeline.needs)
    unknowns = pipeline.flaws + [name for name in names if not is_known(name)]
    if unknowns:
        yield Unread(unknowns[0], "tasks")
    given_args = {name.rpartition("#")[2] for name in names}
    for package, name in tasks:
        yield from package.run_script(name, args if name in given_args else [])


def _in_scope(call: Call, workspace: Workspace, start: str) -> list[Package]:
    """Without a filter, a call from below the root is for the package there, or for those further down."""
    around = [member for member in workspace.members if within(start, member.directory)]
    if filters := call.values("--filter"):
        from safeshell.programs.packages.filters import select  # lazy

        return select(workspace, filters, [start, workspace.root.directory], workspace.packages)
    if around and start != workspace.root.directory:
        return [max(around, key=lambda member: len(member.directory))]
    return [package for package in workspace.packages if within(package.directory, start)] or workspace.packages


class Pipeline:
    """The tasks of the root's turbo.json, and what the packages' own files change in them."""

    def __init__(self, call: Call, workspace: Workspace) -> None:
        self.call = call
        self.workspace = workspace
        self.flaws: list[str] = []  # a hole for each file that can't be read
        self._files: dict[Package, dict[str, object] | None] = {}

    def entry_points(self, packages: list[Package], name: str) -> list[Task]:
        if "#" in name:
            return tasks_named(self.workspace, self.workspace.root, name)
        if not self.workspace.members:
            return [(self.workspace.root, name)]
        if self._file(self.workspace.root) is None:  # With nothing to go by, any member may have the task.
            return [(package, name) for package in packages if package is not self.workspace.root]
        return [(package, name) for package in packages if self._definitions(package, name)]

    def needs(self, task: Task) -> list[Task]:
        package, name = task
        references = []
        for key in ("with",) if self.call.has("--only") else ("dependsOn", "with"):
            listed: list[str] = []
            for definition in self._definitions(package, name):
                if key in definition:
                    own = strings(definition[key])
                    listed = listed + own if INHERITED in own else own
            references += listed
        return [needed for reference in references for needed in tasks_named(self.workspace, package, reference)]

    def _definitions(self, package: Package, name: str) -> list[dict[str, object]]:
        """A task's entries, from the root's to the package's own."""
        root = self.workspace.root
        shared = self._tasks(root)
        if package is root:
            keys = [f"{ROOT}#{name}"] if self.workspace.members else [name, f"{ROOT}#{name}"]
        else:
            keys = [f"{package.name()}#{name}", name]
        found = [shared[key] for key in keys if key in shared][:1]
        found += [self._tasks(other)[name] for other in self._extended(package) if name in self._tasks(other)]
        return [table(definition) for definition in found]

    def _extended(self, package: Package) -> list[Package]:
        """The members whose files a package's file builds on, and then the package."""
        chain = [] if package is self.workspace.root else [package]
        for current in chain:
            names = reversed(strings(table(self._file(current)).get("extends")))
            chain += [other for name in names for other in self.workspace.named(name) if other not in chain]
        return chain[::-1]

    def _tasks(self, package: Package) -> dict[str, object]:
        fields = table(self._file(package))
        return table(fields.get("tasks", fields.get("pipeline")))  # the key until version 2

    def _file(self, package: Package) -> dict[str, object] | None:
        if package not in self._files:
            self._files[package] = self._read(package)
        return self._files[package]

    def _read(self, package: Package) -> dict[str, object] | None:
        paths = [f"{package.directory}/{name}" for name in FILES]
        if package is self.workspace.root:
            other = self.call.value("--root-turbo-json") or self.call.environment().get("TURBO_ROOT_TURBO_JSON")
            paths = [other] if other else paths
        for path in filter(self.call.kind, paths):
            try:
                return read_object(self.call.text(path) or "")
            except ValueError:
                self.flaws.append(unknown(f"{path.rpartition('/')[2]}, which can't be read"))
        return None
