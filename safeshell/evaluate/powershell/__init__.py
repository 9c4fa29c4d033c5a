"""The reader of PowerShell. It yields the same effects as that of bash, and starts the same programs.

`session` and `values` hold the state. `statements`, `expressions` and `commands` follow the tree, and load the rest as
it is needed. What isn't modelled is unknown: a condition then goes both ways, and a filter keeps every item.
"""

from __future__ import annotations

from safeshell.base.holes import without_holes
from safeshell.evaluate.powershell.session import LEGACY, Session
from safeshell.evaluate.powershell.statements import parse_code, run_body

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.requests import ShellCommand
    from safeshell.world.trace import Trace


def follow_command(request: ShellCommand, trace: Trace) -> None:
    text = request.text if request.has_holes else without_holes(request.text)
    ps = Session(trace)
    ps.frame = ps.frame.but(text=text, sources=(text,))
    ps.span = (0, len(text))
    if ps.is_windows:  # A client takes whichever edition is installed.
        ps.state = ps.state.with_choices(LEGACY, (False, True))
    script = parse_code(ps, text)
    trace.parsed = not script.error
    ps.until_exit(lambda: run_body(ps, script))
