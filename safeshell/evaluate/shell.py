"""What bash adds to a process: its own names and variables, its options, and the jumps of its control flow."""

from __future__ import annotations

from safeshell.base.holes import NAME, taints, unknown
from safeshell.evaluate.process import Process
from safeshell.evaluate.state import NEVER, Namespace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Literal, TypeVar

    from safeshell.evaluate.state import Key, Outcome, Settings, State
    from safeshell.evaluate.subshells import Output
    from safeshell.host.user_shell import UserShell
    from safeshell.syntax.nodes import Node
    from safeshell.world.trace import Frame, Trace

    N = TypeVar("N", bound=Node)
    Definition = tuple[Node, Frame]  # a function's body, and the code that it stands in
    Trap = tuple[str, str, Frame]  # a signal, the code to run, and where that was set
    # "outer" is any loop around the innermost, as in `break 2`.
    Jump = Literal["exit", "return", "break", "continue", "outer break", "outer continue"]
    # Those of `set` and `shopt` that change what we follow.
    ShellOption = Literal[
        "allexport",
        "dotglob",
        "errexit",
        "lastpipe",
        "nocaseglob",
        "nocasematch",
        "noclobber",
        "noglob",
        "nounset",
        "nullglob",
        "physical",
        "pipefail",
        "xpg_echo",
        "xtrace",
    ]

ALIAS: Namespace[str | None] = Namespace(None)
FUNCTION: Namespace[Definition | None] = Namespace(None)
EXPORTED_FUNCTION: Namespace[bool] = Namespace(False)
ATTRIBUTES: Namespace[str] = Namespace("")  # of a variable, as the letters of `declare`
HASHED: Namespace[str | None] = Namespace(None)  # the path that `hash -p` gave to a command's name
_OPTION: Namespace[bool] = Namespace(False)
ARGUMENTS: Key[tuple[str, ...]] = Namespace((), lambda label, _: (unknown(label),)), "one of many arguments"
DIRECTORIES: Key[tuple[str, ...]] = Namespace(()), "the stack of pushd"
TRAPS: Key[tuple[Trap, ...]] = Namespace(()), "the traps"

USERS_CODE = 8_000  # characters of a user's function, or a file that it reads in. More is an installed tool, like nvm.
DEFAULTS = {"IFS": " \t\n", "0": "bash", "BASH": "/bin/bash"}
# Numbers and the like, which can't be known but are never a path or an option.
SET_BY_BASH = frozenset(
    "$ ! ? - RANDOM SRANDOM SECONDS EPOCHSECONDS EPOCHREALTIME LINENO PPID BASHPID UID EUID "
    "OSTYPE HOSTNAME HOSTTYPE BASH_VERSION BASH_VERSINFO PIPESTATUS FUNCNAME OPTIND".split()
)


def option_key(name: ShellOption) -> Key[bool]:
    return _OPTION, name


class Shared:
    """What the readings of one command have in common, so that its inner commands aren't followed again for each."""

    def __init__(self) -> None:
        self.outputs: dict[tuple[Node, tuple[int, ...]], Output] = {}  # by the command, and the picks before it
        self.bodies: dict[Node, State | None] = {}  # those that the command ends with, and the state on entering each


class Shell(Process):
    """`handle` follows one node of the tree. It is passed in, as the code that does so builds on this class."""

    def __init__(self, trace: Trace, handle: Callable[[Shell, Node, State], Outcome]) -> None:
        super().__init__(trace)
        self._handle = handle
        self.is_zsh = self.host.environ.get("SHELL", "").endswith("zsh")  # the shell that the client runs
        self.last_word = ""  # `$_`
        self.status: bool | None = True  # of the last substitution
        self.aborted = False  # an expansion such as `${x:?}` has failed, which ends the shell
        self.testing = False  # inside a condition, where `set -e` doesn't act
        self.takes_all = False  # the words being expanded are a list whose order doesn't matter
        self.jumps: dict[Jump, list[Outcome]] = {}  # the jumps that can be made from here, and those that have been
        self.locals: Settings | None = None  # what the running function's locals hide
        self.later: list[Callable[[], None]] = []  # the readers of this command's `>(…)`, which run after it
        self.shared = Shared()  # by the readings of this command
        self.user: UserShell | None = None  # what the user has defined, if this is their own shell
        self.in_users_function = False  # The client defines those before any alias, so none applies there.
        self.has_dropped_function = False  # one of those has gone past a limit, which only one may

    def twin(self) -> Shell:
        """The same shell at the same point, for code that may have to be left midway."""
        twin = Shell(self.trace, self._handle)
        twin.take_over(self)
        twin.user = self.user
        twin.testing = self.testing
        twin.jumps = self.jumps
        return twin

    def visit(self, node: Node, state: State | None) -> Outcome:
        if state is None:
            return NEVER
        self.descend(1)
        outcome = self._handle(self, node, state)
        self.depth -= 1
        return outcome

    def expanding(self, follow: Callable[[Shell, N], Outcome], node: N, state: State) -> Outcome:
        """Follows a command that expands words, once for each way that they may come out."""

        def once() -> Outcome:
            self.aborted = False
            self.later = []
            outcome = follow(self, node)
            return self._run_later(outcome) if self.later else outcome

        outer = self.aborted, self.later, self.shared
        shared = self.shared = Shared()
        outcome = self.each_way(once, (node.start, node.end), state)
        self.aborted, self.later, self.shared = outer
        for body, entering in shared.bodies.items():
            outcome |= self.visit(body, entering)
        return outcome

    def _run_later(self, outcome: Outcome) -> Outcome:
        """They run even if the command doesn't come back, and leave its status as it is."""
        self.settle(outcome)
        while self.later:
            reader = self.later.pop()
            reader()
        return outcome.map(lambda state: self.state.with_names(state.names))

    def jump(self, jump: Jump, outcome: Outcome) -> Outcome:
        """Leaves for the place that is `catching` this jump, so nothing that follows here is reached."""
        self.jumps[jump].append(outcome)
        return NEVER

    def catching(self, jump: Jump, follow: Callable[[], Outcome]) -> Outcome:
        """The outcome of `follow`, together with the ways that leave it by `jump`."""
        outer = self.jumps
        landed: list[Outcome] = []
        self.jumps = {**outer, jump: landed}
        outcome = follow()
        self.jumps = outer
        for other in landed:
            outcome |= other
        return outcome

    def may_leave_early(self, loop: Node) -> bool:
        """Whether a loop may end before its last item. It may say yes in vain."""
        text = self.frame.text[loop.start : loop.end]
        return "break" in text or "exit" in text or "return" in text

    def inherited(self, name: str) -> str | None:
        if name in DEFAULTS:
            return DEFAULTS[name]
        if name in SET_BY_BASH:
            return unknown(f"${name}", NAME)
        if name == "PWD":
            return self.cwd
        return self.last_word if name == "_" else super().inherited(name)

    def option(self, name: ShellOption) -> bool:
        key = option_key(name)
        return key in self.state.names and self.get(key)

    def xtrace(self, words: list[str]) -> None:
        """What `set -x` shows of a command."""
        if option_key("xtrace") in self.state.names and (shown := taints("".join(words))) and self.option("xtrace"):
            self.write(shown, "2")
