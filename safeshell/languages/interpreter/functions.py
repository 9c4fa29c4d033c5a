"""The code's own functions and classes: making them, and following a call."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.languages.interpreter import tree
from safeshell.languages.interpreter.access import item_at
from safeshell.languages.interpreter.arguments import Arguments
from safeshell.languages.interpreter.binding import bind
from safeshell.languages.interpreter.calling import Frame, invoke, member
from safeshell.languages.interpreter.memory import ITEMS_PER_STEP
from safeshell.languages.interpreter.tree import FIELDS, Defaulted, Name, Spread
from safeshell.languages.interpreter.unpacking import middle
from safeshell.languages.interpreter.values import UNDEFINED, Class, Function, Instance, Scope, either, is_placed, vague

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value


CALLERS_TOLD_APART = 2  # above a call, in a settled script that has tired
MAX_RECURSION = 2


def make_function(machine: Machine, node: tree.Lambda) -> Function:
    parameters = list(node.parameters)
    if machine.language == "python":  # Its defaults are worked out once, where the function is defined.
        for index, parameter in enumerate(parameters):
            if isinstance(parameter, tree.Defaulted):
                default = tree.Constant(machine.evaluate(parameter.default))
                parameters[index] = tree.Defaulted(parameter.target, default)
    return Function(node, parameters, [scope for scope in machine.frame.scopes if scope.kind != "class"])


def make_class(machine: Machine, node: tree.ClassOf) -> Class:
    made = Class()
    bases = [base for base in machine.evaluate_all(node.bases) if isinstance(base, Class)]
    # A class that several bases share comes after all of them.
    lineage = [ancestor for base in bases for ancestor in (base, *base.ancestors)]
    for ancestor in {id(one): one for one in reversed(lineage)}.values():
        made.update({name: member for name, member in ancestor.items() if name in ancestor.own})
        made.ancestors.insert(0, ancestor)
        ancestor.heirs.append(made)
        machine.spend(1 + len(ancestor) // ITEMS_PER_STEP)
    body = Scope("class")
    machine.within(body, lambda: machine.evaluate(node.body))
    made.update(body)
    made.own = set(body)
    return made


def construct(machine: Machine, kind: Class, arguments: Arguments) -> Value:
    instance = Instance(kind)
    machine.memory.note_new(instance)
    constructor = "__init__" if machine.language == "python" else "constructor"
    for name, initializer in kind.items():
        if name.startswith(FIELDS):
            invoke(machine, initializer, Arguments(), instance)
    if constructor in kind:
        invoke(machine, member(machine, instance, constructor), arguments, instance)
    elif machine.language == "python":  # as for a dataclass
        fields = [name for name, value in kind.items() if is_known(name) and not isinstance(value, Function)]
        instance.update(zip(fields, arguments, strict=False))
        instance.update(arguments.named)
        invoke(machine, member(machine, instance, "__post_init__"), Arguments())
    return instance


def call(machine: Machine, function: Function, arguments: Arguments, this: Value) -> Value:
    def follow() -> Value:
        return _enter(machine, function, arguments, this)

    is_awaited, machine.is_awaited = machine.is_awaited, False
    pace = function.definition.pace
    if pace == "at once" or (pace == "async" and is_awaited):
        return follow()
    from safeshell.languages.interpreter import later  # lazy

    return later.put_off(machine, follow) if pace == "async" else later.generate(machine, follow)


def _enter(machine: Machine, function: Function, arguments: Arguments, this: Value) -> Value:
    body = function.definition.body
    # Where a loss may follow, `clean("a"); clean("b")` must each reach the helper that `clean` calls.
    callers = machine.call_sites[-CALLERS_TOLD_APART:] if machine.is_risky else []
    site = machine.invoked
    place = (body, *callers, site)
    if machine.active.count(body) >= MAX_RECURSION or body in machine.finished or place in machine.repeated:
        machine.memory.forget(arguments.everything())
        return vague(arguments)
    if machine.is_tired and machine.is_settled:
        machine.repeated.add(place)
    elif machine.is_tired:  # One last call, with unknown values, stands for all later ones.
        machine.finished.add(body)
        arguments = arguments.with_values([vague(value) for value in arguments])
    scope = Scope()
    if this is not None and function.definition.role != "static":
        scope["this"] = this
    frame = Frame([*function.scopes, scope])
    machine.memory.note_new(scope)
    machine.memory.note_new(frame.yielded)
    caller, possible_jumps = machine.frame, machine.possible_jumps
    machine.frame, machine.possible_jumps = frame, set()
    machine.active.append(body)
    machine.call_sites.append(site)
    _bind_parameters(machine, function, arguments)
    last = machine.evaluate(body)
    machine.active.pop()
    machine.call_sites.pop()
    machine.frame = caller
    if not machine.jump:
        frame.returns.append({"python": None, "javascript": UNDEFINED}.get(machine.language, last))
    # A `raise` is not followed to the caller, whose next statements then count as possible.
    machine.possible_jumps = possible_jumps
    machine.jump = "exit" if machine.jump == "exit" else None
    return frame.yielded if frame.yielded.cwd else either(frame.returns)


def _bind_parameters(machine: Machine, function: Function, arguments: Arguments) -> None:
    values = list(arguments)
    named = dict(arguments.named)
    unknown_keywords = [value for key, value in named.items() if not key.isidentifier()]
    place = 0
    for parameter in function.parameters:
        target = parameter.target if isinstance(parameter, Defaulted) else parameter
        if isinstance(target, Spread):
            bind(machine, target.inner, middle(values, place, 0), "function")
            values = []
        elif isinstance(target, Name) and target.name in named:
            bind(machine, parameter, named.pop(target.name), "function")
        else:
            value = item_at(values, place)
            may_be_left_out = isinstance(parameter, Defaulted) and not is_placed(values[: place + 1])
            if may_be_left_out:
                value = either([value, UNDEFINED])
            elif value is UNDEFINED and unknown_keywords:
                value = either([value, vague(unknown_keywords)])
            bind(machine, parameter, value, "function")
            place += 1
    if function.definition.more_keywords:
        bind(machine, Name(function.definition.more_keywords), named, "function")
