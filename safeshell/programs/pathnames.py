"""Programs that print a path, or a part of one."""

from __future__ import annotations

from safeshell.base.holes import NAME, fill, is_known, unknown
from safeshell.base.paths import basename, child, normal
from safeshell.programs import program
from safeshell.world.effects import Exit, Print

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


REALPATH = """-f|-e|-m|--canonicalize|--canonicalize-existing|--canonicalize-missing -s|--strip|--no-symlinks
    -q|--quiet --relative-to|--relative-base="""


def _lines(texts: list[str]) -> Print:
    return Print("".join([text + "\n" for text in texts]))


@program("pwd", "-P -L")
def pwd(call: Call) -> Effects:
    resolves_links = call.last("-P", "-L") == "-P" and not call.disk.place
    yield _lines([call.path(".") if resolves_links else call.cwd])
    yield Exit()


@program("dirname", style="system")
def dirname(call: Call) -> Effects:
    if call.unlisted:  # Here and below: what yields nothing has an unknown output.
        return
    for word in call.operands:
        yield _lines([_directory_of(word)])
    yield Exit()


def _directory_of(word: str) -> str:
    head, slash, tail = word.rstrip("/").rpartition("/")
    if slash or word.startswith("/"):
        return head.rstrip("/") or "/"
    return "." if is_known(fill(tail, "", NAME)) else tail  # An unknown part may hold slashes of its own.


@program("basename", "-a|--multiple -s|--suffix=", "ordered prefixes")
def basename_(call: Call) -> Effects:
    if call.unlisted:
        return
    if call.has("-a", "-s"):
        words = call.operands
        suffix = call.value("-s")
    else:
        words = call.operands[:1]
        suffix = call.operand(1)
    names = [basename(word) or word[:1] for word in words]
    yield _lines([name.removesuffix(suffix) or name for name in names])
    yield Exit()


@program("realpath grealpath", REALPATH)
def realpath(call: Call) -> Effects:
    if not call.has_only("-f", "-s", "-q"):
        return
    keeps_links = call.has("-s") or call.disk.place
    yield _lines([normal(word, call.cwd) if keeps_links else call.path(word) for word in call.operands])
    yield Exit()


@program("readlink greadlink", REALPATH)
def readlink(call: Call) -> Effects:
    if call.has("-f"):
        yield from realpath(call)
        return
    if not call.has_only("-q"):
        return
    entries = [call.disk.entry(call.path(word, follow=False)) for word in call.operands]
    targets = [entry.text or call.disk.host.link_target(entry.origin) for entry in entries if entry.kind == "link"]
    yield _lines(targets)
    yield Exit(bool(targets) if is_known("".join(call.operands)) else None)


@program("which type whereis", "-p|-P")
def which(call: Call) -> Effects:
    prints_a_path = call.has("-p") if call.name == "type" else call.name == "which"
    if call.wanted and not (prints_a_path and call.has_only("-p")):
        yield Print(unknown(call.name) + "\n")
    elif call.wanted:
        for name in call.operands:
            yield _lines([_executable(call, name)])
    yield Exit(None)


def _executable(call: Call, name: str) -> str:
    """Where a program is. One that we don't find gets a likely place, so that `$(which rm)` still names rm."""
    if "/" in name:
        return name
    paths = [child(folder, name) for folder in call.environment().get("PATH", "").split(":") if folder]
    return next(filter(call.kind, paths), child("/usr/bin", name))
