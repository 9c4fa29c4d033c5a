"""Subshells, and code that is parsed while the command runs."""

from __future__ import annotations

from safeshell.evaluate.state import MISHAP, OPTION, TRAP
from safeshell.syntax import parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from safeshell.evaluate.shell import Shell, Stream
    from safeshell.evaluate.state import Outcome, State
    from safeshell.syntax.nodes import Node

TRAPS = TRAP + "all"  # a tuple of pairs: a signal and its code


def subshell(sh: Shell, follow: Callable[[], Outcome], fds: Mapping[str, Stream] | None = None) -> Outcome:
    """Follows something in a process of its own: its output and its changes to files last, its variables don't."""
    start = sh.state
    outer = sh.fds, sh.jumps, sh.locals, sh.frame, sh.testing
    sh.jumps = {}
    if fds:
        sh.fds = {**sh.fds, **fds}
    if TRAPS in start.names:
        sh.put(TRAPS, ())
    ok, failed = sh.catching("exit", follow)
    if (ok and TRAPS in ok.names) or (failed and TRAPS in failed.names):
        from safeshell.evaluate.builtins.flow import run_traps  # circular

        ok, failed = run_traps(sh, ok), run_traps(sh, failed)
    sh.fds, sh.jumps, sh.locals, sh.frame, sh.testing = outer
    if not ok and not failed:  # It never ends, or only when it is killed.
        failed = sh.state
    after_ok = _with_names_of(start, ok)
    return after_ok, after_ok if failed is ok else _with_names_of(start, failed)


def _with_names_of(start: State, state: State | None) -> State | None:
    return state if state is None or state.names is start.names else state.with_names(start.names)


def in_subshell(sh: Shell, body: Node, fds: Mapping[str, Stream] | None = None) -> Outcome:
    return subshell(sh, lambda: sh.visit(body, sh.state), fds)


def output_of(sh: Shell, body: Node) -> tuple[str, bool | None]:
    """What a substitution prints, and whether it succeeds."""
    pipe = sh.open_pipe(wanted=True)
    ok, failed = in_subshell(sh, body, {"1": pipe})
    status = None if ok and failed else bool(ok)
    if ok and failed and ok.streams.get(pipe) != failed.streams.get(pipe) and MISHAP not in failed.streams:
        status = sh.choose(OPTION, (True, False))  # The output goes with the status, so each is followed on its own.
        ok, failed = (ok, None) if status else (None, failed)
    sh.settle((ok, failed))
    return sh.drain(pipe), status


def run_text(sh: Shell, text: str, **frame: object) -> Outcome:
    """Follows shell code in the current shell. `frame` says where it comes from."""
    sh.trace.spend("TEXT", 20 * len(text))  # Parsing a character costs more than copying one.
    outer = sh.frame
    sh.frame = outer.but(span=sh.span, text=text, **frame)
    outcome = sh.visit(parse(text.replace("\0", ""), sh.trace.config.parser), sh.state)
    sh.frame = outer
    return outcome
