"""Reading and making lists and sets."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.languages.interpreter.arguments import Arguments
from safeshell.languages.interpreter.calling import call_back
from safeshell.languages.interpreter.library import computes
from safeshell.languages.interpreter.values import (
    COMPUTED,
    NUMBER,
    UNDEFINED,
    Either,
    Fixed,
    PathText,
    UnmodelledError,
    Unplaced,
    Yielded,
    candidates,
    either,
    identity,
    is_exact,
    is_placed,
    items_of,
    shuffled,
    vague,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value

MAX_COUNTED = 16  # numbers of a range


@computes("list tuple lines Array.from .to_a|readlines|lines", takes=1)
def as_list(machine: Machine, arguments: Arguments) -> Value:
    items = items_of(arguments[0]) if arguments else []
    return Fixed(items) if arguments.name == "tuple" else items


@computes("iter", takes=1)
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
    kind = PathText if values and isinstance(values[0], PathText) else str
    texts = [value for value in values if isinstance(value, str) and type(value) is kind and value.isascii()]
    is_whole = all(item.is_sure for item in items if isinstance(item, Unplaced))
    is_reversed = machine.truth(arguments.named.get("reverse"))
    if orderings or not is_whole or len(texts) != len(values) or is_reversed is None:
        return shuffled(items)
    if kind is str:
        return [*sorted(texts, reverse=is_reversed)]
    if len({text.startswith("/") for text in texts}) > 1:  # Python's versions disagree about these.
        return shuffled(items)
    return [*sorted(texts, key=lambda path: [] if path == "." else path.split("/"), reverse=is_reversed)]


@computes("reversed .toReversed", takes=1)
def backwards(machine: Machine, arguments: Arguments) -> Value:
    items = items_of(arguments.get(0))[::-1]
    return Yielded(items) if machine.language == "python" else items


@computes("range", takes=3)
def numbers(machine: Machine, arguments: Arguments) -> Value:
    bounds = [bound for bound in arguments if isinstance(bound, int)]
    if machine.is_risky and bounds and len(bounds) == len(arguments) and bounds[2:] != [0]:
        counted = range(*bounds)
        if len(counted) <= MAX_COUNTED:
            return [*counted]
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
    """sum Array.isArray shlex.join subprocess.list2cmdline random.choice|sample collections.Counter
    pprint.pformat logging.debug
    python:.find .findIndex|findLast|lastIndexOf|issubset|hasOwnProperty""",
    takes=None,
    keywords=None,
)
def only_reads(machine: Machine, arguments: Arguments) -> Value:
    """We don't work out their results, but we know that they leave their arguments as they are."""
    raise UnmodelledError


@computes("op-new", takes=1)
def constructed(machine: Machine, arguments: Arguments) -> Value:
    """`new` before a plain function gives an object, which we don't model."""
    return COMPUTED if arguments.get(0) is UNDEFINED else arguments.get(0)


@computes(".freeze Object.freeze util.promisify contextlib.closing Promise.resolve|all readdir", takes=1)
def itself(machine: Machine, arguments: Arguments) -> Value:
    return arguments.get(0)
