"""From a command, or a call of a client's file tool, to a result. Every interface comes through here."""

from __future__ import annotations

import gc
import sys

from safeshell import config as configuration
from safeshell.base.holes import is_known, without_holes
from safeshell.base.limits import LimitError, UnanswerableError
from safeshell.base.verdict import Result
from safeshell.host import Host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from os import PathLike

    from safeshell.config import Config
    from safeshell.world.trace import Trace


def check(
    command: str, cwd: str | PathLike[str] | None = None, *, profile: str | None = None, parser: str | None = None
) -> Result:
    """Judges a shell command as if it were run in `cwd`, under the user's and the project's configuration.

    Nothing is run or written. Raises ValueError if the configuration or an argument is wrong.
    """
    host = Host(cwd)
    return judge_command(command, host, configuration.require(host, profile=profile, parser=parser))


def judge_command(command: str, host: Host, config: Config, *, has_holes: bool = False) -> Result:
    """Never raises: a limit or a fault of ours is a finding. `has_holes` says that the caller has put holes in."""
    from safeshell.evaluate import evaluate

    if has_holes or is_known(command):
        return _judge(lambda trace: evaluate(command, trace), len(command), host, config)
    # Such characters could pose as an unset variable. With stand-ins, a path may not be the one that is meant.
    doubt = "Can't read the command: it holds private-use characters from U+100000 up"
    return _judge(lambda trace: evaluate(without_holes(command), trace), len(command), host, config, doubt)


def judge_tool(tool: str, arguments: Mapping[str, object], host: Host, config: Config) -> Result:
    """Judges a call of Read, Grep, Write, Edit or NotebookEdit. Never raises."""
    from safeshell.evaluate.tools import evaluate_tool

    return _judge(lambda trace: evaluate_tool(tool, arguments, trace), 0, host, config)


def _judge(follow: Callable[[Trace], None], size: int, host: Host, config: Config, doubt: str = "") -> Result:
    from safeshell.policy import Judge
    from safeshell.world.trace import Trace

    sys.setrecursionlimit(max(sys.getrecursionlimit(), 10_000))  # Our own nesting limit must be met first.
    trace = Trace(host, config)
    judge = Judge(trace)
    if doubt:
        judge.report("shell.unread", doubt, (0, size), hint="Leave them out, or put them in a file with the file tool.")
    collecting = gc.isenabled()
    gc.disable()  # Nearly all that an analysis makes lives to its end, so collecting would only triple a long one.
    for stage in (follow, judge.review):  # What was followed before a stop is still judged.
        try:
            stage(trace)
        except LimitError as limit:
            trace.parsed = False
            judge.report("shell.limit", f"Too much to check: {limit}", (0, size))
        except UnanswerableError as error:
            judge.report("files.unknown", f"Can't tell what would happen: {error}", (0, size))
        except Exception as error:
            judge.report("internal.error", f"safeshell failed: {error!r}", (0, size))
    if collecting:
        gc.enable()
    return Result(judge.findings, trace.parsed, trace)
