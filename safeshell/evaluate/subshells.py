"""Subshells, and code that is parsed while the command runs."""

from __future__ import annotations

from safeshell.base.wording import made_from
from safeshell.evaluate.process import PARSING_COST
from safeshell.evaluate.shell import TRAPS
from safeshell.syntax import parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from safeshell.evaluate.shell import Shell
    from safeshell.evaluate.state import Outcome, State, Stream
    from safeshell.syntax.nodes import Node, Script
    from safeshell.world.effects import Disorder


def subshell(sh: Shell, follow: Callable[[], Outcome], fds: Mapping[str, Stream] | None = None) -> Outcome:
    """Follows something in a copy of the shell, which no jump can leave and which has traps of its own."""

    def until_exit() -> Outcome:
        if TRAPS in sh.state.names:
            sh.put(TRAPS, ())
        outcome = sh.catching("exit", follow)
        if (outcome.ok and TRAPS in outcome.ok.names) or (outcome.failed and TRAPS in outcome.failed.names):
            from safeshell.evaluate.builtins.traps import run_traps  # circular

            return run_traps(sh, outcome)
        return outcome

    outer = sh.jumps, sh.locals, sh.testing
    sh.jumps = {}
    outcome = sh.fork(until_exit, fds)
    sh.jumps, sh.locals, sh.testing = outer
    return outcome


def in_subshell(sh: Shell, body: Node, fds: Mapping[str, Stream] | None = None) -> Outcome:
    return subshell(sh, lambda: sh.visit(body, sh.state), fds)


class Output:
    """A subshell that was followed into a pipe."""

    def __init__(self, sh: Shell, body: Node, fds: Mapping[str, Stream], wanted: bool, disorder: Disorder) -> None:
        self.before = sh.state
        operations_left = sh.host.budget.left["OPERATIONS"]
        self.pipe = sh.open_pipe(wanted)
        self.pipe.disorder = disorder
        self.outcome = in_subshell(sh, body, {**fds, "1": self.pipe})
        self.after = sh.state
        self.operations = operations_left - sh.host.budget.left["OPERATIONS"]

    def holds_from(self, state: State) -> bool:
        """With the same picks, a reading may still have opened pipes of its own, or come to this a second time."""
        before = self.before
        has_same_streams = state.pipes == before.pipes and state.positions == before.positions
        return has_same_streams and state.possibly == before.possibly and not any(state.names.differences(before.names))


def into_pipe(sh: Shell, body: Node, fds: Mapping[str, Stream], wanted: bool, disorder: Disorder = "") -> Output:
    """Each text that may come out gives the command around it another reading, in which this is known already."""
    key = (body, sh.reading.way())
    output = sh.shared.outputs.get(key)
    if output and output.holds_from(sh.state):
        sh.state = output.after
        sh.reading.operations_left += output.operations  # It counts as costly in each reading alike.
    else:
        output = sh.shared.outputs[key] = Output(sh, body, fds, wanted, disorder)
    return output


def parse_code(sh: Shell, text: str) -> Script:
    return parse(text.replace("\0", ""), sh.trace.config.parser)  # Bash drops NULs from its input.


def run_text(sh: Shell, text: str) -> Outcome:
    """Follows shell code in the current shell."""
    sh.trace.spend("TEXT", PARSING_COST * len(text))
    if "\0" in text:  # The parser drops them, so the places of its words would not be those in the text.
        text = made_from(text, text.replace("\0", ""))
    outer = sh.frame
    sh.frame = outer.but(span=sh.span, text=text)
    outcome = sh.visit(parse_code(sh, text), sh.state)
    sh.frame = outer
    return outcome
