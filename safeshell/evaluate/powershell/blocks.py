"""Calls of functions, scripts and script blocks: their scope, their parameters, and their share of a pipeline."""

from __future__ import annotations

from safeshell.base import limits
from safeshell.base.holes import is_known, unknown
from safeshell.evaluate.powershell.binding import COMMON, Binding, Slot
from safeshell.evaluate.powershell.expressions import evaluate
from safeshell.evaluate.powershell.session import LOCAL
from safeshell.evaluate.powershell.statements import run_all, until_return
from safeshell.evaluate.powershell.values import (
    Loose,
    chained,
    collapsed,
    integer_of,
    is_opaque,
    is_partial,
    like,
    text_of,
    truth,
)
from safeshell.evaluate.state import Outcome
from safeshell.syntax.powershell import nodes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from safeshell.evaluate.powershell.commands import Argument
    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Block, Truth, Value, Values

UNKNOWN_RECURSION = 2  # calls of a block inside itself, with arguments that we don't know
# What a common parameter sets for all that the function runs.
PREFERENCES = {"whatif": "whatifpreference", "erroraction": "erroractionpreference"}


def invoke(
    ps: Session,
    block: Block,
    arguments: Sequence[Argument] = (),
    inputs: Values | None = None,
    *,
    is_dotted: bool = False,
    is_script: bool = False,
) -> Outcome:
    texts = [text_of(argument.value) for argument in arguments]
    run_id = "\0".join([str(id(block.node)), *[text if is_known(text) else "?" for text in texts]])
    most_calls = limits.RECURSION if is_known("".join(texts)) else UNKNOWN_RECURSION
    if sum(name == run_id for name, _ in ps.active) >= most_calls:
        return ps.done(None)  # It has been followed already, and would only do the same again.
    outer = ps.scopes, ps.script_scope, ps.active
    ps.active = (*ps.active, (run_id, ps.forks))
    if block.scope:
        ps.scopes = (*ps.scopes, block.scope)
    if not is_dotted:
        ps.scopes = (*ps.scopes, ps.new_name())
        if is_script:
            ps.script_scope = ps.scopes[-1]
    try:
        return _within(ps, block, lambda: _run(ps, block.node, arguments, inputs))
    finally:
        ps.scopes, ps.script_scope, ps.active = outer


def _within(ps: Session, block: Block, follow: Callable[[], Outcome]) -> Outcome:
    """Follows a block as part of the code that it stands in."""
    outer = ps.frame, ps.file
    if block.frame.text is not ps.frame.text:
        ps.frame = block.frame.but(span=ps.span, place=ps.frame.place, bulk=ps.frame.bulk)
    ps.file = block.file
    try:
        return follow()
    finally:
        ps.frame, ps.file = outer


def _run(ps: Session, node: nodes.ScriptBlock, arguments: Sequence[Argument], inputs: Values | None) -> Outcome:
    given = _bind(ps, node, arguments, is_piped=inputs is not None)
    ps.define(LOCAL, "input", inputs or ())
    for statements in (node.dynamicparam, node.begin):
        if statements:
            ps.carry_on(until_return(ps, statements))
    piped = [parameter for parameter in node.parameters if parameter.name.lower() not in given]
    if node.process is not None and inputs is None:
        ps.carry_on(until_return(ps, node.process))
    elif inputs:

        def process(item: Value) -> None:
            _bind_item(ps, piped, item)
            if node.process is not None:
                ps.define(LOCAL, "_", item)
                ps.carry_on(until_return(ps, node.process))

        for_each(ps, inputs, process)
    outcome = until_return(ps, node.statements)
    return run_all(ps, node.clean, outcome.either() or ps.state) if node.clean else outcome


def for_each(ps: Session, items: Values, follow: Callable[[Value], object]) -> None:
    """Follows something for each item. One that may not be there, may not have its turn."""
    for item in items:
        if is_partial(items) or is_opaque(item):
            ps.perhaps(lambda: follow(item))  # noqa: B023 (it is called at once)
        else:
            follow(item)


# Parameters.


def _settings(parameter: nodes.Parameter) -> dict[str, nodes.Expression | None]:
    """What its `[Parameter(…)]` attributes say."""
    attributes = [one for one in parameter.attributes if isinstance(one, nodes.Attribute)]
    return {name.lower(): value for one in attributes for name, value in one.named.items()}


def _is_on(ps: Session, parameter: nodes.Parameter, name: str) -> bool:
    settings = _settings(parameter)
    value = settings.get(name)
    return name in settings and (value is None or truth(evaluate(ps, value)) is not False)


def _type_of(parameter: nodes.Parameter) -> str:
    return next((one.name.lower() for one in parameter.attributes if isinstance(one, nodes.TypeName)), "")


def _slots(ps: Session, parameters: Sequence[nodes.Parameter]) -> list[Slot]:
    has_positions = any("position" in _settings(parameter) for parameter in parameters)
    slots = []
    for index, parameter in enumerate(parameters):
        names = [parameter.name.lower()]
        for attribute in parameter.attributes:
            if isinstance(attribute, nodes.Attribute) and attribute.name.lower() == "alias":
                names += [text_of(evaluate(ps, alias)).lower() for alias in attribute.arguments]
        is_switch = _type_of(parameter).endswith(("switch", "switchparameter"))
        takes_rest = _is_on(ps, parameter, "valuefromremainingarguments")
        position = None if is_switch or (has_positions and not takes_rest) else index
        if stated := _settings(parameter).get("position"):
            position = integer_of(evaluate(ps, stated))
        slots.append(Slot(names, is_switch, position, takes_rest))
    return slots


def _is_advanced(node: nodes.ScriptBlock) -> bool:
    """Whether it takes its arguments as a cmdlet does."""
    attributes = [*node.attributes, *[one for parameter in node.parameters for one in parameter.attributes]]
    names = [one.name.lower().removesuffix("attribute") for one in attributes if isinstance(one, nodes.Attribute)]
    return any(name.rpartition(".")[2] in ("cmdletbinding", "parameter") for name in names)


def _bind(ps: Session, node: nodes.ScriptBlock, arguments: Sequence[Argument], is_piped: bool) -> dict[str, Value]:
    """Sets the parameters' variables, and gives the values of those that the call names."""
    is_advanced = _is_advanced(node)
    slots = _slots(ps, node.parameters)
    takes_any_name = not is_advanced or any(slot.takes_rest for slot in slots)
    binding = Binding(slots, arguments, COMMON if is_advanced else (), takes_any_name)
    ps.define(LOCAL, "args", tuple(binding.rest))
    if node.parameters or is_advanced:
        ps.define(LOCAL, "psboundparameters", ps.new_table(binding.given))
    own = [parameter.name.lower() for parameter in node.parameters]
    for name, variable in PREFERENCES.items():
        if name in binding.given and name not in own:
            ps.define(LOCAL, variable, binding.given[name])
    for name, parameter in zip(own, node.parameters, strict=True):
        if name in binding.given:
            value = binding.given[name]
        elif parameter.default:
            value = evaluate(ps, parameter.default)
        else:
            value = unknown(f"${parameter.name}") if _is_on(ps, parameter, "mandatory") and not is_piped else None
        ps.define(LOCAL, name, _converted(ps, parameter, value))
    return binding.given


def _converted(ps: Session, parameter: nodes.Parameter, value: Value) -> Value:
    """A string that was left out stays `$null`, so that a path can be seen to rest on it."""
    name = _type_of(parameter)
    if not name or (value is None and name != "int"):
        return value
    from safeshell.evaluate.powershell.conversions import convert  # lazy

    return convert(ps, name, value)


def _bind_item(ps: Session, parameters: Sequence[nodes.Parameter], item: Value) -> None:
    for parameter in parameters:
        if _is_on(ps, parameter, "valuefrompipeline"):
            ps.define(LOCAL, parameter.name, _converted(ps, parameter, item))
        elif _is_on(ps, parameter, "valuefrompipelinebypropertyname"):
            from safeshell.evaluate.powershell.members import member  # lazy

            ps.define(LOCAL, parameter.name, member(ps, item, parameter.name.lower()))


# Blocks that a cmdlet runs on each item.


def apply(ps: Session, block: Block, item: Value) -> Values:
    """All that a block may output with `$_` set to the item. It runs in the caller's scope."""
    key = ps.current_item
    earlier = ps.state.choices(key)
    ps.put(key, item)
    statements = block.node.process or block.node.statements
    output = ps.capture(lambda: _within(ps, block, lambda: until_return(ps, statements)), as_union=True)
    ps.state = ps.state.with_choices(key, earlier)
    return output


def mapped(ps: Session, items: Values, work: Callable[[Value], Values]) -> Values:
    outputs: list[Values] = []
    for_each(ps, items, lambda item: outputs.append(work(item)))
    result = chained(outputs)
    return like(items, result) if isinstance(items, Loose) and not is_partial(result) else result


def passes(ps: Session, block: Block, item: Value) -> Truth:
    return truth(collapsed(apply(ps, block, item)))


def filtered(ps: Session, items: Values, test: Callable[[Value], Truth]) -> Values:
    """Keeps the items that pass, and those that may."""

    def kept(item: Value) -> Values:
        answer = test(item)
        if answer is None:
            return Loose([item])
        return (item,) if answer else ()

    return mapped(ps, items, kept)
