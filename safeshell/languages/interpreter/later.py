"""Code that runs at a time that we don't know: callbacks, async functions and generators.

Each is followed where it is started, and what it uses is watched. If that changes, a call is followed again where it
could run, at an `await` or at the end, and a generator's items become unknown.
"""

from __future__ import annotations

from safeshell.languages.interpreter.arguments import Arguments
from safeshell.languages.interpreter.calling import invoke, is_callable
from safeshell.languages.interpreter.control import perhaps
from safeshell.languages.interpreter.memory import ITEMS_PER_STEP
from safeshell.languages.interpreter.values import Scope, Yielded, choices_of, items_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.memory import Copies
    from safeshell.languages.interpreter.values import Container, Value

RECENT_CALLS = 8  # An `await` looks at this many. The end of the code looks at all.
MAX_REPEATS = 2  # of one call, before the end
# Functions that call another later, by how they take its arguments.
TAKE_A_TUPLE = ("apply", "apply_async", "Timer", "Thread", "Process", "start_new_thread", "enter", "enterabs")
TAKE_KEYWORDS = ("callback", "submit", "register", "to_thread", "addCleanup", "finalize")


class Watch:
    """The variables, lists and dicts that some code has used, and how it left them."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.variables: dict[tuple[int, str], Scope] = {}  # by the scope's id and the name
        self.containers: dict[int, Container] = {}
        self.values: list[Value] = []
        self.changes = 0

    def note_variable(self, scope: Scope, name: str) -> None:
        self.variables[id(scope), name] = scope

    def note_value(self, value: Value) -> None:
        for one in choices_of(value):
            if isinstance(one, list | dict) and not isinstance(one, Scope):
                self.containers[id(one)] = one
                self.machine.memory.change_counts.setdefault(id(one), 0)

    def over(self, follow: Callable[[], Value]) -> Value:
        machine = self.machine
        outer, machine.watch = machine.watch, self
        self.note_variable(machine.process, "cwd")
        result = follow()
        machine.watch = outer
        if outer:
            outer.variables |= self.variables
            outer.containers |= self.containers
        self.values = self._values_now()
        self.changes = self._changes_now()
        return result

    def is_stale(self) -> bool:
        self.machine.spend((len(self.variables) + len(self.containers)) // ITEMS_PER_STEP)
        pairs = zip(self.values, self._values_now(), strict=True)
        return self.changes != self._changes_now() or any(old is not new for old, new in pairs)

    def _values_now(self) -> list[Value]:
        return [scope.get(name) for (_, name), scope in self.variables.items()]

    def _changes_now(self) -> int:
        return sum([self.machine.memory.change_counts[key] for key in self.containers])


class Pending:
    """A call that may not have run yet."""

    def __init__(self, follow: Callable[[], Value], watch: Watch) -> None:
        self.follow = follow
        self.watch = watch
        self.repeats = 0


def put_off(machine: Machine, follow: Callable[[], Value], is_expected: bool = True) -> Value:
    """Follows a call that the next statements may or may not see the changes of, and that stops nothing here."""

    def once() -> Value:
        depth = len(machine.memory.journals)
        machine.memory.begin(is_expected)
        result = follow()
        machine.jump = None
        machine.memory.doubt_since(depth)
        return result

    if not machine.is_risky or not machine.is_strict or machine.is_catching_up:
        return once()
    watch = Watch(machine)
    result = watch.over(once)
    machine.pending.append(Pending(follow, watch))
    return result


def call_later(machine: Machine, function: Value, arguments: Arguments) -> None:
    """A call that may not happen at all."""
    put_off(machine, lambda: invoke(machine, function, arguments), is_expected=False)


def catch_up(machine: Machine, is_end: bool = False) -> None:
    """Follows once more the calls that would now start from other values."""
    if machine.is_catching_up:
        return
    machine.is_catching_up = True
    for call in machine.pending if is_end else machine.pending[-RECENT_CALLS:]:
        if (is_end or call.repeats < MAX_REPEATS) and call.watch.is_stale():
            _repeat(machine, call)
    machine.is_catching_up = False


def _repeat(machine: Machine, call: Pending) -> None:
    call.repeats += 1
    call.watch.over(lambda: perhaps(machine, call.follow))


def lazily(machine: Machine, follow: Callable[[], Value]) -> Value:
    """Works out the items of an iterator at once. They hold as long as nothing changes that they came from."""
    watch = Watch(machine)
    result = watch.over(follow)
    items = result if isinstance(result, Yielded) else Yielded(items_of(result))
    items.is_stale = watch.is_stale
    return items


def generate(machine: Machine, follow: Callable[[], Value]) -> Value:
    """Follows a generator to its end. Its caller may also see things as they were at the first `yield`."""
    memory = machine.memory
    depth = len(memory.journals)
    paused: list[Copies] = []

    def pause() -> None:
        if not paused:
            paused.append(memory.changed_since(depth))

    def to_its_end() -> Value:
        memory.begin(is_expected=True)
        items = follow()
        end = memory.take_back()
        first = {key: copy for way in paused for key, copy in way.items() if key in end}
        directory = (id(machine.process), "cwd")
        if directory in end:  # `with` enters it by itself.
            first[directory] = end[directory]
        memory.merge([end, first] if paused else [end])
        return items

    outer, machine.on_yield = machine.on_yield, pause
    items = lazily(machine, to_its_end)
    machine.on_yield = outer
    return items


def passed_along(machine: Machine, arguments: Arguments, index: int) -> Arguments | None:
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
