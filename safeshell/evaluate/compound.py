"""Loops, `case`, tests and redirected groups. Most commands have none, so this is loaded on first use."""

from __future__ import annotations

from safeshell.base.holes import ABSENT, NAME, UNKNOWN, actual, fill, is_known, unknown
from safeshell.evaluate.control import condition
from safeshell.evaluate.redirects import redirected
from safeshell.evaluate.state import ARGUMENTS, forget_changes, join
from safeshell.evaluate.words.expand import fields, pattern_of, text_of
from safeshell.known.secrets import is_secret
from safeshell.syntax import nodes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from safeshell.evaluate.shell import Shell
    from safeshell.evaluate.state import Outcome, State

    Handler = Callable[[Shell, Any, State], Outcome]

IDLE_ROUNDS = 200  # rounds without an effect, after which one round with unknown values stands for the rest
COUNTED_ROUNDS = 4  # the same, for a loop over numbers
OPEN_ROUNDS = 2  # the same, for a loop whose end we can't tell


def _round(sh: Shell, body: nodes.Node, state: State | None) -> State | None:
    return join(*sh.catching("continue", lambda: sh.visit(body, state)))


def _loop(sh: Shell, rounds: Callable[[], State | None]) -> Outcome:
    outer = sh.jumps
    sh.jumps = outer | {f"outer {jump}": outer[jump] for jump in ("break", "continue") if jump in outer}
    after = join(*sh.catching("break", lambda: (rounds(), None)))
    sh.jumps = outer
    return after, after


def for_loop(sh: Shell, node: nodes.For) -> Outcome:
    words = sh.get(ARGUMENTS, ()) if node.words is None else fields(sh, node.words)
    items = [word for word in words if not word or fill(word, "", ABSENT)]

    def one(item: str, state: State | None) -> State | None:
        sh.trace.spend("STEPS")
        after = _round(sh, node.body, state and state.with_names({**state.names, node.name: (item,)}))
        return after if is_known(item) else join(after, state)  # A hole may stand for no item at all.

    def rounds() -> State | None:
        start = sh.state
        state: State | None = start
        effects = len(sh.trace.effects)
        counts = len(items) > COUNTED_ROUNDS * 2 and "".join(items).isdecimal()
        for index, item in enumerate(items):
            if index == (COUNTED_ROUNDS if counts else IDLE_ROUNDS) and len(sh.trace.effects) == effects:
                state = state and forget_changes(start.names, state)
                for rest in [*filter(is_secret, items[index:]), unknown(f"${node.name}", NAME if counts else UNKNOWN)]:
                    state = one(rest, state)
                break
            state = one(item, state)
        return state

    return _loop(sh, rounds)


def while_loop(sh: Shell, node: nodes.While, start: State) -> Outcome:
    def rounds() -> State | None:
        state: State | None = start
        ended = None
        idle, open_rounds, last = 0, 0, False
        while state:
            effects, breaks = len(sh.trace.effects), len(sh.jumps["break"]) + len(sh.jumps["exit"])
            going, ending = condition(sh, node.condition, state)
            ended = join(ended, ending)
            after = _round(sh, node.body, going)
            if node.step:
                after = join(*sh.visit(node.step, after))
            if after is None or last or (after.names == state.names and after.streams == state.streams):
                # The same round would come again. A loop that we see no end to may have one that we don't see.
                return join(ended, after) if ending or not ended else ended
            idle += len(sh.trace.effects) == effects or _positions(after) == _positions(state)
            open_rounds += bool(ending) or len(sh.jumps["break"]) + len(sh.jumps["exit"]) > breaks
            last = idle >= IDLE_ROUNDS or open_rounds >= OPEN_ROUNDS
            state = _blur_inputs(forget_changes(state.names, after), state) if last else after
        return ended

    return _loop(sh, rounds)


def _positions(state: State) -> dict[object, object]:
    return {key: value for key, value in state.streams.items() if isinstance(key, tuple)}


def _blur_inputs(after: State, before: State) -> State:
    """Marks the inputs that a loop reads as lost track of, so that `read` gives unknown text."""
    for key, position in _positions(after).items():
        if position != before.streams.get(key):
            after = after.with_stream(key, (-1,))
    return after


def case(sh: Shell, node: nodes.Case) -> Outcome:
    from safeshell.evaluate.builtins.conditions import fits  # lazy

    subject = actual(text_of(sh, node.subject))
    untested: State | None = sh.state
    ok = failed = falling = None
    for patterns, body, terminator in node.arms:
        entering, falling = falling, None
        if untested:
            sh.state = untested
            answers = [fits(subject, actual(pattern_of(sh, pattern))) for pattern in patterns]
            entering = join(entering, sh.state if True in answers or None in answers else None)
            untested = None if True in answers else sh.state
        arm_ok, arm_failed = sh.visit(body, entering)
        if terminator == ";&":
            falling = join(arm_ok, arm_failed)
        elif terminator == ";;&":
            untested = join(untested, join(arm_ok, arm_failed))
        else:
            ok, failed = join(ok, arm_ok), join(failed, arm_failed)
    return join(join(ok, falling), untested), failed


def test(sh: Shell, node: nodes.Test) -> Outcome:
    from safeshell.evaluate.builtins.conditions import bracket_test  # lazy

    return sh.done(bracket_test(sh, node))


def calculation(sh: Shell, node: nodes.Calculation) -> Outcome:
    from safeshell.evaluate.words.arithmetic import calculate  # lazy

    value = calculate(sh, text_of(sh, node.expression))
    return sh.done(None if value is None else value != 0)


def group(sh: Shell, node: nodes.Redirected) -> Outcome:
    return redirected(sh, node.redirects, lambda: sh.visit(node.body, sh.state))


def _command(follow: Callable[[Shell, Any], Outcome]) -> Handler:
    return lambda sh, node, state: sh.each_way(follow, node, state)


HANDLERS: dict[type, Handler] = {
    nodes.While: while_loop,
    nodes.For: _command(for_loop),
    nodes.Case: _command(case),
    nodes.Test: _command(test),
    nodes.Calculation: _command(calculation),
    nodes.Redirected: _command(group),
}
