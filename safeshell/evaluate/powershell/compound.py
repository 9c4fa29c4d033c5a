"""Loops, `switch`, `try`, jumps, and the rarer statements."""

from __future__ import annotations

from safeshell.base.holes import unknown
from safeshell.evaluate.powershell import variables
from safeshell.evaluate.powershell.expressions import evaluate, value_of
from safeshell.evaluate.powershell.session import CONTENT, FUNCTION, OUTPUT, join_all
from safeshell.evaluate.powershell.statements import condition, each_way, perform, run, run_all
from safeshell.evaluate.powershell.values import Block, collapsed, is_opaque, is_partial, text_of
from safeshell.evaluate.state import NEVER, Outcome, join, widen
from safeshell.syntax.powershell import nodes
from safeshell.world.effects import Unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Truth, Value, Values
    from safeshell.evaluate.state import Settings, State
    from safeshell.syntax.nodes import Node

SURE_PASSES = 100  # of a loop whose condition we know, after which what it changes is blurred
UNSURE_PASSES = 2  # the same, where the loop may already have ended
THRIFTY_BELOW = 370_000  # OPERATIONS left. Loops inside loops would soon use up the rest.
AN_ERROR = unknown("an error")


def perform_compound(ps: Session, node: Node) -> Outcome:
    match node:
        case nodes.Jump():
            return _jump(ps, node)
        case nodes.Try():
            return _try(ps, node)
        case nodes.ForEach():
            return _foreach(ps, node)
        case nodes.While():
            return _while(ps, node)
        case nodes.For():
            return _for(ps, node)
        case nodes.Switch():
            return _switch(ps, node)
        case nodes.Background():
            from safeshell.evaluate.powershell.code import as_job  # lazy

            ps.emit((as_job(ps, lambda: run(ps, node.statement, ps.state), sees_variables=True),))
        case nodes.TypeDefinition():
            for method in node.methods:  # Which class an object has isn't followed, so a method goes by its name.
                ps.define(FUNCTION, f".{method.name}", Block(method.body, ps.frame, ps.file), "global")
        case nodes.Data():
            output = ps.capture(lambda: run_all(ps, node.body, ps.state))
            variables.assign(ps, "", node.name, collapsed(output))
        case nodes.Using():
            if node.kind == "module":
                from safeshell.evaluate.powershell.code import import_module  # lazy

                return import_module(ps, text_of(evaluate(ps, node.name)))
        case _:
            ps.record(Unread(type(node).__name__, "a statement"))
    return ps.done()


def _jump(ps: Session, node: nodes.Jump) -> Outcome:
    if node.keyword == "return":
        if node.value:
            ps.carry_on(perform(ps, node.value))
        return ps.jump("return", ps.state)
    value = value_of(ps, node.value) if node.value else None
    if node.keyword == "throw":
        ps.write(ps.shown((value,)), "2")
        return ps.throw(ps.state)
    if node.keyword == "exit":
        return ps.jump("exit script" if "exit script" in ps.jumps else "exit", ps.state)
    label = text_of(value).lower()
    if is_opaque(label):  # It may be any loop's.
        for name in ps.jumps:
            if name.startswith(node.keyword):
                ps.jump(name, ps.state)
    return ps.jump(f"{node.keyword} {label}".strip(), ps.state)


# Errors.


def _try(ps: Session, node: nodes.Try) -> Outcome:
    if node.final is None:
        return _try_and_catch(ps, node)
    outer = ps.jumps
    ps.jumps = {name: [] for name in outer}
    try:
        outcome = _try_and_catch(ps, node)
    finally:
        passing, ps.jumps = ps.jumps, outer
    for name, states in passing.items():  # `finally` also runs on the way out.
        ps.jump(name, run_all(ps, node.final, join_all(states)).either())
    return run_all(ps, node.final, outcome.either())


def _try_and_catch(ps: Session, node: nodes.Try) -> Outcome:
    before = ps.state
    outer = ps.is_trying, ps.is_trapped
    ps.is_trying = True
    ps.is_trapped = False
    try:
        outcome, thrown = ps.catching(["throw"], lambda: run_all(ps, node.body, before))
    finally:
        ps.is_trying, ps.is_trapped = outer
    if all(catch.types for catch in node.catches):  # None of them may fit.
        outcome |= ps.throw(thrown)
    return outcome | _handle(ps, [catch.body for catch in node.catches], thrown, before, outcome)


def _handle(
    ps: Session, handlers: Sequence[Sequence[Node]], thrown: State | None, before: State, outcome: Outcome
) -> Outcome:
    """Handlers are followed even if we see no error, since anything may fail."""
    if thrown is None or thrown.by_mishap:
        thrown = outcome.either() or before
    key = ps.current_item
    handled = NEVER
    for body in handlers:
        handled |= run_all(ps, body, thrown.with_choices(key, (AN_ERROR,))).restoring(thrown.saved([key]))
    return handled


def with_traps(ps: Session, statements: Sequence[Node], state: State) -> Outcome:
    """After a trap, the next statement may run or not."""
    traps = [statement.body for statement in statements if isinstance(statement, nodes.Trap)]
    others = [statement for statement in statements if not isinstance(statement, nodes.Trap)]
    outer = ps.is_trapped
    ps.is_trapped = True
    try:
        outcome, thrown = ps.catching(["throw"], lambda: run_all(ps, others, state))
    finally:
        ps.is_trapped = outer
    handled, left = ps.catching(["break", "continue"], lambda: _handle(ps, traps, thrown, state, outcome))
    ps.jump("throw", left)
    return outcome | handled | Outcome(None, left)


# Loops.


def _jumps(node: nodes.Labelled, keyword: str) -> list[str]:
    return [keyword, f"{keyword} {node.label.lower()}"] if node.label else [keyword]


def _pass(ps: Session, node: nodes.Labelled, follow: Callable[[], Outcome]) -> State | None:
    outcome, continued = ps.catching(_jumps(node, "continue"), follow)
    return join(outcome.either(), continued)


def _loop(ps: Session, node: nodes.Labelled, follow: Callable[[], State | None]) -> Outcome:
    outcome, broken = ps.catching(_jumps(node, "break"), lambda: Outcome(follow(), None))
    return Outcome(join(outcome.ok, broken), None)


def _over(ps: Session, node: nodes.Labelled, items: Values, turn: Callable[[Value], Outcome]) -> Outcome:
    """An item that may not be there may not have its turn. An unknown one, which may be several, has two."""

    def follow() -> State | None:
        state: State | None = ps.state
        for item in items:
            for _ in range(UNSURE_PASSES if is_opaque(item) else 1):
                if state is None:
                    return None
                ps.state = state
                after = _pass(ps, node, lambda: turn(item))  # noqa: B023 (it is called at once)
                state = join(state, after) if is_partial(items) or is_opaque(item) else after
        return state

    return _loop(ps, node, follow)


def _foreach(ps: Session, node: nodes.ForEach) -> Outcome:
    def turn(item: Value) -> Outcome:
        variables.assign(ps, node.variable.scope, node.variable.name, item)
        return run_all(ps, node.body, ps.state)

    return _over(ps, node, ps.enumerated(value_of(ps, node.items)), turn)


def _while(ps: Session, node: nodes.While) -> Outcome:
    def test(state: State | None) -> Outcome:
        tested = condition(ps, node.condition, state)
        return Outcome(tested.failed, tested.ok) if node.until else tested

    def turn(state: State | None) -> State | None:
        return _pass(ps, node, lambda: run_all(ps, node.body, state))

    return _loop(ps, node, lambda: _repeat(ps, turn(ps.state) if node.body_first else ps.state, test, turn))


def _for(ps: Session, node: nodes.For) -> Outcome:
    def test(state: State | None) -> Outcome:
        return condition(ps, node.condition, state) if node.condition else Outcome(state, None)

    def turn(state: State | None) -> State | None:
        after = _pass(ps, node, lambda: run_all(ps, node.body, state))
        return run(ps, node.step, after).either() if node.step else after

    def follow() -> State | None:
        start = run(ps, node.setup, ps.state).either() if node.setup else ps.state
        return _repeat(ps, start, test, turn)

    return _loop(ps, node, follow)


def _repeat(
    ps: Session,
    state: State | None,
    test: Callable[[State | None], Outcome],
    turn: Callable[[State | None], State | None],
) -> State | None:
    """Goes round until the loop ends or changes nothing more. Past a bound, one last pass stands for the rest."""
    ended = None
    passes_left = SURE_PASSES
    while state:
        tested = test(state)
        ended = join(ended, tested.failed)
        after = turn(tested.ok)
        if tested.failed or ps.host.budget.left["OPERATIONS"] < THRIFTY_BELOW:
            passes_left = min(passes_left, UNSURE_PASSES)
        passes_left -= 1
        if after and (passes_left <= 0 or not _changed(state, after)):
            tested = test(_blurred(state, after))
            return join(join(ended, tested.failed), test(turn(tested.ok)).failed)
        state = after
    return ended


def _changed(before: State, after: State) -> bool:
    return any(namespace not in (OUTPUT, CONTENT) for namespace, _ in before.names.differences(after.names))


def _blurred(before: State, after: State) -> State:
    settings: Settings = {}
    for key in before.names.differences(after.names):
        if key in before.names and key in after.names:
            settings[key] = (widen(key, before.choices(key) + after.choices(key)),)
    return after.with_names(after.names.updated(settings))


def _switch(ps: Session, node: nodes.Switch) -> Outcome:
    subject = value_of(ps, node.subject)
    if "file" in node.options:
        from safeshell.evaluate.powershell.native import split_lines  # lazy
        from safeshell.evaluate.powershell.paths import located, text_in  # lazy

        subject = split_lines(text_in(ps, located(ps, text_of(subject)), is_wanted=True))
    key = ps.current_item
    earlier = ps.state.saved([key])

    def turn(item: Value) -> Outcome:
        unmatched: State | None = ps.state.with_choices(key, (item,))
        matched = None
        for pattern, body in node.clauses:
            fresh = _clause(ps, node, pattern, item, unmatched)
            again = _clause(ps, node, pattern, item, matched)
            matched = join(run_all(ps, body, join(fresh.ok, again.ok)).either(), again.failed)
            unmatched = fresh.failed
        return run_all(ps, node.default or [], unmatched) | Outcome(matched, None)

    return _over(ps, node, (None,) if subject is None else ps.enumerated(subject), turn).restoring(earlier)


def _clause(ps: Session, node: nodes.Switch, pattern: nodes.Expression, item: Value, state: State | None) -> Outcome:
    def test() -> Outcome:
        return ps.done(_fits(ps, node, evaluate(ps, pattern), item))

    return each_way(ps, test, pattern, state) if state else NEVER


def _fits(ps: Session, node: nodes.Switch, pattern: Value, item: Value) -> Truth:
    from safeshell.evaluate.powershell.blocks import passes  # lazy
    from safeshell.evaluate.powershell.comparisons import compare  # lazy

    if isinstance(pattern, Block):
        return passes(ps, pattern, item)
    test = next((name for option, name in (("regex", "match"), ("wildcard", "like")) if option in node.options), "eq")
    return compare(ps, text_of(item), test, text_of(pattern), any_case="casesensitive" not in node.options)
