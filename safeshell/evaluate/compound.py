"""Branches, groups, tests and definitions. Most commands have none, so this is loaded on first use."""

from __future__ import annotations

from safeshell.base.holes import actual
from safeshell.evaluate.control import condition
from safeshell.evaluate.redirects import redirected
from safeshell.evaluate.shell import FUNCTION
from safeshell.evaluate.state import NEVER, Outcome, join
from safeshell.evaluate.subshells import in_subshell
from safeshell.evaluate.words import text_of
from safeshell.syntax import nodes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.shell import Shell
    from safeshell.evaluate.state import State


def handle_compound(sh: Shell, node: nodes.Node, state: State) -> Outcome:
    match node:
        case nodes.If():
            return _if(sh, node, state)
        case nodes.Not():
            outcome = condition(sh, node.body, state)
            return Outcome(ok=outcome.failed, failed=outcome.ok)
        case nodes.While():
            from safeshell.evaluate.loops import while_loop  # lazy

            return while_loop(sh, node, state)
    return sh.expanding(_command, node, state)


def _command(sh: Shell, node: nodes.Node) -> Outcome:
    match node:
        case nodes.Subshell():
            return in_subshell(sh, node.body)
        case nodes.Redirected():
            return redirected(sh, node.redirects, lambda: sh.visit(node.body, sh.state))
        case nodes.Background():
            return _background(sh, node)
        case nodes.Function():
            sh.put(FUNCTION[node.name], (node.body, sh.frame))
            return sh.done()
        case nodes.Case():
            return _case(sh, node)
        case nodes.For():
            from safeshell.evaluate.loops import for_loop  # lazy

            return for_loop(sh, node)
        case nodes.Test():
            from safeshell.evaluate.builtins.conditions import bracket_test  # lazy

            return sh.done(bracket_test(sh, node))
        case nodes.Calculation():
            from safeshell.evaluate.words.arithmetic import is_nonzero  # lazy

            return sh.done(is_nonzero(sh, text_of(sh, node.expression)))
    raise TypeError(f"no handler for {type(node).__name__}")


def _if(sh: Shell, node: nodes.If, state: State) -> Outcome:
    outcome = NEVER
    untaken: State | None = state
    for test, body in node.branches:
        tested = condition(sh, test, untaken)
        outcome |= sh.visit(body, tested.ok)
        untaken = tested.failed
    return outcome | (sh.visit(node.otherwise, untaken) if node.otherwise else Outcome(untaken, None))


def _background(sh: Shell, node: nodes.Background) -> Outcome:
    before = sh.state
    sh.trace.leaves_running = True
    sh.forks += 1
    sh.settle(in_subshell(sh, node.body))
    sh.forks -= 1
    sh.state = sh.state.unsure_since(before)  # Nothing waits for it, so its changes may come later than what follows.
    return sh.done()


def _case(sh: Shell, node: nodes.Case) -> Outcome:
    from safeshell.evaluate.builtins.conditions import fits, pattern_of  # lazy

    subject = actual(text_of(sh, node.subject))
    outcome = NEVER
    unmatched: State | None = sh.state  # goes on to the next arm's patterns
    falling: State | None = None  # goes on to the next arm's body, after `;&`
    for patterns, body, terminator in node.arms:
        entering = falling
        falling = None
        if unmatched:
            sh.state = unmatched
            answers = [fits(subject, pattern_of(sh, pattern)) for pattern in patterns]
            if True in answers or None in answers:
                entering = join(entering, sh.state)
            unmatched = None if True in answers else sh.state
        if terminator == ";;" and sh.reading.is_one_of_many:  # The readings that come here go on as one.
            sh.shared.bodies[body] = join(sh.shared.bodies.get(body), entering)
            continue
        arm = sh.visit(body, entering)
        if terminator == ";&":
            falling = arm.either()
        elif terminator == ";;&":
            unmatched = join(unmatched, arm.either())
        else:
            outcome |= arm
    return outcome | Outcome(falling, None) | Outcome(unmatched, None)
