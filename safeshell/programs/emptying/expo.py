"""Expo: `export` empties its output, and `prebuild` makes the native projects anew."""

from __future__ import annotations

from safeshell.base.options import number
from safeshell.programs import program
from safeshell.programs.documents import table
from safeshell.programs.emptying.emptier import Emptier, Invocation
from safeshell.programs.packages.manifest import enclosing_package
from safeshell.world.effects import Delete

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

EXPORT = Emptier("export", "--output-dir", makes="*", marker="_expo", refuses_cwd=True)
CLEANS_SINCE = 57  # the first version that needs no --clean


@program("expo", "--clean --no-clean -p|--platform= --template= --skip-dependency-update= -h|--help")
def expo(call: Call) -> Effects:
    project = call.operand(1, ".")
    if call.operand(0) == "export":
        yield from Invocation(call, EXPORT).effects()
    elif call.operand(0) == "prebuild" and _cleans(call, project):
        for platform in ("android", "ios"):
            folder = f"{project}/{platform}"
            if call.value("--platform", "all") in ("all", platform) and call.kind(folder):
                yield Delete(folder, recursive=True)


def _cleans(call: Call, project: str) -> bool:
    """A version that we can't tell is taken for a recent one."""
    if call.has("--clean", "--no-clean"):
        return not call.has("--no-clean")
    version = str(table(enclosing_package(call, project).fields().get("dependencies")).get("expo"))
    return number(version.lstrip("~^").partition(".")[0], CLEANS_SINCE) >= CLEANS_SINCE
