"""Parts of lists and texts, by position."""

from __future__ import annotations

from safeshell.languages.interpreter.access import item_at
from safeshell.languages.interpreter.arguments import Arguments
from safeshell.languages.interpreter.library import computes
from safeshell.languages.interpreter.values import Bytes, UnmodelledError, Unplaced, is_placed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value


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


@computes(".at", takes=2)
def at(machine: Machine, arguments: Arguments) -> Value:
    index = arguments.integer(1)
    return item_at(arguments.sequence(0), index or 0, may_be_missing=True)
