"""Reading and writing the items and attributes of values."""

from __future__ import annotations

from safeshell.base.holes import SECRET, is_known, unknown
from safeshell.known.secrets import is_secret_variable
from safeshell.languages.interpreter import library
from safeshell.languages.interpreter.arguments import Arguments
from safeshell.languages.interpreter.calling import bound_to, invoke, member
from safeshell.languages.interpreter.control import branch
from safeshell.languages.interpreter.tree import SETTER
from safeshell.languages.interpreter.values import (
    COMPUTED,
    NUMBER,
    UNDEFINED,
    Absent,
    Bound,
    Class,
    Either,
    Environment,
    Foreign,
    Function,
    Instance,
    Scope,
    UnmodelledError,
    Unplaced,
    candidates,
    choices_of,
    either,
    is_placed,
    text_of,
    vague,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value


def key_of(machine: Machine, key: Value) -> str:
    """Our dicts have text for keys. Python tells 1 from "1", so there any other key is an unknown one."""
    return vague(key) if machine.language == "python" and not isinstance(key, str) else text_of(key)


def get_attribute(machine: Machine, owner: Value, name: str) -> Value:
    if isinstance(owner, Foreign):
        return machine.foreign(f"{owner.name}.{name}")
    if isinstance(owner, Either):
        return either([get_attribute(machine, one, name) for one in owner.choices])
    if isinstance(owner, dict):
        if name in owner or (isinstance(owner, Instance) and name in owner.of):
            return member(machine, owner, name)
        if machine.language == "python":
            machine.memory.forget([owner] if name == "__dict__" or type(owner) is dict else [])
            return COMPUTED
        return get_entry(machine, owner, name)
    if model := library.attribute(machine.language, "." + name):
        try:
            return model.follow(machine, Arguments([owner], dotted="." + name))
        except UnmodelledError:
            pass
    if isinstance(owner, list):
        machine.memory.forget([owner])  # It may be a method, which is called later.
    return vague(owner)


def get_item(machine: Machine, owner: Value, key: Value) -> Value:
    if isinstance(owner, Either) or isinstance(key, Either):
        return either([get_item(machine, one, which) for one in choices_of(owner) for which in choices_of(key)])
    if machine.language == "javascript" and isinstance(key, str) and is_known(key) and not key.isdecimal():
        return get_attribute(machine, owner, key)
    if isinstance(owner, Foreign):
        return machine.foreign(f"{owner.name}.{text_of(key)}") if is_known(text_of(key)) else owner
    if isinstance(owner, dict) and not (machine.language == "python" and isinstance(owner, Instance | Class)):
        found = get_entry(machine, owner, key_of(machine, key))
        is_error = machine.language == "python" and isinstance(found, Either)  # to ask for a missing entry
        return either([one for one in choices_of(found) if one is not UNDEFINED]) if is_error else found
    if isinstance(key, int) and key < 0 and machine.language == "javascript":
        return UNDEFINED
    if isinstance(owner, list) and isinstance(key, int):
        return item_at(owner, key, may_be_missing=machine.language != "python")
    if isinstance(owner, list) and (key == NUMBER or (isinstance(key, str) and not is_known(key))):
        return either(candidates(owner), may_be_missing=machine.language == "javascript")
    if type(owner) is str and owner.isascii() and isinstance(key, int):
        return item_at(list(owner), key)
    return vague(owner)


def item_at(items: list[Value], index: int, may_be_missing: bool = False) -> Value:
    """A negative index counts from the end. `may_be_missing` says that to ask for too much is no error."""
    if index < 0:
        return item_at(items[::-1], -index - 1, may_be_missing)
    if is_placed(items[: index + 1]):
        return items[index] if index < len(items) else UNDEFINED
    first = next(place for place, item in enumerate(items) if isinstance(item, Unplaced))
    sure = sum(not isinstance(item, Unplaced) or item.is_sure for item in items)
    return either(candidates(items[first:]), may_be_missing=may_be_missing and index >= sure)


def get_entry(machine: Machine, owner: dict[str, Value], key: str, default: Value = UNDEFINED) -> Value:
    if not is_known(key):
        objects = [value for value in owner.values() if isinstance(value, list | dict | Function | Bound)]
        return either([vague(list(owner.values())), *objects])  # To change it or call it is to do so to one of those.
    if key in owner:
        return either([default if one is UNDEFINED else one for one in choices_of(owner[key])])
    if isinstance(owner, Environment):
        return _unset_variable(machine, key, default)
    under_unknown_keys = [value for name, value in owner.items() if not is_known(name)]
    if under_unknown_keys:
        return either([vague(under_unknown_keys), *([] if default is UNDEFINED else [default])])
    return COMPUTED if isinstance(owner, Instance | Class | Scope) else default


def _unset_variable(machine: Machine, name: str, default: Value) -> Value:
    if is_secret_variable(name):
        return unknown(f"${name}", SECRET)
    if default is not UNDEFINED:
        return default
    return unknown(f"${name}") if machine.has_more_variables else Absent(unknown(f"${name}"))


def set_item(machine: Machine, owner: Value, key: Value, value: Value) -> None:
    if isinstance(owner, Either):
        choices = owner.choices
        branch(machine, lambda way: _set_and_give(machine, choices[way], key, value), len(choices))
    elif isinstance(owner, dict):
        name = key_of(machine, key)
        setter = (owner.of if isinstance(owner, Instance) else owner).get(SETTER + name)
        if isinstance(setter, Function):
            invoke(machine, bound_to(machine, setter, owner), Arguments([value]))
        else:
            set_entry(machine, owner, name, value)
        if isinstance(owner, Class):
            owner.own.add(name)
            for heir in owner.heirs:
                if name not in heir.own:
                    set_entry(machine, heir, name, value)
    elif isinstance(owner, list):
        machine.memory.will_change(owner)
        lowest = 0 if machine.language == "javascript" else -len(owner)
        if isinstance(key, int) and lowest <= key < len(owner) and is_placed(owner):
            owner[key] = value
        else:
            owner.append(value)
            machine.memory.forget([owner])


def _set_and_give(machine: Machine, owner: Value, key: Value, value: Value) -> Value:
    set_item(machine, owner, key, value)
    return value


def set_entry(machine: Machine, owner: dict[str, Value], key: str, value: Value) -> None:
    if is_known(key):
        machine.memory.put(owner, key, value)
        return
    if isinstance(owner, Environment):
        machine.has_more_variables = True
    else:
        machine.spend(len(owner))
        for name in filter(is_known, owner):  # It may be any of them.
            machine.memory.put(owner, name, either([owner[name], COMPUTED]))
    machine.memory.put(owner, key, either([owner.get(key, value), value]))


def update(machine: Machine, owner: dict[str, Value], more: Value) -> None:
    """Adds the entries of `more`, which may be unknown."""
    if not isinstance(more, dict):
        set_entry(machine, owner, COMPUTED, vague(more))
        return
    # The unknown keys go first, since within `more` the known ones have already been set against them.
    for key in sorted(more, key=is_known):
        value = more[key]
        if key in owner and isinstance(value, Either):
            value = either([owner[key] if one is UNDEFINED else one for one in value.choices])
        set_entry(machine, owner, key, value)
