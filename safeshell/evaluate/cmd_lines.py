"""A line for cmd, which is followed as the call of cmd that runs it."""

from __future__ import annotations

from safeshell.base.holes import without_holes
from safeshell.evaluate.launch import launch
from safeshell.evaluate.process import Process

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.world.requests import ShellCommand
    from safeshell.world.trace import Trace


def follow_line(request: ShellCommand, trace: Trace) -> None:
    """With `/s`, cmd takes off the outer quotes and leaves the rest as it is."""
    text = request.text if request.has_holes else without_holes(request.text)
    process = Process(trace)
    process.frame = process.frame.but(text=text, sources=(text,))
    process.each_way(
        lambda: launch(process, ["cmd", "/s", "/c", text], f'/s /c "{text}"'), (0, len(text)), process.state
    )
