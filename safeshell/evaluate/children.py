"""Follows what a program starts: another command, or code in some language."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.paths import normal
from safeshell.evaluate.launch import launch
from safeshell.evaluate.process import LEVEL
from safeshell.evaluate.state import CWD, ELSEWHERE, EXPORTED, NOWHERE, VARIABLE, Stream
from safeshell.world.effects import DONE, Code, Exit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.process import Process
    from safeshell.evaluate.state import Outcome
    from safeshell.world.call import Call
    from safeshell.world.effects import Start

REMOTE_HOME = "/home/user"  # stands for the home directory on any other machine


def start(process: Process, call: Call, effect: Start) -> Exit:
    """Gives the way that the child ends."""
    fds = {} if effect.stdin is None else {"0": Stream("input", effect.stdin)}
    if effect.capture:
        fds["1"] = NOWHERE
    words = process.words
    process.trace.spend("STEPS")
    process.descend(LEVEL)
    outcome = process.fork(lambda: _child(process, call, effect), fds)
    process.depth -= LEVEL
    process.words = words
    process.settle(outcome)
    if not outcome.ok:
        return Exit(False)
    # Even what can't fail may fail to start, so at best it is DONE.
    fails_only_by_mishap = process.state is outcome.ok and outcome.ok is not outcome.failed
    return DONE if fails_only_by_mishap else Exit(None)


def _child(process: Process, call: Call, effect: Start) -> Outcome:
    process.frame = process.frame.but(span=process.span, bulk=process.frame.bulk or effect.bulk, place=effect.place)
    cwd = call.cwd
    exports = effect.env
    if effect.place:
        cwd = "/" if effect.place.throwaway else REMOTE_HOME
        exports = {"HOME": REMOTE_HOME, **exports}
        process.put(ELSEWHERE, True)
    if effect.cwd is not None:
        cwd = normal(effect.cwd, cwd) if is_known(effect.cwd[:1]) and cwd[0] == "/" else effect.cwd
    names = {**process.state.names, CWD: (cwd,), VARIABLE["PWD"]: (cwd,)}
    for name, value in exports.items():  # All at once, as `put` would copy the names for each.
        names[VARIABLE[name]] = (value,)
        names[EXPORTED[name]] = (True,)
    process.state = process.state.with_names(names)
    if isinstance(effect, Code):
        from safeshell.evaluate.scripts import start_code  # lazy

        return start_code(process, effect)
    return launch(process, effect.args) if effect.args else process.done()
