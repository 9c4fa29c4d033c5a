"""From an event to a reply. The hook, the resident server and the SDK callback all come through here."""

from __future__ import annotations

import os

from safeshell import api
from safeshell import config as configuration
from safeshell.agents import audit
from safeshell.agents.protocols import SHELL_TOOLS, ToolCall, protocol_for, worded
from safeshell.base import jsontext
from safeshell.base.limits import UnanswerableError
from safeshell.base.verdict import Result, printable
from safeshell.host import Host
from safeshell.known.clients import CLAUDE, TIMEOUT
from safeshell.world.requests import FileTool, ShellCommand
from safeshell.world.trace import Judgement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.config import Config
    from safeshell.known.clients import Json

DEADLINE = TIMEOUT - 5  # seconds for a call; some clients run the command when their own timeout comes first
SHOWN = 3  # findings in one reason
CLOSINGS = {
    "ask": "Going ahead as written needs the user's approval.",
    "deny": "This is refused however it is written.",
}
CANNOT_ASK = "This client can't ask for approval, so going ahead as written is left to the user, in their own terminal."


def respond(event: object, agent: str = CLAUDE.name) -> Json:
    """The reply in the client's words, empty to pass. Raises ValueError for an event that can't be read."""
    if not isinstance(event, dict):
        raise ValueError("the event is not a JSON object")
    protocol = protocol_for(agent, event)
    call = ToolCall(event, protocol)
    host = Host(os.path.join(call.cwd, call.subdirectory), workspace=_workspace(call))
    config = configuration.load(host)
    result, undoable = judge(call, host, config, protocol.asks)

    reply: Json = {}
    notices = []
    if result.verdict == "ask" and not protocol.asks:
        reply = worded(protocol, "deny", _reason(result, undoable, CANNOT_ASK))
    elif result.verdict != "allow":
        reply = worded(protocol, result.verdict, _reason(result, undoable, CLOSINGS[result.verdict]))
    elif undoable:
        notices.append(f"safeshell: {undoable}")
    elif protocol.approves and config.approve == "read-only" and _approved(call, result):
        reply = worded(protocol, "allow", "safeshell: This only reads inside the project.")

    for problem in config.problems:
        notices.append(f"safeshell is guarding, but its configuration is wrong: {printable(problem)}")
    if notices:  # Some clients show the reason through the same field.
        reply[protocol.notice] = "\n".join([str(reply.get(protocol.notice, "")), *notices]).lstrip()
    return reply


def judge(call: ToolCall, host: Host, config: Config, can_ask: bool) -> tuple[Result, str]:
    """Judges a tool call, saves what it would lose, and logs it. The text says whether that can be undone."""
    if call.subject is None:
        unjudged = Result([])
        if call.tool.startswith(audit.MCP_PREFIX):
            audit.record(host, config, call.session, call.tool, jsontext.dumps(call.arguments), unjudged)
        return unjudged, ""

    is_shell = call.tool in SHELL_TOOLS
    request = ShellCommand(call.subject, is_live=True) if is_shell else FileTool(call.tool, call.arguments)
    result: Result = api.judge(request, host, config)
    undoable = ""
    if config.undo and isinstance(result, Judgement) and result.verdict != "deny" and _may_lose(result):
        from safeshell.undo import protect  # lazy

        command = call.subject if is_shell else f"{call.tool} {call.subject}"
        result, undoable = protect(result, command, can_ask)
    audit.record(host, config, call.session, call.tool, call.subject, result)
    return result, undoable


def _may_lose(result: Judgement) -> bool:
    try:
        return result.may_lose()
    except UnanswerableError:
        return True


def refusal(error: BaseException) -> str:
    """What to say when there is no verdict to give."""
    cause = str(error) if isinstance(error, ValueError | TimeoutError) else repr(error)
    return printable(f"safeshell could not check this call, so it is refused: {cause}. Run `safeshell doctor`.")


def _workspace(call: ToolCall) -> list[str]:
    """A call that names a directory of its own to run in does not move the project there."""
    if call.workspace or not call.subdirectory:
        return call.workspace
    return [os.environ.get(CLAUDE.project_variable) or os.path.abspath(call.cwd)]


def _approved(call: ToolCall, result: Result) -> bool:
    from safeshell.policy.approval import approves  # lazy

    leaves_sandbox = call.arguments.get("dangerouslyDisableSandbox")
    try:
        return call.tool == "Bash" and not leaves_sandbox and isinstance(result, Judgement) and approves(result)
    except UnanswerableError:
        return False


def _reason(result: Result, undoable: str, closing: str) -> str:
    """For two readers: the user at a prompt, and the model when nobody is there to ask."""
    lines = [f"safeshell: {one.reason} [{one.rule}]\n{one.hint}".rstrip() for one in result.findings[:SHOWN]]
    if len(result.findings) > SHOWN:
        lines.append(f"And {len(result.findings) - SHOWN} more.")
    if undoable:
        lines.append(undoable)
    return "\n".join([*lines, closing])
