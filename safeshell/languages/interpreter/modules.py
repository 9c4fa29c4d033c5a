"""The project's own modules, which are followed when the code imports them."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.paths import child
from safeshell.languages.interpreter.calling import Frame
from safeshell.languages.interpreter.machine import RISKS
from safeshell.languages.interpreter.values import Scope, mentions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value

MAX_MODULES = 16
MAX_SIZE = 40_000  # characters
SMALL = 2_000  # A module this short is followed whatever it says: it may pass a call on, or hold settings.
LOSSES = """rmtree unlink os.remove rmSync .rm( rimraf subprocess os.system child_process drop_ dropDatabase flushall
    flushdb delete_ deleteMany .delete( truncate( write_text writeFile 'w' "w" shutil.move"""
SQL_LOSSES = (
    "drop table", "drop schema", "drop database", "drop column", "delete from", "truncate ", "or replace table",
    "merge into", "insert overwrite", '"update ', "'update ",
)  # fmt: skip
JAVASCRIPT_ENDINGS = ("", ".js", ".ts", ".cjs", ".mjs", "/index.js", "/index.ts")


def python_module(machine: Machine, folder: str, dotted: str) -> Value:
    """Follows each package on the way to the module, and makes the module a member of its package."""
    paths = [folder]
    for name in filter(None, dotted.split(".")):
        paths.append(child(paths[-1], name))
    package: Value = None
    for path in paths[1:] or paths:
        files = [file for file in (path + "/__init__.py", path + ".py") if machine.call.kind(file) == "file"]
        module = _module(machine, files[0]) if files else machine.notes.modules.setdefault(path, Scope())
        if isinstance(package, Scope):
            name = path.rpartition("/")[2]
            if module and name not in package:
                package[name] = module
        package = module
    return package


def javascript_module(machine: Machine, path: str) -> Value:
    files = [path + ending for ending in JAVASCRIPT_ENDINGS]
    if path.endswith(".js"):  # TypeScript names a module by what it is compiled to.
        files.append(path.removesuffix(".js") + ".ts")
    file = next((file for file in files if machine.call.kind(file) == "file"), "")
    return _module(machine, file) if file else None


def _module(machine: Machine, path: str) -> Value:
    """What importing the file gives. It is empty if the file isn't worth following."""
    modules = machine.notes.modules
    if path not in modules:
        names = modules[path] = Scope()
        machine.memory.note_new(names)
        has_room = machine.notes.followed_modules < MAX_MODULES
        code = machine.call.text(path) if has_room else None
        if code and is_known(code) and len(code) < MAX_SIZE and _may_matter(machine, code):
            modules[path] = _follow(machine, path, code, names)
    return modules[path]


def _may_matter(machine: Machine, code: str) -> bool:
    if len(code) < SMALL or mentions(code, LOSSES):
        return True
    lowered = code.lower()
    return any(statement in lowered for statement in SQL_LOSSES) or (machine.is_risky and not machine.is_imported)


def _follow(machine: Machine, path: str, code: str, names: Scope) -> Value:
    exports: dict[str, Value] = {}
    holder: dict[str, Value] = {"exports": exports}
    if machine.language == "javascript":
        machine.memory.note_new(exports)
        machine.memory.note_new(holder)
        names.update(module=holder, exports=exports)
    frame, script = machine.frame, machine.script
    machine.frame = Frame([names])
    machine.script = path
    machine.is_risky = machine.is_risky or mentions(code, RISKS)
    machine.notes.followed_modules += 1
    machine.evaluate(machine.parse(code))
    machine.frame, machine.script = frame, script
    machine.jump = None
    return holder.get("exports") or names
