"""Calls: of the code's own functions, of the library's models, and of what we know nothing about."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.languages.interpreter import library
from safeshell.languages.interpreter.arguments import Arguments
from safeshell.languages.interpreter.control import branch, perhaps
from safeshell.languages.interpreter.tree import FIELDS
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
    items_of,
    vague,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value

MAX_RECURSION = 2
MAX_COMBINATIONS = 2 * MAX_CHOICES  # of the choices among one call's arguments
# Functions that call another later, by how they take its arguments.
TAKE_A_TUPLE = ("apply", "apply_async", "Timer", "Thread", "Process", "start_new_thread", "enter", "enterabs")
TAKE_KEYWORDS = ("callback", "submit", "register", "to_thread", "addCleanup", "finalize")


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
    if isinstance(target, Function):
        return _enter(machine, target, arguments, this)
    if isinstance(target, Bound):
        whole = Arguments([*target.arguments, *arguments], target.arguments.named | arguments.named)
        return invoke(machine, target.function, whole, target.this)
    if isinstance(target, Class):
        return _construct(machine, target, arguments)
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
    rows = combinations(arguments)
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


def call_later(machine: Machine, function: Value, arguments: Arguments) -> None:
    """A call that may or may not happen, and that stops nothing here."""
    perhaps(machine, lambda: invoke(machine, function, arguments))


def call_back(machine: Machine, values: Sequence[Value], *given: Value) -> None:
    """Calls each of the code's own functions among the values."""
    for value in values:
        if isinstance(value, Function | Bound):
            call_later(machine, value, Arguments(given))


def hand_over(machine: Machine, arguments: Arguments, given: Sequence[Value]) -> None:
    """A function passed to unknown code gets the arguments that come with it, as in `submit(rmtree, path)`."""
    for index, function in enumerate(arguments.everything()):
        if is_callable(machine, function):
            if (passed := _passed_along(machine, arguments, index)) is not None:
                call_later(machine, function, passed)
            else:
                call_back(machine, [function], *given)


def _passed_along(machine: Machine, arguments: Arguments, index: int) -> Arguments | None:
    """The arguments that are meant for the function at this place, if any are."""
    named = arguments.named
    values = [value for value in arguments[index + 1 :] if not is_callable(machine, value)]
    packed = named.get("args", named.get("argument"))
    if packed is None and arguments.name in TAKE_A_TUPLE and values:
        packed = values[0]
    if packed is not None:
        values = items_of(packed)
    keywords = named.get("kwargs", named.get("kwds"))
    if keywords is None and index < len(arguments) and (values or arguments.name in TAKE_KEYWORDS):
        keywords = named
    if not isinstance(keywords, dict):
        keywords = {}
    return Arguments(values, keywords) if values or keywords else None


def _construct(machine: Machine, kind: Class, arguments: Arguments) -> Value:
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


def _enter(machine: Machine, function: Function, arguments: Arguments, this: Value) -> Value:
    body = function.definition.body
    if machine.active.count(body) >= MAX_RECURSION or body in machine.finished:
        machine.memory.forget(arguments.everything())
        return vague(arguments)
    if machine.is_tired:  # One last call, with unknown values, stands for all later ones.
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
    machine.bind_parameters(function, arguments)
    last = machine.evaluate(body)
    machine.active.pop()
    machine.frame = caller
    if not machine.jump:
        frame.returns.append({"python": None, "javascript": UNDEFINED}.get(machine.language, last))
    # A `raise` is not followed to the caller, whose next statements then count as possible.
    machine.possible_jumps = possible_jumps
    machine.jump = "exit" if machine.jump == "exit" else None
    return frame.yielded if frame.yielded.cwd else either(frame.returns)
