"""`try` and its handlers."""

from __future__ import annotations

from safeshell.languages.interpreter.control import branch, finish, in_turn
from safeshell.languages.interpreter.values import PRESENT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.memory import Copies
    from safeshell.languages.interpreter.tree import Node, Try
    from safeshell.languages.interpreter.values import Value


def attempt(machine: Machine, node: Try) -> None:
    memory = machine.memory
    depth = len(memory.journals)
    machine.catching += 1
    last = in_turn(machine, node.body, may_fail=bool(node.handlers))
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
