"""Starts a program: finds its description, and follows the effects that it yields."""

from __future__ import annotations

from safeshell.base.holes import ABSENT, UNSET, actual, derived, fill, is_known, labels, unknown
from safeshell.evaluate.state import MISHAP, State
from safeshell.programs import describe, lookup
from safeshell.world.call import Call
from safeshell.world.effects import Exit, OnPath, OnRepository, Print, Start, Unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from safeshell.evaluate.shell import Shell
    from safeshell.evaluate.state import Outcome
    from safeshell.world.effects import Effect

SOME_OUTPUT = unknown("output")


def launch(sh: Shell, words: list[str]) -> Outcome:
    if sh.frame.probe or all(map(str.isascii, words)) or not labels("".join(words), UNSET, ABSENT):
        return _launch(sh, words)
    # An unset variable is empty, and that is what happens. A second reading shows which targets rest on one.
    start, outer = sh.state, sh.frame
    sh.frame = outer.but(probe=True)
    _launch(sh, [actual(words[0]), *words[1:]])
    sh.state, sh.frame = start, outer
    words = [actual(word) for word in words if not word or fill(word, "", ABSENT)]
    return _launch(sh, words) if words else sh.done()


def call_of(sh: Shell, name: str, args: list[str]) -> Call:
    return Call(name, args, sh.cwd, sh.disk, sh.environment, sh.unread(), sh.fds["1"].wanted)


def _launch(sh: Shell, words: list[str]) -> Outcome:
    name, sh.words = words[0].rpartition("/")[2], words
    call = call_of(sh, name.lower() if sh.host.bsd else name, words[1:])
    sh.trace.calls.append((call, sh.context()))
    return follow(sh, call, _effects(sh, call, words[0]))


def _effects(sh: Shell, call: Call, word: str) -> Iterable[Effect]:
    if not is_known(call.name):
        yield Unread(call.name, "command")
    if "/" in word or "PATH" in sh.state.names or sh.state.possibly:
        from safeshell.evaluate.executables import as_file  # lazy

        yield from as_file(sh, call, word)
    entry = lookup(call.name)
    if entry is None and call.args:
        from safeshell.programs.unrecognised import guess  # lazy

        yield from guess(call, sh.trace.config.wrappers)
    elif entry:
        yield from describe(call, *entry)


def follow(sh: Shell, call: Call, effects: Iterable[Effect]) -> Outcome:
    surely, words = sh.state.surely, sh.words
    ending: Exit | None = None
    is_modelled = False  # whether the effects say what the call prints
    for effect in effects:
        if isinstance(effect, Print):
            sh.write(effect.text, str(effect.stream))
            is_modelled = True
        elif isinstance(effect, Exit):
            ending, is_modelled = effect, True
        elif isinstance(effect, OnPath):
            from safeshell.evaluate.changes import apply  # lazy

            apply(sh, effect, call.cwd)
        elif isinstance(effect, Start):
            from safeshell.evaluate.children import start  # circular

            child = start(sh, call, effect)
            ending = child if effect.passes_status else None
            is_modelled, sh.words = is_modelled or not effect.capture, words
        else:
            sh.record(effect)
            if isinstance(effect, OnRepository) and not sh.frame.probe:
                bit = sh.trace.journal.next_bit()
                sh.trace.journal.events.append((bit, effect))
                sh.state = sh.state.with_change(bit)
        call.disk = sh.disk
    if not is_modelled:
        sh.disturbed = True
        sh.write(derived(call.name, call.stdin) if call.wanted else SOME_OUTPUT)
    if ending is None or ending.sure:
        return sh.done(ending.ok if ending else None)
    return sh.state, State(sh.state.names, {**sh.state.streams, MISHAP: ()}, surely, sh.state.possibly)
