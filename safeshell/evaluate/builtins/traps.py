"""`trap`. Any signal may come, so a trap's code is followed when the trap is replaced, or when its shell ends."""

from __future__ import annotations

from safeshell.base import limits
from safeshell.evaluate.builtins import read_options
from safeshell.evaluate.shell import TRAPS
from safeshell.evaluate.state import Outcome, join
from safeshell.evaluate.subshells import run_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.builtins import Builtin
    from safeshell.evaluate.shell import Shell
    from safeshell.evaluate.state import State
    from safeshell.world.trace import Frame


def trap(sh: Shell, _name: str, args: list[str]) -> Outcome:
    new_code, *signals = read_options("-p -l", args).operands or [""]
    signals = ["EXIT" if signal.upper() in ("EXIT", "0") else signal for signal in signals]
    traps = sh.get(TRAPS)
    kept = [(signal, code, frame) for signal, code, frame in traps if signal not in signals]
    if new_code not in ("", "-") and signals:
        kept.append(("EXIT" if "EXIT" in signals else signals[0], new_code, sh.frame.but(span=sh.span)))
    sh.put(TRAPS, tuple(kept))
    before = sh.state
    for signal, code, frame in traps:
        if signal in signals and signal != "EXIT":  # It may have run by now.
            _spring(sh, code, frame)
    after = join(before, sh.state) or before
    sh.state = after.with_names(before.names).with_choices(TRAPS, after.choices(TRAPS))
    return sh.done()


def run_traps(sh: Shell, outcome: Outcome) -> Outcome:
    """When a shell ends, each of its traps has run or may have."""

    def spring_all() -> Outcome:
        for _ in range(limits.RECURSION):  # A trap may set another.
            traps = sh.get(TRAPS)
            sh.put(TRAPS, ())
            if not traps:
                break
            for _signal, code, frame in traps:
                _spring(sh, code, frame)
        return sh.done()

    def after_traps(state: State | None) -> State | None:
        return state and sh.each_way(spring_all, sh.span, state).either()

    return Outcome(after_traps(outcome.ok), after_traps(outcome.failed))


def _spring(sh: Shell, code: str, frame: Frame) -> None:
    """Follows a trap's code as part of the command that set it."""
    outer = sh.frame, sh.span
    sh.frame = frame
    sh.span = frame.span or sh.span
    sh.settle(sh.catching("exit", lambda: run_text(sh, code)))
    sh.frame, sh.span = outer


BUILTINS: dict[str, Builtin] = {"trap": trap}
