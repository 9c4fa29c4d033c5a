"""Python. Most one-liners only reshape their input for display, and those need no interpreter loaded.

`reader` compiles the code, and `converter` and `rarer` turn that into the interpreter's tree. `newer` and `respelling`
serve code in a syntax that our own Python doesn't have yet.
"""

from __future__ import annotations

from safeshell.base.holes import ENVIRONMENT, SECRET, is_known, labels
from safeshell.base.paths import normal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

# With only these modules, code reaches nothing beyond its standard streams, unless it goes through one of the doors.
CLOSED_MODULES = set("json sys re math collections itertools datetime statistics string textwrap".split())
DOORS = "open eval exec getattr globals locals vars module breakpoint __ ._ builtins coding".split()


def effects(code: str, call: Call) -> Effects:
    if not only_displays(code, call):
        from safeshell.languages.interpreter import interpret  # lazy
        from safeshell.languages.python.reader import parse  # lazy

        yield from interpret("python", parse, code, call)


def only_displays(code: str, call: Call) -> bool:
    """Whether the code can do nothing but print, nothing uses its output, and it is given no secret."""
    if call.wanted or call.name.startswith("ipython") or not is_known(code) or any(door in code for door in DOORS):
        return False
    if not code.isascii() and any(f"a{char}".isidentifier() for char in set(code) if not char.isascii()):
        return False  # Python takes such letters in a name for plain ones, so they could spell a door.
    if labels("".join([call.stdin or "", *call.args]), SECRET, ENVIRONMENT):
        return False
    statements = code.replace(";", "\n").splitlines()
    modules = {module for statement in statements if "import" in statement for module in _imported(statement)}
    if not modules <= CLOSED_MODULES:
        return False
    script = normal(call.script or "-", call.cwd)
    return not any(call.kind(normal(f"../{module}.py", script)) for module in modules)  # It would be imported instead.


def _imported(statement: str) -> list[str]:
    """The modules that a plain import names. Any other statement gives itself, which is no module."""
    match statement.replace(",", " ").split():
        case ["import", *modules] if modules:
            return modules
        case ["from", module, "import", *_]:
            return [module]
    return [statement]
