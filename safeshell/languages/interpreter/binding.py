"""Giving values to names and patterns."""

from __future__ import annotations

from safeshell.languages.interpreter.access import set_item
from safeshell.languages.interpreter.calling import call_builtin
from safeshell.languages.interpreter.tree import Attribute, Builtin, Defaulted, DictOf, Index, ListOf, Name, Unmodelled
from safeshell.languages.interpreter.values import UNDEFINED, Absent, either, tested_choices, vague

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.tree import Node, Reach
    from safeshell.languages.interpreter.values import Scope, Value


def bind(machine: Machine, target: Node, value: Value, reach: Reach = "nearest") -> None:
    match target:
        case Name():
            scope = _scope_for(machine, target.name, reach)
            machine.memory.put(scope, target.name, value)
            if machine.watch:
                machine.watch.note_variable(scope, target.name)
        case Defaulted():
            choices = [
                machine.evaluate(target.default) if _is_left_out(machine, one) else one for one in tested_choices(value)
            ]
            bind(machine, target.target, either(choices), reach)
        case ListOf():
            from safeshell.languages.interpreter.unpacking import unpack_list  # circular

            unpack_list(machine, target, value, reach)
        case DictOf():
            from safeshell.languages.interpreter.unpacking import unpack_object  # circular

            unpack_object(machine, target, value, reach)
        case Attribute():
            set_item(machine, machine.evaluate(target.owner), target.name, value)
        case Index():
            set_item(machine, machine.evaluate(target.owner), machine.evaluate(target.key), value)
        case Builtin():  # One that can be assigned to, as awk's `$1`, takes the value as one more argument.
            call_builtin(machine, target.name, [*machine.evaluate_all(target.arguments), value])
        case Unmodelled():
            machine.evaluate(target)
            for part in target.parts:
                bind(machine, part, vague(value), reach)


def _is_left_out(machine: Machine, value: Value) -> bool:
    return value is UNDEFINED or (machine.language == "javascript" and isinstance(value, Absent))


def _scope_for(machine: Machine, name: str, reach: Reach) -> Scope:
    scopes = machine.frame.scopes
    if reach == "block":
        return scopes[-1]
    if reach == "nearest":
        for scope in reversed(scopes):
            if name in scope:
                return scope
        if machine.is_strict:
            return scopes[0]
    return next(scope for scope in reversed(scopes) if scope.kind != "block")
