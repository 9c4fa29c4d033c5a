"""Statements: which run, in what state, and where their output goes. Loops and `try` are in `compound`."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.evaluate.powershell.commands import is_itemwise, is_viewer, run_command
from safeshell.evaluate.powershell.expressions import evaluate, value_of
from safeshell.evaluate.powershell.session import FUNCTION, LeftError, StatementError, status_of
from safeshell.evaluate.powershell.values import Block, truth
from safeshell.evaluate.process import PARSING_COST
from safeshell.evaluate.state import NEVER, Outcome
from safeshell.syntax.powershell import nodes, parse
from safeshell.world.effects import Unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Value, Values
    from safeshell.evaluate.state import State
    from safeshell.syntax.nodes import Node

STATEMENT_COST = 3  # in OPERATIONS
SETTING = ("=", "++", "location", "cd ", "pushd")  # signs that a block sets a variable or the location


def parse_code(ps: Session, text: str) -> nodes.Script:
    """pwsh runs none of a text with a syntax error. The mistake may be ours, though, so that counts as unread."""
    ps.trace.spend("TEXT", PARSING_COST * len(text))
    script = parse(text)
    if script.error:
        ps.record(Unread(script.error, "syntax") if is_known(text) else Unread(text))
    return script


def run_body(ps: Session, script: nodes.Script) -> Outcome:
    """Follows a whole text in the current scope."""
    if script.parameters or script.begin or script.process or script.clean:
        from safeshell.evaluate.powershell.blocks import invoke  # circular

        return invoke(ps, Block(script, ps.frame, ps.file), is_dotted=True)
    return until_return(ps, script.statements)


def until_return(ps: Session, statements: Sequence[Node]) -> Outcome:
    outcome, returned = ps.catching(["return"], lambda: run_all(ps, statements, ps.state))
    return outcome | Outcome(returned, None)


def run_all(ps: Session, statements: Sequence[Node], state: State | None) -> Outcome:
    if state and any(isinstance(statement, nodes.Trap) for statement in statements):
        from safeshell.evaluate.powershell.compound import with_traps  # circular

        return with_traps(ps, statements, state)
    outcome = Outcome(state, None)
    for statement in statements:
        outcome = run(ps, statement, outcome.either())
        ps.status = status_of(outcome)
    return outcome


def run(ps: Session, node: Node, state: State | None) -> Outcome:
    if state is None:
        return NEVER
    if isinstance(node, nodes.Chain):
        return ps.nested(lambda: _chain(ps, node, state))
    if isinstance(node, nodes.If):
        return ps.nested(lambda: _if(ps, node, state))
    return ps.nested(lambda: each_way(ps, lambda: perform(ps, node), node, state))


def each_way(ps: Session, follow: Callable[[], Outcome], node: Node, state: State) -> Outcome:
    """Follows a statement once for each way that its values may come out, and ends it there if it fails."""
    status = ps.status

    def once() -> Outcome:
        # Only commands count as steps, as a filter's expression may be tried on very many files.
        ps.trace.spend("STEPS", -1)
        ps.trace.spend("OPERATIONS", STATEMENT_COST)
        ps.status = status
        try:
            return follow()
        except LeftError:
            return NEVER
        except StatementError:
            return ps.after_error()

    return ps.each_way(once, (node.start, node.end), state)


def perform(ps: Session, node: Node) -> Outcome:
    """Follows a statement within the current reading."""
    if isinstance(node, nodes.Command | nodes.Redirected):
        return _stage(ps, node, None)
    if isinstance(node, nodes.Pipeline):
        return _pipeline(ps, node)
    if isinstance(node, nodes.Expression):
        value = evaluate(ps, node)
        if not (isinstance(node, nodes.Unary) and node.operator in ("++", "--")):
            ps.emit(ps.enumerated(value))
        return ps.done()
    if isinstance(node, nodes.Assignment):
        value_of(ps, node)
        return ps.done() if isinstance(node.value, nodes.Expression) else ps.by_status()
    if isinstance(node, nodes.Chain | nodes.If):
        return run(ps, node, ps.state)
    if isinstance(node, nodes.Function):
        scope, _, name = node.name.rpartition(":")
        ps.define(FUNCTION, name, Block(node.body, ps.frame, ps.file), scope.lower())
        return ps.done()
    from safeshell.evaluate.powershell.compound import perform_compound  # circular

    return perform_compound(ps, node)


def condition(ps: Session, node: Node, state: State | None) -> Outcome:
    """The states in which a condition is true, and false. One that fails counts as false, the wider reading."""

    def test() -> Outcome:
        return ps.done(truth(value_of(ps, node)))

    return each_way(ps, test, node, state) if state else NEVER


def _if(ps: Session, node: nodes.If, state: State) -> Outcome:
    outcome = NEVER
    untaken: State | None = state
    for test, body in node.branches:
        tested = condition(ps, test, untaken)
        outcome |= run_all(ps, body, tested.ok)
        untaken = tested.failed
    return outcome | run_all(ps, node.otherwise or [], untaken)


def _chain(ps: Session, node: nodes.Chain, state: State) -> Outcome:
    outcome = run(ps, node.first, state)
    for operator, pipeline in node.rest:
        if operator == "&&":
            outcome = run(ps, pipeline, outcome.ok) | Outcome(None, outcome.failed)
        else:
            outcome = run(ps, pipeline, outcome.failed) | Outcome(outcome.ok, None)
    return outcome


def _pipeline(ps: Session, node: nodes.Pipeline) -> Outcome:
    """Each stage gets all that the one before it gives, unless it matters that pwsh hands over item by item."""
    *earlier, last = node.stages
    shown_from = len(node.stages)  # the first of the stages that only pass their input on to the screen
    while not ps.is_wanted and shown_from > 1 and is_viewer(ps, node.stages[shown_from - 1]):
        shown_from -= 1
    inputs: Values | None = None
    read_before = len(ps.streamed)
    has_failed = may_have_failed = False
    for index, stage in enumerate(earlier):
        if inputs and _go_item_by_item(ps, node.stages[index:]):
            return _item_by_item(ps, node.stages[index:], inputs)
        inputs = _captured(ps, stage, inputs, is_only_shown=index + 1 >= shown_from)
        if index == 0:  # What an expression reads, it reads whole.
            ps.streamed = ps.streamed[read_before:] if isinstance(stage, nodes.Command) else []
        has_failed = has_failed or ps.status is False
        may_have_failed = may_have_failed or ps.status is None
    outcome = _stage(ps, last, inputs)
    if has_failed:
        return Outcome(outcome.ok, outcome.either())
    if may_have_failed and outcome.ok and not outcome.failed:
        return Outcome(outcome.ok, outcome.ok.unsure_since(outcome.ok, by_mishap=True))
    return outcome


def _go_item_by_item(ps: Session, stages: Sequence[Node]) -> bool:
    """Whether the first of these stages sets something for each item, and all treat each item by itself."""
    first = ps.frame.text[stages[0].start : stages[0].end].lower()
    return any(sign in first for sign in SETTING) and all(is_itemwise(ps, stage) for stage in stages)


def _item_by_item(ps: Session, stages: Sequence[Node], inputs: Values) -> Outcome:
    from safeshell.evaluate.powershell.blocks import for_each  # circular

    def pass_on(item: Value) -> None:
        values: Values = (item,)
        for stage in stages[:-1]:
            values = _captured(ps, stage, values, is_only_shown=False)
        ps.carry_on(_stage(ps, stages[-1], values))

    for_each(ps, inputs, pass_on)
    return ps.done()


def _captured(ps: Session, stage: Node, inputs: Values | None, is_only_shown: bool) -> Values:
    return ps.capture(lambda: _stage(ps, stage, inputs), is_only_shown=is_only_shown)


def _stage(ps: Session, node: Node, inputs: Values | None) -> Outcome:
    if not isinstance(node, nodes.Command | nodes.Redirected):
        return perform(ps, node)

    def follow() -> Outcome:
        return run_command(ps, node, inputs) if isinstance(node, nodes.Command) else perform(ps, node.value)

    if not any(redirect.target for redirect in node.redirects):
        return follow()
    from safeshell.evaluate.powershell.redirects import redirected  # lazy

    return redirected(ps, node.redirects, follow)
