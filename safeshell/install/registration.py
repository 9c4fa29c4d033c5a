"""Works out what a client's files should hold with the hook in them, or without it."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from safeshell.install import entries, managed, origin
from safeshell.install.settings import Settings, SettingsError, read
from safeshell.known.client_record import NAME, TIMEOUT, Client, Entry, Folder, Later, Managed, Script, Servers
from safeshell.known.switches import as_table, members

if TYPE_CHECKING:
    from safeshell.known.client_record import Json, Moment, Scope

# What the resident server is passed, before a call and at each later moment.
JUDGED_FIELDS = ("session_id", "cwd", "tool_name", "tool_input")
CALL_FIELDS = (*JUDGED_FIELDS, "tool_use_id", "prompt_id", "agent_id")
LATER_FIELDS: dict[Moment, tuple[str, ...]] = {
    "after": ("hook_event_name", *CALL_FIELDS, "tool_response", "error", "duration_ms"),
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
    source: str = ""  # where safeshell can be installed from, if the user has said
    file: Path | None = None  # if it is not the scope's usual one

    @property
    def path(self) -> Path:
        return self.file or hook_file(self.client, self.scope, self.project)

    @cached_property
    def commands(self) -> entries.Commands:
        """A source that the file already names stays, so that teammates don't undo each other's."""
        try:
            named = origin.named_in(read(self.path))
        except SettingsError:
            named = ""  # It is reported when the file is to be changed.
        return entries.Commands(self.client, self.scope, self.path, self.source or named or origin.recorded())

    @property
    def command(self) -> str:
        return self.commands.before

    @property
    def tools(self) -> list[str]:
        return [*self.client.protocol.tools, *self.client.protocol.other_tools]

    @property
    def _managed(self) -> Managed | None:
        return self.client.managed if self.scope == "managed" else None

    @property
    def can_be_resident(self) -> bool:
        return self.client.servers is not None and self.scope == "user"

    def entry(self, shape: Entry) -> Json:
        if not self.resident:
            return shape.fields | self.commands.fields(shape)
        return shape.fields | _server_call(CALL_FIELDS)

    def later_item(self, shape: Entry, event: Later) -> Json:
        """What goes in the list of a later event. Its failure blocks nothing."""
        entry = {name: value for name, value in shape.fields.items() if name not in FAILING_CLOSED}
        if self.resident:
            entry |= _server_call(LATER_FIELDS[event.moment])
        else:
            entry |= self.commands.fields(shape, event)
        if not shape.matcher:
            return entry
        return {"matcher": self.matcher(shape), "hooks": [entry]} if event.moment == "after" else {"hooks": [entry]}

    def items(self, shape: Entry) -> list[tuple[Entry, Json]]:
        """Each event that we listen to, with what goes in its list."""
        entry = self.entry(shape)
        items: list[tuple[Entry, Json]] = [
            (shape, {"matcher": self.matcher(shape), "hooks": [entry]} if shape.matcher else entry)
        ]
        items += [(other, self.entry(other)) for other, _ in self.client.other_hooks]
        for event in self.client.protocol.later.values():
            place = Entry(event.name, {}, command_field=shape.command_field, windows_field=shape.windows_field)
            items.append((place, self.later_item(shape, event)))
        return items

    def matcher(self, shape: Entry) -> str:
        return shape.matcher.replace("{tools}", "|".join(self.tools))

    def changes(self, *, install: bool) -> list[Change]:
        """What installing, or else uninstalling, would change, in the order to write it. Raises SettingsError."""
        hook = self.client.hook
        if isinstance(hook, Script):
            changes = [Change(self.path, read(self.path), self.script(hook) if install else "")]
        else:
            changes = [
                Change(file.path, file.text, _rendered(file, hook, self.scope)) for file in self._edited(hook, install)
            ]
        if self._managed:
            beside = self._beside(self._managed, install)
            changes = changes + beside if install else beside + changes
        return [change for change in changes if change.new != change.old]

    def script(self, script: Script) -> str:
        text = (entries.PACKAGE / "install" / script.template).read_text(encoding="utf-8")
        later = {name: self.commands.later(event) for name, event in self.client.protocol.later.items()}
        text = text.replace('"@TOOLS@"', json.dumps("|".join(self.tools)))
        text = text.replace('"@LATER@"', json.dumps(later, indent=2))
        return text.replace('"@COMMAND@"', json.dumps(self.command))

    def _beside(self, place: Managed, install: bool) -> list[Change]:
        """The changes to the other files that a managed hook needs."""
        folder = managed.folder_of(place)
        if place.lock_file:
            path = folder / place.lock_file
            text = read(path)
            return [
                Change(path, text, managed.with_lock(path, text, place.lock) if install else managed.without_lock(text))
            ]
        if place.listing:
            listing = Settings(folder / place.listing)
            _list_plugin(listing, self.path.as_uri(), install)
            return [
                Change(listing.path, listing.text, "" if listing.is_changed and not listing.data else listing.render())
            ]
        return []

    def _edited(self, shape: Entry, install: bool) -> list[Settings]:
        settings = Settings(self.path)
        was_resident = self.can_be_resident and any(found.is_resident for found in ours(settings, shape))
        for name, value in shape.header.items() if install else ():
            settings.data.setdefault(name, value)
        for place, item in self.items(shape):
            _place(settings, place, item if install else None)
        if self._managed and self._managed.lock and not self._managed.lock_file:
            _lock(settings, self._managed.lock, install)

        # No hook may name a server that is not listed, so the server is listed first and removed last.
        if self.client.servers and install and self.resident:
            reminder = {"type": "command", "command": self.commands.reminder, "timeout": TIMEOUT}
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
    if scope == "managed" and client.managed:
        return managed.folder_of(client.managed) / client.managed.file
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


def _lock(settings: Settings, key: str, install: bool) -> None:
    """JSON can't say whose a setting is, so it is taken out only with the last of the file's content."""
    table, name = key.split(".")
    if install:
        settings.table(table, create=True)[name] = True
    elif settings.is_changed and settings.data == {table: {name: True}}:
        settings.data.clear()


def _list_plugin(settings: Settings, address: str, install: bool) -> None:
    plugins = settings.data.get("plugin", [])
    if not isinstance(plugins, list):
        raise SettingsError(f"{settings.path}: plugin should be a list")
    if install and address not in plugins:
        settings.data["plugin"] = [*plugins, address]
    elif not install and address in plugins:
        plugins.remove(address)
        if not plugins:
            del settings.data["plugin"]


def _rendered(settings: Settings, shape: Entry, scope: Scope) -> str:
    """A file that is named after us, or is the machine's, goes once it has nothing left in it."""
    is_left_empty = settings.is_changed and settings.data.keys() <= shape.header.keys()
    return "" if is_left_empty and (settings.path.stem == NAME or scope == "managed") else settings.render()
