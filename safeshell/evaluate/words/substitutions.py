"""Commands inside words: `$(…)`, `<(…)` and `>(…)`."""

from __future__ import annotations

from safeshell.base.holes import unknown
from safeshell.evaluate.state import Outcome, Stream
from safeshell.evaluate.subshells import in_subshell, into_pipe
from safeshell.evaluate.words import text_of
from safeshell.syntax.nodes import Simple
from safeshell.world.disk import Entry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.shell import Shell
    from safeshell.syntax.nodes import Node, ProcessSubstitution, Substitution

FIRST_FD = 100  # for process substitutions: above any that a command is likely to open itself


def command_output(sh: Shell, part: Substitution) -> str:
    match part.body.commands:
        case [Simple(words=[], redirects=[redirect])] if redirect.operator == "<":  # `$(<file)`
            word = text_of(sh, redirect.target)
            text = sh.disk.content(word, sh.cwd)
            return unknown(word) if text is None else text.rstrip("\n")
    text, sh.status = _capture(sh, part.body, takes_all=sh.takes_all and not part.quoted)
    return text.replace("\0", "").rstrip("\n")


def process_path(sh: Shell, part: ProcessSubstitution) -> str:
    """The name of a file that holds the command's output, or whose content the command will read."""
    from safeshell.evaluate.changes import change  # lazy

    text = ""
    if part.direction != ">":
        text, _ = _capture(sh, part.body)
    path = f"/dev/fd/{FIRST_FD + sh.trace.journal.count}"
    change(sh, path, Entry("file", text=text))

    def consume() -> None:
        written = Stream("input", sh.disk.read(path) or unknown("a program's output"))
        sh.settle(in_subshell(sh, part.body, {"0": written}))

    if part.direction == ">":
        sh.later.append(consume)
    return path


def _capture(sh: Shell, body: Node, takes_all: bool = False) -> tuple[str, bool | None]:
    """What a command prints, and whether it succeeds."""
    outer = sh.takes_all
    sh.takes_all = False
    output = into_pipe(sh, body, {}, wanted=True)
    sh.takes_all = outer
    pipe = output.pipe
    outcome = output.outcome
    ok, failed = outcome.ok, outcome.failed
    status = None if ok and failed else bool(ok)
    if ok and failed and ok.pipes.get(pipe) != failed.pipes.get(pipe) and not failed.by_mishap:
        status = sh.reading.choose((True, False))  # The output goes with the status, so each is followed on its own.
        outcome = Outcome(ok, None) if status else Outcome(None, failed)
    sh.settle(outcome)
    text = sh.drain(pipe)
    if pipe.disorder and not takes_all:
        from safeshell.evaluate.shuffled import kept  # lazy

        text = kept(sh, text, pipe.disorder)
    return text, status
