"""Changing lists, sets and dicts in place."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.languages.interpreter.access import get_entry, item_at, key_of, set_entry, update
from safeshell.languages.interpreter.arguments import Arguments
from safeshell.languages.interpreter.library import changes
from safeshell.languages.interpreter.library.comparisons import equals
from safeshell.languages.interpreter.library.containers import Members, add_members, in_order
from safeshell.languages.interpreter.values import (
    NUMBER,
    UNDEFINED,
    Environment,
    UnmodelledError,
    Unplaced,
    candidates,
    either,
    is_placed,
    items_of,
    shuffled,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value


def _list_to_change(machine: Machine, arguments: Arguments) -> list[Value]:
    items = arguments.sequence(0)
    machine.memory.will_change(items)
    return items


def _result(machine: Machine, owner: Value) -> Value:
    """What a method gives that has changed its object."""
    return None if machine.language == "python" else owner


@changes(".append|push push <<", takes=None)
def append(machine: Machine, arguments: Arguments) -> Value:
    items = _list_to_change(machine, arguments)
    items += arguments[1:]
    return NUMBER if arguments.name == "push" else _result(machine, items)


@changes(".extend", takes=2)
def extend(machine: Machine, arguments: Arguments) -> Value:
    _list_to_change(machine, arguments).extend(items_of(arguments.get(1)))
    return None


@changes(".add", takes=2)
def add(machine: Machine, arguments: Arguments) -> Value:
    members = _list_to_change(machine, arguments)
    add_members(members, [arguments.get(1)])
    return _result(machine, members)


@changes(".unshift", takes=None)
def prepend(machine: Machine, arguments: Arguments) -> Value:
    _list_to_change(machine, arguments)[:0] = arguments[1:]
    return NUMBER


@changes("python:.insert", takes=3)
def insert(machine: Machine, arguments: Arguments) -> Value:
    items, index = _list_to_change(machine, arguments), arguments.get(1)
    if isinstance(index, int) and (index == 0 or is_placed(items)):
        items.insert(index, arguments.get(2))
    else:
        items[:] = shuffled([*items, arguments.get(2)])
    return None


@changes("[:]=", takes=5)
def assign_slice(machine: Machine, arguments: Arguments) -> Value:
    items = _list_to_change(machine, arguments)
    *bounds, new = arguments
    if all(bound is None for bound in bounds[1:]):
        items[:] = items_of(new)
    else:
        items[:] = [Unplaced(item) for item in items + items_of(new)]
    return None


@changes(".sort|reverse", takes=2, keywords="key reverse")
def reorder(machine: Machine, arguments: Arguments) -> Value:
    items = arguments.sequence(0)
    ordered = items[::-1] if arguments.name == "reverse" else items_of(in_order(machine, arguments))
    if machine.language == "ruby":  # Its methods leave their object alone.
        return ordered
    _list_to_change(machine, arguments)[:] = ordered
    return _result(machine, items)


@changes(".pop|shift shift", takes=3)
def take_out(machine: Machine, arguments: Arguments) -> Value:
    owner = arguments[0] if arguments else machine.variable("@_", machine.foreign("$ARGV"))
    if isinstance(owner, dict) and arguments[1:]:
        found = get_entry(machine, owner, key_of(machine, arguments[1]), arguments.get(2, default=UNDEFINED))
        delete_item(machine, arguments)
        return found
    index = 0 if arguments.name == "shift" else arguments.get(1, default=-1)
    if not isinstance(owner, list) or not isinstance(index, int):
        raise UnmodelledError
    machine.memory.will_change(owner)
    found = item_at(owner, index, may_be_missing=machine.language != "python")
    if not is_placed(owner):
        owner[:] = [Unplaced(item) for item in owner]
    elif -len(owner) <= index < len(owner):
        del owner[index]
    return found


@changes("op-del", takes=2)
def delete_item(machine: Machine, arguments: Arguments) -> Value:
    owner = arguments.mapping(0)
    key = key_of(machine, arguments.get(1))
    if is_known(key):
        machine.memory.drop(owner, key)
    elif not isinstance(owner, Environment):
        machine.spend(len(owner))
        for name, value in owner.items():
            machine.memory.put(owner, name, either([value, UNDEFINED]))
    return NUMBER


@changes("python:.remove|discard", takes=2)
def remove(machine: Machine, arguments: Arguments) -> Value:
    items = _list_to_change(machine, arguments)
    answers = [equals(machine, item, arguments.get(1)) for item in candidates(items)]
    if None in answers or (not is_placed(items) and not isinstance(items, Members) and answers.count(True) > 1):
        items[:] = [Unplaced(item) for item in items]
    elif True in answers:
        del items[answers.index(True)]
    return None


@changes(".clear", takes=1)
def clear(machine: Machine, arguments: Arguments) -> Value:
    owner = arguments.get(0)
    if isinstance(owner, dict):
        for key in list(owner):
            machine.memory.drop(owner, key)
    else:
        _list_to_change(machine, arguments).clear()
    return None


@changes(".update|merge! Object.assign", takes=None, keywords=None)
def update_all(machine: Machine, arguments: Arguments) -> Value:
    owner = arguments.get(0)
    for more in arguments[1:]:
        if isinstance(owner, Members):
            add_members(_list_to_change(machine, arguments), items_of(more))
        else:
            update(machine, arguments.mapping(0), more)
    if arguments.named:
        update(machine, arguments.mapping(0), arguments.named)
    return _result(machine, owner)


@changes(".setdefault", takes=3)
def set_default(machine: Machine, arguments: Arguments) -> Value:
    owner, key = arguments.mapping(0), key_of(machine, arguments.get(1))
    value = either([get_entry(machine, owner, key, arguments.get(2)), *([] if is_known(key) else arguments[2:])])
    set_entry(machine, owner, key, value)
    return value


@changes("setattr", takes=3)
def set_attribute(machine: Machine, arguments: Arguments) -> Value:
    set_entry(machine, arguments.mapping(0), arguments.text(1), arguments.get(2))
    return None
