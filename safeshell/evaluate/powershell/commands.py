"""A command: its arguments, then an alias, a function, a cmdlet, a script or a program."""

from __future__ import annotations

from safeshell.base.holes import actual, is_known
from safeshell.evaluate.powershell.expressions import evaluate
from safeshell.evaluate.powershell.names import MODULE_OF, VIEWERS, built_in_alias
from safeshell.evaluate.powershell.session import ALIAS, FUNCTION, StatementError
from safeshell.evaluate.powershell.values import Block, Dashed, Mutable, text_of
from safeshell.syntax.powershell import nodes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Value, Values
    from safeshell.evaluate.state import Outcome
    from safeshell.syntax.nodes import Node

MAX_ALIASES = 8  # that lead to one another


class Argument:
    """A value, a parameter's `name`, or in `-Name:value` both. `node` is what was typed, unless it was splatted."""

    def __init__(self, name: str, value: Value, has_value: bool = True, node: Node | None = None) -> None:
        self.name = name
        self.value = value
        self.has_value = has_value
        self.node = node


def run_command(ps: Session, node: nodes.Command, inputs: Values | None) -> Outcome:
    """`inputs` is None for the first stage of a pipeline."""
    ps.trace.spend("STEPS")
    target = evaluate(ps, node.name)
    arguments = [argument for given in node.arguments for argument in _arguments(ps, given)]
    ps.span = ps.frame.span or (node.start, node.end)
    return call(ps, target, arguments, inputs, is_dotted=node.invocation == ".")


def _arguments(ps: Session, node: nodes.Expression | nodes.Option) -> list[Argument]:
    if isinstance(node, nodes.Option):
        value = evaluate(ps, node.argument) if node.argument else None
        return [Argument(node.name or "-", value, node.argument is not None, node)]
    value = evaluate(ps, node)
    if not (isinstance(node, nodes.Variable) and node.splatted):
        return [Argument("", value, node=node)]
    if isinstance(value, Mutable) and value.kind == "table":
        return [Argument(name, given) for name, given in ps.pairs(value)]
    return positional(ps.enumerated(value))


def positional(values: Values) -> list[Argument]:
    return [Argument(value[1:], None, False) if isinstance(value, Dashed) else Argument("", value) for value in values]


def call(
    ps: Session, target: Value, arguments: Sequence[Argument], inputs: Values | None = None, is_dotted: bool = False
) -> Outcome:
    """Runs what a name or a block stands for. Code that `is_dotted` runs in the caller's scope."""
    if not isinstance(target, Block):
        name = _unaliased(ps, actual(text_of(target)))
        if not name:
            raise StatementError
        function = ps.find(FUNCTION, name.lower())
        if not isinstance(function, Block):
            return _call_by_name(ps, name, arguments, inputs, is_dotted)
        target = function
    from safeshell.evaluate.powershell.blocks import invoke  # circular

    return invoke(ps, target, arguments, inputs, is_dotted=is_dotted)


def _unaliased(ps: Session, name: str) -> str:
    for _ in range(MAX_ALIASES):
        alias = ps.find(ALIAS, name.lower())
        if not isinstance(alias, str):
            return name if alias is None else built_in_alias(ps, name)
        name = alias
    return name


def _call_by_name(
    ps: Session, name: str, arguments: Sequence[Argument], inputs: Values | None, is_dotted: bool
) -> Outcome:
    cmdlet = name.lower()
    if cmdlet.startswith("microsoft.powershell."):  # with its module
        cmdlet = cmdlet.rpartition("\\")[2]
    if ps.is_windows and name[1:] == ":":  # a function for each drive
        return call(ps, "Set-Location", [Argument("", name)])
    if cmdlet.endswith(".ps1") or _lacks_ending(ps, name):
        from safeshell.evaluate.powershell.code import run_script  # circular

        return run_script(ps, name if cmdlet.endswith(".ps1") else name + ".ps1", arguments, inputs, is_dotted)
    if cmdlet in MODULE_OF or _has_verb(name):
        from safeshell.evaluate.powershell.cmdlets import run_cmdlet  # circular

        if outcome := run_cmdlet(ps, cmdlet, arguments, inputs):
            return outcome
    from safeshell.evaluate.powershell.native import run_native  # circular

    return run_native(ps, name, arguments, inputs)


def _lacks_ending(ps: Session, name: str) -> bool:
    """Whether a path names a script without its `.ps1`."""
    if "/" not in name and "\\" not in name:
        return False
    from safeshell.evaluate.powershell.paths import kind_of, located  # lazy

    path = located(ps, name)
    return is_known(path) and kind_of(ps, path) != "file" and kind_of(ps, path + ".ps1") == "file"


def _has_verb(name: str) -> bool:
    """Whether it may be a cmdlet's name."""
    return "-" in name and is_known(name) and name.replace("-", "", 1).isalnum()


def is_viewer(ps: Session, stage: Node) -> bool:
    """Whether what flows into a stage only comes out again. If it does more, it gets unknown input, which is safe."""
    if not isinstance(stage, nodes.Command) or not isinstance(stage.name, nodes.String):
        return False
    is_redirected = any(redirect.target and redirect.stream != "2" for redirect in stage.redirects)
    return not is_redirected and built_in_alias(ps, stage.name.value).lower() in VIEWERS


def is_itemwise(ps: Session, stage: Node) -> bool:
    """Whether a stage does with each item what it would do if that came alone."""
    if not isinstance(stage, nodes.Command) or not isinstance(stage.name, nodes.String) or stage.redirects:
        return False
    name = built_in_alias(ps, stage.name.value).lower()
    return name in ("remove-item", "out-null") or (
        name in ("foreach-object", "where-object") and len(stage.arguments) == 1
    )
