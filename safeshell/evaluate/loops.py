"""Loops. Rounds are followed one by one while that tells us something; then one with holes stands for the rest."""

from __future__ import annotations

from safeshell.base.holes import NAME, UNKNOWN, is_known, labels, unknown
from safeshell.evaluate.control import condition
from safeshell.evaluate.launch import present
from safeshell.evaluate.shell import ARGUMENTS
from safeshell.evaluate.state import LOST, VARIABLE, Outcome, join, widen
from safeshell.evaluate.words import fields
from safeshell.known.secrets import is_secret

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from safeshell.evaluate.shell import Jump, Shell
    from safeshell.evaluate.state import Choices, Settings, State
    from safeshell.syntax import nodes

IDLE_ROUNDS = 200  # rounds without an effect, after which one round with unknown values stands for the rest
COUNTED_ROUNDS = 4  # the same, for a loop over numbers that has more than twice as many
OPEN_ROUNDS = 2  # the same, for a loop whose end we can't tell
FROM_AN_INNER_LOOP: dict[Jump, Jump] = {"break": "outer break", "continue": "outer continue"}


def for_loop(sh: Shell, node: nodes.For) -> Outcome:
    sh.takes_all = not sh.may_leave_early(node)
    items = present(sh.get(ARGUMENTS) if node.words is None else fields(sh, node.words))
    sh.takes_all = False
    return _loop(sh, lambda: _for_rounds(sh, node, items))


def while_loop(sh: Shell, node: nodes.While, start: State) -> Outcome:
    return _loop(sh, lambda: _while_rounds(sh, node, start))


def _loop(sh: Shell, rounds: Callable[[], State | None]) -> Outcome:
    outer = sh.jumps
    sh.jumps = outer | {renamed: outer[jump] for jump, renamed in FROM_AN_INNER_LOOP.items() if jump in outer}
    after = sh.catching("break", lambda: Outcome(rounds(), None)).either()
    sh.jumps = outer
    return Outcome(after, after)


def _round(sh: Shell, body: nodes.Node, state: State | None) -> State | None:
    return sh.catching("continue", lambda: sh.visit(body, state)).either()


def _for_rounds(sh: Shell, node: nodes.For, items: list[str]) -> State | None:
    start = sh.state
    effects_before = len(sh.trace.effects)
    is_counting = len(items) > 2 * COUNTED_ROUNDS and "".join(items).isdecimal()
    enough = COUNTED_ROUNDS if is_counting else IDLE_ROUNDS
    state = _with_each(sh, node, items[:enough], start)
    rest = items[enough:]
    if rest and len(sh.trace.effects) == effects_before:
        state = state and _forget_changes(start, state)
        # Only reading a secret has an effect that the other items wouldn't have had.
        rest = [*filter(is_secret, rest), unknown(f"${node.name}", NAME if is_counting else UNKNOWN)]
    return _with_each(sh, node, rest, state)


def _with_each(sh: Shell, node: nodes.For, items: list[str], state: State | None) -> State | None:
    for item in items:
        sh.trace.spend("STEPS")
        after = _round(sh, node.body, state and state.with_choices(VARIABLE[node.name], (item,)))
        state = after if is_known(item) else join(after, state)  # A hole may stand for no item at all.
    return state


class _WhileRound:
    """Follows a loop's test and its body once, starting from `before`."""

    def __init__(self, sh: Shell, node: nodes.While, before: State) -> None:
        effects_before = len(sh.trace.effects)
        ways_out_before = _ways_out(sh)
        tested = condition(sh, node.condition, before)
        after = _round(sh, node.body, tested.ok)
        if node.step:
            after = sh.visit(node.step, after).either()
        self.before = before
        self.ended = tested.failed  # where the test ends the loop, if it may
        self.after = after  # where the next round starts, if there may be one
        self.is_open = bool(tested.failed) or _ways_out(sh) > ways_out_before  # whether it may be the last
        reads_input = after is not None and after.positions != before.positions
        self.is_idle = len(sh.trace.effects) == effects_before or not reads_input


def _telling_rounds(sh: Shell, node: nodes.While, start: State) -> Iterator[_WhileRound]:
    """The rounds, until they end or repeat. After too many that tell us little, one stands for all the rest."""
    idle_rounds = open_rounds = 0
    current = _WhileRound(sh, node, start)
    yield current
    while current.after and not _repeats(current.before, current.after):
        idle_rounds += current.is_idle
        open_rounds += current.is_open
        if idle_rounds >= IDLE_ROUNDS or open_rounds >= OPEN_ROUNDS:
            any_later = _lose_inputs(current.before, _forget_changes(current.before, current.after))
            yield _WhileRound(sh, node, any_later)
            return
        current = _WhileRound(sh, node, current.after)
        yield current


def _while_rounds(sh: Shell, node: nodes.While, start: State) -> State | None:
    """The state after the loop, apart from its `break`s."""
    ended = None
    for latest in _telling_rounds(sh, node, start):
        ended = join(ended, latest.ended)
    if ended is None:  # A loop that we see no end to may have one that we don't see.
        return latest.after
    if latest.ended:  # The test may also fail after any of the rounds that we didn't follow.
        return join(ended, latest.after)
    return ended


def _ways_out(sh: Shell) -> int:
    return len(sh.jumps["break"]) + len(sh.jumps["exit"])


def _repeats(before: State, after: State) -> bool:
    """Whether the next round would be the same as this one."""
    return (
        not any(after.names.differences(before.names))
        and after.pipes == before.pipes
        and after.positions == before.positions
        and after.by_mishap == before.by_mishap
    )


def _forget_changes(before: State, after: State) -> State:
    """Widens what the rounds so far have changed, so that one more round stands for all the rest."""
    widened: Settings = {}
    for key in after.names.differences(before.names):
        choices = after.choices(key)
        namespace, _ = key
        if namespace.blur and not _is_vague(choices):
            widened[key] = (widen(key, choices),)
    return after.with_names(after.names.updated(widened))


def _is_vague(choices: Choices[object]) -> bool:
    return len(choices) == 1 and isinstance(choices[0], str) and bool(labels(choices[0], UNKNOWN))


def _lose_inputs(before: State, after: State) -> State:
    """Marks the inputs that a loop reads as lost track of, so that `read` gives unknown text."""
    for stream, positions in after.positions.items():
        if positions != before.positions.get(stream):
            after = after.with_position(stream, LOST)
    return after
