"""Giving values to names, patterns and parameters."""

from __future__ import annotations

from safeshell.languages.interpreter.access import get_attribute, get_item, item_at, set_item
from safeshell.languages.interpreter.calling import call_builtin
from safeshell.languages.interpreter.tree import (
    Attribute,
    Builtin,
    Constant,
    Defaulted,
    DictOf,
    Index,
    ListOf,
    Name,
    Spread,
    Unmodelled,
)
from safeshell.languages.interpreter.values import (
    UNDEFINED,
    Absent,
    Unplaced,
    choices_of,
    either,
    is_placed,
    items_of,
    text_of,
    vague,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.arguments import Arguments
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.tree import Node, Reach
    from safeshell.languages.interpreter.values import Function, Scope, Value


def bind(machine: Machine, target: Node, value: Value, reach: Reach = "nearest") -> None:
    match target:
        case Name():
            scope = _scope_for(machine, target.name, reach)
            machine.memory.will_change(scope)
            scope[target.name] = value
        case Defaulted():
            choices = [
                machine.evaluate(target.default) if _is_left_out(machine, one) else one for one in choices_of(value)
            ]
            bind(machine, target.target, either(choices), reach)
        case ListOf():
            _unpack_list(machine, target, value, reach)
        case DictOf():
            _unpack_object(machine, target, value, reach)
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


def _unpack_list(machine: Machine, target: ListOf, value: Value, reach: Reach) -> None:
    lists = [items_of(one) for one in choices_of(value)]
    count = len(target.items)
    is_after_rest = False
    for index, inner in enumerate(target.items):
        if isinstance(inner, Spread):
            rests: list[Value] = [_middle(items, index, count - index - 1) for items in lists]
            bind(machine, inner.inner, either(rests), reach)
            is_after_rest = True
        else:
            place = index - count if is_after_rest else index
            bind(machine, inner, either([item_at(items, place) for items in lists]), reach)


def _middle(items: list[Value], before: int, after: int) -> list[Value]:
    """The items without so many at the start and at the end."""
    end = len(items) - after
    if is_placed(items[:before]) and is_placed(items[end:]):
        return items[before:end]
    return [Unplaced(item) for item in items]


def _unpack_object(machine: Machine, target: DictOf, value: Value, reach: Reach) -> None:
    taken: list[str] = []
    for entry in target.entries:
        if entry.key is None:
            rest = {key: one for key, one in value.items() if key not in taken} if type(value) is dict else value
            bind(machine, entry.value, rest, reach)
            continue
        key = machine.evaluate(entry.key)
        taken.append(text_of(key))
        is_plain = isinstance(entry.key, Constant)
        found = get_attribute(machine, value, text_of(key)) if is_plain else get_item(machine, value, key)
        bind(machine, entry.value, found, reach)


def bind_parameters(machine: Machine, function: Function, arguments: Arguments) -> None:
    values = list(arguments)
    named = dict(arguments.named)
    unknown_keywords = [value for key, value in named.items() if not key.isidentifier()]
    place = 0
    for parameter in function.parameters:
        target = parameter.target if isinstance(parameter, Defaulted) else parameter
        if isinstance(target, Spread):
            bind(machine, target.inner, _middle(values, place, 0), "function")
            values = []
        elif isinstance(target, Name) and target.name in named:
            bind(machine, parameter, named.pop(target.name), "function")
        else:
            value = item_at(values, place)
            may_be_left_out = isinstance(parameter, Defaulted) and not is_placed(values[: place + 1])
            if may_be_left_out:
                value = either([value, UNDEFINED])
            elif value is UNDEFINED and unknown_keywords:
                value = either([value, vague(unknown_keywords)])
            bind(machine, parameter, value, "function")
            place += 1
    if function.definition.more_keywords:
        bind(machine, Name(function.definition.more_keywords), named, "function")
