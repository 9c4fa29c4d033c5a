"""Starts a program: finds its description, and follows the effects that it yields."""

from __future__ import annotations

from safeshell.base.holes import ABSENT, SECRET, UNSET, actual, derived, fill, is_known, labels, unknown
from safeshell.base.limits import UnanswerableError
from safeshell.base.wording import Wording, found, made_from
from safeshell.evaluate.state import NOWHERE, VARIABLE, Outcome
from safeshell.programs import describe, lookup
from safeshell.world.call import Call
from safeshell.world.effects import Act, Code, Exit, OnPath, OnRepository, Print, Start, Unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from safeshell.evaluate.process import Process
    from safeshell.world.effects import Effect

SOME_OUTPUT = unknown("output")
WINDOWS_ENDINGS = (".exe", ".com", ".bat", ".cmd")
DETACHING = ("nohup", "setsid", "disown", "daemonize", "systemd-run")


def present(words: Iterable[str]) -> list[str]:
    """Without the words that were only an unset variable."""
    return [word for word in words if word.isascii() or fill(word, "", ABSENT)]


def launch(process: Process, words: list[str], command_line: str | None = None) -> Outcome:
    """Follows a command whose words are expanded already. `command_line` is as in `Call`."""
    if process.frame.probe or not labels("".join(words), UNSET, ABSENT):
        return _launch(process, words, command_line)
    # An unset variable is empty, and that is what happens. A probe first shows which targets rest on one.
    outer = process.state, process.frame
    process.frame = process.frame.but(probe=True)
    _launch(process, [actual(words[0]), *words[1:]], command_line)
    process.state, process.frame = outer
    words = [word if is_known(word) else made_from(word, actual(word)) for word in present(words)]
    return _launch(process, words, command_line and actual(command_line)) if words else process.done()


def call_of(process: Process, name: str, args: list[str]) -> Call:
    call = Call(name, args, process.cwd, process.disk, process.environment, process.unread(), process.fds["1"].wanted)
    call.is_disturbed = process.disturbed
    call.is_stdin_ordered = not process.fds.get("0", NOWHERE).disorder
    return call


def _launch(process: Process, words: list[str], command_line: str | None) -> Outcome:
    process.words = words
    name = words[0].rpartition("/")[2]
    call = call_of(process, name.lower() if process.host.bsd else name, words[1:])  # A Mac's disk ignores case.
    call.command_line = command_line
    batch_file = ""
    if name[-4:].lower() in WINDOWS_ENDINGS or (process.host.windows and not process.frame.place):
        from safeshell.evaluate.windows import adapt  # lazy

        batch_file = adapt(process, call, words[0])
    process.trace.calls.append((call, process.context()))
    if call.name in DETACHING:
        process.trace.leaves_running = True
    if batch_file:
        return follow(process, call, [Code(call.args).of("cmd", path=batch_file, label=name).as_last()])
    return follow(process, call, _effects(process, call, words[0]))


def _effects(process: Process, call: Call, word: str) -> Iterable[Effect]:
    if not is_known(call.name):
        yield Unread(call.name, "command")
    may_be_a_script = "/" in word or VARIABLE["PATH"] in process.state.names or process.state.possibly
    if may_be_a_script:
        from safeshell.evaluate.executables import as_file  # lazy

        yield from as_file(process, call, word)
    entry = lookup(call.name)
    if entry is None and call.args:
        from safeshell.programs.unrecognised import guess  # lazy

        yield from guess(call, process.trace.config.wrappers)
    elif entry:
        yield from describe(call, *entry)
    if process.trace.config.may_stop_releases:
        from safeshell.programs import releases  # lazy

        yield from releases.describe(call)
    if process.trace.config.profile == "strict":
        from safeshell.programs import blocklist  # lazy

        yield from blocklist.describe(call)


def _as_far_as_known(effects: Iterable[Effect]) -> Iterable[Effect]:
    """A look-up that fails ends the description of one call, and not the reading of the whole command."""
    try:
        yield from effects
    except UnanswerableError as error:
        yield Act("files.unknown", f"Can't tell what would happen: {error}")


def follow(process: Process, call: Call, effects: Iterable[Effect]) -> Outcome:
    """Carries out a call's effects one by one, so that each sees the disk as the earlier ones left it."""
    before = process.state
    ending: Exit | None = None
    is_modelled = False  # whether the effects say what the call prints
    wording = Wording([*(process.words or process.frame.given_texts), call.stdin or ""])
    for effect in _as_far_as_known(effects):
        if isinstance(effect, Print):
            _print(process, effect, wording)
            is_modelled = True
        elif isinstance(effect, Exit):
            ending = effect
            is_modelled = True
        elif isinstance(effect, OnPath):
            from safeshell.evaluate.changes import apply  # lazy

            effect.path = wording.credit(effect.path)
            apply(process, effect, call.cwd)
        elif isinstance(effect, Start):
            from safeshell.evaluate.children import start  # circular

            child_ending = start(process, call, effect, wording)
            ending = child_ending if effect.passes_status else None
            is_modelled = is_modelled or not effect.capture
        else:
            process.record(effect)
            if isinstance(effect, OnRepository) and not process.frame.probe:
                process.state = process.state.with_change(process.trace.journal.add_event(effect))
        call.disk = process.disk
    if not is_modelled:
        process.disturbed = True
        given = call.stdin or ""
        # Between a settings file and a pager or a search, it is taken for a filter.
        filters_settings = process.fds["1"].kind == "pipe" and "=" in given and labels(given, SECRET)
        process.write(derived(call.name, given) if call.wanted or filters_settings else SOME_OUTPUT)
    if ending is None or ending.sure:
        return process.done(ending.ok if ending else None)
    return Outcome(process.state, process.state.unsure_since(before, by_mishap=True))


def _print(process: Process, effect: Print, wording: Wording) -> None:
    fd = str(effect.stream)
    stream = process.fds.get(fd, NOWHERE)
    text = effect.text
    if stream.wanted:
        text = wording.credit(text) if effect.verbatim else found(text)
        stream.disturb(effect.disorder)
    process.write(text, fd)
