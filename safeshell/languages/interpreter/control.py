"""Branches, loops and jumps. Where we can't tell which way the code goes, every way is followed."""

from __future__ import annotations

from safeshell.base.holes import NAME, fill, is_known
from safeshell.languages.interpreter.tree import Constant
from safeshell.languages.interpreter.values import (
    NUMBER,
    PRESENT,
    Absent,
    Unplaced,
    choices_of,
    either,
    items_of,
    vague,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.memory import Copies
    from safeshell.languages.interpreter.tree import If, JumpKind, Logical, Node, Try, While
    from safeshell.languages.interpreter.values import Value

JUMPS: list[JumpKind | None] = [None, "continue", "break", "return", "raise", "exit"]  # the nearest first
COUNTED_ROUNDS = 16  # of a `while` loop, before we stop counting
DOUBTFUL_ROUNDS = 3  # of a loop that we can't count, before what still changes is taken as unknown


def branch(machine: Machine, follow: Callable[[int], Value], count: int) -> Value:
    """Follows each of `count` ways from the same start, and keeps what any of them may leave."""
    results: list[Value] = []
    jumps: list[JumpKind | None] = []
    ends: list[Copies] = []
    earlier = machine.possible_jumps
    possible = set(earlier)
    for way in range(count):
        machine.possible_jumps = set()
        machine.memory.begin()
        results.append(follow(way))
        ends.append(machine.memory.take_back())
        jumps.append(machine.jump)
        possible |= machine.possible_jumps
        machine.jump = None
    machine.jump = min(jumps, key=JUMPS.index)
    machine.possible_jumps = possible | {jump for jump in jumps if jump and jump != machine.jump}
    machine.possible_jumps -= {"exit"} if machine.catching else {"exit", "raise"}  # Nothing runs after these.
    staying: list[Copies] = []
    returning: list[Copies] = []
    for end, jump in zip(ends, jumps, strict=True):
        if jump in (machine.jump, "continue", "break") or (machine.catching and jump != "exit"):
            staying.append(end)
        elif jump == "return":
            returning.append(end)
    machine.memory.merge(staying, returning, machine.frame.scopes[machine.frame.own :])
    return either(results)


def perhaps(machine: Machine, follow: Callable[[], Value]) -> None:
    """Something that may or may not happen."""
    branch(machine, lambda way: follow() if way == 0 else None, 2)


def one_of(machine: Machine, ways: Sequence[Node]) -> Value:
    return branch(machine, lambda way: machine.evaluate(ways[way]), len(ways))


def block(machine: Machine, statements: Sequence[Node]) -> Value:
    depth = len(machine.memory.journals)
    value = _in_turn(machine, statements, may_fail=False)
    machine.memory.doubt_since(depth)
    return value


def _in_turn(machine: Machine, statements: Sequence[Node], may_fail: bool) -> Value:
    """Leaves a journal open from each statement that may not be reached. With `may_fail`, that is every one."""
    value: Value = None
    passed: set[JumpKind] = set()  # the jumps that earlier statements may have taken
    for statement in statements:
        if machine.jump:
            break
        if may_fail or machine.possible_jumps:
            passed |= machine.possible_jumps
            machine.possible_jumps = set()
            machine.memory.begin()
        value = machine.evaluate(statement)
    if passed:
        _settle_jump(machine, passed | machine.possible_jumps)
    return value


def _settle_jump(machine: Machine, possible: set[JumpKind]) -> None:
    """A jump is not sure if a nearer one may have been taken before it."""
    if machine.jump:
        possible = possible | {machine.jump}
        machine.jump = min(possible, key=JUMPS.index)
    machine.possible_jumps = possible - {"exit"}


def conditional(machine: Machine, node: If) -> Value:
    holds = machine.truth(machine.evaluate(node.test))
    if holds is None:
        return one_of(machine, [node.then, node.otherwise])
    return machine.evaluate(node.then if holds else node.otherwise)


def logical(machine: Machine, node: Logical) -> Value:
    deciding: list[Value] = []  # the choices for the left side that may be the result
    needs_right = False
    for left in choices_of(machine.evaluate(node.left)):
        holds = _is_set(machine, left) if node.operator == "??" else machine.truth(left)
        decides = None if holds is None else holds != (node.operator == "and")
        needs_right = needs_right or not decides
        if decides is None and node.operator == "and":
            deciding.append(NUMBER)  # What is false is no secret and no path.
        elif decides is not False:
            deciding.append(left)
    if not needs_right:
        return either(deciding)
    return one_of(machine, [Constant(either(deciding)), node.right]) if deciding else machine.evaluate(node.right)


def _is_set(machine: Machine, value: Value) -> bool | None:
    if value is None or isinstance(value, Absent):
        return False
    return machine.truth(value) if isinstance(value, str) and not is_known(value) else True


def attempt(machine: Machine, node: Try) -> None:
    memory = machine.memory
    depth = len(memory.journals)
    machine.catching += 1
    last = _in_turn(machine, node.body, may_fail=bool(node.handlers))
    machine.catching -= 1
    may_have_left = machine.jump or machine.possible_jumps - {"raise"}
    success = {} if may_have_left else memory.changed_since(depth)
    memory.doubt_since(depth)  # A handler may start from any point of the body.
    only_asks_about_a_file = last is PRESENT and len(node.body) == 1  # so it can't fail
    if node.handlers:
        _handle(machine, [] if only_asks_about_a_file else node.handlers, success)
    finish(machine, lambda: machine.evaluate(node.final))


def _handle(machine: Machine, handlers: Sequence[Node], success: Copies) -> None:
    """One of the handlers runs, or else the body has run through and left `success`."""

    def follow(way: int) -> Value:
        if way < len(handlers):
            return machine.evaluate(handlers[way])
        machine.memory.merge([success])
        return None

    ending = machine.jump
    machine.jump = None
    machine.possible_jumps -= {"raise"}
    branch(machine, follow, len(handlers) + 1)
    if ending and ending != "exit":  # A handler may not match what was raised.
        machine.possible_jumps.add(ending)
    if not machine.catching:
        machine.possible_jumps -= {"raise"}


def finish(machine: Machine, follow: Callable[[], Value]) -> None:
    """Follows what runs however a block was left."""
    jump, possible = machine.jump, machine.possible_jumps
    machine.jump, machine.possible_jumps = None, set()
    follow()
    machine.jump = machine.jump or jump
    machine.possible_jumps |= possible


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
        machine.memory.begin()
        self.round(body, place)
        if self.is_over:
            self.possible_exits.add(machine.jump or "break")
        has_left = self.is_over
        self.is_over, machine.jump = False, None
        return machine.memory.end_round(widen and not has_left) and not has_left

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
        _settle_jump(machine, self.possible_exits - {"break"})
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
            loop.uncounted_rounds(visit)
            return loop.end()
        if isinstance(item, Unplaced) and _stands_for_many(item.item):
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


def _stands_for_many(item: Value) -> bool:
    """Whether it is a hole, or a pair with one, as `enumerate` gives for something unknown."""
    parts = item if isinstance(item, list) else [item]
    return any(isinstance(part, str) and not is_known(fill(part, "", NAME)) for part in parts) or item == NUMBER


def repeat(machine: Machine, node: While) -> None:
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
