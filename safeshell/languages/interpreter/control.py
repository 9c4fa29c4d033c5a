"""Branches and jumps. Where we can't tell which way the code goes, every way is followed."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.languages.interpreter.tree import Constant
from safeshell.languages.interpreter.values import NUMBER, Absent, either, tested_choices

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.memory import Copies
    from safeshell.languages.interpreter.tree import If, JumpKind, Logical, Node
    from safeshell.languages.interpreter.values import Value

JUMPS: list[JumpKind | None] = [None, "continue", "break", "return", "raise", "exit"]  # the nearest first


def branch(machine: Machine, follow: Callable[[int], Value], count: int) -> Value:
    """Follows each of `count` ways from the same start, and keeps what any of them may leave."""
    results: list[Value] = []
    jumps: list[JumpKind | None] = []
    ends: list[Copies] = []
    earlier = machine.possible_jumps
    possible = set(earlier)
    for way in range(count):
        machine.possible_jumps = set()
        machine.memory.begin(is_expected=count == 1)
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
    value = in_turn(machine, statements, may_fail=False)
    machine.memory.doubt_since(depth)
    return value


def in_turn(machine: Machine, statements: Sequence[Node], may_fail: bool) -> Value:
    """Leaves a journal open from each statement that may not be reached. With `may_fail`, that is every one."""
    value: Value = None
    passed: set[JumpKind] = set()  # the jumps that earlier statements may have taken
    for statement in statements:
        if machine.jump:
            break
        if may_fail or machine.possible_jumps:
            machine.memory.begin(is_expected=not machine.possible_jumps)
            passed |= machine.possible_jumps
            machine.possible_jumps = set()
        value = machine.evaluate(statement)
    if passed:
        settle_jump(machine, passed | machine.possible_jumps)
    return value


def settle_jump(machine: Machine, possible: set[JumpKind]) -> None:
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
    for left in tested_choices(machine.evaluate(node.left)):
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


def finish(machine: Machine, follow: Callable[[], Value]) -> None:
    """Follows what runs however a block was left."""
    jump, possible = machine.jump, machine.possible_jumps
    machine.jump, machine.possible_jumps = None, set()
    follow()
    machine.jump = machine.jump or jump
    machine.possible_jumps |= possible
