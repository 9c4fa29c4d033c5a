"""A program that we have no entry for. Its arguments may still be a command that it runs."""

from __future__ import annotations

from safeshell.base.paths import basename
from safeshell.programs.index import module_of
from safeshell.programs.outputs import by_option
from safeshell.programs.verbs import by_verb
from safeshell.world.effects import Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

# How a command line starts that nobody would pass as plain data, word by word.
DESTRUCTIVE = {
    "rm": ("-r", "-R", "-fr", "-fR", "--recursive"),
    "git": ("reset", "clean", "checkout", "restore", "push", "stash", "branch"),
    "sh": ("-c",),
    "bash": ("-c", "-lc"),
    "dd": ("if=", "of="),
    "find": (".", "/"),
    "shred": ("-",),
}
# Their arguments are text, or the subcommands of a tool of their own.
NEVER_RUN = frozenset(
    "man info help whatis apropos tldr logger say notify-send compgen complete hash svn hg jj".split()
)


def guess(call: Call, wrappers: Sequence[str]) -> Effects:
    args = call.args
    start = None if call.name in NEVER_RUN else _destructive(args)
    if call.name in wrappers:
        start = _wrapped(args)
    if start is not None:
        yield Run(args[start:])
    elif len(args) == 2 and args[0] == "which":  # A version manager's way to find a program.
        yield Run(args)
    else:
        yield from by_option(call)
        yield from by_verb(call)


def _destructive(args: list[str]) -> int | None:
    """Where a plainly destructive command line starts."""
    for index, (word, following) in enumerate(zip(args, args[1:], strict=False)):
        if following.startswith(DESTRUCTIVE.get(word.removeprefix("/usr").removeprefix("/bin/"), ())):
            return index
    return None


def _wrapped(args: list[str]) -> int | None:
    """Where the command starts, for a wrapper whose options we don't know: at a known program, or else an operand."""
    operands = [index for index, word in enumerate(args) if word[:1] != "-"]
    known = [index for index in operands if module_of(basename(args[index]))[1] or args[index - 1] == "--"]
    return next(iter(known + operands), None)
