"""Loops. Their rounds are followed one by one as long as we can count them."""

from __future__ import annotations

from safeshell.base.holes import NAME, fill, is_known
from safeshell.languages.interpreter.binding import bind
from safeshell.languages.interpreter.control import finish, settle_jump
from safeshell.languages.interpreter.memory import widened
from safeshell.languages.interpreter.tree import Constant
from safeshell.languages.interpreter.values import (
    COMPUTED,
    NUMBER,
    Either,
    Scope,
    Unplaced,
    candidates,
    choices_of,
    either,
    identity,
    items_of,
    vague,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.memory import Memory
    from safeshell.languages.interpreter.tree import For, While
    from safeshell.languages.interpreter.values import Value


COUNTED_ROUNDS = 16  # of a `while` loop, before we stop counting
DOUBTFUL_ROUNDS = 3  # of a loop that we can't count, before what still changes is taken as unknown


class Loop:
    """The rounds of one loop."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.depth = len(machine.memory.journals)
        self.results: list[Value] = []  # of the rounds that ran to their end
        self.is_over = False
        self.possible_exits = machine.possible_jumps  # the jumps by which it may have been left by now
        machine.possible_jumps = set()

    def round(self, body: Callable[[], Value], place: Unplaced | None = None) -> None:
        machine = self.machine
        result = body()
        if not machine.jump:
            is_sure = not machine.possible_jumps and not self.possible_exits
            if place or not is_sure:
                result = Unplaced(result, is_sure=is_sure and place is not None and place.is_sure)
            self.results.append(result)
        self.possible_exits |= machine.possible_jumps - {"continue"}
        machine.possible_jumps = set()
        if machine.jump in ("continue", "break"):
            self.is_over = machine.jump == "break"
            machine.jump = None
        elif machine.jump:
            self.is_over = True

    def doubtful_round(self, body: Callable[[], Value], place: Unplaced, widen: bool = False) -> bool:
        """A round that may not run. Says whether it changed what another would start from."""
        machine = self.machine
        machine.memory.begin(is_expected=place.is_sure and not self.possible_exits)
        self.round(body, place)
        if self.is_over:
            self.possible_exits.add(machine.jump or "break")
        has_left = self.is_over
        self.is_over, machine.jump = False, None
        return _end_round(machine.memory, widen and not has_left) and not has_left

    def uncounted_rounds(self, body: Callable[[], Value]) -> None:
        """Any number of rounds: they are followed until one changes nothing."""
        any_number = Unplaced(None)
        # Later rounds only bring other values, which matter only if the code can destroy or its output is used.
        if self.machine.needs_values and not self.machine.is_tired:
            for number in range(1, DOUBTFUL_ROUNDS + 1):
                if not self.doubtful_round(body, any_number, widen=number == DOUBTFUL_ROUNDS):
                    return
        self.doubtful_round(body, any_number, widen=True)

    def end(self) -> list[Value]:
        machine = self.machine
        machine.memory.doubt_since(self.depth)
        if machine.jump and "break" in self.possible_exits:
            self.possible_exits.add(machine.jump)
            machine.jump = None
        settle_jump(machine, self.possible_exits - {"break"})
        return self.results


def for_each(machine: Machine, source: Value, body: Callable[[Value], Value]) -> list[Value]:
    """Gives the values of the rounds that ran to their end."""
    loop = Loop(machine)
    items = items_of(source)
    length = len(items)
    item: Value = None

    def visit() -> Value:
        return body(item.item if isinstance(item, Unplaced) else item)

    for index, item in enumerate(items):
        if machine.is_tired or (isinstance(source, list) and len(source) != length):
            # The list may have been changed under the loop.
            item = vague([items[index:], source])
            if isinstance(source, list) and len(source) == length and machine.is_settled:
                item = either(candidates(items[index:]))
            loop.uncounted_rounds(visit)
            return loop.end()
        if isinstance(item, Unplaced) and _stands_for_many(item):
            loop.uncounted_rounds(visit)
        elif isinstance(item, Unplaced):
            loop.doubtful_round(visit, item)
        else:
            if loop.possible_exits:
                machine.memory.begin()
            loop.round(visit)
        if loop.is_over:
            return loop.end()
    if isinstance(source, list) and len(source) > length:
        item = either([one.item if isinstance(one, Unplaced) else one for one in source[length:]])
        loop.uncounted_rounds(visit)
    return loop.end()


def _stands_for_many(place: Unplaced) -> bool:
    """Whether it is a hole or a choice, or a pair with one, as `enumerate` and `zip` give for something unknown."""
    parts = place.item if isinstance(place.item, list) else [place.item]
    if not place.is_sure and Either in map(type, parts):
        return True
    return any(isinstance(part, str) and not is_known(fill(part, "", NAME)) for part in parts) or place.item == NUMBER


def repeat(machine: Machine, node: While) -> Value:
    loop = Loop(machine)

    def body() -> Value:
        machine.evaluate(node.body)
        if machine.jump in (None, "continue"):
            finish(machine, lambda: machine.evaluate(node.step))
        return None

    def body_and_test() -> Value:
        body()
        if machine.jump in (None, "continue"):
            finish(machine, lambda: machine.evaluate(node.test))
        return None

    holds = machine.truth(machine.evaluate(node.test))
    for _ in range(1 if isinstance(node.test, Constant) else COUNTED_ROUNDS):
        if not holds or loop.is_over or loop.possible_exits or machine.is_tired:
            break
        loop.round(body)
        holds = not loop.is_over and machine.truth(machine.evaluate(node.test))
    if holds is not False:
        loop.uncounted_rounds(body_and_test)
    loop.end()
    return None


def follow_for(machine: Machine, node: For) -> Value:
    def one_round(item: Value) -> Value:
        bind(machine, node.target, item, node.reach)
        return machine.evaluate(node.body)

    def in_own_scope(item: Value) -> Value:
        return machine.within(Scope("block"), lambda: one_round(item))

    source = machine.evaluate(node.source)
    if node.reach == "block" and machine.language == "python":  # The rounds of a comprehension share their variable.
        return machine.within(Scope("block"), lambda: for_each(machine, source, one_round))
    return for_each(machine, source, in_own_scope if node.reach == "block" else one_round)


def _end_round(memory: Memory, widen: bool) -> bool:
    """Closes the journal of a round that may not have run, and says whether another round could start differently.

    With `widen`, what has changed may be anything from now on, which stands for all later rounds.
    """
    before = memory.journals[-1].before
    memory.doubt_since(len(memory.journals) - 1)
    has_changed = False
    for copy in before.values():
        container, old, new = copy.container, copy.content, copy.now().content
        if isinstance(container, dict) and old and not _is_same(old[0], new[0]):
            has_changed = True
            if widen:
                container[copy.key] = widened(new[0])
        elif isinstance(container, list) and len(new) != len(old):
            has_changed = True
            if widen:
                container.append(Unplaced(COMPUTED))
    return has_changed


def _is_same(old: Value, new: Value) -> bool:
    return old is new or set(map(identity, choices_of(old))) == set(map(identity, choices_of(new)))
