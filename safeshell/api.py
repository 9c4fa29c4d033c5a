"""From a request to its judgement. Every interface comes through here."""

from __future__ import annotations

from safeshell import config as configuration
from safeshell.base.limits import LimitError, UnanswerableError
from safeshell.base.tuning import FOR_ANALYSIS
from safeshell.base.verdict import Finding, Result
from safeshell.evaluate import evaluate
from safeshell.host import Host
from safeshell.policy.judge import Judge
from safeshell.world.effects import OnPath
from safeshell.world.requests import FileTool, OtherTool, Patch, ShellCommand
from safeshell.world.trace import Judgement, Trace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from os import PathLike

    from safeshell.config import Config
    from safeshell.world.requests import Request


def check(
    command: str, cwd: str | PathLike[str] | None = None, *, profile: str | None = None, parser: str | None = None
) -> Result:
    """Judges a shell command as if it were run in `cwd`, under the user's and the project's configuration.

    Nothing is run or written. Raises ValueError if the configuration or an argument is wrong.
    """
    host = Host(cwd)
    config = configuration.require(host, profile=profile, parser=parser)
    judgement = judge(ShellCommand(command), host, config)
    return Result(judgement.findings, judgement.parsed)


def judge(request: Request, host: Host, config: Config) -> Judgement:
    """Never raises: a limit, or a fault of ours, is a finding."""
    judgement = _judge_once(request, host, config)
    if not judgement.findings or not host.has_met_closed:
        return judgement
    from safeshell.policy.reach import has_only_our_rights  # lazy

    if not has_only_our_rights(judgement.trace):
        return judgement
    host.shut_out()  # A closed folder hides nothing that this command could destroy or show.
    return _judge_once(request, host, config)


def _judge_once(request: Request, host: Host, config: Config) -> Judgement:
    trace = Trace(request, host, config)
    try:
        with FOR_ANALYSIS:
            findings = _findings(trace)
    except Exception as error:
        findings = [Finding("internal.error", "ask", _failure(error), "", (0, len(request.text)))]
    return Judgement(findings, trace)


def _findings(trace: Trace) -> list[Finding]:
    policy = Judge(trace)
    stages: list[Callable[[], None]] = [lambda: _read(trace), policy.review, lambda: _hold_refusals(policy)]
    for stage in stages:  # What was read before a stop is still judged.
        try:
            stage()
        except LimitError as limit:
            trace.parsed = False
            policy.report("shell.limit", f"Too much to check: {limit}")
        except UnanswerableError as error:
            policy.report("files.unknown", f"Can't tell what would happen: {error}")
        except Exception as error:
            policy.report("internal.error", _failure(error))
    return policy.findings


def _read(trace: Trace) -> None:
    """Has the reader of the request's kind fill the trace with effects."""
    match trace.request:
        case ShellCommand() as command:
            evaluate(command, trace)
        case FileTool() as tool:
            from safeshell.evaluate.tools import evaluate_tool  # lazy

            evaluate_tool(tool, trace)
        case Patch() as patch:
            from safeshell.evaluate.patches import evaluate_patch  # lazy

            evaluate_patch(patch, trace)
        case OtherTool() as other_tool:
            from safeshell.evaluate.other_tools import evaluate_other_tool  # lazy

            evaluate_other_tool(other_tool, trace)
        case other:
            raise TypeError(f"no reader for {type(other).__name__}")


def _hold_refusals(policy: Judge) -> None:
    if not policy.host.session or not any(isinstance(effect, OnPath) for effect in policy.trace.effects):
        return
    from safeshell.host import sessions  # lazy

    if refused := sessions.current(policy.host)["refused"]:
        from safeshell.policy import refusals  # lazy

        refusals.review(policy, {one for stakes in refused.values() for one in stakes})


def _failure(error: Exception) -> str:
    return f"safeshell failed: {error!r}"
