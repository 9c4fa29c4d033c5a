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
    from safeshell.evaluate.state import Outcome, Stream
    from safeshell.syntax.nodes import Node, Script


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
