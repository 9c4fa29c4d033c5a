"""What PowerShell adds to a process: scopes, the stream of objects, errors, and the jumps of its control flow."""

from __future__ import annotations

from safeshell.base import limits
from safeshell.base.holes import NAME, taints, unknown
from safeshell.base.wording import Wording, marked, written
from safeshell.evaluate.launch import call_of
from safeshell.evaluate.powershell.values import (
    Item,
    Mutable,
    Record,
    blur,
    chained,
    check_value_size,
    items_of,
    text_of,
    union,
)
from safeshell.evaluate.process import COPIED_PER_UNIT
from safeshell.evaluate.state import NEVER, Inherited, Namespace, Outcome, join
from safeshell.evaluate.windows_shell import WindowsShell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence
    from typing import Literal

    from safeshell.evaluate.powershell.values import Block, Truth, Value, Values
    from safeshell.evaluate.state import Choices, Key, State, T
    from safeshell.world.trace import Trace

GLOBAL = "0"  # the outermost scope
ITEMS_PER_OPERATION = 64  # of an array that is only copied
ITEMS_PER_UNIT = 4  # of the TEXT budget, for an array that is only gone through
SCOPE_DIGITS = 3  # No more are needed to count past the outermost scope.
MAX_SHOWN_DEPTH = 8  # of objects inside one another, which may form a ring
AN_OBJECT = unknown("an object's text")
SOME_STATUS = unknown("$LASTEXITCODE", NAME)


def _blur_array(label: str, choices: Choices[object]) -> Values:
    return union([choice for choice in choices if isinstance(choice, tuple)])


# These three are scoped: a key is the scope, a blank, and the name in lower case.
LOCAL: Namespace[Value] = Namespace(None, blur)
FUNCTION: Namespace[Block | None] = Namespace(None)
ALIAS: Namespace[str | None] = Namespace(None)
OUTPUT: Namespace[Values] = Namespace((), _blur_array)  # of each capture that is open, so far
CONTENT: Namespace[Values] = Namespace((), _blur_array)  # of a list its items, and of a table its pairs
DRIVE: Namespace[str | None] = Namespace(None)  # the root of one that the command made
LOCATIONS: Key[tuple[str, ...]] = Namespace(()), "the stack of Push-Location"
LEGACY: Key[bool] = Namespace(False), "is Windows PowerShell 5.1"


class LeftError(Exception):
    """Every way through an expression has jumped away, so the rest of its statement is not reached."""


class StatementError(Exception):
    """An error that surely ends its statement. The next one still runs, unless errors are caught or stop the script."""


def cost_of(array: Values) -> int:
    """In the TEXT budget. Arrays share their parts, so one that was quickly made may be vast."""
    arrays = [array]  # those at one depth
    characters = items = 0
    for _ in range(limits.NESTING):
        items += sum(map(len, arrays))
        check_value_size(items=items)
        characters += sum([len(item) for inner in arrays for item in inner if isinstance(item, str)])
        check_value_size(characters=characters)
        arrays = [item for inner in arrays for item in inner if isinstance(item, tuple)]
        if not arrays:
            return items + characters // COPIED_PER_UNIT
    raise limits.too_deep()


def status_of(outcome: Outcome) -> Truth:
    return None if outcome.ok and outcome.failed else bool(outcome.ok)


def join_all(states: Sequence[State]) -> State | None:
    """By halves, since one state that gathers all the others would differ from each in ever more names."""
    if len(states) <= 1:
        return states[0] if states else None
    middle = len(states) // 2
    return join(join_all(states[:middle]), join_all(states[middle:]))


class Session(WindowsShell):
    def __init__(self, trace: Trace) -> None:
        super().__init__(trace)
        self.is_windows = self.host.windows
        self.start_directory = self.cwd  # .NET's own, which Set-Location doesn't move
        self.scopes: tuple[str, ...] = (GLOBAL,)  # the innermost is last
        self.script_scope = GLOBAL
        self.caller_scopes: tuple[str, ...] = ()  # in a job, where `$using:` looks
        self.file = ""  # the script that is running
        self.sink: Key[Values] | None = None  # where objects go; None for standard output
        self.is_only_shown = False  # what goes to the sink will just be displayed, so only its taints matter
        self.status: Truth = True  # `$?`
        self.is_trying = False  # inside `try`, where every error that ends a statement is thrown
        self.is_trapped = False  # a `trap` may carry on after what is thrown
        self.streamed: list[str] = []  # the files that the first stage of the current pipeline reads as it goes
        self.now: float | None = None  # the one time that all dates count from, once a file's is asked for
        self.jumps: dict[str, list[State]] = {}  # those that can be made from here, and the states that made them
        self._captures = 0
        self._serial = 0

    def new_name(self) -> str:
        """For a scope or an object."""
        self._serial += 1
        return str(self._serial)

    @property
    def is_legacy(self) -> bool:
        return self.get(LEGACY)

    def outer_spelling(self, path: str) -> str:
        """One of our paths as a script sees it, and may compare it: on Windows, with a drive and backslashes."""
        if not self.is_windows or self.frame.place:
            return path
        from safeshell.base.windows_paths import outside  # lazy

        if not path.startswith("/"):
            return marked(path.replace("/", "\\"), written(path).replace("/", "\\"))
        return Wording([path]).credit(outside(path, self.host.drives))

    def item(self, path: str, is_folder: bool) -> Item:
        return Item(path, is_folder, self.outer_spelling(path))

    def note_call(self, name: str, args: list[str], is_transparent: bool) -> None:
        """Puts a cmdlet or a method among the calls, for custom rules, `explain` and the net."""
        self.words = [name, *args]
        call = call_of(self, name, args)
        call.is_transparent = is_transparent
        self.trace.calls.append((call, self.context()))
        if not is_transparent:
            self.disturbed = True
            self.may_throw()

    # Names.

    def find(self, namespace: Namespace[T], name: str, scopes: Sequence[str] = ()) -> T | Inherited:
        """A name's value in the innermost scope that has it."""
        for scope in reversed(scopes or self.scopes):
            key = namespace[f"{scope} {name}"]
            if key in self.state.names and not isinstance(value := self._pick(key), Inherited):
                return value
        return Inherited()

    def define(self, namespace: Namespace[T], name: str, value: T, scope: str = "") -> None:
        """`scope` is a modifier such as "global"."""
        self.put(namespace[f"{self.scopes_for(scope)[-1]} {name.lower()}"], value)

    def scopes_for(self, modifier: str) -> tuple[str, ...]:
        """Those in which a name with this modifier is looked for."""
        if modifier == "using":
            return self.caller_scopes or self.scopes
        if modifier.isdecimal():  # as in `Set-Variable -Scope 1`
            levels_up = int(modifier[:SCOPE_DIGITS])
            return self.scopes[: max(1, len(self.scopes) - levels_up)]
        return {"global": self.scopes[:1], "script": (self.script_scope,)}.get(modifier, self.scopes)

    @property
    def current_item(self) -> Key[Value]:
        """`$_` of the innermost scope."""
        return LOCAL[f"{self.scopes[-1]} _"]

    @property
    def last_exit_code(self) -> Key[Value]:
        return LOCAL[f"{self.scopes[0]} lastexitcode"]

    def preference(self, name: str) -> Value:
        value = self.find(LOCAL, name)
        return None if isinstance(value, Inherited) else value

    # Limits.

    def used(self, value: Value) -> Value:
        """A variable's value, once the work of going through it is paid for."""
        if isinstance(value, str | tuple):
            self.trace.spend("TEXT", len(value) // (COPIED_PER_UNIT if isinstance(value, str) else ITEMS_PER_UNIT))
        return value

    def made(self, value: Value) -> Value:
        """A value that has just been worked out, once it is paid for."""
        if isinstance(value, str | tuple):
            self.trace.spend("TEXT", len(value) if isinstance(value, str) else cost_of(value))
        return value

    def nested(self, follow: Callable[[], T]) -> T:
        """Goes one step deeper into code, or into an object, which may hold itself."""
        self.descend(1)
        try:
            return follow()
        finally:
            self.depth -= 1

    # Objects that can change.

    def new(self, kind: Literal["table", "object", "list"], content: Iterable[Value]) -> Mutable:
        made = Mutable(kind, self.new_name())
        self.put(CONTENT[made.address], content if isinstance(content, tuple) else tuple(content))
        return made

    def new_table(self, entries: Mapping[str, Value]) -> Mutable:
        return self.new("table", entries.items())

    def content(self, made: Mutable) -> Values:
        """A branch on which the object was never made has no say."""
        key = CONTENT[made.address]
        choices = tuple([choice for choice in self.state.choices(key) if isinstance(choice, tuple)])
        if len(choices) <= 1:
            return choices[0] if choices else (unknown("an object"),)
        content = self.reading.choose(choices, union)
        self.put(key, content)
        return content

    def pairs(self, table: Mutable) -> list[tuple[str, Value]]:
        """A table's keys and values. A key comes twice if it may have either value."""
        return [(text_of(pair[0]), pair[1]) for pair in self.content(table) if isinstance(pair, tuple)]

    def enumerated(self, value: Value) -> Values:
        """The items that a value gives to a pipeline or a loop."""
        return self.content(value) if isinstance(value, Mutable) and value.kind == "list" else items_of(value)

    # Output.

    @property
    def is_wanted(self) -> bool:
        """False if the output is only displayed."""
        return self.fds["1"].wanted if self.sink is None else not self.is_only_shown

    def emit(self, values: Values) -> None:
        if not values:
            return
        if self.sink is None:
            self.write(self.shown(values))
            return
        held = [choice for choice in self.state.choices(self.sink) if isinstance(choice, tuple)] or [()]
        self.trace.spend("OPERATIONS", (len(held[0]) + len(values)) * len(held) // ITEMS_PER_OPERATION)
        self.state = self.state.with_choices(self.sink, tuple([chained([old, values]) for old in held]))

    def shown(self, values: Values, depth: int = 0) -> str:
        """As on the screen. How objects are laid out isn't modelled, but their taints are kept."""
        self.trace.spend("OPERATIONS", len(values) // ITEMS_PER_OPERATION + depth)
        lines = []
        for value in values if depth < MAX_SHOWN_DEPTH else ():
            if isinstance(value, tuple):
                lines.append(self.shown(value, depth + 1))
            elif isinstance(value, Mutable):
                lines.append(self._shown_object(self.content(value), depth))
            elif isinstance(value, Record) and value.kind != "match":
                lines.append(self._shown_object((value.text, *value.fields.values()), depth))
            elif value is not None:
                lines.append((AN_OBJECT if isinstance(value, Item) else text_of(value)) + "\n")
        return "".join(lines)

    def _shown_object(self, parts: Values, depth: int) -> str:
        return (taints(self.shown(parts, depth + 1)) or AN_OBJECT) + "\n"

    def capture(self, follow: Callable[[], Outcome], *, is_only_shown: bool = False, as_union: bool = False) -> Values:
        """What something outputs. Where its branches disagree, a reading takes each, or `as_union` one has them all."""
        outer = self.sink, self.is_only_shown
        self._captures += 1
        self.sink = key = OUTPUT[str(self._captures)]
        self.is_only_shown = is_only_shown
        self.put(key, ())
        try:
            self.carry_on(follow())
        finally:
            self._captures -= 1
            self.sink, self.is_only_shown = outer
        choices = tuple([choice for choice in self.state.choices(key) if isinstance(choice, tuple)]) or ((),)
        self.put(key, ())
        return union(choices) if as_union else self.reading.choose(choices, union)

    # Control.

    def carry_on(self, outcome: Outcome) -> None:
        """Goes on with the current statement after a part of it."""
        state = outcome.either()
        if state is None:
            raise LeftError
        self.state = state
        self.status = status_of(outcome)

    def by_status(self) -> Outcome:
        """The outcome of a statement that ends as its last part did."""
        return self.done(self.status)

    def perhaps(self, follow: Callable[[], object]) -> None:
        """Follows a part of the current statement that may not run."""
        before = self.state
        try:
            follow()
        except (LeftError, StatementError):
            self.state = before
        self.state = join(before, self.state) or before

    def jump(self, name: str, state: State | None) -> Outcome:
        """Leaves for the place that is `catching` this jump. With none, as for a stray `break`, the script ends."""
        if state:
            self.jumps.get(name, self.jumps["exit"]).append(state)
        return NEVER

    def catching(self, names: Sequence[str], follow: Callable[[], Outcome]) -> tuple[Outcome, State | None]:
        """The outcome of `follow`, and the state in which it may leave by one of these jumps."""
        outer = self.jumps
        landed: list[State] = []
        self.jumps = outer | dict.fromkeys(names, landed)
        try:
            outcome = follow()
        except LeftError:
            outcome = NEVER
        finally:
            self.jumps = outer
        return outcome, join_all(landed)

    def until_exit(self, follow: Callable[[], Outcome]) -> Outcome:
        """Follows all that a process or a job does. No jump leaves it."""
        outer = self.jumps, self.is_trying
        self.jumps = {}
        self.is_trying = False
        outcome, left = self.catching(["exit"], follow)
        self.jumps, self.is_trying = outer
        return outcome | Outcome(left, left)

    def throw(self, state: State | None) -> Outcome:
        """The outcome of the statement that throws. The next one runs only under a trap, or if errors are silenced."""
        self.jump("throw", state)
        may_go_on = self.is_trapped or (not self.is_trying and self.error_action() in ("silentlycontinue", "ignore"))
        return Outcome(None, state if may_go_on else None)

    def may_throw(self) -> None:
        """Notes that the rest of a `try` may be skipped from here."""
        if self.is_trying:
            self.jump("throw", self.state)

    def error_action(self) -> str:
        return text_of(self.preference("erroractionpreference")).lower()

    def after_error(self) -> Outcome:
        """The outcome of a statement that an error has ended."""
        is_thrown = self.is_trying or self.error_action() == "stop"
        return self.throw(self.state) if is_thrown else self.done(False)
