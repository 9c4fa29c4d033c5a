"""Finds out whether a command's name is a script to read, or a known program under another name."""

from __future__ import annotations

from safeshell.base.holes import DECODED, DOWNLOADED, SOCKET, is_known, labels
from safeshell.base.paths import basename
from safeshell.host import FileError
from safeshell.known import places
from safeshell.programs import lookup
from safeshell.world.disk import hole_for
from safeshell.world.effects import Code, Run, Unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.evaluate.process import Process
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

MANY_NAMED = ("busybox", "toybox", "coreutils")  # They act as the name that they are called by.
HEAD = 256  # bytes in which the kernel looks for an interpreter


def as_file(process: Process, call: Call, word: str) -> Effects:
    word = word if "/" in word else _search(process, call, word)
    if not word or not is_known(word):
        return
    path = call.path(word)
    entry = call.disk.entry(path)
    spelled = call.path(word, follow=False)
    if entry.kind not in ("", "file") or (_is_launcher(spelled) and entry.origin and lookup(call.name)):
        return
    try:
        stored = process.host.read(entry.origin, HEAD) if entry.origin and not entry.edited else ""
    except FileError as error:
        if not _is_launcher(spelled):  # Some installed programs may be run but not read.
            yield Unread(hole_for(error))
        return
    head = stored or entry.text or call.disk.filling(path)
    if labels(head, DOWNLOADED, SOCKET) and not is_known(head[0]):
        yield Unread(head)
    elif "\0" in head:  # A compiled program may be a copy of one that we know, or a link to it.
        original = basename(entry.origin)
        if lookup(original) and original not in MANY_NAMED:
            call.name = original
    elif head.startswith("#!"):
        interpreter = head[2:].partition("\n")[0].split()
        yield Run([*interpreter, word, *call.args]).as_last()
    elif entry.kind and (is_known(head[:1]) or labels(head, DECODED)):
        yield Code(call.args).of("shell", path=word).as_last()


def _is_launcher(path: str) -> bool:
    """Whether a known program's name at this path is that program, so that its script would tell us nothing more."""
    return (
        places.within_any(path, places.SYSTEM_SOFTWARE)
        or places.is_installed_with_a_tool(path)
        or places.passes_through(path, places.LAUNCHERS)
    )


def _search(process: Process, call: Call, name: str) -> str:
    """The file that a bare name runs, if the command itself put it there or added its directory to PATH."""
    inherited = process.host.environ.get("PATH", "").split(":")
    children = process.trace.journal.children
    for directory in str(process.variable("PATH") or "").split(":"):
        path = f"{directory or '.'}/{name}"
        is_new = directory not in inherited or name in children.get(directory, ())
        if is_new and call.disk.kind(call.path(path)) == "file":
            return path
    return ""
