"""Cmdlets. To add one, describe it with `@cmdlet` in the module of its family, and name it in `names.py`."""

from __future__ import annotations

from safeshell.base.holes import actual, unknown
from safeshell.base.wording import made_from
from safeshell.evaluate.powershell.binding import Binding, slots_of
from safeshell.evaluate.powershell.names import MODULE_OF
from safeshell.evaluate.powershell.session import LOCAL, StatementError
from safeshell.evaluate.powershell.values import Mutable, is_partial, text_of, truth
from safeshell.evaluate.state import Outcome

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from safeshell.evaluate.powershell.commands import Argument
    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Truth, Value, Values

    Model = Callable[[Session, "Use"], Value]


class Cmdlet:
    def __init__(self, spec: str, model: Model, changes: bool) -> None:
        self.spec = spec
        self.model = model
        self.changes = changes


CMDLETS: dict[str, Cmdlet] = {}


def cmdlet(names: str, spec: str = "", changes: bool = False) -> Callable[[Model], Model]:
    """Registers a model, which gives the output. `spec` is for `slots_of`. `-WhatIf` stops one that `changes`."""

    def register(model: Model) -> Model:
        CMDLETS.update(dict.fromkeys(names.split(), Cmdlet(spec, model, changes)))
        return model

    return register


class Use(Binding):
    """One call of a cmdlet. Parameters go by their names in lower case."""

    def __init__(self, ps: Session, name: str, spec: str, arguments: Sequence[Argument], inputs: Values | None) -> None:
        super().__init__(slots_of(spec), arguments)
        self._ps = ps
        self.name = name
        self.inputs = inputs  # None if nothing is piped
        self.succeeds: Truth = True  # The model lowers it for an error that doesn't end the statement.

    def has(self, name: str) -> bool:
        """Whether a switch may be on."""
        return name in self.given and truth(self.given[name]) is not False

    def values(self, name: str) -> Values:
        return self._ps.enumerated(self.given.get(name))

    def text(self, name: str, default: str = "") -> str:
        text = text_of(self.values(name))
        return made_from(text, actual(text)) if name in self.given else default

    def texts(self, name: str) -> list[str]:
        return [actual(text_of(value)) for value in self.values(name)]

    def objects(self, name: str = "inputobject") -> Values:
        """What is piped, or else given as a parameter."""
        return self.values(name) if self.inputs is None else self.inputs


def run_cmdlet(ps: Session, name: str, arguments: Sequence[Argument], inputs: Values | None) -> Outcome | None:
    """None if the name is a program's after all."""
    if name == "mkdir" and not ps.is_windows:
        return None
    if name not in MODULE_OF:
        from safeshell.evaluate.powershell.cmdlets.others import run_other  # circular

        return run_other(ps, name, arguments, inputs)
    if name not in CMDLETS:
        __import__(f"safeshell.evaluate.powershell.cmdlets.{MODULE_OF[name]}")
    ps.note_call(name, words_of(arguments), is_transparent=True)
    use = Use(ps, name, CMDLETS[name].spec, arguments, inputs)
    if isinstance(defaults := ps.preference("psdefaultparametervalues"), Mutable):
        use.given = _defaults_for(ps, name, defaults) | use.given
    return run_model(ps, CMDLETS[name], use)


def _defaults_for(ps: Session, name: str, table: Mutable) -> dict[str, Value]:
    """Its keys are such as `*-Item:Force`."""
    from safeshell.evaluate.powershell.paths import wildcard  # lazy

    entries = [(key.lower().partition(":"), value) for key, value in ps.pairs(table)]
    return {parameter: value for (pattern, _, parameter), value in entries if wildcard(pattern)(name)}


def words_of(arguments: Sequence[Argument]) -> list[str]:
    words = []
    for argument in arguments:
        words += [f"-{argument.name}"] if argument.name else []
        words += [text_of(argument.value)] if argument.has_value else []
    return words


def run_model(ps: Session, entry: Cmdlet, use: Use) -> Outcome:
    before = ps.state
    is_rehearsal = entry.changes and truth(use.given.get("whatif", ps.preference("whatifpreference")))
    if is_rehearsal:
        return ps.done()
    if entry.changes and use.rest and not use.is_doubtful:  # No parameter takes the value.
        raise StatementError
    for name in ("errorvariable", "warningvariable", "pipelinevariable", "outvariable"):
        if name in use.given:
            ps.define(LOCAL, use.text(name).lstrip("+"), unknown(f"${use.text(name)}"))
    ps.emit(ps.enumerated(entry.model(ps, use)))
    is_unsure = use.is_doubtful or is_rehearsal is None or any(map(is_partial, [use.inputs, *use.given.values()]))
    if entry.changes and is_unsure:
        ps.state = ps.state.unsure_since(before)
    if use.succeeds:
        return Outcome(ps.state, ps.state.unsure_since(before, by_mishap=True) if entry.changes else None)
    is_thrown = use.text("erroraction", ps.error_action()).lower() in ("stop", "1")
    return Outcome(None if use.succeeds is False else ps.state, ps.throw(ps.state).failed if is_thrown else ps.state)
