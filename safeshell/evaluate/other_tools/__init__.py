"""Any other tool, such as an MCP server's, by its name and the names of its arguments.

`uses` tells which of the readers here a call is for. Most calls are for none, and load nothing more.
"""

from __future__ import annotations

from safeshell.evaluate.other_tools.uses import Use, reader_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.world.call import Call
    from safeshell.world.effects import Effects
    from safeshell.world.requests import OtherTool
    from safeshell.world.trace import Trace


def evaluate_other_tool(tool: OtherTool, trace: Trace) -> None:
    use = Use(tool.name, tool.arguments).unwrapped()
    reader = reader_of(use)
    if not reader:
        return
    from safeshell.evaluate.launch import call_of, follow  # lazy
    from safeshell.evaluate.process import Process  # lazy

    module = __import__(f"safeshell.evaluate.other_tools.{reader}", fromlist=["effects"])
    effects: Callable[[Use, Call], Effects] = module.effects
    process = Process(trace)
    given = tuple(use.texts(*use.arguments))
    process.frame = process.frame.but(chain=(use.name,), sources=given, given_texts=given)
    call = call_of(process, use.name, [])
    follow(process, call, effects(use, call))
