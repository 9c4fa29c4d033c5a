"""`eval`, and the other ways to run text as code."""

from __future__ import annotations

from safeshell.base.holes import DOWNLOADED, SOCKET, fill, labels
from safeshell.base.limits import NESTING
from safeshell.languages.interpreter.library import acts, computes
from safeshell.languages.interpreter.values import COMPUTED, vague
from safeshell.world.effects import Code, Unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.arguments import Arguments
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value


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
