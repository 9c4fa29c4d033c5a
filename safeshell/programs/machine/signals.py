"""What the programs that list or signal processes share."""

from __future__ import annotations

from safeshell.base.holes import NAME, unknown
from safeshell.base.limits import UnanswerableError
from safeshell.world.effects import Print
from safeshell.world.process_effects import Signal, Unlisted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from safeshell.world.call import Call
    from safeshell.world.effects import Effect, Effects

NAMES = frozenset(
    """HUP INT QUIT ILL TRAP ABRT IOT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU
    URG XCPU XFSZ VTALRM PROF WINCH IO POLL PWR SYS INFO EMT""".split()
)
SURVIVED = ("0", "CONT", "CHLD", "URG", "WINCH", "INFO")  # By default, a process goes on after these.
LINUX_NUMBERS = {"1": "HUP", "10": "USR1", "12": "USR2", "17": "CHLD", "18": "CONT", "23": "URG", "28": "WINCH"}
BSD_NUMBERS = {"1": "HUP", "30": "USR1", "31": "USR2", "20": "CHLD", "19": "CONT", "16": "URG", "28": "WINCH"}


def signal_name(call: Call, word: str) -> str:
    """One spelling for `15`, `term` and `SIGTERM`, for the signals that we tell apart."""
    numbers = BSD_NUMBERS if call.disk.host.bsd else LINUX_NUMBERS
    return numbers.get(word) or word.upper().removeprefix("SIG")


def read_signal(call: Call, default: str = "TERM") -> str:
    """Reads the call's options again without a word such as `-TERM`, which would be a bundle. Gives the signal."""
    for index, word in enumerate(call.args):
        name = signal_name(call, word[1:])
        if word.startswith("-") and (name.isdecimal() or name in NAMES):
            call.read(call.grammar, call.args[:index] + call.args[index + 1 :])
            return name
    return default


def send(call: Call, signal: str, find: Callable[[], Iterable[int]]) -> Effects:
    """Signals the processes that `find` gives. Those of a container or another machine are not in our table."""
    if signal not in SURVIVED and not call.disk.place:
        yield Signal(list(find()), signal)


def listing(call: Call, describe: Callable[[], Effects], otherwise: str = "") -> Effects:
    """What a listing prints. The table is read only if that goes somewhere; without it, `otherwise` is printed.

    An unknown line stands for the processes that the command itself may have started.
    """
    effects: list[Effect] = []
    is_from_table = call.wanted and not call.disk.place
    if is_from_table:
        try:
            effects = list(describe())
        except UnanswerableError as error:
            is_from_table = False
            yield Unlisted(str(error))
    yield from effects
    if call.is_disturbed or not any(isinstance(effect, Print) and effect.text.strip() for effect in effects):
        yield Print(unknown(call.name, NAME) + "\n")
    if otherwise and not is_from_table:
        yield Print(otherwise)
