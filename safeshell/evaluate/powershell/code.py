"""Code that is run from elsewhere: a text, a script file, a job, or a new PowerShell that a program starts."""

from __future__ import annotations

from safeshell.base.holes import actual, is_known
from safeshell.base.wording import made_from
from safeshell.evaluate.powershell.blocks import invoke
from safeshell.evaluate.powershell.commands import Argument
from safeshell.evaluate.powershell.paths import inner_spelling, located
from safeshell.evaluate.powershell.session import LEGACY, LOCAL, SOME_STATUS, Session
from safeshell.evaluate.powershell.statements import parse_code, run_body
from safeshell.evaluate.powershell.values import Block, Record, text_of
from safeshell.evaluate.powershell.variables import HAS_UNSEEN_VARIABLES
from safeshell.evaluate.scripts import run_code
from safeshell.evaluate.state import Outcome
from safeshell.world.call import without_mark
from safeshell.world.effects import Code, Unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from safeshell.evaluate.powershell.values import Values
    from safeshell.evaluate.process import Process

SWITCH_VALUES = {"$true": True, "$false": False, "true": True, "false": False}  # as `-File` takes them


def _as_code(text: str) -> str:
    code = without_mark(actual(text))
    return text if code == text else made_from(text, code)


def block_from(ps: Session, text: str, file: str = "") -> Block:
    text = _as_code(text)
    return Block(parse_code(ps, text), ps.frame.but(span=ps.span, text=text), file)


def run_text(ps: Session, text: str) -> Outcome:
    """Follows code in the current scope, as Invoke-Expression does."""
    text = _as_code(text)
    outer = ps.frame
    ps.frame = outer.but(span=ps.span, text=text)
    try:
        return run_body(ps, parse_code(ps, text))
    finally:
        ps.frame = outer


def run_script(
    ps: Session, word: str, arguments: Sequence[Argument], inputs: Values | None, is_dotted: bool = False
) -> Outcome:
    path = located(ps, word)
    if not is_known(path) and not ps.disk.read(path):
        ps.record(Unread(path, "command"))
    if is_dotted and not ps.disk.kind(ps.disk.resolve(path, ps.cwd)):
        ps.put(HAS_UNSEEN_VARIABLES, True)
    texts = [f"-{argument.name}" if argument.name else text_of(argument.value) for argument in arguments]
    code = Code(texts).of("powershell", path=path, label=word)
    ps.note_call(word, texts, is_transparent=False)
    outer = ps.frame
    try:
        return run_code(ps, code, lambda text: _as_script(ps, text, path, arguments, inputs, is_dotted))
    finally:
        ps.frame = outer


def _as_script(
    ps: Session, text: str, path: str, arguments: Sequence[Argument], inputs: Values | None, is_dotted: bool
) -> Outcome:
    """`exit` ends only the script."""
    block = block_from(ps, _decoded(text), path)

    def follow() -> Outcome:
        return invoke(ps, block, arguments, inputs, is_dotted=is_dotted, is_script=True)

    outcome, exited = ps.catching(["exit script"], follow)
    exited = exited and exited.with_choices(ps.last_exit_code, (SOME_STATUS,))
    return outcome | Outcome(exited, exited)


def _decoded(text: str) -> str:
    """Windows PowerShell saves scripts as UTF-16."""
    if not text.startswith(("\udcff\udcfe", "\udcfe\udcff")):
        return text
    return text.encode(errors="surrogateescape").decode("utf-16", "replace")


def import_module(ps: Session, word: str) -> Outcome:
    """One that is named by its file is read. Its functions then are the caller's."""
    if not word.lower().endswith((".psm1", ".ps1")):
        ps.note_call("import-module", [word], is_transparent=False)
        return ps.done(None)
    return run_script(ps, word, [], None, is_dotted=True)


def apart(ps: Session, follow: Callable[[], Outcome], sees_variables: bool = False) -> Values:
    """The output of code that runs in a session of its own, which has the caller's variables only by `$using:`."""
    names = ps.state.names
    outer = ps.scopes, ps.script_scope, ps.caller_scopes, ps.frame
    ps.caller_scopes = ps.scopes
    ps.script_scope = ps.new_name()
    ps.scopes = (*ps.scopes, ps.script_scope) if sees_variables else (ps.script_scope,)
    try:
        output = ps.capture(lambda: ps.until_exit(follow) | Outcome(None, ps.state.unsure_since(ps.state, True)))
    finally:
        ps.scopes, ps.script_scope, ps.caller_scopes, ps.frame = outer
    ps.state = ps.state.with_names(names)
    return output


def as_job(ps: Session, follow: Callable[[], Outcome], sees_variables: bool = False) -> Record:
    """What a job does may not be done yet when the next statement runs."""
    before = ps.state
    ps.trace.leaves_running = True
    output = apart(ps, follow, sees_variables)
    ps.state = ps.state.unsure_since(before)
    return Job(output)


class Job(Record):
    def __init__(self, output: Values) -> None:
        super().__init__("job", "a job")
        self.output = output


def in_new_session(parent: Process, code: Code, text: str) -> Outcome:
    """For `pwsh -Command` and `-File`. It has only the environment of what starts it."""
    ps = Session(parent.trace)
    ps.start_from(parent)
    ps.start_directory = ps.cwd
    ps.is_windows = ps.is_windows or code.language != "powershell" or "".join(parent.words[:1]).lower().endswith(".exe")
    ps.put(LEGACY, code.language == "powershell 5.1")
    if stdin := ps.unread():
        ps.define(LOCAL, "input", tuple(stdin.splitlines()))

    def follow() -> Outcome:
        if not code.path:
            ps.define(LOCAL, "args", tuple(code.args))
            return run_text(ps, text)
        path = ps.disk.resolve(inner_spelling(ps, code.path), ps.cwd)
        return _as_script(ps, text, path, [_file_argument(word) for word in code.args], None, is_dotted=False)

    outcome = ps.fork(lambda: ps.until_exit(follow))
    parent.take_over(ps)
    return outcome


def _file_argument(word: str) -> Argument:
    """After `-File`, a word is a parameter's name or plain text."""
    if not word.startswith("-") or not word.lstrip("-")[:1].isalpha():
        return Argument("", word)
    name, colon, value = word.lstrip("-").partition(":")
    return Argument(name, SWITCH_VALUES.get(value.lower(), value), has_value=bool(colon))
