"""How each client words an event and a reply. Tools and their arguments are translated into Claude Code's names."""

from __future__ import annotations

from safeshell.base import jsontext

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

    Json = dict[str, Any]

SHELL_TOOLS = ("Bash", "Monitor")
FILE_TOOLS = {
    "Read": "file_path",
    "Grep": "path",
    "Write": "file_path",
    "Edit": "file_path",
    "NotebookEdit": "notebook_path",
}
SPELLINGS = {  # of a tool's arguments
    "file_path": ("filePath", "path"),
    "content": ("file_text",),
    "old_string": ("oldString", "old_str"),
    "new_string": ("newString", "new_str"),
    "replace_all": ("replaceAll", "allow_multiple"),
}


class Protocol:
    """`reply` words a decision and its reason. `tools` gives our names for the client's.

    `asks` and `approves` say whether the client honours "ask" and "allow". `notice` is the field shown to the user.
    """

    def __init__(
        self,
        reply: Callable[[str, str], Json],
        tools: Mapping[str, str],
        *,
        asks: bool = False,
        approves: bool = False,
        notice: str = "systemMessage",
    ) -> None:
        self.reply, self.tools, self.asks, self.approves, self.notice = reply, tools, asks, approves, notice


def _claude(decision: str, reason: str) -> Json:
    fields = {"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason}
    return {"hookSpecificOutput": fields}


def _gemini(decision: str, reason: str) -> Json:
    return {"decision": decision, "reason": reason}


def _cursor(decision: str, reason: str) -> Json:
    return {"permission": decision, "user_message": reason, "agent_message": reason}


def _copilot(decision: str, reason: str) -> Json:
    # Claude Code's form too, so that mistaking one of its events for Copilot's does no harm.
    return {"permissionDecision": decision, "permissionDecisionReason": reason, **_claude(decision, reason)}


PROTOCOLS = {
    "claude": Protocol(_claude, {}, asks=True, approves=True),
    "codex": Protocol(_claude, {}),
    # Gemini has an undocumented "ask", but with nobody there it waits for ever, and its events don't say when that is.
    "gemini": Protocol(
        _gemini, {"run_shell_command": "Bash", "read_file": "Read", "write_file": "Write", "replace": "Edit"}
    ),
    "cursor": Protocol(_cursor, {"": "Bash"}, asks=True, notice="user_message"),  # Its event names no tool.
    "copilot": Protocol(_copilot, {"bash": "Bash", "view": "Read", "create": "Write", "edit": "Edit"}, asks=True),
    "opencode": Protocol(_claude, {"bash": "Bash", "read": "Read", "write": "Write", "edit": "Edit"}),
}
CURSOR_AS_CLAUDE = Protocol(_cursor, {"Shell": "Bash"}, notice="user_message")


def protocol_for(agent: str, event: Json) -> Protocol:
    """Cursor and Copilot also load Claude Code's settings, so its hook has to tell who is calling."""
    if agent not in PROTOCOLS:
        raise ValueError(f"unknown agent {agent!r}: use one of {', '.join(PROTOCOLS)}")
    if agent == "claude" and "cursor_version" in event:
        return CURSOR_AS_CLAUDE
    return PROTOCOLS["copilot" if agent == "claude" and "timestamp" in event else agent]


class ToolCall:
    """The tool call that an event is about. `subject` is its command or path, and None if it is not ours to judge.

    Raises ValueError for an event that can't be read.
    """

    def __init__(self, event: Json, protocol: Protocol) -> None:
        name = _text(event, "tool_name", "toolName")
        self.tool = protocol.tools.get(name, name)
        if not self.tool:
            raise ValueError("the event has no tool_name")
        given = event.get("tool_input", event.get("toolArgs")) if name else {"command": event.get("command")}
        given = jsontext.loads(given) if isinstance(given, str) else given
        if not isinstance(given, dict):
            raise ValueError("the event's tool_input is not an object")
        self.arguments, self.subject = given, None
        self.session = _text(event, "session_id", "sessionId", "conversation_id")
        self.workspace: list[str] = event.get("workspace_roots") or []
        self.cwd = _text(event, "cwd") or (self.workspace[0] if self.workspace else ".")
        self.subdirectory = ""
        if self.tool in SHELL_TOOLS:
            if self.tool == "Bash" or "ws" not in given or "command" in given:  # Monitor can watch a socket instead.
                self.subject = self._needed("command")
                self.subdirectory = _text(given, "cwd", "dir_path", "workdir", "working_directory")
        elif self.tool in FILE_TOOLS:
            renamed = {ours: given[one] for ours, theirs in SPELLINGS.items() for one in theirs if one in given}
            self.arguments = renamed | given
            self.subject = _text(given, "path") if self.tool == "Grep" else self._needed(FILE_TOOLS[self.tool])

    def _needed(self, name: str) -> str:
        value = self.arguments.get(name)
        if not isinstance(value, str):
            raise ValueError(f"the event's tool_input has no text for {name}")
        return value


def _text(fields: Json, *names: str) -> str:
    """The first of these fields that is filled in."""
    for name in names:
        if value := fields.get(name):
            if not isinstance(value, str):
                raise ValueError(f"the event's {name} is not text")
            return value
    return ""
