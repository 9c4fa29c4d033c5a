"""Imports. What is not one of the project's own modules is foreign."""

from __future__ import annotations

import sys

from safeshell.base.holes import DOWNLOADED, is_known, unknown
from safeshell.base.paths import child, normal
from safeshell.languages.interpreter.access import get_attribute, update
from safeshell.languages.interpreter.calling import call_builtin
from safeshell.languages.interpreter.library import acts, attribute_of
from safeshell.languages.interpreter.values import Scope, candidates
from safeshell.world.effects import Unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.arguments import Arguments
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value

MODULE_ALIASES = {"fs-extra": "fs", "graceful-fs": "fs", "node-fetch": "fetch", "posix": "os", "fast-glob": "glob"}
MAX_FOLDERS = 8  # of `sys.path`


@attribute_of("sys.path")
def import_path(machine: Machine, arguments: Arguments) -> Value:
    return machine.notes.import_path


@acts("require __import__ import importlib.import_module")
def require(machine: Machine, arguments: Arguments) -> Value:
    name = arguments.text(0).removeprefix("node:")
    if name.startswith(("http://", "https://")):
        machine.emit(Unread(unknown(name, DOWNLOADED)))
    if name.endswith(".json") and machine.language != "python":
        return call_builtin(machine, "json.loads", [call_builtin(machine, ".read_text", [name])])
    root = name.partition("/")[0]
    return _own_module(machine, name) or machine.foreign(MODULE_ALIASES.get(root, root.lstrip(".")))


@acts("op-import-from")
def import_from(machine: Machine, arguments: Arguments) -> Value:
    """The name may be that of a module in the package."""
    package, name = arguments.text(0), arguments.text(1)
    module = require(machine, arguments)
    is_defined = isinstance(module, Scope) and name in module
    dotted = package + name if package.endswith(".") else f"{package}.{name}"
    inner = None if is_defined else _own_module(machine, dotted)
    return inner or get_attribute(machine, module, name)


@acts("op-import-all")
def import_all(machine: Machine, arguments: Arguments) -> Value:
    module = require(machine, arguments)
    if isinstance(module, Scope):
        update(machine, machine.frame.scopes[0], module)
    machine.notes.star_imports.insert(0, arguments.text(0))
    return None


@acts("op-default")
def default_export(machine: Machine, arguments: Arguments) -> Value:
    module = arguments.get(0)
    return module.get("default", module) if isinstance(module, Scope) else module


def _own_module(machine: Machine, name: str) -> Value:
    """None unless it is the project's own, and we have followed it."""
    beside = normal("..", normal(machine.script or "-", machine.call.cwd))
    if not is_known(name + beside):
        return None
    if machine.language == "javascript" and name.startswith((".", "/")):
        from safeshell.languages.interpreter.modules import javascript_module  # lazy

        return javascript_module(machine, normal(name, beside))
    if machine.language != "python":
        return None
    dotted = name.lstrip(".")
    levels = len(name) - len(dotted)
    top = dotted.partition(".")[0]
    if levels or top in sys.stdlib_module_names:  # Only a module beside the code takes a standard one's place.
        folders = [normal("../" * (levels - 1) + ".", beside)]
    else:
        folders = _search_path(machine, beside)
    for folder in folders:
        if machine.call.kind(child(folder, top + ".py")) or machine.call.kind(child(folder, top)) == "dir":
            from safeshell.languages.interpreter.modules import python_module  # lazy

            if module := python_module(machine, folder, dotted):
                return module
    return None


def _search_path(machine: Machine, beside: str) -> list[str]:
    """A project that is installed for development is found in its root or in `src`."""
    call = machine.call
    added = [folder for folder in candidates(machine.notes.import_path[:MAX_FOLDERS]) if isinstance(folder, str)]
    folders = [*added, beside, *call.assigned().get("PYTHONPATH", "").split(":"), ".", "src"]
    return list(dict.fromkeys([normal(folder or ".", call.cwd) for folder in folders if is_known(folder)]))
