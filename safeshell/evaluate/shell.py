"""The machinery of following a command: variables, streams, forks, and recording what would happen."""

from __future__ import annotations

from safeshell.base import limits
from safeshell.base.holes import NAME, SECRET, taints, unknown
from safeshell.evaluate.state import CWD, EXPORT, INHERITED, OPTION, State, join, widen
from safeshell.known.secrets import is_secret_variable
from safeshell.world.disk import Change, Disk
from safeshell.world.effects import Print, Send
from safeshell.world.trace import Context, Frame

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

    from safeshell.evaluate.state import Choices, Outcome
    from safeshell.syntax.nodes import Node
    from safeshell.world.disk import Entry
    from safeshell.world.effects import Effect
    from safeshell.world.trace import Trace

LEVEL = 6  # steps of depth to one level of nesting, as one level of the source is several of the tree
MAX_READINGS = 48  # combinations of possible values that one command is followed with
NUMBERS = frozenset("$ ! ? RANDOM SRANDOM SECONDS EPOCHSECONDS EPOCHREALTIME LINENO PPID BASHPID UID EUID".split())
SET_BY_BASH = frozenset("- OSTYPE HOSTNAME HOSTTYPE BASH_VERSION BASH_VERSINFO PIPESTATUS FUNCNAME OPTIND".split())
DEFAULTS = {"IFS": " \t\n", "0": "bash", "BASH": "/bin/bash"}


class Stream:
    """One end of a descriptor. Reading gives `text`. Writing reaches a pipe, the screen, or `peer`: a file or host."""

    def __init__(self, kind: str, text: str | None = None, wanted: bool = False, peer: str = "") -> None:
        self.kind, self.text, self.wanted, self.peer = kind, text, wanted, peer


SCREEN, NOWHERE = Stream("screen"), Stream("nowhere")


class Shell:
    """`state` belongs to the command being expanded or run just now; `visit` passes the others explicitly."""

    def __init__(self, trace: Trace, visitor: Callable[[Shell, Node, State], Outcome]) -> None:
        self.trace, self.host, self._visitor = trace, trace.host, visitor
        self.state = State({}, {}, 0, 0)
        self.frame = Frame()
        self.fds = {"1": SCREEN, "2": SCREEN}
        self.span = (0, 0)
        self.words: list[str] = []  # of the program that is running
        self.last_word = ""
        self.is_zsh = self.host.environ.get("SHELL", "").endswith("zsh")  # the shell that the client runs
        self.depth = 0
        self.status: bool | None = True  # of the last substitution
        self.aborted = False  # an expansion such as `${x:?}` has failed, which ends the shell
        self.testing = False  # inside a condition, where `set -e` doesn't act
        self.disturbed = False  # a program that we don't fully model has run, so missing files may now exist
        self.jumps: dict[str, list[Outcome]] = {"exit": []}  # where `exit`, `return`, `break` and `continue` land
        self.locals: dict[str, Choices] | None = None  # what the running function's locals hide
        self.active: list[tuple[str, int]] = []  # the functions and scripts being run, each with `forks` at its start
        self.forks = 0  # pipelines and background jobs around the current command
        self.later: list[Callable[[], object]] = []  # the readers of `>(…)`, which run once it is written
        self._picks: list[int] = []
        self._picked = 0
        self._readings: list[list[int]] = []

    # Control.

    def visit(self, node: Node, state: State | None) -> Outcome:
        if state is None:
            return None, None
        self.descend(1)
        outcome = self._visitor(self, node, state)
        self.depth -= 1
        return outcome

    def descend(self, steps: int) -> None:
        """Adds to `depth`. The caller takes the steps off again when it is done."""
        self.depth += steps
        if self.depth > LEVEL * limits.NESTING:
            raise limits.LimitError(f"more than {limits.NESTING} levels of nesting")

    def each_way(self, follow: Callable[[Shell, Any], Outcome], node: Node, state: State) -> Outcome:
        """Follows a command once for each combination of the possible values that it turns out to use."""
        outer = self._picks, self._picked, self._readings, self.span, self.aborted
        readings: list[list[int]] = [[]]
        ok = failed = None
        made = 0
        for picks in readings:
            self.trace.spend("STEPS", 1 + len(state.names) // 256)
            self._picks, self._picked, self._readings, self.state = picks, 0, readings, state
            self.span, self.aborted = self.frame.span or (node.start, node.end), False
            one_ok, one_failed = follow(self, node)
            ok, failed = join(ok, one_ok), join(failed, one_failed)
            made |= one_ok.surely & self.trace.journal.directories if one_ok and len(readings) > 1 else 0
        if ok and made:  # After `mkdir "$dir"` it is there, whichever of its values `dir` has.
            ok = ok.with_change(made)
        self._picks, self._picked, self._readings, self.span, self.aborted = outer
        return ok, failed

    def choose(self, key: object, choices: Choices) -> Any:
        """One of the possible values. `each_way` comes back for the others."""
        if len(choices) == 1:
            return choices[0]
        if self._picked == len(self._picks):
            room = len(self._readings) + len(choices) <= MAX_READINGS
            self._readings += [[*self._picks, index] for index in range(1, len(choices) if room else 0)]
            self._picks.append(0 if room else -1)
        index = self._picks[self._picked]
        self._picked += 1
        return choices[index] if 0 <= index < len(choices) else widen(key, choices)

    def done(self, ok: bool | None = True) -> Outcome:
        """The outcome of a command that succeeds, fails, or with None may do either."""
        return None if ok is False else self.state, None if ok else self.state

    def catching(self, jump: str, follow: Callable[[], Outcome]) -> Outcome:
        """The outcome of `follow`, together with the ways that leave it by `jump`."""
        outer, landed = self.jumps, list["Outcome"]()
        self.jumps = {**outer, jump: landed}
        ok, failed = follow()
        self.jumps = outer
        for one_ok, one_failed in landed:
            ok, failed = join(ok, one_ok), join(failed, one_failed)
        return ok, failed

    def settle(self, outcome: Outcome) -> None:
        """Carries on after a part of the current command, whatever its status."""
        self.state = join(*outcome) or self.state

    # Names.

    def get(self, key: str, default: Any = None) -> Any:
        choices = self.state.names.get(key)
        if choices is None:
            return default
        value = self.choose(key, choices)
        if len(choices) > 1:
            self.put(key, value)
        return default if value is ... else value

    def put(self, key: str, value: object) -> None:
        self.state = self.state.with_names({**self.state.names, key: (value,)})

    def update(self, values: Mapping[str, object]) -> None:
        self.state = self.state.with_names(self.state.names | {key: (value,) for key, value in values.items()})

    def variable(self, name: str) -> Any:
        """A variable's value: from the command, or else from bash itself or the environment."""
        value = self.get(name, ...)
        if value is not ...:
            return value
        if name in DEFAULTS:
            return DEFAULTS[name]
        if name in NUMBERS or name in SET_BY_BASH:
            return unknown(f"${name}", NAME)
        if name in ("PWD", "_"):
            return self.cwd if name == "PWD" else self.last_word
        if name.isupper() and is_secret_variable(name):
            return unknown(f"${name}", SECRET)
        return None if self.option("no-environment") else self.host.environ.get(name)

    def environment(self, whole: bool) -> dict[str, str]:
        """The variables that a program started now would get: the `whole` of them, or those that the command set."""
        inherited = self.host.environ if whole and not self.option("no-environment") else {}
        found = dict(inherited)
        found |= {name: unknown(f"${name}", SECRET) for name in found if is_secret_variable(name)}
        for name in [key for key in self.state.names if " " not in key and self.is_exported(key)]:
            value = self.variable(name)
            found.pop(name, None)
            if isinstance(value, str):
                found[name] = value
        return found

    def is_exported(self, name: str) -> bool:
        marks = self.state.names.get(EXPORT + name, INHERITED)
        return True in marks or (... in marks and name in self.host.environ)

    def option(self, name: str) -> bool:
        return bool(self.get(OPTION + name))

    @property
    def cwd(self) -> str:
        return str(self.get(CWD, self.host.cwd))

    # Files and streams.

    @property
    def disk(self) -> Disk:
        return Disk(self.host, self.trace.journal, self.state.surely, self.state.possibly, self.frame.place)

    def change(self, path: str, entry: Entry | None, source: str = "", sure: bool = True) -> None:
        self.state = self.state.with_change(self.trace.journal.add(Change(path, entry, self.disk, source)), sure)

    def context(self) -> Context:
        return Context(self.frame, self.span, self.disk, self.words)

    def record(self, effect: Effect) -> None:
        self.trace.spend("EFFECTS")
        effect.at = self.context()
        self.trace.effects.append(effect)

    def write(self, text: str, fd: str = "1") -> None:
        stream = self.fds.get(fd, NOWHERE)
        if stream.kind == "pipe":
            held = self.state.streams.get(stream, ("",))
            self.trace.spend("TEXT", len(text) + len(held[0]) // 64)
            self.state = self.state.with_stream(stream, tuple([before + text for before in held]))
        elif stream.kind == "file":
            from safeshell.evaluate.changes import store  # lazy

            store(self, stream.peer, text, "append")
        elif stream.kind == "socket":
            self.record(Send(text, stream.peer))
        elif stream is SCREEN and not text.isascii() and taints(text):
            self.record(Print(text))

    def echo(self, words: list[str]) -> None:
        """What `set -x` shows of a command."""
        if OPTION + "xtrace" in self.state.names and self.option("xtrace"):
            self.write(taints("".join(words)), "2")

    def unread(self, fd: str = "0") -> str | None:
        """What is left to read from a descriptor, or None if nothing is connected to it."""
        stream = self.fds.get(fd, NOWHERE)
        return stream.text and stream.text[max(self.state.streams.get((stream,), (0,))) :]

    def open_pipe(self, wanted: bool) -> Stream:
        pipe = Stream("pipe", wanted=wanted)
        self.state = self.state.with_stream(pipe, ("",))
        return pipe

    def drain(self, pipe: Stream) -> str:
        """Closes a pipe, and gives what was written to it."""
        text: str = self.choose(pipe, self.state.streams.get(pipe, ("",)))
        self.state = self.state.with_stream(pipe, None)
        return text
