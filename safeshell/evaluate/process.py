"""A running process, as every reader needs it: its directory, environment, streams and view of the disk."""

from __future__ import annotations

from safeshell.base import limits
from safeshell.base.holes import SECRET, taints, unknown, without_holes
from safeshell.base.wording import found, part
from safeshell.evaluate.state import (
    CWD,
    ELSEWHERE,
    EXPORTED,
    NEVER,
    NOWHERE,
    SCREEN,
    VARIABLE,
    Inherited,
    Names,
    Outcome,
    State,
    Stream,
    blur_pipe,
    widen,
)
from safeshell.known.secrets import is_secret_variable
from safeshell.world.disk import Disk
from safeshell.world.effects import Lossless, Print, Send
from safeshell.world.requests import ShellCommand
from safeshell.world.trace import Context, Frame

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from safeshell.evaluate.state import Choices, Key, T, Value
    from safeshell.world.effects import Effect
    from safeshell.world.trace import Span, Trace

LEVEL = 6  # steps of depth to one level of nesting, as one level of the source is several of the tree
MAX_READINGS = 48  # combinations of possible values that one command is followed with
COSTLY = 5_000  # operations in other languages, past which a command is not followed again for its output's sake
BLURRED = -1  # in place of a pick: there is no room for more readings, so one value stands for all

# The TEXT budget stands for time. Its unit is expanding one character, and other work is weighed against that.
PARSING_COST = 20  # of a character
COPIED_PER_UNIT = 64  # characters that are only copied, as when a text is appended to
NAMES_PER_STEP = 64  # of the exported ones, which are gone through for each program that asks for them


class Reading:
    """One pass over a command, with a pick for each value that it turns out to depend on."""

    def __init__(self, picks: list[int], queue: list[list[int]], operations_left: int = 0) -> None:
        self._picks = picks
        self._used = 0
        self._queue = queue  # the picks of all the command's readings, made and to be made
        self.operations_left = operations_left  # of the budget, when it began

    @property
    def is_one_of_many(self) -> bool:
        return len(self._queue) > 1

    def way(self) -> tuple[int, ...]:
        """The picks so far. Readings that share them have done the same up to here."""
        return tuple(self._picks[: self._used])

    def choose(self, choices: Choices[T], blur: Callable[[Choices[T]], T] | None = None) -> T:
        """One of the possible values. Later readings take the others; with too many, `blur` or the last must do."""
        if len(choices) == 1:
            return choices[0]
        if self._used == len(self._picks):
            if len(self._queue) + len(choices) <= MAX_READINGS:
                self._queue += [[*self._picks, index] for index in range(1, len(choices))]
                self._picks.append(0)
            else:
                self._picks.append(BLURRED)
        index = self._picks[self._used]
        self._used += 1
        if 0 <= index < len(choices):
            return choices[index]
        return blur(choices) if blur else choices[-1]

    def choose_version(self, versions: Choices[T]) -> T:
        """Of a file. With too many, the latest must do, which comes first."""
        return self.choose(versions, blur=lambda versions: versions[0])


class Process:
    """`state` belongs to the command being followed just now. Branches are passed theirs explicitly."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.host = trace.host
        trace.journal.reads_settings = trace.config.profile != "strict"
        self.state = State(Names({}), {}, {}, 0, 0, False)
        self.frame = Frame()
        self.fds = {"1": SCREEN, "2": SCREEN}
        self.span = (0, 0)
        self.words: list[str] = []  # of the program that is running
        self.reading = Reading([], [])
        self.depth = 0
        self.forks = 0  # pipelines and background jobs around the current command
        self.active: tuple[tuple[str, int], ...] = ()  # each function or script being run, with `forks` at its start
        self.disturbed = False  # a program that we don't fully model has run, so missing files may now exist
        self._disk = Disk(self.host, trace.journal, 0, 0)  # as it was last asked for
        self._exports: tuple[Names, dict[str, Value]] = self.state.names, {}  # the same

    def take_over(self, other: Process) -> None:
        """Carries on from where another stands. This is how one reader hands over to another, and back."""
        self.state = other.state
        self.frame = other.frame
        self.fds = other.fds
        self.span = other.span
        self.words = other.words
        self.reading = other.reading
        self.depth = other.depth
        self.forks = other.forks
        self.active = other.active
        self.disturbed = other.disturbed

    # Control.

    def descend(self, steps: int) -> None:
        """Adds to `depth`. The caller takes the steps off again when it is done."""
        self.depth += steps
        if self.depth > LEVEL * limits.NESTING:
            raise limits.too_deep()

    def each_way(self, follow: Callable[[], Outcome], span: Span, state: State) -> Outcome:
        """Follows a command once for each combination of the possible values that it turns out to use."""
        journal = self.trace.journal
        outer = self.reading, self.span, journal.choose
        queue: list[list[int]] = [[]]
        outcome = NEVER
        directories_made = 0
        for picks in queue:  # It grows as the command makes choices.
            self.trace.spend("STEPS")
            self.reading = Reading(picks, queue, self.host.budget.left["OPERATIONS"])
            journal.choose = self.reading.choose_version
            self.state = state
            self.span = self.frame.span or span
            one = follow()
            outcome = one if outcome is NEVER else outcome | one
            if one.ok and len(queue) > 1:
                directories_made |= one.ok.surely & journal.directories
        self.reading, self.span, journal.choose = outer
        if outcome.ok and directories_made:  # After `mkdir "$dir"` it is there, whichever of its values `dir` has.
            return Outcome(outcome.ok.with_change(directories_made), outcome.failed)
        return outcome

    def fork(self, follow: Callable[[], Outcome], fds: Mapping[str, Stream] | None = None) -> Outcome:
        """Follows something in a child process: its output and its changes to files last, its names don't."""
        names = self.state.names
        outer = self.fds, self.frame
        if fds:
            self.fds = {**self.fds, **fds}
        outcome = follow()
        self.fds, self.frame = outer
        if not outcome.ok and not outcome.failed:  # It never ends, or only when it is killed.
            outcome = self.done(False)
        return self.closing(outcome.map(lambda state: state.with_names(names)), fds or {})

    def closing(self, outcome: Outcome, fds: Mapping[str, Stream]) -> Outcome:
        """The outcome once these descriptors are gone. Their streams stay if another descriptor has them."""
        closed = [stream for stream in fds.values() if stream.kind == "input" and stream not in self.fds.values()]
        return outcome.map(lambda state: state.without_inputs(closed)) if closed else outcome

    def done(self, ok: bool | None = True) -> Outcome:
        """The outcome of a command that succeeds, fails, or with None may do either."""
        return Outcome(None if ok is False else self.state, None if ok else self.state)

    def settle(self, outcome: Outcome) -> None:
        """Carries on after a part of the current command, whatever its status."""
        self.state = outcome.either() or self.state

    # Names.

    def _pick(self, key: Key[T]) -> T | Inherited:
        """One of a name's possible values, which it then keeps for the rest of this reading."""
        choices = self.state.names.choices(key)
        if len(choices) == 1:
            return choices[0]
        value = self.reading.choose(choices, lambda many: widen(key, many))
        self.state = self.state.with_choices(key, (value,))
        return value

    def get(self, key: Key[T]) -> T:
        """The value that the command gave to a name, or else the default of its namespace."""
        value = self._pick(key)
        namespace, _ = key
        return namespace.default if isinstance(value, Inherited) else value

    def put(self, key: Key[T], value: T) -> None:
        self.state = self.state.with_choices(key, (value,))

    def variable(self, name: str) -> Value:
        value = self._pick(VARIABLE[name])
        return self.inherited(name) if isinstance(value, Inherited) else value

    def inherited(self, name: str) -> str | None:
        """The value of a variable that the command has not set."""
        if name.isupper() and is_secret_variable(name):
            return unknown(f"${name}", SECRET)
        value = None if self.get(ELSEWHERE) else self._from_client(name)
        return value and found(without_holes(value))

    def _from_client(self, name: str) -> str | None:
        """The hook has the variables that the command will have, but for the one that the client's sandbox sets."""
        request = self.trace.request
        if (
            name == "TMPDIR"
            and isinstance(request, ShellCommand)
            and request.in_claude_code
            and not request.leaves_sandbox
        ):
            from safeshell.host.client_sandbox import sandbox_temp  # lazy

            return sandbox_temp(self.host, request.text) or self.host.environ.get(name)
        return self.host.environ.get(name)

    def environment(self, whole: bool) -> dict[str, str]:
        """The variables that a program started now would get: the `whole` of them, or those that the command set."""
        variables: dict[str, str] = {}
        if whole and not self.get(ELSEWHERE):
            for name, text in self.host.environ.items():
                variables[name] = unknown(f"${name}", SECRET) if is_secret_variable(name) else without_holes(text)
            is_temp_named = any("TMPDIR" in source for source in self.frame.sources)  # Finding it out takes time.
            if is_temp_named and (temp := self._from_client("TMPDIR")):
                variables["TMPDIR"] = without_holes(temp)
        for name, value in self._exported_values().items():
            variables.pop(name, None)
            if isinstance(value, str):
                variables[name] = value
        return variables

    def _exported_values(self) -> dict[str, Value]:
        """A program may ask several times, and so may the next."""
        names, values = self._exports
        if names is not self.state.names:
            values = {name: self.variable(name) for name in self.exported()}
            self._exports = self.state.names, values  # These names have one value for each, since they were picked.
        return values

    def exported(self) -> list[str]:
        """The variables that the command has set, and that a program may get."""
        names = self.state.names
        marked = names.within(EXPORTED)
        self.trace.spend("STEPS", len(marked) // NAMES_PER_STEP)
        candidates = dict.fromkeys([*self.host.environ, *marked])
        return [name for name in candidates if VARIABLE[name] in names and self._is_exported(name)]

    def _is_exported(self, name: str) -> bool:
        """Whether it may be, on any branch."""
        marks = self.state.choices(EXPORTED[name])
        return any(name in self.host.environ if isinstance(mark, Inherited) else mark for mark in marks)

    @property
    def cwd(self) -> str:
        cwd = self.get(CWD)
        return without_holes(self.host.cwd) if cwd is None else cwd

    # Effects and streams.

    @property
    def disk(self) -> Disk:
        disk = self._disk
        state = self.state
        if disk.surely != state.surely or disk.possibly != state.possibly or disk.place is not self.frame.place:
            disk = self._disk = Disk(self.host, self.trace.journal, state.surely, state.possibly, self.frame.place)
        return disk

    def context(self) -> Context:
        return Context(self.frame, self.span, self.disk, self.words)

    def record(self, effect: Effect) -> None:
        """Hands an effect to the policy."""
        self.trace.spend("EFFECTS")
        effect.at = self.context()
        journal = self.trace.journal
        if journal.settings_texts and self.frame.origin and not isinstance(effect, Lossless):
            # A committed script doesn't answer for what it gets from a settings file, any more than for its arguments.
            effect.at.frame = self.frame.but(given=self.frame.given + journal.hidden.all_holes)
        self.trace.effects.append(effect)

    def write(self, text: str, fd: str = "1") -> None:
        stream = self.fds.get(fd, NOWHERE)
        if stream.kind == "pipe":
            held = self.state.pipes.get(stream, ("",))
            self.trace.spend("TEXT", len(text) + len(held[0]) // COPIED_PER_UNIT)
            self.state = self.state.with_pipes({**self.state.pipes, stream: tuple([old + text for old in held])})
        elif stream.kind == "file":
            from safeshell.evaluate.changes import write_file  # lazy

            write_file(self, stream.peer, text, "append")
        elif stream.kind == "socket":
            self.record(Send(text, stream.peer))
        elif stream.kind == "screen" and taints(text):
            self.record(Print(text))

    def unread(self, fd: str = "0") -> str | None:
        """What is left to read from a descriptor, or None if nothing is connected to it."""
        stream = self.fds.get(fd, NOWHERE)
        return stream.text and part(stream.text, max(self.state.positions.get(stream, (0,))))

    def open_pipe(self, wanted: bool) -> Stream:
        pipe = Stream("pipe", wanted=wanted)
        self.state = self.state.with_pipes({**self.state.pipes, pipe: ("",)})
        return pipe

    def drain(self, pipe: Stream) -> str:
        """Closes a pipe, and gives what was written to it."""
        pipes = self.state.pipes.copy()
        held = pipes.pop(pipe, ("",))
        self.state = self.state.with_pipes(pipes)
        was_costly = self.reading.operations_left - self.host.budget.left["OPERATIONS"] > COSTLY
        if len(held) > 1 and (was_costly or not pipe.wanted):  # Each choice would have the command followed again.
            return blur_pipe(held)
        return self.reading.choose(held, blur_pipe)
