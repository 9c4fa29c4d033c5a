"""Signals that code sends to other processes. Each is followed as the `kill` that would do the same."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.languages.interpreter.library import acts
from safeshell.languages.interpreter.values import NUMBER, Foreign, choices_of, text_of
from safeshell.world.effects import Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.languages.interpreter.arguments import Arguments
    from safeshell.languages.interpreter.machine import Machine
    from safeshell.languages.interpreter.values import Value


@acts("os.kill|killpg javascript:process.kill posix_kill")
def kill(machine: Machine, arguments: Arguments) -> Value:
    sign = "-" if arguments.name == "killpg" else ""
    _send(machine, arguments.get(1), [sign + text_of(pid) for pid in choices_of(arguments.get(0))])
    return NUMBER


@acts("ruby:Process.kill")
def kill_with_signal_first(machine: Machine, arguments: Arguments) -> Value:
    _send(machine, arguments.get(0), arguments.with_values(arguments[1:]).words())
    return NUMBER


def _send(machine: Machine, signal: Value, pids: list[str]) -> None:
    if isinstance(signal, Foreign):  # as `signal.SIGKILL`
        signal = signal.name.rpartition(".")[2]
    name = str(signal) if isinstance(signal, str | int) and is_known(str(signal)) else "TERM"
    machine.emit(Run(["kill", "-s", name, *pids], capture=True))
