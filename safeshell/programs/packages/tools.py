"""The tools around the package managers: npx, runners of several scripts, and project generators."""

from __future__ import annotations

from safeshell.programs import program
from safeshell.world.effects import Code, Delete, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

# Packages whose program is not their name less `-cli`.
PROGRAM_OF = {"aws-cdk": "cdk", "firebase-tools": "firebase", "redis-cli": "redis-cli", "claude-code": "claude"}


@program("npx pnpx bunx", "-p|--package= -c|--call|--shell-mode= --registry= --cache= --prefix= -w=", "ordered")
def npx(call: Call) -> Effects:
    if call.has("--call"):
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
    if scope and name == "cli":
        return scope
    return PROGRAM_OF.get(name, name.removesuffix("-cli"))


@program("npm-run-all run-s run-p turbo lerna", "--filter|-F|--scope= --concurrency= --max-parallel= --ignore-scripts")
def run_all(call: Call) -> Effects:
    from safeshell.programs.packages.manifest import enclosing_package  # lazy
    from safeshell.programs.packages.workspaces import members  # lazy

    root = enclosing_package(call)
    packages = members(root, call.values("--filter")) if call.name in ("turbo", "lerna") else [root]
    for package in packages:
        for task in call.operands[: call.dashes]:
            pattern, *args = task.split() or [""]
            for name in package.scripts():
                if _names_script(pattern, name):
                    yield from package.run_script(name, args)


def _names_script(pattern: str, name: str) -> bool:
    """As in a path, `*` stays between the colons of a name, and `**` crosses them."""
    from safeshell.base.patterns import matches  # lazy

    return matches(pattern, name) and ("**" in pattern or name.count(":") == pattern.count(":"))


@program("create-vite create-vue create-rsbuild", "-t|--template= --overwrite|--force|--override")
def scaffold(call: Call) -> Effects:
    """With leave to overwrite, these empty the folder, all but its repository."""
    if call.operands and any(value not in ("no", "ignore") for value in call.values("--overwrite")):
        target = call.operand(0)
        for name in sorted(call.disk.entries(call.path(target))):
            if name != ".git":
                yield Delete(f"{target}/{name}", recursive=True)
