"""Works out what a client's files should hold with the hook in them, or without it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safeshell.install import entries
from safeshell.install.clients import TIMEOUT, Client, claude_state
from safeshell.install.settings import Settings, read

EVENT_FIELDS = ("session_id", "cwd", "tool_name", "tool_input")


@dataclass(frozen=True)
class Change:
    path: Path
    old: str
    new: str


@dataclass(frozen=True)
class Registration:
    """The hook in one client and one scope."""

    client: Client
    scope: str
    project: Path
    resident: bool = False
    audit_mcp: bool = False

    @property
    def path(self) -> Path:
        return self.client.path(self.scope, self.project)

    @property
    def command(self) -> str:
        name = self.client.name
        return entries.portable(name) if self.scope == "project" else entries.pinned(name, self.path)

    @property
    def entry(self) -> dict[str, Any]:
        if not self.resident:
            return {**self.client.fields, self.client.command_field: self.command}
        call = {"server": entries.SERVER, "tool": "check", "input": {name: f"${{{name}}}" for name in EVENT_FIELDS}}
        return {**self.client.fields, "type": "mcp_tool", **call}

    @property
    def matcher(self) -> str:
        if self.audit_mcp and self.client.name == "claude":
            return f"^({self.client.matcher}|mcp__.*)$"
        return self.client.matcher

    def changes(self, wanted: bool) -> list[Change]:
        """What installing, or else uninstalling, would change. Raises SettingsError."""
        if not self.client.event:
            template = (entries.PACKAGE / "install" / "opencode.js").read_text(encoding="utf-8")
            script = template.replace('"@COMMAND@"', json.dumps(self.command)) if wanted else ""
            changes = [Change(self.path, read(self.path), script)]
        else:
            changes = [Change(file.path, file.text, file.render()) for file in self._edited(wanted)]
        return [change for change in changes if change.new != change.old]

    def _edited(self, wanted: bool) -> list[Settings]:
        """In the order to write them: no hook may name a server that is not listed."""
        settings, resident = Settings(self.path), wanted and self.resident
        was_resident = self.scope == "user" and any("server" in entry for _, entry in ours(settings, self.client.event))
        item = {"matcher": self.matcher, "hooks": [self.entry]} if self.matcher else self.entry
        if wanted and not self.matcher:
            settings.data.setdefault("version", 1)
        _place(settings, self.client.event, item if wanted else None)
        if not (resident or was_resident):
            return [settings]

        reminder = {"hooks": [{"type": "command", "command": entries.reminder(self.path), "timeout": TIMEOUT}]}
        _place(settings, "SessionStart", reminder if resident else None)
        state = Settings(claude_state())
        servers = state.section("mcpServers", create=resident)
        if not resident:
            servers.pop(entries.SERVER, None)
            return [settings, state]
        command, *arguments = entries.launch("--resident")
        servers[entries.SERVER] = {"type": "stdio", "command": command, "args": arguments}
        return [state, settings]


def ours(settings: Settings, event: str) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """Our entries, each after its group. An entry that stands alone is its own group."""
    for item in settings.section("hooks", event, kind=list):
        yield from ((item, entry) for entry in members(item) if entries.is_ours(entry))


def members(item: Any) -> list[Any]:
    return item["hooks"] if isinstance(item, dict) and isinstance(item.get("hooks"), list) else [item]


def _place(settings: Settings, event: str, item: dict[str, Any] | None) -> None:
    """Makes `item` our only one for this event, and leaves no empty shell where ours was."""
    found = list(ours(settings, event))
    if [group for group, _ in found] == ([item] if item else []):
        return
    items = settings.section("hooks", event, kind=list, create=True)
    for group, entry in found:
        if members(group) == [entry]:
            items.remove(group)
        else:
            group["hooks"].remove(entry)
    if item:
        items.append(item)
    if not items:
        del settings.data["hooks"][event]
    if not settings.data["hooks"]:
        del settings.data["hooks"]
