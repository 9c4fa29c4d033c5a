"""From an event to a reply. The hook, the resident server and the SDK callback all come through here."""

from __future__ import annotations

import os

from safeshell import api
from safeshell import config as configuration
from safeshell.agents import audit
from safeshell.agents.protocols import SHELL_TOOLS, ToolCall, protocol_for
from safeshell.base import jsontext
from safeshell.base.verdict import Result, printable
from safeshell.host import Host
from safeshell.world.requests import FileTool, ShellCommand
from safeshell.world.trace import Judgement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.agents.protocols import Json
    from safeshell.config import Config

SHOWN = 3  # findings in one reason
CLOSINGS = {
    "ask": "Going ahead as written needs the user's approval.",
    "deny": "This is refused however it is written.",
}
CANNOT_ASK = "This client can't ask for approval, so going ahead as written is left to the user, in their own terminal."


def respond(event: object, agent: str = "claude") -> Json:
    """The reply in the client's words, empty to pass. Raises ValueError for an event that can't be read."""
    if not isinstance(event, dict):
        raise ValueError("the event is not a JSON object")
    protocol = protocol_for(agent, event)
    call = ToolCall(event, protocol)
    host = Host(os.path.join(call.cwd, call.subdirectory), workspace=_workspace(call))
    config = configuration.load(host)
    result, undoable = judge(call, host, config, protocol.asks)

    reply = {}
    if result.verdict == "ask" and not protocol.asks:
        reply = protocol.reply("deny", _reason(result, f"{undoable}\n{CANNOT_ASK}".lstrip()))
    elif result.verdict != "allow":
        reply = protocol.reply(result.verdict, _reason(result, f"{undoable}\n{CLOSINGS[result.verdict]}".lstrip()))
    elif undoable:
        reply = {protocol.notice: f"safeshell: {undoable}"}
    elif protocol.approves and config.approve == "read-only" and _approved(call, result):
        reply = protocol.reply("allow", "safeshell: This only reads inside the project.")
    if config.problems:
        notices = [f"safeshell is guarding, but its configuration is wrong: {printable(p)}" for p in config.problems]
        reply[protocol.notice] = "\n".join([reply.get(protocol.notice, ""), *notices]).lstrip()
    return reply


def judge(call: ToolCall, host: Host, config: Config, can_ask: bool) -> tuple[Result, str]:
    """Judges a tool call, saves what it would lose, and logs it. The text says whether that can be undone."""
    subject, undoable = call.subject, ""
    if subject is None:
        result = Result([])
        if not call.tool.startswith("mcp__"):
            return result, undoable
        subject = jsontext.dumps(call.arguments)
    elif call.tool in SHELL_TOOLS:
        result = api.judge(ShellCommand(subject, is_live=True), host, config)
    else:
        result = api.judge(FileTool(call.tool, call.arguments), host, config)
    if config.undo and isinstance(result, Judgement) and result.verdict != "deny" and result.may_lose():
        from safeshell.undo import protect  # lazy

        command = subject if call.tool in SHELL_TOOLS else f"{call.tool} {subject}"
        result, undoable = protect(result, command, can_ask)
    audit.record(host, config, call.session, call.tool, subject, result)
    return result, undoable


def refusal(error: BaseException) -> str:
    """What to say when there is no verdict to give."""
    cause = str(error) if isinstance(error, ValueError) else repr(error)
    return printable(f"safeshell could not check this call, so it is refused: {cause}. Run `safeshell doctor`.")


def _workspace(call: ToolCall) -> list[str]:
    """A call that names a directory of its own to run in does not move the project there."""
    if call.workspace or not call.subdirectory:
        return call.workspace
    return [os.environ.get("CLAUDE_PROJECT_DIR") or os.path.abspath(call.cwd)]


def _approved(call: ToolCall, result: Result) -> bool:
    from safeshell.policy.approval import approves  # lazy

    leaves_sandbox = call.arguments.get("dangerouslyDisableSandbox")
    return call.tool == "Bash" and not leaves_sandbox and isinstance(result, Judgement) and approves(result)


def _reason(result: Result, closing: str) -> str:
    """For two readers: the user at a prompt, and the model when nobody is there to ask."""
    lines = [f"safeshell: {one.reason} [{one.rule}]\n{one.hint}".rstrip() for one in result.findings[:SHOWN]]
    if len(result.findings) > SHOWN:
        lines.append(f"And {len(result.findings) - SHOWN} more.")
    return "\n".join([*lines, closing])
