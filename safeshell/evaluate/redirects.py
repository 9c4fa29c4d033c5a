"""Redirections: what they open, overwrite and connect."""

from __future__ import annotations

from safeshell.base.holes import SOCKET, UNREAD, actual, is_known, unknown
from safeshell.base.wording import found, made_from
from safeshell.evaluate.state import NEVER, NOWHERE, SCREEN, VARIABLE, Outcome, Stream
from safeshell.evaluate.words import fields, text_of
from safeshell.world.disk import Entry
from safeshell.world.effects import Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.evaluate.shell import Shell
    from safeshell.syntax.nodes import Redirect
    from safeshell.world.effects import WriteMode

    OpenFiles = dict[Write, Stream]  # each file being written, with the pipe that collects its text

DESCRIPTORS = {"/dev/stdin": "0", "/dev/stdout": "1", "/dev/stderr": "2"}
WRITE_MODES: dict[str, WriteMode] = {">>": "append", "&>>": "append", "<>": "edit"}


def redirected(sh: Shell, redirects: list[Redirect], follow: Callable[[], Outcome], lasting: bool = False) -> Outcome:
    """Follows a command with its redirections in force. Those of `exec` are `lasting`."""
    outer = sh.fds
    sh.fds = outer.copy()
    sh.words = []
    files: OpenFiles = {}
    for redirect in redirects:
        _connect(sh, redirect, None if lasting else files)
    opened = sh.state
    outcome = follow()
    if not lasting:
        inner = sh.fds
        sh.fds = outer
        outcome = sh.closing(outcome, inner)
    if files:
        outcome = _close(sh, files, outcome)
    may_not_open = files or any(redirect.operator == "<" for redirect in redirects)
    if may_not_open and outcome.ok and not outcome.failed:
        return Outcome(outcome.ok, opened.unsure_since(opened, by_mishap=True))
    return outcome


def _connect(sh: Shell, redirect: Redirect, files: OpenFiles | None) -> None:
    """Points the redirection's descriptor at its target. Without `files`, what it opens is never closed."""
    operator = redirect.operator
    fd = redirect.fd or ("0" if operator[0] == "<" else "1")
    if operator in ("<<", "<<<"):
        stream = sh.fds[fd] = Stream("input", text_of(sh, redirect.target) + ("\n" if operator == "<<<" else ""))
    else:
        expanded = fields(sh, [redirect.target]) or [""]
        words = [word if is_known(word) else made_from(word, actual(word)) for word in expanded]
        other_fd = words[0].rstrip("-")
        if operator[-1] == "&" and (other_fd.isdigit() or words[0] == "-" or words[0] in sh.fds):
            stream = sh.fds[fd] = sh.fds.get(other_fd, NOWHERE)
        else:
            stream = _open(sh, operator, words[0]) or _open_for_writing(sh, operator, words, files)
            sh.fds.update(dict.fromkeys(("1", "2") if "&" in operator else (fd,), stream))
    if fd not in ("0", "1", "2") and stream.kind == "input":
        from safeshell.evaluate.changes import change  # lazy

        change(sh, f"/dev/fd/{fd}", Entry("file", text=stream.text or ""))
    if not fd.isdigit():
        sh.put(VARIABLE[fd], fd)  # `{name}>file` picks a number; the name serves as well.


def _open(sh: Shell, operator: str, word: str) -> Stream | None:
    """A device, a connection or a file to read. None for a file to write."""
    fd = DESCRIPTORS.get(word, word.removeprefix("/dev/fd/"))
    if fd != word and fd in sh.fds:
        return sh.fds[fd]
    if word == "/dev/tty":
        return SCREEN
    if word in ("/dev/null", ""):
        return Stream("input", "") if operator == "<" else NOWHERE
    if word.startswith(("/dev/tcp/", "/dev/udp/")):
        peer = word.split("/")[3]
        return Stream("socket", unknown(peer, SOCKET), wanted=True, peer=peer)
    if operator == "<":
        text = sh.disk.content(word, sh.cwd)
        return Stream("input", UNREAD if text is None else found(text))
    return None


def _open_for_writing(sh: Shell, operator: str, words: list[str], files: OpenFiles | None) -> Stream:
    from safeshell.evaluate.changes import apply  # lazy

    if operator == ">" and sh.option("noclobber") and sh.disk.kind(sh.disk.resolve(words[0], sh.cwd)) == "file":
        return NOWHERE
    mode = WRITE_MODES.get(operator, "replace")
    stream = NOWHERE if files is None else sh.open_pipe(wanted=True)
    for word in words:  # Bash refuses more than one, but zsh writes to them all.
        write = Write(word, None if mode == "edit" else "", mode)
        apply(sh, write, sh.cwd)
        if files is None:
            write.text = None  # It is never closed in time for us to know all that it gets.
            stream = Stream("file", wanted=True, peer=write.path)
        elif write.text is not None:
            files[write] = stream
    return stream


def _close(sh: Shell, files: OpenFiles, outcome: Outcome) -> Outcome:
    """Puts what the command printed into the files that it went to."""
    from safeshell.evaluate.changes import write_file  # lazy

    after = outcome.either()
    if after is None:
        for write in files:
            write.text = None
        return NEVER
    unfilled = set(files)

    def fill_files() -> Outcome:
        texts = {pipe: _written_to(sh, pipe) for pipe in dict.fromkeys(files.values())}
        for write, pipe in files.items():
            if write in unfilled:
                unfilled.remove(write)
                write.text = texts[pipe]
            else:
                _record_another(sh, write, texts[pipe])
            write_file(sh, write.path, texts[pipe], "append")
        return sh.done()

    # Readings of its own, so that the command isn't followed again for each text that it may print.
    sh.settle(sh.each_way(fill_files, sh.span, after))
    return outcome.map(lambda state: sh.state.with_names(state.names))


def _record_another(sh: Shell, write: Write, text: str) -> None:
    """The same write, with another text that it may have."""
    other = Write(write.path, text, write.mode)
    other.spelled = write.spelled
    other.is_named = write.is_named
    sh.record(other)
    other.at = write.at


def _written_to(sh: Shell, pipe: Stream) -> str:
    text = sh.drain(pipe)
    if not pipe.disorder:
        return text
    from safeshell.evaluate.shuffled import kept  # lazy

    return kept(sh, text, pipe.disorder)
