"""Reads a client's event and words our reply, as its record in `known/clients.py` says."""

from __future__ import annotations

from safeshell.base import jsontext
from safeshell.host import Host
from safeshell.known.client_record import DECISION, REASON
from safeshell.known.clients import CLAUDE, CLIENTS
from safeshell.system import IS_WINDOWS, os
from safeshell.world.requests import FileTool, OtherTool, Patch, ShellCommand, shell_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from safeshell.base.verdict import Verdict
    from safeshell.known.client_record import Argument, Json, Protocol, Tool
    from safeshell.world.requests import Request

DOCTOR = "safeshell-doctor"  # the session of the doctor's probes, which are nobody's calls
SHELL_TOOLS: tuple[Tool, ...] = ("Bash", "PowerShell", "Monitor")
FILE_TOOLS: dict[str, Argument] = {  # each with the argument that holds its path
    "Read": "file_path",
    "Grep": "path",
    "Write": "file_path",
    "Edit": "file_path",
    "NotebookEdit": "notebook_path",
}


def protocol_for(agent: str, event: Json) -> Protocol:
    """Some clients also load Claude Code's settings, so its hook has to tell who is calling."""
    if agent not in CLIENTS:
        raise ValueError(f"unknown agent {agent!r}: use one of {', '.join(CLIENTS)}")
    if agent == CLAUDE.name:
        for client in CLIENTS.values():
            for telltale, protocol in client.as_claude.items():
                if telltale in event:
                    return protocol
    client = CLIENTS[agent]
    others = (protocol for entry, protocol in client.other_hooks if entry.event == event.get("hook_event_name"))
    return next(others, client.protocol)


def worded(protocol: Protocol, decision: Verdict, reason: str) -> Json:
    """A decision in the client's form."""
    return filled(protocol.reply, reason, protocol.decisions.get(decision, decision))


def filled(form: Json, reason: str, decision: object = None) -> Json:
    def fill(value: object) -> object:
        if value == DECISION:
            return decision
        if value == REASON:
            return reason
        if isinstance(value, list):
            return [fill(item) for item in value]
        return filled(value, reason, decision) if isinstance(value, dict) else value

    return {name: fill(value) for name, value in form.items()}


def merged(reply: Json, more: Json) -> Json:
    """Both replies as one."""
    result = dict(reply)
    for name, value in more.items():
        present = result.get(name)
        result[name] = merged(present, value) if isinstance(present, dict) and isinstance(value, dict) else value
    return result


class Event:
    """What any event says, in our names. Raises ValueError for one that can't be read."""

    def __init__(self, event: Json, protocol: Protocol) -> None:
        self.fields = _in_our_names(event, protocol.fields)
        self.session = _text(self.fields, "session_id")
        self.turn = _text(self.fields, "prompt_id")
        self.prompt = _text(self.fields, "prompt")
        self.workspace = _workspace_roots(self.fields)
        self.cwd = _text(self.fields, "cwd") or (self.workspace[0] if self.workspace else ".")
        if protocol.starts_in_project and not self.workspace:
            self.workspace = [_own_directory() or self.cwd]

    def host(self) -> Host:
        return Host(self.cwd, workspace=self.workspace)


class ToolCall(Event):
    """The tool call that an event is about, in our names. Raises ValueError for an event that can't be read."""

    def __init__(self, event: Json, protocol: Protocol) -> None:
        super().__init__(event, protocol)
        event = self.fields
        name = _text(event, "tool_name")
        self.tool: str = protocol.tools.get(name, name)
        if not self.tool:
            raise ValueError("the event has no tool_name")
        if IS_WINDOWS and self.tool == "Bash" and protocol.runs_powershell:
            self.tool = "PowerShell"
        given = event.get("tool_input") if name else {"command": event.get("command")}
        if isinstance(given, str) and self.tool in ("Patch", "Edit") and not given.lstrip().startswith("{"):
            self.tool = "Patch"  # Copilot gives the bare text, and to Claude Code's hooks it calls the tool Edit.
            given = {"command": given}
        self.is_other = self.tool not in (*SHELL_TOOLS, *FILE_TOOLS, "Patch")
        self.arguments = _loose_arguments(given) if self.is_other else _arguments(self.tool, given, protocol)
        if self.tool == "Write" and "old_string" in self.arguments:
            self.tool = "Edit"  # Cursor has one name for both.
        self.subject = self._subject()  # what the log says of it, and None if it is not ours to judge
        self.subdirectory = _text(self.arguments, "cwd") if self.tool in SHELL_TOOLS else ""
        self._protocol = protocol
        self.actor = _text(event, "agent_id")  # the subagent, if it is one
        self._given_id = _text(event, "tool_use_id") if protocol.has_call_ids else ""

    @property
    def id(self) -> str:
        """The same before and after the call. Where the client gives none, calls that are alike share one.

        That one starts with a sign, by which it is known not to stand in the events.
        """
        if self._given_id:
            return self._given_id
        from safeshell.undo.store import digest_of  # lazy

        return "#" + digest_of([self.label.encode(errors="replace")])

    @property
    def label(self) -> str:
        """As people would name the call."""
        return (self.subject or "") if self.tool in SHELL_TOOLS else f"{self.tool} {self.subject}"

    def host(self) -> Host:
        """A call that names a directory of its own to run in does not move the project there."""
        workspace = self.workspace
        if self.subdirectory and not workspace:
            workspace = [os.environ.get(CLAUDE.project_variable) or os.path.abspath(self.cwd)]
        host = Host(os.path.join(self.cwd, self.subdirectory), workspace=workspace)
        host.session = self.session
        host.turn = self.turn
        return host

    def request(self) -> Request | None:
        """None if the call is not ours to judge."""
        if self.subject is None:
            return None
        if self.tool in SHELL_TOOLS:
            leaves_sandbox = bool(self.arguments.get("dangerouslyDisableSandbox"))
            return ShellCommand(
                self.subject,
                shell=shell_of(self.tool),
                is_live=True,
                takes_keys=self._protocol.types_unseen,
                raw_output=self._protocol.raw_output,
                in_claude_code=self._protocol is CLAUDE.protocol and self.tool == "Bash",
                leaves_sandbox=leaves_sandbox,
            )
        if self.tool == "Patch":
            return Patch(self._needed("command"))
        return OtherTool(self.tool, self.arguments) if self.is_other else FileTool(self.tool, self.arguments)

    def _subject(self) -> str | None:
        if self.tool == "Monitor" and "ws" in self.arguments and "command" not in self.arguments:
            return None  # It watches a socket.
        if self.tool in SHELL_TOOLS:
            return self._needed("command")
        if self.tool == "Patch":
            return " ".join(
                [
                    line.partition(": ")[2].strip()
                    for line in self._needed("command").splitlines()
                    if line.startswith("*** ") and ": " in line
                ]
            )
        if self.tool == "Grep":
            return str(self.arguments.get("path") or "")  # Without one, it searches the working directory.
        return jsontext.dumps(self.arguments) if self.is_other else self._needed(FILE_TOOLS[self.tool])

    def _needed(self, name: str) -> str:
        value = self.arguments.get(name)
        if not isinstance(value, str):
            raise ValueError(f"the event's tool_input has no text for {name}")
        return value


def _in_our_names(given: Json, names: Mapping[str, str]) -> Json:
    """Where both names are given the client's wins, since that is the one it acts on."""
    return given | {ours: given[theirs] for theirs, ours in names.items() if theirs in given}


def _arguments(tool: str, given: object, protocol: Protocol) -> Json:
    """Those of a tool that we know, in our names."""
    if isinstance(given, str):
        given = jsontext.loads(given)
    if not isinstance(given, dict):
        raise ValueError("the event's tool_input is not an object")
    if tool != "Grep":
        return _in_our_names(given, protocol.arguments)
    usual: Json = {"output_mode": "content"} if protocol.search.shows_lines else {}
    return usual | _in_our_names(given, protocol.search.arguments)


def _loose_arguments(given: object) -> Json:
    """Those of any other tool, which is never refused for their shape."""
    try:
        given = jsontext.loads(given) if isinstance(given, str) else given
    except (ValueError, RecursionError):
        return {}
    return given if isinstance(given, dict) else {}


def _own_directory() -> str:
    """Empty if it is gone."""
    try:
        return os.getcwd()
    except OSError:
        return ""


def _workspace_roots(event: Json) -> list[str]:
    roots = event.get("workspace_roots") or []
    if not isinstance(roots, list):
        raise ValueError("the event's workspace_roots is not a list")
    return roots


def _text(fields: Json, name: str) -> str:
    """Empty if the field is not filled in."""
    value = fields.get(name) or ""
    if not isinstance(value, str):
        raise ValueError(f"the event's {name} is not text")
    return value
