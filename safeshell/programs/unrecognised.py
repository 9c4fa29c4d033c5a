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

# Command lines that nobody would pass as plain data: each program, with how its first argument starts.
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
    """What the arguments alone suggest. `wrappers` are the programs that the user says run a command."""
    start = _command_start(call, wrappers)
    if start is not None:
        yield Run(call.args[start:])
    elif len(call.args) == 2 and call.args[0] == "which":  # A version manager's way to find a program.
        yield Run(call.args)
    else:
        yield from by_option(call)
        yield from by_verb(call)


def _command_start(call: Call, wrappers: Sequence[str]) -> int | None:
    if call.name in wrappers:
        return _wrapped_start(call.args)
    return None if call.name in NEVER_RUN else _destructive_start(call.args)


def _destructive_start(args: list[str]) -> int | None:
    """Where a plainly destructive command line starts."""
    for index, (word, following) in enumerate(zip(args, args[1:], strict=False)):
        name = word.removeprefix("/usr").removeprefix("/bin/")
        if following.startswith(DESTRUCTIVE.get(name, ())):
            return index
    return None


def _wrapped_start(args: list[str]) -> int | None:
    """Where the command starts, for a wrapper whose options we don't know: at a known program, or else an operand."""
    operands = [index for index, word in enumerate(args) if not word.startswith("-")]
    for index in operands:
        _, module = module_of(basename(args[index]))
        if module or args[index - 1] == "--":
            return index
    return operands[0] if operands else None
