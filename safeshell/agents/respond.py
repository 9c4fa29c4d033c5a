"""From an event to a reply. The hook, the resident server and the SDK callback all come through here."""

from __future__ import annotations

from safeshell import config as configuration
from safeshell.agents import audit
from safeshell.agents.answers import answer_to
from safeshell.agents.protocols import ToolCall, filled, merged, protocol_for, worded
from safeshell.base.limits import UnanswerableError
from safeshell.base.verdict import Result, printable
from safeshell.known.client_record import TIMEOUT
from safeshell.known.clients import CLAUDE
from safeshell.system import with_native_paths
from safeshell.world.trace import Judgement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.agents.answers import Answer
    from safeshell.known.client_record import Json, Protocol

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
    answer = answer_to(call, host, config, protocol)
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
