"""Follows a command as a shell would, without running it, and collects its effects in a trace."""

from __future__ import annotations

from safeshell.base.holes import without_holes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.requests import ShellCommand
    from safeshell.world.trace import Trace


def evaluate(request: ShellCommand, trace: Trace) -> None:
    from safeshell.evaluate.control import visit  # lazy
    from safeshell.evaluate.processes import in_subshell  # lazy
    from safeshell.evaluate.shell import Shell  # lazy
    from safeshell.evaluate.state import OPTION  # lazy
    from safeshell.syntax import parse  # lazy

    command = request.text if request.has_holes else without_holes(request.text)
    shell = Shell(trace, visit)
    shell.frame.text, shell.frame.sources = command, (command,)
    if shell.is_zsh:
        shell.put(OPTION + "xpg_echo", True)
    shell.span = (0, len(command))
    tree = trace.tree = parse(command.replace("\0", ""), trace.config.parser)  # Bash drops NULs from its input.
    trace.parsed = not tree.error
    in_subshell(shell, tree)
