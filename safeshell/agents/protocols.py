"""Reads a client's event and words our reply, as its record in `known/clients.py` says."""

from __future__ import annotations

import os

from safeshell.base import jsontext
from safeshell.host import Host
from safeshell.known.client_record import DECISION, REASON
from safeshell.known.clients import CLAUDE, CLIENTS
from safeshell.world.requests import FileTool, ShellCommand

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from safeshell.base.verdict import Verdict
    from safeshell.known.client_record import Argument, Json, Protocol, Tool
    from safeshell.world.requests import Request

SHELL_TOOLS: tuple[Tool, ...] = ("Bash", "Monitor")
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
    return CLIENTS[agent].protocol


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
        given = _tool_input(event) if name else {"command": event.get("command")}
        self.arguments = _in_our_names(given, protocol.arguments)
        self.subject = self._subject()  # its command or path, and None if it is not ours to judge
        self.subdirectory = _text(self.arguments, "cwd") if self.tool in SHELL_TOOLS else ""
        self.actor = _text(event, "agent_id")  # the subagent, if it is one

    @property
    def id(self) -> str:
        """The same before and after the call. Where the client gives none, calls that are alike share one."""
        from safeshell.undo.store import digest_of  # lazy

        return _text(self.fields, "tool_use_id") or digest_of([self.label.encode(errors="replace")])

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
            return ShellCommand(self.subject, is_live=True)
        return FileTool(self.tool, self.arguments)

    def _subject(self) -> str | None:
        if self.tool == "Monitor" and "ws" in self.arguments and "command" not in self.arguments:
            return None  # It watches a socket.
        if self.tool in SHELL_TOOLS:
            return self._needed("command")
        if self.tool == "Grep":
            return _text(self.arguments, "path")  # Without one, it searches the working directory.
        return self._needed(FILE_TOOLS[self.tool]) if self.tool in FILE_TOOLS else None

    def _needed(self, name: str) -> str:
        value = self.arguments.get(name)
        if not isinstance(value, str):
            raise ValueError(f"the event's tool_input has no text for {name}")
        return value


def _in_our_names(given: Json, names: Mapping[str, str]) -> Json:
    """Where both names are given the client's wins, since that is the one it acts on."""
    return given | {ours: given[theirs] for theirs, ours in names.items() if theirs in given}


def _tool_input(event: Json) -> Json:
    given = event.get("tool_input")
    if isinstance(given, str):
        given = jsontext.loads(given)
    if not isinstance(given, dict):
        raise ValueError("the event's tool_input is not an object")
    return given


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
