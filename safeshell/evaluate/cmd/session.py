"""What cmd adds to a process: its variables, the batch file that is running, and the jumps within that."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from safeshell.base.holes import NAME, unknown
from safeshell.base.wording import Wording
from safeshell.evaluate.state import EXPORTED, NEVER, VARIABLE, Namespace, Outcome, blur_text, join
from safeshell.evaluate.windows_shell import WindowsShell
from safeshell.known.secrets import is_secret_variable
from safeshell.known.windows_places import usual_variables

if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.evaluate.state import Key, State
    from safeshell.world.trace import Trace

# Of a batch file or a subroutine, from `%0` on, with their quotes.
ARGUMENTS: Key[tuple[str, ...]] = Namespace((), lambda name, choices: ("", blur_text(name, choices))), "an argument"
DIRECTORIES: Key[tuple[str, ...]] = Namespace(()), "the stack of pushd"
NOTED: Namespace[str] = Namespace("")  # by drive, the folder that `cd` has set on it from another drive
DELAYED: Key[bool] = Namespace(False), "expands !VAR!"
CHANGING = ("DATE", "TIME", "RANDOM", "ERRORLEVEL", "CMDEXTVERSION")  # cmd works them out each time.


@dataclass
class Run:
    """One pass through some lines: a command line's, a batch file's or a subroutine's."""

    lines: list[str]
    labels: dict[str, list[int]]  # the lines that have each
    path: str  # of the batch file, or ""
    current: int = 0
    waiting: dict[int, State] = field(default_factory=dict)  # the lines that are yet to be followed from
    ended: Outcome = NEVER
    rounds: dict[int, list[State]] = field(default_factory=dict)  # the states in which a jump went back to a line
    scopes: list[State] = field(default_factory=list)  # as at each `setlocal` that is open

    def go_to(self, line: int, state: State | None) -> None:
        if joined := join(self.waiting.get(line), state):
            self.waiting[line] = joined


class Cmd(WindowsShell):
    def __init__(self, trace: Trace) -> None:
        super().__init__(trace)
        self.run = Run([], {}, "")
        self.exited = NEVER  # by `exit`, which leaves every batch file
        self.loop_values: dict[str, str] = {}  # by the letter of each `for` variable
        self.wording = Wording([])

    def child(self, follow: Callable[[], Outcome]) -> Outcome:
        """Follows something in another cmd, which no jump can leave."""

        def until_exit() -> Outcome:
            return follow() | self.run.ended | self.exited

        outer = self.run, self.exited
        self.run = Run([], {}, self.run.path)
        self.exited = NEVER
        outcome = self.fork(until_exit)
        self.run, self.exited = outer
        return outcome

    def path(self, word: str, follow: bool = True) -> str:
        return self.disk.resolve(word, self.cwd, follow, windows=True)

    def value(self, name: str) -> str | None:
        """None if the variable is unset."""
        name = self.spelling_of(name)
        is_known_here = VARIABLE[name] in self.state.names or name in self.host.environ
        if is_known_here or (is_secret_variable(name) and name.isidentifier()):
            value = self.variable(name)
            return value if isinstance(value, str) else None
        if name == "CD":
            return self.disk.to_windows(self.cwd)
        if name in CHANGING:
            return unknown(f"%{name}%", NAME)
        if self.host.windows and not self.frame.place:
            return None
        # From WSL, Windows' own environment can't be seen. A single letter is rather a loop's, as in `%a%b`.
        may_be_set = name.isidentifier() and len(name) > 1
        return usual_variables(unknown("%USERNAME%", NAME)).get(name, unknown(f"%{name}%") if may_be_set else None)

    def assign(self, name: str, value: str | None) -> None:
        name = self.spelling_of(name)
        self.put(VARIABLE[name], value or None)
        self.put(EXPORTED[name], True)
