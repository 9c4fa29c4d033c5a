"""Calls: of the code's own functions, of the library's models, and of what we know nothing about."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.languages.interpreter import library
from safeshell.languages.interpreter.arguments import Arguments
from safeshell.languages.interpreter.control import branch
from safeshell.languages.interpreter.values import (
    COMPUTED,
    MAX_CHOICES,
    UNDEFINED,
    Bound,
    Class,
    Either,
    Foreign,
    Function,
    Handle,
    Instance,
    Scope,
    UnmodelledError,
    Yielded,
    choices_of,
    contents,
    either,
    tested_choices,
    vague,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value

TESTS = ("op-not", "==", "===", "eq")
MAX_COMBINATIONS = 2 * MAX_CHOICES  # of the choices among one call's arguments


class Frame:
    """One call of a function, or the top level of a module."""

    def __init__(self, scopes: list[Scope]) -> None:
        self.scopes = scopes
        self.own = len(scopes) - 1  # where the scopes start that end with the call
        self.returns: list[Value] = []
        self.yielded = Yielded()


def is_callable(machine: Machine, value: Value) -> bool:
    if isinstance(value, Foreign):
        return library.function(machine.language, value.name) is not None
    return isinstance(value, Function | Bound)


def invoke(machine: Machine, target: Value, arguments: Arguments, this: Value = None) -> Value:
    if isinstance(target, Foreign):
        return _call_foreign(machine, target, arguments)
    if isinstance(target, Function | Class):
        from safeshell.languages.interpreter.functions import call, construct  # lazy

        if isinstance(target, Class):
            return construct(machine, target, arguments)
        return call(machine, target, arguments, this)
    if isinstance(target, Bound):
        whole = Arguments([*target.arguments, *arguments], target.arguments.named | arguments.named)
        return invoke(machine, target.function, whole, target.this)
    if isinstance(target, Instance) and "__call__" in target.of:
        return invoke(machine, member(machine, target, "__call__"), arguments)
    if isinstance(target, Either):
        choices = target.choices
        return branch(machine, lambda way: invoke(machine, choices[way], arguments, this), len(choices))
    if isinstance(target, Handle):  # Perl's `print FILE …`
        target.write(contents(arguments))
    else:
        _call_unknown(machine, arguments)
    return vague(target)


def member(machine: Machine, owner: dict[str, Value], name: str) -> Value:
    """An attribute that the code defined, with a method bound to its object. UNDEFINED if there is none."""
    is_inherited = isinstance(owner, Instance) and name not in owner
    found = (owner.of if isinstance(owner, Instance) and is_inherited else owner).get(name, UNDEFINED)
    if not isinstance(found, Function):
        return found
    role = found.definition.role
    if role == "classmethod":
        return bound_to(machine, found, owner.of if isinstance(owner, Instance) else owner)
    if role == "getter":
        return invoke(machine, bound_to(machine, found, owner), Arguments())
    binds = machine.language == "python" and is_inherited and role != "static"  # JavaScript binds only in a call.
    return bound_to(machine, found, owner) if binds else found


def bound_to(machine: Machine, function: Function, this: Value) -> Bound:
    return Bound(function, Arguments([this] if machine.language == "python" else []), this)


def call_method(machine: Machine, owner: Value, name: str, arguments: Arguments) -> Value:
    if isinstance(owner, Foreign):
        return invoke(machine, machine.foreign(f"{owner.name}.{name}"), arguments)
    if isinstance(owner, Either):
        choices = owner.choices
        return branch(machine, lambda way: call_method(machine, choices[way], name, arguments), len(choices))
    arguments = Arguments(arguments, arguments.named, "." + name)
    # In Python, a dict's entries are not its attributes.
    if isinstance(owner, dict) and (type(owner) is not dict or machine.language != "python"):
        found = member(machine, owner, name)
        if any(isinstance(one, Function | Bound | Foreign | Class | Instance) for one in choices_of(found)):
            return invoke(machine, found, arguments, owner if machine.language != "python" else None)
    if isinstance(owner, Instance | Class):  # from a base that we don't see
        _call_unknown(machine, arguments)
        return COMPUTED
    model = library.function(machine.language, "." + name)
    if model:
        try:
            return apply(machine, model, arguments.with_values([owner, *arguments]))
        except UnmodelledError:
            pass
    hand_over(machine, arguments, [owner if isinstance(owner, str) else vague(owner)])
    if not model or model.kind != "computes":
        machine.memory.forget([owner, *arguments.everything()])
    if isinstance(owner, str) and not is_known(owner) and not (model and model.kind == "computes"):
        return vague(owner)  # It may be some library's object, which uses a secret and doesn't hand it back.
    return vague([owner, *arguments.everything()])


def _call_foreign(machine: Machine, target: Foreign, arguments: Arguments) -> Value:
    """Tries the function of that name, or else the method; then what is known of its whole package."""
    owner, _, name = target.name.rpartition(".")
    arguments = Arguments(arguments, arguments.named, target.name)
    spellings = [target.name, *[f"{module}.{target.name}" for module in machine.notes.star_imports]]
    model = next(filter(None, (library.function(machine.language, spelling) for spelling in spellings)), None)
    if owner.startswith("os.") and owner != "os.path":  # `os.path.relpath(path).replace` is not `os.replace`.
        model = None
    try:
        if model:
            return apply(machine, model, arguments)
        if "." in target.name and (method := library.function(machine.language, "." + name)):
            return apply(machine, method, Arguments([Foreign(owner), *arguments], arguments.named, "." + name))
    except UnmodelledError:
        if model and model.kind == "computes":
            hand_over(machine, arguments, [vague(arguments)])
            return vague(arguments.everything())
    if package := library.function(machine.language, owner.partition(".")[0] + ".*"):
        package.follow(machine, arguments)
    _call_unknown(machine, arguments)
    return target


def call_builtin(machine: Machine, name: str, values: Sequence[Value]) -> Value:
    """Calls an operator or another model by its name. If there is none, the result is unknown."""
    arguments = Arguments(values, dotted=name)
    model = library.function(machine.language, name)
    if model:
        try:
            return apply(machine, model, arguments)
        except UnmodelledError:
            pass
    if model and model.kind != "computes":
        machine.memory.forget(arguments)
    return vague(arguments)


def _call_unknown(machine: Machine, arguments: Arguments) -> None:
    """A library that we don't know may fill a file, call back, and change what it is given."""
    for handle in arguments:
        if isinstance(handle, Handle):
            handle.write(vague([value for value in arguments if value is not handle]))
    hand_over(machine, arguments, [COMPUTED, COMPUTED, COMPUTED])
    machine.memory.forget(arguments.everything())


def apply(machine: Machine, model: library.Model, arguments: Arguments) -> Value:
    """Calls a model once for each choice among its arguments, and among the directories that the code may be in."""
    if not model.covers(arguments):
        raise UnmodelledError
    directories = choices_of(machine.process["cwd"])
    if model.kind == "acts" and len(directories) > 1:

        def apply_in(way: int) -> Value:
            machine.change_directory(directories[way])
            return apply(machine, model, arguments)

        return branch(machine, _or_unknown(apply_in, arguments), len(directories))
    if model.kind == "changes" or Either not in map(type, arguments):
        return model.follow(machine, arguments)
    is_test = arguments.dotted in TESTS
    rows = combinations([either(tested_choices(value)) for value in arguments] if is_test else arguments)
    follow = _or_unknown(lambda way: model.follow(machine, arguments.with_values(rows[way])), arguments)
    return branch(machine, follow, len(rows))


def _or_unknown(follow: Callable[[int], Value], arguments: Arguments) -> Callable[[int], Value]:
    def guarded(way: int) -> Value:
        try:
            return follow(way)
        except UnmodelledError:
            return vague(arguments)

    return guarded


def combinations(values: Sequence[Value]) -> list[list[Value]]:
    """Each way to pick one choice from every value. Beyond a limit, a value stays as it is."""
    rows: list[list[Value]] = [[]]
    for value in values:
        if isinstance(value, Either) and len(rows) * len(value.choices) <= MAX_COMBINATIONS:
            rows = [[*row, one] for row in rows for one in value.choices]
        else:
            for row in rows:
                row.append(value)
    return rows


def call_back(machine: Machine, values: Sequence[Value], *given: Value) -> None:
    """Calls each of the code's own functions among the values."""
    for value in values:
        if isinstance(value, Function | Bound):
            from safeshell.languages.interpreter.later import call_later  # lazy

            call_later(machine, value, Arguments(given))


def hand_over(machine: Machine, arguments: Arguments, given: Sequence[Value]) -> None:
    """A function passed to unknown code gets the arguments that come with it, as in `submit(rmtree, path)`."""
    for index, function in enumerate(arguments.everything()):
        if is_callable(machine, function):
            from safeshell.languages.interpreter.later import call_later, passed_along  # lazy

            if (passed := passed_along(machine, arguments, index)) is not None:
                call_later(machine, function, passed)
            else:
                call_back(machine, [function], *given)
