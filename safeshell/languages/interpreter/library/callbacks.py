"""Functions that call the code's own functions and methods."""

from __future__ import annotations

from safeshell.languages.interpreter.arguments import Arguments
from safeshell.languages.interpreter.calling import bound_to, call_back, call_builtin, invoke, is_callable, member
from safeshell.languages.interpreter.later import call_later, put_off
from safeshell.languages.interpreter.library import acts, attribute_of, computes
from safeshell.languages.interpreter.loops import for_each
from safeshell.languages.interpreter.values import (
    COMPUTED,
    NUMBER,
    UNDEFINED,
    Bound,
    Class,
    Foreign,
    Function,
    Handle,
    Instance,
    UnmodelledError,
    Yielded,
    candidates,
    either,
    is_placed,
    items_of,
    text_of,
    vague,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value

FILTERS = ("filter", "select", "grep", "reject")
SEARCHES = ("some", "every", "find")
MAPS = ("map", "collect", "imap", "starmap", "array_map", "flatMap", "flat_map")


@computes("functools.partial", takes=None, keywords=None)
def partial(machine: Machine, arguments: Arguments) -> Value:
    return Bound(arguments.get(0), Arguments(arguments[1:], arguments.named))


@attribute_of(".unlink")
def unlink_method(machine: Machine, arguments: Arguments) -> Value:
    return Bound(Foreign("os.unlink"), Arguments(arguments))


@computes("dataclasses.field", takes=0, keywords=None)
def field_default(machine: Machine, arguments: Arguments) -> Value:
    return arguments.named.get("default", COMPUTED)


@computes("op-decorate", takes=2)
def decorate(machine: Machine, arguments: Arguments) -> Value:
    """Another library's decorator is taken to give back something that calls the function."""
    decorator, function = arguments.pair()
    return invoke(machine, decorator, Arguments([function])) if isinstance(decorator, Function | Class) else function


@acts("javascript:.bind|call|apply")
def rebind(machine: Machine, arguments: Arguments) -> Value:
    function = arguments[0]
    if not is_callable(machine, function):
        raise UnmodelledError
    given = items_of(arguments.get(2, default=[])) if arguments.name == "apply" else arguments[2:]
    bound = Bound(function, Arguments(given), arguments.get(1))
    return bound if arguments.name == "bind" else invoke(machine, bound, Arguments())


@computes("super", takes=1)
def inherited(machine: Machine, arguments: Arguments) -> Value:
    """The methods of the class that was given, for the object at hand."""
    base, this = arguments.get(0), machine.variable("this")
    if not isinstance(base, Class):
        return base if isinstance(base, Foreign) else COMPUTED
    methods = Class()
    methods.update({name: bound_to(machine, one, this) for name, one in base.items() if isinstance(one, Function)})
    return methods


@acts(".enter_context|enter_async_context|enterContext")
def enter(machine: Machine, arguments: Arguments) -> Value:
    """What `with … as` binds."""
    manager = arguments[-1]
    if isinstance(manager, Yielded):
        machine.change_directory(manager.cwd or machine.process["cwd"])
        return either(candidates(manager))
    if isinstance(manager, Instance):
        for name in ("__enter__", "__aenter__"):
            if name in manager.of:
                return invoke(machine, member(machine, manager, name), Arguments())
        return manager.get("__enter__", manager)
    return manager


@acts(""".forEach|map|flatMap|filter|each|each_line|each_value|select|reject|collect|some|every|flat_map
    javascript:.find .imap|imap_unordered|map_async|starmap map filter grep array_map itertools.starmap""")
def each(machine: Machine, arguments: Arguments) -> Value:
    if machine.language in ("javascript", "ruby"):
        source, function = arguments.get(0), arguments.get(1)
    else:
        is_method = arguments.dotted.startswith(".")  # of a pool
        own = arguments[1:] if is_method else arguments
        if len(own) != 2:
            raise UnmodelledError
        function, source = own
    if type(function) is str and machine.language == "php":  # It names the function in a string.
        function = Foreign(function)
    if isinstance(source, dict) and machine.language == "ruby":
        source = call_builtin(machine, ".values" if arguments.name == "each_value" else ".items", [source])
    if arguments.name == "each_line":
        source = Handle(text_of(source))

    places = iter(range(len(source)) if isinstance(source, list) and is_placed(source) else ())

    def visit(item: Value) -> Value:
        given = items_of(item) if arguments.name == "starmap" else [item]
        if machine.language == "javascript" and isinstance(function, Function | Bound):
            given += [NUMBER if machine.is_tired else next(places, NUMBER), source]
        result = item if function is None else invoke(machine, function, Arguments(given))
        return _if_kept(machine, item, result, arguments.name == "reject") if arguments.name in FILTERS else result

    if arguments.name in SEARCHES:
        if not isinstance(source, list) and arguments.name == "find":  # as of a database
            raise UnmodelledError
        return _search(machine, arguments.name, source, visit)
    if machine.language == "python" and "." not in arguments.dotted:
        return machine.lazily(lambda: for_each(machine, source, visit))
    results = for_each(machine, source, visit)
    if arguments.name in ("flatMap", "flat_map"):
        return call_builtin(machine, ".flat", [results])
    return results if arguments.name in FILTERS + MAPS else vague(results)


def _search(machine: Machine, name: str, source: Value, test: Callable[[Value], Value]) -> Value:
    """JavaScript's `some`, `every` and `find`, which stop at the first item that settles them."""
    settling: list[Value] = []  # the items that may
    is_settled = False
    doubt = machine.memory.doubt

    def visit(item: Value) -> Value:
        nonlocal is_settled
        holds = machine.truth(test(item))
        if holds is None:
            settling.append(item)
            machine.possible_jumps.add("break")
        elif holds != (name == "every"):
            settling.append(item)
            is_settled = is_settled or machine.memory.doubt is doubt
            machine.jump = machine.jump or "break"
        return None

    for_each(machine, source, visit)
    if name == "find":
        return either(settling, may_be_missing=not is_settled) if settling else UNDEFINED
    return NUMBER if settling and not is_settled else is_settled == (name == "some")


def _if_kept(machine: Machine, item: Value, test: Value, is_inverted: bool) -> Value:
    """Ends the round early for an item that a filter drops."""
    holds = machine.truth(test)
    if holds is None:
        machine.possible_jumps.add("continue")
    elif holds == is_inverted:
        machine.jump = machine.jump or "continue"
    return item


@acts("setTimeout setInterval")
def after_a_delay(machine: Machine, arguments: Arguments) -> Value:
    call_later(machine, arguments.get(0), Arguments(arguments[2:]))
    return COMPUTED


@acts(".then")
def then(machine: Machine, arguments: Arguments) -> Value:
    call_back(machine, arguments[2:], COMPUTED)
    return put_off(machine, lambda: invoke(machine, arguments.get(1), Arguments(arguments[:1])))
