"""From a request to its judgement. Every interface comes through here."""

from __future__ import annotations

from safeshell import config as configuration
from safeshell.base.limits import LimitError, UnanswerableError
from safeshell.base.paths import normal, with_home
from safeshell.base.tuning import FOR_ANALYSIS, with_room
from safeshell.base.verdict import Finding, Result
from safeshell.evaluate import evaluate
from safeshell.host import Host
from safeshell.known.reading_programs import SHOWING
from safeshell.policy.judge import Judge
from safeshell.world.effects import OnPath
from safeshell.world.requests import SHELLS, FileTool, OtherTool, Patch, ShellCommand
from safeshell.world.trace import Judgement, Trace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from os import PathLike

    from safeshell.config import Allowance, Config
    from safeshell.host.grants import Grant
    from safeshell.world.requests import Request, ShellName


def check(
    command: str,
    cwd: str | PathLike[str] | None = None,
    *,
    shell: ShellName = "bash",
    profile: str | None = None,
    parser: str | None = None,
) -> Result:
    """Judges a shell command as if it were run in `cwd`, under the user's and the project's configuration.

    Nothing is run or written. Raises ValueError if the configuration or an argument is wrong.
    """
    if shell not in SHELLS:
        raise ValueError(f"unknown shell {shell!r}: use one of {', '.join(SHELLS)}")
    host = Host(cwd)
    config = configuration.require(host, profile=profile, parser=parser)
    judgement = judge(ShellCommand(command, shell=shell), host, config)
    result = Result(judgement.findings, judgement.parsed)
    result.allowed = judgement.allowed
    return result


def judge(
    request: Request, host: Host, config: Config, on_ask: Callable[[Judgement], Judgement] | None = None
) -> Judgement:
    """Never raises: a limit, or a fault of ours, is a finding.

    An ask that the user has said yes to passes. The hook, which also uses grants up, settles that itself, in `on_ask`.
    """
    judgement = _examine(request, host, config)
    return (on_ask or _heed_consent)(judgement) if judgement.verdict == "ask" else judgement


def _heed_consent(judgement: Judgement) -> Judgement:
    from safeshell.host import grants  # lazy

    consent = grants.load(judgement.trace.host)
    return excuse(judgement, grants.unused(consent), bool(consent["paused_until"]))


def excuse(judgement: Judgement, grants: Sequence[Grant], is_paused: bool) -> Judgement:
    """Lets through the asks that `[[allow]]`, one of these grants or a pause covers."""
    host = judgement.trace.host
    config = judgement.trace.config
    if not grants and not is_paused and not config.allow:
        return judgement
    from safeshell.policy import consent  # lazy

    request = judgement.trace.request

    def judge_entry(entry: Allowance) -> Judgement:
        cwd = normal(with_home(entry.cwd, host.home), host.project or host.cwd)
        there = Host(cwd, host.environ, host.workspace or [host.client_directory])
        has_aliases = isinstance(request, ShellCommand) and request.in_claude_code
        shell = request.shell if isinstance(request, ShellCommand) else "bash"
        return _examine(ShellCommand(entry.command, shell=shell, in_claude_code=has_aliases), there, config)

    try:
        return consent.excuse(judgement, grants, is_paused, judge_entry)
    except Exception:  # What can't be shown to be allowed is still asked.
        return judgement


def _examine(request: Request, host: Host, config: Config) -> Judgement:
    """What the rules find, whatever the user has said yes to. Never raises."""
    judgement = _judge_once(request, host, config)
    if config.is_floor_broken:
        return _closed(judgement)
    if not judgement.findings or not host.has_met_closed:
        return judgement
    from safeshell.policy.reach import has_only_our_rights  # lazy

    if not has_only_our_rights(judgement.trace):
        return judgement
    host.shut_out()  # A closed folder hides nothing that this command could destroy or show.
    return _judge_once(request, host, config)


def _closed(judgement: Judgement) -> Judgement:
    """A broken managed file may have been meant to stop anything, so only plain reads still pass."""
    from safeshell.policy.approval import approves  # lazy

    request = judgement.trace.request
    try:
        if (isinstance(request, FileTool) and request.name in ("Read", "Grep")) or approves(judgement):
            return judgement
    except (LimitError, UnanswerableError):
        pass
    reason = f"The managed configuration {configuration.MANAGED_FILE} is broken, so there is no telling what it stops"
    hint = "Its administrator has to mend it. `safeshell config` says what is wrong."
    finding = Finding("guard.change", "ask", reason, hint, (0, len(request.text)))
    return Judgement([*judgement.findings, finding], judgement.trace)


def _judge_once(request: Request, host: Host, config: Config) -> Judgement:
    trace = Trace(request, host, config)
    try:
        with FOR_ANALYSIS:
            findings = _findings(trace)
    except Exception as error:
        findings = [Finding("internal.error", "ask", _failure(error), "", (0, len(request.text)))]
    for finding in findings:
        from safeshell.policy.discretion import remove_secrets  # lazy

        remove_secrets(finding, host)
        if isinstance(request, ShellCommand) and request.shell != "bash":
            from safeshell.policy.windows_hints import in_cmd, in_powershell  # lazy

            respell = in_cmd if request.shell == "cmd" else in_powershell
            finding.hint = respell(finding.hint, host)
    return Judgement(findings, trace)


def _findings(trace: Trace) -> list[Finding]:
    policy = Judge(trace)
    stages: list[Callable[[], None]] = [
        lambda: with_room(lambda: _read(trace)),
        policy.review,
        lambda: _review_raw_output(policy),
        lambda: _hold_refusals(policy),
    ]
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
        case ShellCommand(shell="powershell") as command:
            from safeshell.evaluate.powershell import follow_command  # lazy

            follow_command(command, trace)
        case ShellCommand(shell="cmd") as command:
            from safeshell.evaluate.cmd_lines import follow_line  # lazy

            follow_line(command, trace)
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


def _review_raw_output(policy: Judge) -> None:
    request = policy.trace.request
    may_be_raw = isinstance(request, ShellCommand) and request.raw_output != "never"
    if may_be_raw and any(call.name in SHOWING and call.operands for call, _ in policy.trace.calls):
        from safeshell.policy import raw_output  # lazy

        raw_output.review(policy, _read)


def _hold_refusals(policy: Judge) -> None:
    if not policy.host.session or not any(isinstance(effect, OnPath) for effect in policy.trace.effects):
        return
    from safeshell.host import sessions  # lazy

    if refused := sessions.current(policy.host)["refused"]:
        from safeshell.policy import refusals  # lazy

        refusals.review(policy, {one for stakes in refused.values() for one in stakes})


def _failure(error: Exception) -> str:
    return f"safeshell failed: {error!r}"
