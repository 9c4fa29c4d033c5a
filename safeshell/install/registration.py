"""Works out what a client's files should hold with the hook in them, or without it."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from safeshell.install import entries
from safeshell.install.settings import Settings, read
from safeshell.known.client_record import NAME, TIMEOUT, Client, Entry, Folder, Later, Script, Servers
from safeshell.known.switches import as_table, members

if TYPE_CHECKING:
    from safeshell.known.client_record import Json, Moment, Scope

# What the resident server is passed, before a call and at each later moment.
JUDGED_FIELDS = ("session_id", "cwd", "tool_name", "tool_input")
CALL_FIELDS = (*JUDGED_FIELDS, "tool_use_id", "prompt_id", "agent_id")
LATER_FIELDS: dict[Moment, tuple[str, ...]] = {
    "after": ("hook_event_name", *CALL_FIELDS, "tool_response"),
    "prompt": ("hook_event_name", "session_id", "cwd", "prompt_id", "prompt"),
}
FAILING_CLOSED = ("onFailure", "failClosed")  # the fields by which a hook's failure blocks what it is about
SESSION_START = Entry("SessionStart", {})  # for the reminder that goes with it


@dataclass(frozen=True)
class Change:
    path: Path
    old: str
    new: str  # empty to remove the file


@dataclass(frozen=True)
class Found:
    """An entry of ours in a settings file. One that stands alone is its own group."""

    group: Json
    entry: Json

    @property
    def is_resident(self) -> bool:
        return "server" in self.entry


@dataclass(frozen=True)
class Registration:
    """The hook in one client and one scope."""

    client: Client
    scope: Scope
    project: Path
    resident: bool = False

    @property
    def path(self) -> Path:
        return hook_file(self.client, self.scope, self.project)

    @property
    def command(self) -> str:
        return entries.portable(self.client) if self.scope == "project" else entries.pinned(self.client, self.path)

    @property
    def can_be_resident(self) -> bool:
        return self.client.servers is not None and self.scope == "user"

    def entry(self, shape: Entry) -> Json:
        if not self.resident:
            return {**shape.fields, shape.command_field: self.command}
        return shape.fields | _server_call(CALL_FIELDS)

    def later_item(self, shape: Entry, event: Later) -> Json:
        """What goes in the list of a later event. Its failure blocks nothing."""
        entry = {name: value for name, value in shape.fields.items() if name not in FAILING_CLOSED}
        if self.resident:
            entry |= _server_call(LATER_FIELDS[event.moment])
        else:
            entry[shape.command_field] = self._later_command(event)
        if not shape.matcher:
            return entry
        return {"matcher": self.matcher(shape), "hooks": [entry]} if event.moment == "after" else {"hooks": [entry]}

    def _later_command(self, event: Later) -> str:
        spelling = entries.portable_later if self.scope == "project" else entries.pinned_later
        return spelling(self.client, event)

    def matcher(self, shape: Entry) -> str:
        protocol = self.client.protocol
        return shape.matcher.replace("{tools}", "|".join([*protocol.tools, *protocol.other_tools]))

    def changes(self, *, install: bool) -> list[Change]:
        """What installing, or else uninstalling, would change, in the order to write it. Raises SettingsError."""
        hook = self.client.hook
        if isinstance(hook, Script):
            changes = [Change(self.path, read(self.path), self._script(hook) if install else "")]
        else:
            changes = [Change(file.path, file.text, _rendered(file, hook)) for file in self._edited(hook, install)]
        return [change for change in changes if change.new != change.old]

    def _script(self, script: Script) -> str:
        text = (entries.PACKAGE / "install" / script.template).read_text(encoding="utf-8")
        protocol = self.client.protocol
        later = {name: self._later_command(event) for name, event in protocol.later.items()}
        text = text.replace('"@TOOLS@"', json.dumps("|".join([*protocol.tools, *protocol.other_tools])))
        text = text.replace('"@LATER@"', json.dumps(later, indent=2))
        return text.replace('"@COMMAND@"', json.dumps(self.command))

    def _edited(self, shape: Entry, install: bool) -> list[Settings]:
        settings = Settings(self.path)
        was_resident = self.can_be_resident and any(found.is_resident for found in ours(settings, shape))
        item = None
        if install:
            item = self.entry(shape)
            if shape.matcher:
                item = {"matcher": self.matcher(shape), "hooks": [item]}
            for name, value in shape.header.items():
                settings.data.setdefault(name, value)
        _place(settings, shape, item)
        for other, _ in self.client.other_hooks:
            _place(settings, other, self.entry(other) if install else None)
        for event in self.client.protocol.later.values():
            later_shape = Entry(event.name, {}, command_field=shape.command_field)
            _place(settings, later_shape, self.later_item(shape, event) if install else None)

        # No hook may name a server that is not listed, so the server is listed first and removed last.
        if self.client.servers and install and self.resident:
            reminder = {"type": "command", "command": entries.reminder(self.path), "timeout": TIMEOUT}
            _place(settings, SESSION_START, {"hooks": [reminder]})
            servers = Settings(server_list(self.client.servers))
            command, *arguments = entries.launch("--resident")
            servers.table("mcpServers", create=True)[NAME] = {"type": "stdio", "command": command, "args": arguments}
            return [servers, settings]
        if self.client.servers and was_resident:
            _place(settings, SESSION_START, None)
            servers = Settings(server_list(self.client.servers))
            servers.table("mcpServers").pop(NAME, None)
            return [settings, servers]
        return [settings]


def _server_call(fields: tuple[str, ...]) -> Json:
    return {"type": "mcp_tool", "server": NAME, "tool": "check", "input": {name: f"${{{name}}}" for name in fields}}


def user_folder(folder: Folder) -> Path:
    """Where a client that is started from this shell would look."""
    return Path(folder.path(str(Path.home()), os.environ.get(folder.variable, "")) or "/")


def hook_file(client: Client, scope: Scope, project: Path) -> Path:
    return (user_folder(client.folder) if scope == "user" else project) / client.files[scope]


def server_list(servers: Servers) -> Path:
    return user_folder(servers.folder) / servers.user_file


def ours(settings: Settings, shape: Entry) -> list[Found]:
    return [
        Found(as_table(item), as_table(entry))
        for item in settings.hooks(shape.event)
        for entry in members(item)
        if entries.is_ours(entry, shape)
    ]


def _place(settings: Settings, shape: Entry, item: Json | None) -> None:
    """Makes `item` our only one for this event, and leaves no empty shell where ours was."""
    present = ours(settings, shape)
    if [found.group for found in present] == ([item] if item else []):
        return
    items = settings.hooks(shape.event, create=True)
    for found in present:
        if members(found.group) == [found.entry]:
            items.remove(found.group)
        else:
            members(found.group).remove(found.entry)
    if item:
        items.append(item)
    if not items:
        del settings.table("hooks")[shape.event]
    if not settings.table("hooks"):
        del settings.data["hooks"]


def _rendered(settings: Settings, shape: Entry) -> str:
    """A file that is named after us goes once it has no hook left in it."""
    is_left_empty = settings.is_changed and settings.data.keys() <= shape.header.keys()
    return "" if is_left_empty and settings.path.stem == NAME else settings.render()
