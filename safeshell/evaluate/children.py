"""Follows what a program starts: another command, or code in some language."""

from __future__ import annotations

from safeshell.base.holes import NAME, is_known, unknown
from safeshell.base.paths import normal
from safeshell.evaluate.launch import launch
from safeshell.evaluate.process import LEVEL
from safeshell.evaluate.state import CWD, ELSEWHERE, EXPORTED, NOWHERE, VARIABLE, Stream
from safeshell.known.users import SWITCH_USER
from safeshell.world.effects import DONE, Code, Exit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.base.wording import Wording
    from safeshell.evaluate.process import Process
    from safeshell.evaluate.state import Outcome, Settings
    from safeshell.world.call import Call
    from safeshell.world.effects import Start

REMOTE_HOME = "/home/user"  # stands for the home directory on any other machine


def start(process: Process, call: Call, effect: Start, wording: Wording) -> Exit:
    """Gives the way that the child ends. `wording` is what the call was given."""
    given_texts = _hand_down(process, call, effect, wording)
    fds = {} if effect.stdin is None else {"0": Stream("input", effect.stdin)}
    if effect.capture:
        fds["1"] = NOWHERE
    words = process.words
    process.trace.spend("STEPS")
    process.descend(LEVEL)
    outcome = process.fork(lambda: _child(process, call, effect, given_texts), fds)
    process.depth -= LEVEL
    process.words = words
    process.settle(outcome)
    if not outcome.ok:
        return Exit(False)
    # Even what can't fail may fail to start, so at best it is DONE.
    fails_only_by_mishap = process.state is outcome.ok and outcome.ok is not outcome.failed
    return DONE if fails_only_by_mishap else Exit(None)


def _hand_down(process: Process, call: Call, effect: Start, wording: Wording) -> tuple[str, ...]:
    """Marks what the call itself came up with in all that the child gets. Gives that, for code in another language."""
    if isinstance(effect, Code):
        is_shell_script = effect.language == "shell" and effect.text is None  # The shell reads that for itself.
        if effect.path and not is_shell_script:
            wording = wording.with_file(effect.path, lambda: call.disk.content(effect.path, call.cwd) or "")
        effect.text = effect.text and wording.credit(effect.text)
    effect.args = [wording.credit(word) for word in effect.args]
    effect.env = {name: value and wording.credit(value) for name, value in effect.env.items()}
    effect.stdin = effect.stdin and wording.credit(effect.stdin)
    if not isinstance(effect, Code) or effect.language == "shell":
        return ()
    exported = [value for name in process.exported() for value in process.state.choices(VARIABLE[name])]
    return (effect.text or "", *wording.texts, *[value for value in exported if isinstance(value, str)])


def _child(process: Process, call: Call, effect: Start, given_texts: tuple[str, ...]) -> Outcome:
    is_bulk = process.frame.bulk or effect.bulk
    process.frame = process.frame.but(span=process.span, bulk=is_bulk, place=effect.place, given_texts=given_texts)
    cwd = call.cwd
    exports = effect.env
    if call.name in SWITCH_USER:
        exports = {"USER": unknown("$USER", NAME), **exports}
    if effect.place:
        cwd = "/" if effect.place.throwaway else REMOTE_HOME
        exports = {"HOME": REMOTE_HOME, **exports}
        process.put(ELSEWHERE, True)
    if effect.cwd is not None:
        word = process.disk.respelled(effect.cwd, cwd)
        cwd = normal(word, cwd) if is_known(word[:1]) and cwd[0] == "/" else word
    settings: Settings = {CWD: (cwd,), VARIABLE["PWD"]: (cwd,)}
    for name, value in exports.items():
        settings[VARIABLE[name]] = (value,)
        settings[EXPORTED[name]] = (True,)
    process.state = process.state.with_names(process.state.names.updated(settings))
    if isinstance(effect, Code):
        from safeshell.evaluate.scripts import start_code  # lazy

        return start_code(process, effect)
    return launch(process, effect.args) if effect.args else process.done()
