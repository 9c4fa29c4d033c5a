"""From an event to a reply. The hook, the resident server and the SDK callback all come through here."""

from __future__ import annotations

from safeshell import api
from safeshell import config as configuration
from safeshell.agents import audit
from safeshell.agents.exposure import expect_output
from safeshell.agents.protocols import ToolCall, filled, merged, protocol_for, worded
from safeshell.base import jsontext
from safeshell.base.limits import UnanswerableError
from safeshell.base.verdict import Result, printable
from safeshell.known.client_record import TIMEOUT
from safeshell.known.clients import CLAUDE
from safeshell.net import pending
from safeshell.net.reading import only_reads
from safeshell.system import with_native_paths
from safeshell.world.trace import Judgement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.agents.masked_reads import MaskedRead
    from safeshell.base.verdict import Finding
    from safeshell.config import Config
    from safeshell.host import Host
    from safeshell.known.client_record import Json, Protocol
    from safeshell.world.trace import Trace

DEADLINE = TIMEOUT - 5  # seconds for a call; some clients run the command when their own timeout comes first
SHOWN = 3  # findings in one reason
CLOSINGS = {
    "ask": "It has not run. Going ahead as written needs the user's approval.",
    "deny": "It has not run, and is refused however it is written.",
}
CANNOT_ASK = (
    "It has not run. This client can't ask for approval, so going ahead as written is left to the user, in their own"
    " terminal."
)
WAY_TO_ALLOW = (
    "To allow it from now on, the user can run `safeshell allow` in this project, in their own terminal; for one call,"
    " `safeshell allow --once`."
)


class Answer:
    """What came of a call that is about to run."""

    def __init__(self, result: Result) -> None:
        self.result = result
        self.statement = ""  # whether it can be undone
        self.waived: Sequence[Finding] = ()  # what passes since it has been saved
        self.losses: list[str] = []  # notices of earlier calls, which the model must hear too
        self.is_allowable = False  # whether it is an ask that `safeshell allow` would let through
        self.masked: MaskedRead | None = None  # what it reads instead, so that it need not ask


def respond(event: object, agent: str = CLAUDE.name, name: str = "") -> Json:
    """The reply in the client's words, empty to pass. Raises ValueError for an event that can't be read.

    `name` is the event's, if the entry says that it is not the one before a call.
    """
    if not isinstance(event, dict):
        raise ValueError("the event is not a JSON object")
    protocol = protocol_for(agent, event)
    if later := protocol.later.get(name or str(event.get("hook_event_name"))):
        from safeshell.agents.later import respond_later  # lazy

        return respond_later(event, protocol, later)
    return {} if name else _respond_before(ToolCall(event, protocol), protocol)


def _respond_before(call: ToolCall, protocol: Protocol) -> Json:
    host = call.host()
    config = configuration.load(host)
    answer = judge(call, host, config, protocol)
    result = answer.result

    reply: Json = {}
    notices = list(answer.losses)
    if result.verdict == "ask" and not protocol.asks:
        reply = worded(protocol, "deny", _reason(answer, CANNOT_ASK))
    elif result.verdict != "allow":
        reply = worded(protocol, result.verdict, _reason(answer, CLOSINGS[result.verdict]))
    elif answer.masked and protocol.rewrite:
        reply = filled(protocol.rewrite, "", answer.masked.arguments)
        if answer.masked.needs_approval:
            reply = merged(reply, worded(protocol, "allow", "safeshell: This reads a copy with the secrets masked."))
    elif result.allowed:
        notices.append(f"safeshell: Let through by {', '.join(result.allowed_by)}. {answer.statement}".rstrip())
    elif answer.statement:
        notices.append(f"safeshell: {answer.statement}")
    elif protocol.approves and config.approve == "read-only" and _approved(call, result):
        reply = worded(protocol, "allow", "safeshell: This only reads inside the project.")

    if told := answer.losses + ([answer.masked.context] if answer.masked else []):
        reply = merged(reply, filled(protocol.context, with_native_paths("\n".join(told))))
    for problem in config.problems:
        notices.append(f"safeshell is guarding, but its configuration is wrong: {printable(problem)}")
    if config.lapsed and call.session != audit.DOCTOR:
        from safeshell.host.grants import is_news  # lazy

        if is_news(host, config.lapsed):
            notices.append(printable(f"safeshell: {config.lapsed}"))
    if notices:  # Some clients show the reason through the same field.
        reply[protocol.notice] = with_native_paths("\n".join([str(reply.get(protocol.notice, "")), *notices]).lstrip())
    return reply


def judge(call: ToolCall, host: Host, config: Config, protocol: Protocol) -> Answer:
    """Judges a tool call, saves what it may lose, and logs it."""
    request = call.request()
    if request is None:
        answer = Answer(Result([]))
        if call.tool.startswith(audit.MCP_PREFIX):
            audit.record(host, config, call.session, call.tool, jsontext.dumps(call.arguments), answer.result)
        return answer

    if call.session == audit.DOCTOR:  # Its probes are nobody's calls: nothing is let through, saved or remembered.
        return Answer(api.judge(request, host, config, lambda ask: ask))
    judgement = api.judge(request, host, config, lambda ask: _excused(call, ask))
    masked = None
    if judgement.verdict == "ask" and protocol.rewrite and call.tool in ("Read", "Grep"):
        from safeshell.agents.masked_reads import masked_read  # lazy

        if masked := masked_read(call, judgement):
            judgement = Judgement([], judgement.trace)
    answer = _saved(call, judgement, protocol.asks) if config.undo else Answer(judgement)
    answer.masked = masked
    will_run = answer.result.verdict == "allow" or (answer.result.verdict == "ask" and protocol.asks)
    if will_run and any(later.replacement for later in protocol.later.values()):
        expect_output(call, judgement)
    _remember(call, judgement.trace, answer)
    if not call.is_other or call.tool.startswith(audit.MCP_PREFIX) or judgement.findings or judgement.allowed:
        audit.record(host, config, call.session, call.tool, call.subject or "", answer.result, answer.waived)
    return answer


def _excused(call: ToolCall, ask: Judgement) -> Judgement:
    from safeshell.agents.consent import excuse  # lazy

    return excuse(call, ask)


def _saved(call: ToolCall, judgement: Judgement, can_ask: bool) -> Answer:
    """The answer once the net is spread."""
    trace = judgement.trace
    if judgement.verdict == "deny" or only_reads(trace):
        answer = Answer(judgement)
        if pending.has_any(trace.host, call.session):
            answer.losses = _losses_of_earlier_calls(call, trace.host, trace.config)
        return answer
    if judgement.allowed:
        from safeshell.agents.consent import save_allowed  # lazy

        protection, losses = save_allowed(call, judgement, can_ask)
    else:
        from safeshell.agents.saving import save_for  # lazy

        protection, losses = save_for(call, judgement, can_ask)
        if protection.result.findings and not judgement.findings:  # It asks since a copy could not be made.
            excused = _excused(call, Judgement(protection.result.findings, trace))
            if not excused.findings:
                answer = _saved(call, excused, can_ask)
                answer.losses += losses
                return answer
    answer = Answer(protection.result)
    answer.statement = protection.statement
    answer.waived = protection.waived
    answer.losses = losses
    return answer


def _remember(call: ToolCall, trace: Trace, answer: Answer) -> None:
    """Keeps the session's refusals and the project's last ask up to date."""
    result = answer.result
    if not result.findings and not result.allowed:
        return
    from safeshell.agents import consent, refusals  # lazy

    if not result.findings:
        consent.lift_refusals(call, trace, result.allowed)
        return
    refusals.note(call.id, trace, result.findings)
    if result.verdict == "ask":
        answer.is_allowable = consent.remember_ask(call, trace, result.findings)


def _losses_of_earlier_calls(call: ToolCall, host: Host, config: Config) -> list[str]:
    from safeshell.host import sessions  # lazy

    if sessions.load(host, call.session)["has_later_events"]:
        return []
    from safeshell.net.watch import Watch  # lazy

    try:
        with Watch(host, config, call.session) as watch:
            watch.end_all()
    except Exception:  # The calls stay pending, and the next one that changes files will report the fault.
        return []
    return watch.notices


def refusal(error: BaseException) -> str:
    """What to say when there is no verdict to give."""
    cause = str(error) if isinstance(error, ValueError | TimeoutError) else repr(error)
    return printable(f"safeshell could not check this call, so it is refused: {cause}. Run `safeshell doctor`.")


def _approved(call: ToolCall, result: Result) -> bool:
    from safeshell.policy.approval import approves  # lazy

    leaves_sandbox = call.arguments.get("dangerouslyDisableSandbox")
    try:
        return call.tool == "Bash" and not leaves_sandbox and isinstance(result, Judgement) and approves(result)
    except UnanswerableError:
        return False


def _reason(answer: Answer, closing: str) -> str:
    """For two readers: the user at a prompt, and the model when nobody is there to ask."""
    result = answer.result
    lines = []
    for finding in result.findings[:SHOWN]:
        lines.append(f"safeshell: {finding.reason} [{finding.rule}]")
        if finding.hint and finding.hint not in lines:
            lines.append(finding.hint)
    if len(result.findings) > SHOWN:
        lines.append(f"And {len(result.findings) - SHOWN} more.")
    if answer.statement:
        lines.append(answer.statement)
    lines.append(closing)
    if answer.is_allowable:
        lines.append(WAY_TO_ALLOW)
    return with_native_paths("\n".join(lines))
