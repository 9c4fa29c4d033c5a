"""Follows a command as a shell would, without running it, and collects its effects in a trace."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.trace import Trace


def evaluate(command: str, trace: Trace) -> None:
    from safeshell.evaluate.control import visit
    from safeshell.evaluate.processes import in_subshell
    from safeshell.evaluate.shell import Shell
    from safeshell.evaluate.state import OPTION
    from safeshell.syntax import parse

    shell = Shell(trace, visit)
    shell.frame.text, shell.frame.sources = command, (command,)
    if shell.is_zsh:
        shell.put(OPTION + "xpg_echo", True)
    shell.span = (0, len(command))
    tree = trace.tree = parse(command.replace("\0", ""), trace.config.parser)  # Bash drops NULs from its input.
    trace.parsed = not tree.error
    in_subshell(shell, tree)
