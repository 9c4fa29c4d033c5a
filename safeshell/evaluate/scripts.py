"""Follows code that a program runs: finds its text, and hands it to the reader of its language."""

from __future__ import annotations

from safeshell.base import limits
from safeshell.base.holes import DOWNLOADED, SOCKET, actual, fill, labels, show, unknown
from safeshell.base.paths import basename
from safeshell.evaluate.launch import call_of, follow, launch
from safeshell.evaluate.process import PARSING_COST, Process
from safeshell.host import TooLargeError
from safeshell.programs import lookup
from safeshell.world.call import STDIN, without_mark
from safeshell.world.effects import Unread
from safeshell.world.trace import Overrun

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.evaluate.state import Outcome
    from safeshell.world.call import Call
    from safeshell.world.disk import Entry
    from safeshell.world.effects import Code, Effects
    from safeshell.world.trace import Frame

    Runner = Callable[[str], Outcome]

LONG_PROGRAMS = 10  # that may each be left unfinished


def start_code(process: Process, code: Code) -> Outcome:
    if process.host.windows and code.language == "shell":
        from safeshell.evaluate.windows import is_for_cmd  # lazy

        code.language = "cmd" if is_for_cmd(process, code) else "shell"
    name = basename(code.path)
    is_shell = code.language == "shell"
    if lookup(name) and not (is_shell and process.disk.kind(process.disk.resolve(code.path, process.cwd))):
        process.settle(launch(process, [name, *code.args]))  # A script such as manage.py is best known by its name.
    if is_shell:
        from safeshell.evaluate.startup import in_new_shell  # lazy

        return run_code(process, code, lambda text: in_new_shell(process, code, text))
    if code.language.startswith("powershell"):
        from safeshell.evaluate.powershell.code import in_new_session  # lazy

        return run_code(process, code, lambda text: in_new_session(process, code, text))
    if code.language == "cmd":
        from safeshell.evaluate.cmd import in_new_cmd  # lazy

        return run_code(process, code, lambda text: in_new_cmd(process, code, text))
    return run_code(process, code, lambda text: _in_language(process, code, text))


def _in_language(process: Process, code: Code, text: str) -> Outcome:
    interpreter = basename(process.words[0]) if process.words else ""
    process.words = []
    text = without_mark(text)
    process.trace.spend("TEXT", PARSING_COST * len(text))
    can_be_streamed = code.language == "sql" and process.disk.unread_in(text)
    if not fill(text, "").strip() and labels(text) and not can_be_streamed:
        process.record(Unread(text))
        return process.done(None)
    call = call_of(process, interpreter, code.args).sub(code.args)
    call.script = code.path
    module = __import__(f"safeshell.languages.{code.language}", fromlist=["effects"])
    effects: Callable[[str, Call], Effects] = module.effects
    process.disturbed = True
    return follow(process, call, effects(text if process.frame.probe else actual(text), call))


def run_code(process: Process, code: Code, run: Runner) -> Outcome:
    """Finds the code's text, and has `run` follow it in a frame that says where it came from."""
    label = code.label or show(code.path)
    outer = process.frame
    frame = outer.but(chain=(*outer.chain, label)) if label else outer
    if code.path and code.path not in STDIN:
        outcome = _run_file(process, code, label, frame, run)
    else:
        process.frame = frame
        outcome = run((process.unread() or "") if code.text is None else code.text)
    process.frame = outer
    return outcome


def _run_file(process: Process, code: Code, label: str, frame: Frame, run: Runner) -> Outcome:
    path = process.disk.resolve(code.path, process.cwd)
    versions = tuple([entry for entry in process.disk.versions(path) if entry.kind])
    entry = process.reading.choose(versions) if versions else None
    text = _script_text(process, path, entry) if code.text is None else code.text
    if text is None:  # A missing script is a program that we don't know.
        process.disturbed = True
        process.write(unknown(label))
        return process.done(None)
    frame = frame.but(
        origin=entry.origin if entry and not entry.text else frame.origin,  # A script may write another.
        sources=(*frame.sources, process.disk.read(path) or ""),
        given=frame.given if frame.origin else " ".join(code.args),
    )
    if code.text is None and (errors := process.disk.unread_in(text)):
        if isinstance(errors[0], TooLargeError):  # Its size is its own unknown, which passes if it is committed.
            process.frame = frame
        process.record(Unread(text))
        process.disturbed = True
        return process.done(None)
    run_id = "\0".join([path, label, code.text or "", *code.args])
    enclosing = sum(name == run_id for name, _ in process.active)
    if enclosing >= (limits.RECURSION if code.text is None else 1):
        return process.done(None)  # It has been followed already, and would only do the same again.
    if code.text is None:
        process.trace.spend("SCRIPTS")
    return _within_limits(process, run_id, frame, lambda: run(text))


def _script_text(process: Process, path: str, entry: Entry | None) -> str | None:
    """None if there is no such file, unless it may have come with a download."""
    if entry is None:
        text = process.disk.read(path) or ""
        return text if labels(text, DOWNLOADED, SOCKET) else None
    return process.disk.text_of(entry)


def _within_limits(process: Process, run_id: str, frame: Frame, run: Callable[[], Outcome]) -> Outcome:
    """A long script that goes past a limit is left there, so that the rest of the command is still followed."""
    before = Process(process.trace)
    before.take_over(process)
    process.frame = frame
    process.active = (*process.active, (run_id, process.forks))
    try:
        outcome = run()
    except limits.LimitError as limit:
        overruns = sum([isinstance(effect, Overrun) for effect in process.trace.effects])
        is_outermost_script = frame.origin and not before.frame.origin
        # One test after another may use up the operations, and each answers for itself, whatever has started it.
        is_long_program = frame.origin != before.frame.origin and process.host.budget.left["OPERATIONS"] < 0
        if not (is_outermost_script and not overruns) and not (is_long_program and overruns < LONG_PROGRAMS):
            raise
        process.take_over(before)
        process.frame = frame
        process.record(Overrun(str(limit)))
        process.disturbed = True
        process.host.budget.top_up()
        outcome = process.done(None)
    process.active = before.active
    return outcome
