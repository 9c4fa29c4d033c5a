"""Redirections: what they open, overwrite and connect."""

from __future__ import annotations

from safeshell.base.holes import SOCKET, UNREAD, actual, unknown
from safeshell.evaluate.shell import NOWHERE, SCREEN, Stream
from safeshell.evaluate.state import MISHAP, join
from safeshell.evaluate.words.expand import fields, text_of
from safeshell.world.disk import Entry
from safeshell.world.effects import Write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.evaluate.shell import Shell
    from safeshell.evaluate.state import Outcome, State
    from safeshell.syntax.nodes import Redirect
    from safeshell.world.effects import WriteMode

DESCRIPTORS = {"/dev/stdin": "0", "/dev/stdout": "1", "/dev/stderr": "2"}

WRITE_MODES: dict[str, WriteMode] = {">>": "append", "&>>": "append", "<>": "edit"}


def redirected(sh: Shell, redirects: list[Redirect], follow: Callable[[], Outcome], lasting: bool = False) -> Outcome:
    """Follows a command with its redirections in force. Those of `exec` are `lasting`."""
    outer, sh.fds = sh.fds, dict(sh.fds)
    files: list[tuple[Stream, Write]] = []
    sh.words = []
    for redirect in redirects:
        fd = redirect.fd or ("0" if redirect.operator[0] == "<" else "1")
        stream, both = _open(sh, redirect, files, lasting)
        sh.fds.update(dict.fromkeys(("1", "2") if both else (fd,), stream))
        if fd not in ("0", "1", "2") and stream.kind == "input":
            sh.change(f"/dev/fd/{fd}", Entry("file", text=stream.text or ""))
        if not fd.isdigit():
            sh.put(fd, fd)  # `{name}>file` picks a number; the name serves as well.
    opened = sh.state
    ok, failed = follow()
    if not lasting:
        sh.fds = outer
    if files:
        ok, failed = _close(sh, files, ok, failed)
    if ok and not failed and (files or any(redirect.operator == "<" for redirect in redirects)):
        failed = opened.with_stream(MISHAP, ())  # The file may not open.
    return ok, failed


def _open(sh: Shell, redirect: Redirect, files: list[tuple[Stream, Write]], lasting: bool) -> tuple[Stream, bool]:
    """The stream, and whether it is for both outputs."""
    operator = redirect.operator
    if operator in ("<<", "<<<"):
        return Stream("input", text_of(sh, redirect.target) + ("\n" if operator == "<<<" else "")), False
    words = [actual(word) for word in fields(sh, [redirect.target])] or [""]
    word = words[0]
    if operator[-1] == "&" and (word.rstrip("-").isdigit() or word == "-" or word in sh.fds):
        return sh.fds.get(word.rstrip("-"), NOWHERE), False
    both = "&" in operator
    if (fd := DESCRIPTORS.get(word, word.removeprefix("/dev/fd/"))) in sh.fds and fd != word:
        return sh.fds[fd], both
    if word == "/dev/tty":
        return SCREEN, both
    if word in ("/dev/null", ""):
        return Stream("input", "") if operator == "<" else NOWHERE, both
    if word.startswith(("/dev/tcp/", "/dev/udp/")):
        peer = word.split("/")[3]
        return Stream("socket", unknown(peer, SOCKET), True, peer), both
    if operator == "<":
        text = sh.disk.content(word, sh.cwd)
        return Stream("input", UNREAD if text is None else text), False
    from safeshell.evaluate.changes import apply  # lazy

    mode = WRITE_MODES.get(operator, "replace")
    if operator == ">" and sh.option("noclobber") and sh.disk.kind(sh.disk.resolve(word, sh.cwd)) == "file":
        return NOWHERE, both
    pipe = NOWHERE if lasting else sh.open_pipe(wanted=True)
    for word in words:  # Bash refuses more than one, but zsh writes to them all.
        write = Write(word, None if mode == "edit" else "", mode)
        apply(sh, write, sh.cwd)
        if lasting:  # It is never closed in time for us to know all that it gets.
            pipe, write.text = Stream("file", wanted=True, peer=write.path), None
        elif write.text is not None:
            files.append((pipe, write))
    return pipe, both


def _close(sh: Shell, files: list[tuple[Stream, Write]], ok: State | None, failed: State | None) -> Outcome:
    """Puts what the command printed into the files that it went to."""
    from safeshell.evaluate.changes import store  # lazy

    after = join(ok, failed)
    if after is None:
        for _, write in files:
            write.text = None
        return None, None
    sh.state = after
    texts = {pipe: sh.drain(pipe) for pipe in dict(files)}
    for pipe, write in files:
        write.text = texts[pipe]
        store(sh, write.path, texts[pipe], "append")
    after = sh.state
    return ok and after.with_names(ok.names), failed and after.with_names(failed.names)
