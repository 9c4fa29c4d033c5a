"""The tools around the package managers: npx, and runners of several scripts."""

from __future__ import annotations

from safeshell.base.holes import unknown
from safeshell.programs import program
from safeshell.world.effects import Code, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

# Packages whose program is not their name less `-cli`.
PROGRAM_OF = {"aws-cdk": "cdk", "firebase-tools": "firebase", "redis-cli": "redis-cli", "claude-code": "claude"}
NPX = """-p|--package= -c|--call|--shell-mode= --registry= --cache= --prefix= --loglevel= --userconfig=
    -w|--workspace= --workspaces|--ws|-ws"""
LERNA = """--scope= --ignore= --include-dependencies|--include-filtered-dependencies --since=?
    --include-dependents|--include-filtered-dependents --concurrency|--loglevel|--npm-client|--profile-location="""
LERNA_FILES = ("lerna.json", "package.json", "pnpm-workspace.yaml")


@program("npx pnpx pnx bunx", NPX, "ordered")
def npx(call: Call) -> Effects:
    if call.name == "npx" and call.has("--workspace", "--workspaces"):
        options = [f"--workspace={name}" for name in call.values("--workspace")] or ["--workspaces"]
        options += [f"--call={script}" for script in call.values("--call")]
        yield Run(["npm", "exec", *options, "--", *call.operands]).as_last()
    elif call.has("--call"):
        yield Code().of("shell", " ".join([call.value("--call"), *call.operands])).as_last()
    elif call.operands:
        package, *args = call.operands
        yield Run([_program_of(package), *args]).as_last()


def _program_of(package: str) -> str:
    """The program that a package such as `@railway/cli@3` or `netlify-cli` installs. A path stays as it is."""
    if package.startswith((".", "/")):
        return package
    unversioned = package.removeprefix("@").partition("@")[0]
    scope, _, name = unversioned.rpartition("/")
    if scope and name in ("cli", "test"):  # as `@playwright/test`
        return scope
    return PROGRAM_OF.get(name, name.removesuffix("-cli"))


@program("npm-run-all npm-run-all2 run-s run-p", "--max-parallel= --npm-path=")
def run_all(call: Call) -> Effects:
    from safeshell.programs.packages.batches import run_matching  # lazy
    from safeshell.programs.packages.manifest import enclosing_package  # lazy

    tasks = call.operands[: call.dashes]
    for task in tasks:
        pattern, *args = _task_words(task, call.operands[len(tasks) :]) or [""]
        if "--" in args:
            args.remove("--")
        yield from run_matching(enclosing_package(call), pattern, args)


def _task_words(task: str, given: list[str]) -> list[str]:
    """A task's words, with the call's arguments in place of `{1}`, `{1:-default}`, `{@}` and `{*}`."""
    if task.split() == [task]:
        return [task]
    import re  # lazy
    import shlex  # lazy

    def argument(placeholder: re.Match[str]) -> str:
        which, default = placeholder.groups("")
        if which == "*":
            return shlex.quote(" ".join(given))
        return shlex.join(given if which == "@" else given[int(which) - 1 : int(which)]) or default

    filled = re.sub(r"\{([@*]|\d{1,9})(?::[-=]([^{}]*))?\}", argument, task)
    try:
        return shlex.split(filled)
    except ValueError:
        return [*filled.split()[:1], unknown("a task's arguments")]


@program("lerna", LERNA)
def lerna(call: Call) -> Effects:
    verb, *words = call.operands or [""]
    if verb not in ("run", "exec") or not words:
        return
    from safeshell.programs.globs import alternatives  # lazy
    from safeshell.programs.packages.filters import select  # lazy
    from safeshell.programs.packages.workspaces import Workspace, workspace_or_package  # lazy

    workspace = workspace_or_package(call, ".", LERNA_FILES)
    if not workspace.patterns:
        workspace = Workspace(call, workspace.root.directory, ["packages/*"])
    before = "..." if call.has("--include-dependents") else ""
    after = "..." if call.has("--include-dependencies") else ""
    scopes = [name for scope in call.values("--scope") for name in alternatives(scope)]
    filters = [scope if scope.startswith("!") else before + scope + after for scope in scopes]
    if not before and not after:  # Relatives are added even if they are ignored.
        filters += [f"!{name}" for ignored in call.values("--ignore") for name in alternatives(ignored)]
    for package in select(workspace, filters, [call.cwd], workspace.members):
        if package is workspace.root:
            continue
        if verb == "exec":
            variables = {"LERNA_PACKAGE_NAME": package.name(), "LERNA_ROOT_PATH": workspace.root.directory}
            yield Code(cwd=package.directory, env=variables).of("shell", " ".join(words))
        else:
            for name in words[0].split(","):
                yield from package.run_script(name, words[1:])
