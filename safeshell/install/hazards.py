"""What, besides its own entry, makes a client skip or overrule the hook. Each message ends with the fix."""

import hashlib
import json
import os
import re
import subprocess
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path

from safeshell.install.clients import CLIENTS, claude_state
from safeshell.install.entries import SERVER
from safeshell.install.registration import members, ours
from safeshell.install.settings import Settings, SettingsError, read
from safeshell.policy.tamper.settings import HOOK_TYPES, SETTING_TYPES

MANAGED = ("/etc/claude-code/managed-settings.json", "/Library/Application Support/ClaudeCode/managed-settings.json")
FAILS_CLOSED_SINCE = (2, 1, 295)
SWITCHES = ("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE")
INJECTORS = ("CLAUDE_CODE_SHELL_PREFIX", "LD_PRELOAD", "LD_AUDIT", "DYLD_INSERT_LIBRARIES")


def files(agent: str, project: Path) -> list[Settings]:
    """Those of a client's settings files that can be read, the one that counts most last."""
    paths = [CLIENTS[agent].path(scope, project) for scope in CLIENTS[agent].files]
    found = []
    for path in dict.fromkeys([*paths, *map(Path, MANAGED if agent == "claude" else ())]):
        try:
            found.append(Settings(path))
        except SettingsError:
            continue  # The doctor reports it where it looks for the entry.
    return found


def powershell_on(project: Path) -> bool:
    environments = [os.environ, *(file.data.get("env") for file in files("claude", project))]
    return any(_on(environment, "CLAUDE_CODE_USE_POWERSHELL_TOOL") for environment in environments)


def _on(variables: object, name: str) -> bool:
    value = variables.get(name, "") if isinstance(variables, dict | os._Environ) else ""
    return str(value).lower() not in ("", "0", "false")


def _claude(project: Path) -> Iterator[str]:
    yield from (f"{name} is set, which turns hooks off. Unset it." for name in SWITCHES if _on(os.environ, name))
    if (version := _version("claude")) and version < FAILS_CLOSED_SINCE:
        yield f"Version {'.'.join(map(str, version))} runs the command when a hook fails. Run `claude update`."
    for file in files("claude", project):
        yield from (f"{file.path}: {hazard}" for hazard in _in_claude_settings(file, project))


def _in_claude_settings(file: Settings, project: Path) -> Iterator[str]:
    for name in ("disableAllHooks", "allowManagedHooksOnly"):
        if file.data.get(name) is True:
            yield f"{name} turns the hook off. Remove it."
    for kind, names in SETTING_TYPES.items():
        for name in names.split():
            if not isinstance(file.data.get(name, kind()), kind):
                yield f"{name} has the wrong type, so the whole file is ignored. Correct it."
    for name in SWITCHES + (INJECTORS if file.path.is_relative_to(project) else ()):
        if _on(file.data.get("env"), name):
            yield f"env.{name} turns the hook off or runs other code in its place. Remove it."
    for number, group in enumerate(file.section("hooks", "PreToolUse", kind=list), 1):
        grouped = members(group) != [group] and isinstance(group.get("matcher", ""), str)
        if not grouped or not all(map(_well_formed, members(group))):
            yield f"PreToolUse entry {number} is malformed, which turns off the others in this file. Correct it."


def _well_formed(entry: object) -> bool:
    if not isinstance(entry, dict) or not isinstance(entry.get("timeout", 1), int | float):
        return False
    return isinstance(entry.get(HOOK_TYPES.get(str(entry.get("type")))), str)


def server_hazards(project: Path) -> Iterator[str]:
    own = Settings(claude_state()).section("projects", str(project))
    if SERVER in own.get("disabledMcpServers", ()):
        yield "Its MCP server is disabled, so every call is refused. Enable it under /mcp."
    if SERVER in Settings(project / ".mcp.json").section("mcpServers"):
        yield f"{project / '.mcp.json'} puts another server in place of {SERVER}. Remove it."


def _codex(project: Path) -> Iterator[str]:
    client = CLIENTS["codex"]
    path = client.path("user", project).with_name("config.toml")
    try:
        config = tomllib.loads(read(path))
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(f"{path} is not valid TOML: {error}") from None
    if False in (config.get("features", {}).get(name) for name in ("hooks", "codex_hooks")):
        yield f"{path}: features.hooks is off. Remove that line."
    states = config.get("hooks", {}).get("state", {})
    trusted = [state.get("trusted_hash") for state in states.values() if state.get("enabled", True)]
    for file in files("codex", project):
        if any(codex_hash(group, entry) not in trusted for group, entry in ours(file, client.event)):
            yield f"{file.path}: {client.after}"


def codex_hash(group: dict[str, object], entry: dict[str, object]) -> str:
    """What Codex records when the user trusts an entry. Any change to the entry ends that trust."""
    identity = {"event_name": "pre_tool_use", "matcher": group.get("matcher"), "hooks": [{"async": False, **entry}]}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return "sha256:" + hashlib.sha256(text.encode(errors="replace")).hexdigest()


def _gemini(project: Path) -> Iterator[str]:
    for file in files("gemini", project):
        switches = file.section("hooksConfig")
        if switches.get("enabled") is False or "safeshell" in file.section("hooksConfig", "disabled", kind=list):
            yield f"{file.path}: hooksConfig turns the hook off. Remove that setting."


def _copilot(project: Path) -> Iterator[str]:
    for file in files("copilot", project):
        if file.data.get("disableAllHooks"):
            yield f"{file.path}: disableAllHooks turns the hook off. Remove it."


def _version(program: str) -> tuple[int, ...]:
    try:
        text = subprocess.check_output([program, "--version"], timeout=20)
    except (OSError, subprocess.SubprocessError):
        return ()
    found = re.search(rb"(\d+)\.(\d+)\.(\d+)", text)
    return tuple(map(int, found.groups())) if found else ()


HAZARDS: dict[str, Callable[[Path], Iterator[str]]] = {
    "claude": _claude,
    "codex": _codex,
    "gemini": _gemini,
    "copilot": _copilot,
}
