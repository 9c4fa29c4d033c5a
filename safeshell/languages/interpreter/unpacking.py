"""Patterns that take a list or an object apart."""

from __future__ import annotations

from safeshell.languages.interpreter.access import get_attribute, get_item, item_at
from safeshell.languages.interpreter.binding import bind
from safeshell.languages.interpreter.tree import Constant, Defaulted, DictOf, ListOf, Spread
from safeshell.languages.interpreter.values import Unplaced, choices_of, either, is_placed, items_of, text_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.tree import Reach
    from safeshell.languages.interpreter.values import Value


def unpack_list(machine: Machine, target: ListOf, value: Value, reach: Reach) -> None:
    lists = [items_of(one) for one in choices_of(value)]
    count = len(target.items)
    is_after_rest = False
    for index, inner in enumerate(target.items):
        if isinstance(inner, Spread):
            rests: list[Value] = [middle(items, index, count - index - 1) for items in lists]
            bind(machine, inner.inner, either(rests), reach)
            is_after_rest = True
        else:
            place = index - count if is_after_rest else index
            choices = [item_at(items, place, may_be_missing=isinstance(inner, Defaulted)) for items in lists]
            bind(machine, inner, either(choices), reach)


def middle(items: list[Value], before: int, after: int) -> list[Value]:
    """The items without so many at the start and at the end."""
    end = len(items) - after
    if is_placed(items[:before]) and is_placed(items[end:]):
        return items[before:end]
    return [Unplaced(item) for item in items]


def unpack_object(machine: Machine, target: DictOf, value: Value, reach: Reach) -> None:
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
