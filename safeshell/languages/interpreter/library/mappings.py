"""Reading and making dicts, and copying."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.languages.interpreter.access import get_attribute, get_entry, item_at, key_of, set_entry, update
from safeshell.languages.interpreter.arguments import Arguments
from safeshell.languages.interpreter.library import computes
from safeshell.languages.interpreter.values import (
    COMPUTED,
    UNDEFINED,
    Environment,
    Fixed,
    Foreign,
    PathText,
    UnmodelledError,
    Unplaced,
    choices_of,
    either,
    is_exact,
    is_placed,
    is_surely_set,
    items_of,
    shuffled,
    vague,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value


@computes(".get|fetch", takes=3, keywords="default")
def look_up(machine: Machine, arguments: Arguments) -> Value:
    default = arguments.get(2, "default", default=UNDEFINED)
    found = get_entry(machine, arguments.mapping(0), key_of(machine, arguments.get(1)), default)
    return either([found, default]) if isinstance(arguments.get(1), PathText) else found  # The key may be a string.


@computes("getattr", takes=3)
def named_attribute(machine: Machine, arguments: Arguments) -> Value:
    found = get_attribute(machine, arguments.get(0), arguments.known_string(1))
    return found if len(arguments) == 2 or isinstance(found, Foreign) else either([found, arguments[2]])


@computes(".keys|values|items|entries Object.keys|values|entries keys values array_keys", takes=1)
def entries(machine: Machine, arguments: Arguments) -> Value:
    owner = arguments.get(0)
    if not isinstance(owner, dict):
        owner = {COMPUTED: vague(owner)}
    # JavaScript puts keys that are numbers first, and Perl keeps no order.
    has_order = machine.language != "perl" and not any(key.isdecimal() for key in owner)
    found: list[Value] = []
    for key, held in owner.items():
        value = either([one for one in choices_of(held) if one is not UNDEFINED])
        entry: Value = [key, value]
        if arguments.name.endswith(("keys", "values")):
            entry = key if arguments.name.endswith("keys") else value
        found.append(entry if is_surely_set(owner, key) else Unplaced(entry))
    return found if has_order else shuffled(found)


@computes("dict Object.fromEntries", takes=1, keywords=None)
def as_dict(machine: Machine, arguments: Arguments) -> Value:
    source = arguments.get(0, default={})
    found: dict[str, Value] = Environment() if isinstance(source, Environment) else {}
    machine.memory.note_new(found)
    if isinstance(source, dict):
        found.update(source)
    else:
        for item in items_of(source):
            pair = items_of(item.item if isinstance(item, Unplaced) else item)
            key, value = key_of(machine, item_at(pair, 0)), item_at(pair, 1)
            if isinstance(item, Unplaced) and is_known(key) and (key in found or not item.is_sure):
                value = either([value, found.get(key, UNDEFINED)])
            set_entry(machine, found, key if is_placed(pair) else COMPUTED, value)
    update(machine, found, arguments.named)
    return found


@computes(".copy|dup copy.copy", takes=1)
def shallow_copy(machine: Machine, arguments: Arguments) -> Value:
    value = arguments.get(0)
    if isinstance(value, list):
        return type(value)(value)  # A set stays one.
    if type(value) not in (dict, Environment):
        raise UnmodelledError
    return as_dict(machine, arguments)


@computes("copy.deepcopy structuredClone", takes=1)
def deep_copy(machine: Machine, arguments: Arguments) -> Value:
    def copied(value: Value) -> Value:
        machine.spend(1)
        if type(value) in (list, Fixed) and isinstance(value, list):
            return [copied(item) for item in value]
        if type(value) is dict:
            return {key: copied(item) for key, item in value.items()}
        if not isinstance(value, str | int | float | None):
            raise UnmodelledError
        return value

    if not is_exact(arguments):  # It may hold itself.
        raise UnmodelledError
    return copied(arguments.get(0))
