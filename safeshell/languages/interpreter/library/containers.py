"""Reading and making lists, sets and dicts."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.languages.interpreter.access import get_attribute, get_entry, item_at, key_of, set_entry, update
from safeshell.languages.interpreter.arguments import Arguments
from safeshell.languages.interpreter.calling import call_back
from safeshell.languages.interpreter.library import computes
from safeshell.languages.interpreter.values import (
    COMPUTED,
    NUMBER,
    UNDEFINED,
    Bytes,
    Either,
    Environment,
    Foreign,
    UnmodelledError,
    Unplaced,
    Yielded,
    candidates,
    choices_of,
    either,
    identity,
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


@computes("list tuple lines Array.from .to_a|readlines|lines", takes=1)
def as_list(machine: Machine, arguments: Arguments) -> Value:
    return items_of(arguments[0]) if arguments else []


@computes("iter op-generator", takes=1)
def iterator(machine: Machine, arguments: Arguments) -> Value:
    return Yielded(items_of(arguments.get(0)))


class Members(list["Value"]):
    """A set. Its items are unplaced, and each is there once."""


def add_members(members: list[Value], items: list[Value]) -> None:
    sure = {identity(one.item) for one in members if isinstance(one, Unplaced) and one.is_sure}
    for item in items:
        new = Unplaced(item, is_sure=True)
        new.is_sure = new.is_sure and is_exact(new.item)  # What we don't know may be there already.
        if identity(new.item) not in sure:
            members.append(new)
        if new.is_sure:
            sure.add(identity(new.item))


@computes("set frozenset Set .uniq", takes=1)
def as_set(machine: Machine, arguments: Arguments) -> Value:
    members = Members()
    add_members(members, items_of(arguments[0]) if arguments else [])
    return members


@computes("sorted sort .toSorted", takes=2, keywords="key reverse")
def in_order(machine: Machine, arguments: Arguments) -> Value:
    items = items_of(arguments.get(0))
    orderings = [*arguments[1:], *([arguments.named["key"]] if "key" in arguments.named else [])]
    call_back(machine, orderings, vague(items), vague(items))
    if machine.language == "perl" and len(arguments) > 1:
        raise UnmodelledError
    values = candidates(items)
    texts = [value for value in values if type(value) is str and value.isascii()]
    is_whole = all(item.is_sure for item in items if isinstance(item, Unplaced))
    is_reversed = machine.truth(arguments.named.get("reverse"))
    if orderings or not is_whole or len(texts) != len(values) or is_reversed is None:
        return shuffled(items)
    return [*sorted(texts, reverse=is_reversed)]


@computes("reversed .toReversed", takes=1)
def backwards(machine: Machine, arguments: Arguments) -> Value:
    items = items_of(arguments.get(0))[::-1]
    return Yielded(items) if machine.language == "python" else items


@computes("range", takes=3)
def numbers(machine: Machine, arguments: Arguments) -> Value:
    return [Unplaced(NUMBER)]


@computes("enumerate", takes=2, keywords="start")
def numbered(machine: Machine, arguments: Arguments) -> Value:
    items, first = items_of(arguments.get(0)), arguments.get(1, "start", default=0)
    if is_placed(items) and isinstance(first, int):
        return Yielded([[number, item] for number, item in enumerate(items, first)])
    return [_mapped(item, [NUMBER, value]) for item, value in zip(items, candidates(items), strict=True)]


def _mapped(item: Value, result: Value) -> Value:
    """What stands in the place of `item`, with the same doubt about that place."""
    return Unplaced(result, item.is_sure) if isinstance(item, Unplaced) else result


@computes("zip", takes=None, keywords="strict")
def side_by_side(machine: Machine, arguments: Arguments) -> Value:
    columns = [items_of(value) for value in arguments]
    if all(map(is_placed, columns)):
        return Yielded([list(row) for row in zip(*columns, strict=False)])
    return [Unplaced([either(candidates(column)) for column in columns])]


@computes(".flat", takes=1)
def flatten(machine: Machine, arguments: Arguments) -> Value:
    found: list[Value] = []
    for item in items_of(arguments.get(0)):
        value = item.item if isinstance(item, Unplaced) else item
        may_be_list = isinstance(value, list | Either) or (isinstance(value, str) and not is_known(value))
        for inner in items_of(value) if may_be_list else [value]:
            found.append(_mapped(item, inner))
    return found


@computes("javascript:.concat", takes=None)
def concatenated(machine: Machine, arguments: Arguments) -> Value:
    return flatten(machine, Arguments([[arguments.sequence(0), *arguments[1:]]]))


@computes(
    """any all sum min max Array.isArray shlex.join subprocess.list2cmdline random.choice|sample collections.Counter
    pprint.pformat logging.debug
    .find|findIndex|findLast|lastIndexOf|union|intersection|difference|issubset|hasOwnProperty""",
    takes=None,
    keywords=None,
)
def only_reads(machine: Machine, arguments: Arguments) -> Value:
    """We don't work out their results, but we know that they leave their arguments as they are."""
    raise UnmodelledError


@computes("python:.slice javascript:.slice", takes=4)
def part(machine: Machine, arguments: Arguments) -> Value:
    whole = arguments.get(0)
    start, end, step = arguments.integer(1), arguments.integer(2), arguments.integer(3)
    if step == 0 or isinstance(whole, Bytes):
        raise UnmodelledError
    if isinstance(whole, str) and whole.isascii():
        return whole[start:end:step]
    items = arguments.sequence(0)
    only_skips = end is None and step is None and (start or 0) >= 0
    if is_placed(items) or (only_skips and is_placed(items[: start or 0])):
        return items[start:end:step]
    return [Unplaced(item) for item in items]


@computes(".get|fetch", takes=3, keywords="default")
def look_up(machine: Machine, arguments: Arguments) -> Value:
    default = arguments.get(2, "default", default=UNDEFINED)
    return get_entry(machine, arguments.mapping(0), key_of(machine, arguments.get(1)), default)


@computes(".at", takes=2)
def at(machine: Machine, arguments: Arguments) -> Value:
    index = arguments.integer(1)
    return item_at(arguments.sequence(0), index or 0)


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
        return Members(value) if isinstance(value, Members) else list(value)
    if type(value) not in (dict, Environment):
        raise UnmodelledError
    return as_dict(machine, arguments)


@computes("copy.deepcopy structuredClone", takes=1)
def deep_copy(machine: Machine, arguments: Arguments) -> Value:
    def copied(value: Value) -> Value:
        machine.spend(1)
        if type(value) is list:
            return [copied(item) for item in value]
        if type(value) is dict:
            return {key: copied(item) for key, item in value.items()}
        if not isinstance(value, str | int | float | None):
            raise UnmodelledError
        return value

    if not is_exact(arguments):  # It may hold itself.
        raise UnmodelledError
    return copied(arguments.get(0))


@computes("op-new", takes=1)
def constructed(machine: Machine, arguments: Arguments) -> Value:
    """`new` before a plain function gives an object, which we don't model."""
    return COMPUTED if arguments.get(0) is UNDEFINED else arguments.get(0)


@computes(".freeze Object.freeze util.promisify contextlib.closing Promise.resolve|all readdir", takes=1)
def itself(machine: Machine, arguments: Arguments) -> Value:
    return arguments.get(0)
