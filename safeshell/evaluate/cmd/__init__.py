"""The reader of cmd.exe and batch files. It yields the same effects as that of bash, and starts the same programs.

`scripts` goes through the lines, `statements` follows each tree, and `commands` has what changes cmd itself. Its
commands for files are described in `programs.windows`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from safeshell.evaluate.cmd.scripts import run_text
from safeshell.evaluate.cmd.session import ARGUMENTS, DELAYED, Cmd
from safeshell.programs.windows.shells import CmdCode

if TYPE_CHECKING:
    from safeshell.evaluate.process import Process
    from safeshell.evaluate.state import Outcome
    from safeshell.world.effects import Code


def in_new_cmd(parent: Process, code: Code, text: str) -> Outcome:
    """Follows a command line, or a batch file if the code has a path. It has only what was exported."""
    cmd = Cmd(parent.trace)
    cmd.start_from(parent)
    cmd.put(DELAYED, isinstance(code, CmdCode) and code.is_delayed)
    path = cmd.path(code.path) if code.path and code.text is None else ""
    if path:
        cmd.put(ARGUMENTS, (cmd.disk.to_windows(path), *[f'"{word}"' if " " in word else word for word in code.args]))
    outcome = cmd.child(lambda: run_text(cmd, text, path, code.args))
    parent.take_over(cmd)
    return outcome
