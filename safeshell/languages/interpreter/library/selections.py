"""Picking among the items of lists and sets."""

from __future__ import annotations

from safeshell.languages.interpreter.arguments import Arguments
from safeshell.languages.interpreter.calling import call_builtin
from safeshell.languages.interpreter.library import changes, computes
from safeshell.languages.interpreter.library.comparisons import answer, any_of
from safeshell.languages.interpreter.library.containers import Members, add_members, in_order
from safeshell.languages.interpreter.values import (
    Foreign,
    UnmodelledError,
    Unplaced,
    candidates,
    either,
    identity,
    is_exact,
    is_placed,
    items_of,
    vague,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value


@computes("python:any python:all", takes=1)
def any_or_all(machine: Machine, arguments: Arguments) -> Value:
    deciding = arguments.name == "any"  # the truth value that settles it
    answers: list[bool | None] = []
    items = items_of(arguments.get(0))
    for item, value in zip(items, candidates(items), strict=True):
        holds = machine.truth(value)
        may_be_missing = isinstance(item, Unplaced) and not item.is_sure
        answers.append(None if holds is None or (holds == deciding and may_be_missing) else holds == deciding)
    is_settled = any_of(answers)
    return answer(None if is_settled is None else is_settled == deciding)


@computes("python:min python:max", takes=None, keywords="key default")
def extreme(machine: Machine, arguments: Arguments) -> Value:
    items = items_of(arguments[0]) if len(arguments) == 1 else list(arguments)
    if items and is_placed(items) and all(isinstance(item, int) for item in items) and not arguments.named:
        numbers = [item for item in items if isinstance(item, int)]
        return min(numbers) if arguments.name == "min" else max(numbers)
    ordered = items_of(in_order(machine, Arguments([items], arguments.named)))
    if ordered and is_placed(ordered):
        return ordered[0 if arguments.name == "min" else -1]
    return either([*candidates(ordered), *([arguments.named["default"]] if "default" in arguments.named else [])])


@changes("next", takes=2)
def next_item(machine: Machine, arguments: Arguments) -> Value:
    source = arguments.get(0)
    if not isinstance(source, list):
        machine.memory.forget([source])
        return vague(arguments)
    machine.memory.will_change(source)
    items = items_of(source)
    source[:] = [Unplaced(item) for item in source]
    if items and not isinstance(items[0], Unplaced):
        return items[0]
    return either([*candidates(items), *arguments[1:]])


@computes("op-or python:.union", takes=2)
def union(machine: Machine, arguments: Arguments) -> Value:
    left, right = arguments.pair()
    if not isinstance(left, Members):
        raise UnmodelledError
    members = Members(left)
    add_members(members, items_of(right))
    return members


@computes("op-and op-set-difference python:.intersection|difference", takes=2)
def narrowed(machine: Machine, arguments: Arguments) -> Value:
    left, right = arguments.pair()
    if not isinstance(left, Members):
        raise UnmodelledError
    others = items_of(right)
    is_plain = all(type(one) is str for one in candidates(left + others)) and is_exact(candidates(left + others))
    sure = {identity(one.item) for one in (Unplaced(other, is_sure=True) for other in others) if one.is_sure}
    possible = set(map(identity, candidates(others)))
    keeps_shared = arguments.name in ("op-and", "intersection")
    kept = Members()
    for item, value in zip(left, candidates(left), strict=True):
        is_shared = identity(value) in sure
        if not is_plain or is_shared != (identity(value) in possible):
            kept.append(Unplaced(value))
        elif is_shared == keeps_shared:
            kept.append(item)
    return kept


@computes("python:.fromkeys", takes=3)
def from_keys(machine: Machine, arguments: Arguments) -> Value:
    if not isinstance(arguments.get(0), Foreign):
        raise UnmodelledError
    value = arguments.get(2)
    pairs: list[Value] = [
        Unplaced([key.item, value], key.is_sure) if isinstance(key, Unplaced) else [key, value]
        for key in items_of(arguments.get(1))
    ]
    return call_builtin(machine, "dict", [pairs])
