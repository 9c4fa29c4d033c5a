"""Follows a request without running it, and collects its effects in a trace.

Any reader builds on `state`, `process`, `launch`, `changes`, `children`, `executables` and `scripts`, which know
nothing of bash. `tools` reads the file tools with those alone. The other modules are the reader of bash.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.requests import ShellCommand
    from safeshell.world.trace import Trace


def evaluate(request: ShellCommand, trace: Trace) -> None:
    """Reads a bash command."""
    from safeshell.evaluate.control import follow_command  # lazy

    follow_command(request, trace)
