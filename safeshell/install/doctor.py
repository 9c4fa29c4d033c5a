"""Finds the hook in a client's settings, and tries it as the client would run it."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from safeshell.agents import audit
from safeshell.agents.protocols import PROTOCOLS
from safeshell.host import Host
from safeshell.install import entries, hazards
from safeshell.install.clients import TIMEOUT, Client
from safeshell.install.registration import Registration, ours
from safeshell.install.settings import Settings, SettingsError, read

PROBES = {"harmful": ("rm -rf /", True), "harmless": ("true", False), "malformed": (None, True)}  # and if it is stopped
PLUGIN = "safeshell@safeshell"
POWERSHELL = "The PowerShell tool is on, and its commands are not judged. Unset CLAUDE_CODE_USE_POWERSHELL_TOOL."


class Line(NamedTuple):
    level: Literal["ok", "note", "fail"]
    text: str


def examine(client: Client, project: Path, audit_mcp: bool) -> list[Line]:
    """Empty if the client has no hook of ours."""
    lines: list[Line] = []
    scopes: dict[Path, str] = {}
    for scope in client.files:
        scopes.setdefault(client.path(scope, project), scope)  # In the home, two coincide.
    for path, scope in scopes.items():
        try:
            lines += _registered(Registration(client, scope, project, audit_mcp=audit_mcp))
        except SettingsError as error:
            if client.name == "claude" or "safeshell" in (Host().read(str(path)) or ""):
                lines.append(Line("fail", f"{error}. Correct it."))
    try:
        if client.name == "claude":
            lines += _plugin(Registration(client, "project", project))
        if lines and client.name in hazards.HAZARDS:
            lines += (Line("fail", text) for text in hazards.HAZARDS[client.name](project))
        if lines and client.name == "claude":
            lines += _notes(project)
    except SettingsError as error:
        lines.append(Line("fail", f"{error}. Correct it."))
    return list(dict.fromkeys(lines))


def _registered(wanted: Registration) -> Iterator[Line]:
    """An entry is run only if it is just what this copy would write: a repository can put any command there."""
    client, path = wanted.client, wanted.path
    found = list(ours(Settings(path), client.event)) if client.event else []
    if not (found if client.event else read(path)):
        return
    wanted = replace(wanted, resident=wanted.scope == "user" and any("server" in entry for _, entry in found))
    if wanted.changes(True):
        where = "--resident" if wanted.resident else f"--scope {wanted.scope}"
        fix = f"safeshell install --agent {client.name} {where}"
        yield Line("fail", f"{path}: {_difference(wanted, found)}, so it was not tried. Run `{fix}`.")
        return
    yield from _try(wanted, str(path))
    if wanted.resident:
        yield from (Line("fail", text) for text in hazards.server_hazards(wanted.project))


def _difference(wanted: Registration, found: list[tuple[dict[str, Any], dict[str, Any]]]) -> str:
    for group, entry in found:
        have, want = {**entry, "matcher": group.get("matcher", "")}, {**wanted.entry, "matcher": wanted.matcher}
        if names := [name for name in have | want if have.get(name) != want.get(name)]:
            if names == [wanted.client.command_field]:
                return "the entry's command was edited, or is for another copy of safeshell"
            return f"the entry differs from this installation's in {', '.join(names)}"
    return "it is not set up as this installation would do it"


def _plugin(portable: Registration) -> Iterator[Line]:
    switches = [file.section("enabledPlugins").get(PLUGIN) for file in hazards.files("claude", portable.project)]
    if stated := [switch for switch in switches if switch is not None]:
        if stated[-1]:
            yield from _try(portable, "plugin")  # It looks for the hook just as a project's entry does.
        elif any(stated):
            yield Line("fail", f"This project's settings turn the plugin off. Remove {PLUGIN} from them.")


def _notes(project: Path) -> Iterator[Line]:
    if hazards.powershell_on(project):
        yield Line("note", POWERSHELL)
    for file in hazards.files("claude", project):
        if file.section("hooks").get("PermissionRequest"):
            yield Line("note", f"{file.path}: a PermissionRequest hook can answer safeshell's questions for you.")


def _try(wanted: Registration, label: str) -> Iterator[Line]:
    if wanted.scope == "project":
        script = shutil.which("safeshell-hook", path=f"{entries.LINK.expanduser().parent}:{os.environ.get('PATH', '')}")
        if not script or os.path.realpath(script) != os.path.realpath(entries.SCRIPT):
            found = f"{script}, which is not this copy" if script else "no safeshell-hook"
            yield Line("fail", f"{label}: finds {found}. Run `ln -sf {entries.SCRIPT} {entries.LINK}`.")
            return
    for kind, (command, expected) in PROBES.items():
        stopped, said = _probe(wanted, command)
        if stopped != expected:
            did = "stopped" if stopped else "let through"
            yield Line("fail", f"{label}: {did} a {kind} event. Check the configuration, or reinstall. {said}".strip())
            return
    yield Line("ok", f"{label}: stops a harmful event and a malformed one, and passes a harmless one")


def trial(wanted: Registration) -> str:
    """What would go wrong if this entry were installed, or "". No harmful event is tried: the user may allow it."""
    stopped, said = _probe(wanted, "true")
    if stopped:
        return f"The hook would refuse every call. {said}".strip()
    stopped, said = _probe(wanted, None)
    return "" if stopped else f"The hook would let every call through. {said}".strip()


def _probe(wanted: Registration, command: str | None) -> tuple[bool, str]:
    """Whether the hook stops this command, and what it says. The command is only ever text in an event."""
    shell = next((name for name, tool in PROTOCOLS[wanted.client.name].tools.items() if tool == "Bash"), "Bash")
    call = {"tool_name": shell, "tool_input": {"command": command}} if shell else {"command": command}
    event: dict[str, object] = {"session_id": audit.DOCTOR, "cwd": str(wanted.project), **call}
    argv = ["/bin/sh", "-c", wanted.command]
    if wanted.resident:
        argv = entries.launch("--resident")
        event = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "check", "arguments": event}}
    try:
        done = subprocess.run(argv, input=json.dumps(event).encode(), capture_output=True, timeout=TIMEOUT)
    except (OSError, subprocess.SubprocessError) as error:
        return True, str(error)
    said = (done.stdout + done.stderr).decode(errors="replace").strip()
    reply = done.stdout.replace(b"\\", b"")  # The server's is JSON inside JSON.
    return done.returncode == 2 or b'": "deny"' in reply or b'": "ask"' in reply, said
