"""From an event to a reply. The hook, the resident server and the SDK callback all come through here."""

from __future__ import annotations

import os

from safeshell import api
from safeshell import config as configuration
from safeshell.agents import audit
from safeshell.agents.protocols import SHELL_TOOLS, Request, protocol_for
from safeshell.base import jsontext
from safeshell.base.verdict import Finding, Result, printable
from safeshell.host import Host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.agents.protocols import Json
    from safeshell.config import Config
    from safeshell.world.trace import Trace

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
    request = Request(event, protocol)
    host = Host(os.path.join(request.cwd, request.subdirectory), workspace=_workspace(request))
    config = configuration.load(host)
    result, undoable = judge(request, host, config, protocol.asks)

    reply = {}
    if result.verdict == "ask" and not protocol.asks:
        reply = protocol.reply("deny", _reason(result, f"{undoable}\n{CANNOT_ASK}".lstrip()))
    elif result.verdict != "allow":
        reply = protocol.reply(result.verdict, _reason(result, f"{undoable}\n{CLOSINGS[result.verdict]}".lstrip()))
    elif undoable:
        reply = {protocol.notice: f"safeshell: {undoable}"}
    elif protocol.approves and config.approve == "read-only" and _approved(request, result):
        reply = protocol.reply("allow", "safeshell: This only reads inside the project.")
    if config.problems:
        notices = [f"safeshell is guarding, but its configuration is wrong: {printable(p)}" for p in config.problems]
        reply[protocol.notice] = "\n".join([reply.get(protocol.notice, ""), *notices]).lstrip()
    return reply


def judge(request: Request, host: Host, config: Config, can_ask: bool) -> tuple[Result, str]:
    """Judges a tool call, saves what it would lose, and logs it. The text says whether that can be undone."""
    subject, undoable = request.subject, ""
    if subject is None:
        result = Result([])
        if not request.tool.startswith("mcp__"):
            return result, undoable
        subject = jsontext.dumps(request.arguments)
    elif request.tool in SHELL_TOOLS:
        result = _mind_lost_directory(api.judge_command(subject, host, config), subject, host)
    else:
        result = api.judge_tool(request.tool, request.arguments, host, config)
    if config.undo and result.trace and result.verdict != "deny" and (result.findings or _may_lose(result.trace)):
        from safeshell.undo import protect

        command = subject if request.tool in SHELL_TOOLS else f"{request.tool} {subject}"
        result, undoable = protect(result, result.trace, command, can_ask)
    audit.record(host, config, request.session, request.tool, subject, result)
    return result, undoable


def _may_lose(trace: Trace) -> bool:
    """A quick test that spares most commands the loading of `undo`."""
    for effect in trace.effects:
        kind, facts = type(effect).__name__, vars(effect)
        if kind in ("Discard", "Unstash", "SetRef") and not (facts.get("keeps_work") or facts.get("apply")):
            return True
        if kind in ("Delete", "Write", "Copy", "Move", "Link") and not trace.keeps_content(effect):
            paths = [facts["path"], *effect.at.disk.origins(facts["path"])]
            is_there = any(trace.host.kind(path) not in ("", "other") for path in paths)
            if is_there or (kind == "Move" and "/dev/null" in paths):
                return True
    return False


def refusal(error: BaseException) -> str:
    """What to say when there is no verdict to give."""
    cause = str(error) if isinstance(error, ValueError) else repr(error)
    return printable(f"safeshell could not check this call, so it is refused: {cause}. Run `safeshell doctor`.")


def _workspace(request: Request) -> list[str]:
    """A call that names a directory of its own to run in does not move the project there."""
    if request.workspace or not request.subdirectory:
        return request.workspace
    return [os.environ.get("CLAUDE_PROJECT_DIR") or os.path.abspath(request.cwd)]


def _mind_lost_directory(result: Result, command: str, host: Host) -> Result:
    """With its directory gone, a client runs the command somewhere else. Only the way out passes."""
    if os.path.isdir(host.cwd) or (command.startswith("cd /") and set(command).isdisjoint(";&|\n`$<>")):
        return result
    reason = f"The working directory {host.cwd} is gone, so there is no telling where this would run"
    lost = Finding("files.unknown", "ask", reason, "First run cd alone, with an absolute path.", (0, len(command)))
    return Result([*result.findings, lost], result.parsed, result.trace)


def _approved(request: Request, result: Result) -> bool:
    from safeshell.policy.approval import approves

    leaves_sandbox = request.arguments.get("dangerouslyDisableSandbox")
    return request.tool == "Bash" and not leaves_sandbox and approves(result)


def _reason(result: Result, closing: str) -> str:
    """For two readers: the user at a prompt, and the model when nobody is there to ask."""
    lines = [f"safeshell: {one.reason} [{one.rule}]\n{one.hint}".rstrip() for one in result.findings[:SHOWN]]
    if len(result.findings) > SHOWN:
        lines.append(f"And {len(result.findings) - SHOWN} more.")
    return "\n".join([*lines, closing])
