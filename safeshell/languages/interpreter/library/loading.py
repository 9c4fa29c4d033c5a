"""More code: imports and `eval`."""

from __future__ import annotations

from safeshell.base.holes import DOWNLOADED, SOCKET, fill, is_known, labels, unknown
from safeshell.base.limits import NESTING
from safeshell.base.paths import normal
from safeshell.languages.interpreter.access import update
from safeshell.languages.interpreter.calling import Frame, call_builtin
from safeshell.languages.interpreter.library import acts, computes
from safeshell.languages.interpreter.values import COMPUTED, Scope, mentions, vague
from safeshell.world.effects import Code, Unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.arguments import Arguments
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value

MODULE_ALIASES = {"fs-extra": "fs", "graceful-fs": "fs", "node-fetch": "fetch", "posix": "os", "fast-glob": "glob"}
MAX_MODULES = 8
MAX_MODULE_SIZE = 40_000


@computes("compile", takes=3, keywords=None)
def compiled(machine: Machine, arguments: Arguments) -> Value:
    return arguments.string(0)


@acts("eval python:exec Function vm.runInThisContext|runInNewContext|runInContext builtins.exec|eval instance_eval")
def evaluate(machine: Machine, arguments: Arguments) -> Value:
    from safeshell.languages.interpreter.library.files import MISSING  # lazy

    code = arguments.text(-1 if arguments.name == "Function" and arguments else 0)
    if labels(code, DOWNLOADED, SOCKET) or (code not in ("", MISSING) and not fill(code, "").strip()):
        machine.emit(Unread(code), code)
    elif len(machine.active) < NESTING:
        machine.steps += len(code)
        tree = machine.parse(code)
        machine.active.append(tree)
        result = machine.evaluate(tree)
        machine.active.pop()
        return result
    return vague(arguments)


@computes("globals", takes=0)
def global_names(machine: Machine, arguments: Arguments) -> Value:
    return machine.frame.scopes[0]


@acts("runpy.run_path")
def run_file(machine: Machine, arguments: Arguments) -> Value:
    machine.emit(Code().of("python", path=machine.located(arguments.text(0))))
    return COMPUTED


@acts("require __import__ import importlib.import_module")
def require(machine: Machine, arguments: Arguments) -> Value:
    name = arguments.text(0).removeprefix("node:")
    if name.startswith(("http://", "https://")):
        machine.emit(Unread(unknown(name, DOWNLOADED)))
    if name.endswith(".json"):
        return call_builtin(machine, "json.loads", [call_builtin(machine, ".read_text", [name])])
    root = name.partition("/")[0]
    return _sibling(machine, name) or machine.foreign(MODULE_ALIASES.get(root, root.lstrip(".")))


def _sibling(machine: Machine, name: str) -> Scope | None:
    """The names that a module next to the code defines, if it is small and may delete or run something."""
    words = []
    if machine.language == "python":
        words = [name.replace(".", "/") + ".py"]
    elif machine.language == "javascript" and name.startswith("."):
        words = [name, name + ".js", name + ".ts"]
    script = machine.located(machine.script or "-")
    paths = [normal(f"../{word}", script) for word in words if is_known(word + machine.cwd)]
    path = next((path for path in paths if machine.call.kind(path) == "file"), "")
    modules = machine.notes.modules
    if path and path not in modules and len(modules) < MAX_MODULES:
        modules[path] = Scope()
        code = machine.call.text(path) or ""
        if len(code) < MAX_MODULE_SIZE and (mentions(code, "rmtree unlink os.remove rmSync .rm(") or "rm -" in code):
            _follow_module(machine, path, code)
    return modules.get(path)


def _follow_module(machine: Machine, path: str, code: str) -> None:
    frame, script = machine.frame, machine.script
    machine.frame = Frame([machine.notes.modules[path]])
    machine.script = path
    machine.is_risky = True
    machine.evaluate(machine.parse(code))
    machine.frame, machine.script = frame, script
    machine.jump = None


@acts("op-import-all")
def import_all(machine: Machine, arguments: Arguments) -> Value:
    module = require(machine, arguments)
    if isinstance(module, Scope):
        update(machine, machine.frame.scopes[0], module)
    machine.notes.star_imports.insert(0, arguments.text(0))
    return None
