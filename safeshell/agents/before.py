"""Words the reply to the event before a call, which is the only one that can stop it."""

from __future__ import annotations

from safeshell import config as configuration
from safeshell.agents.answers import answer_to
from safeshell.agents.protocols import DOCTOR, ToolCall, filled, merged, worded
from safeshell.base.limits import UnanswerableError
from safeshell.base.verdict import Result, printable
from safeshell.system import with_native_paths
from safeshell.world.trace import Judgement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.agents.answers import Answer
    from safeshell.known.client_record import Json, Protocol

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


def respond_before(call: ToolCall, protocol: Protocol) -> Json:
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
    if config.lapsed and call.session != DOCTOR:
        from safeshell.host.grants import is_news  # lazy

        if is_news(host, config.lapsed):
            notices.append(printable(f"safeshell: {config.lapsed}"))
    if notices:  # Some clients show the reason through the same field.
        reply[protocol.notice] = with_native_paths("\n".join([str(reply.get(protocol.notice, "")), *notices]).lstrip())
    return reply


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
