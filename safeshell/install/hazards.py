"""What, besides its own entry, makes a client skip or overrule the hook. Each message ends with the fix."""

from __future__ import annotations

import hashlib
import json
import os
import re
import subprocess
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from safeshell.install.registration import hook_file, ours, server_list, user_folder
from safeshell.install.settings import Settings, SettingsError, read
from safeshell.known import switches
from safeshell.known.client_record import NAME, Client, Entry, Servers, setting_at
from safeshell.known.clients import CLAUDE
from safeshell.known.switches import as_list, as_table, is_on

if TYPE_CHECKING:
    from safeshell.known.client_record import Json

CLAUDE_FAILS_CLOSED_SINCE = (2, 1, 295)
POWERSHELL_VARIABLE = "CLAUDE_CODE_USE_POWERSHELL_TOOL"
POWERSHELL = f"The PowerShell tool is on, and its commands are not judged. Unset {POWERSHELL_VARIABLE}."
VERSION_TIMEOUT = 20  # seconds


def find(client: Client, project: Path) -> Iterator[str]:
    """Raises SettingsError."""
    for name in switches.off_variables(client, os.environ):
        yield f"{name} is set, which turns hooks off. Unset it."
    for path in dict.fromkeys(_hook_files(client, project) + _other_files(client, project)):
        for key in switches.off_settings(client, read(path), is_toml=path.suffix == ".toml"):
            yield f"{path}: {key} turns the hook off. Remove it."
    for file in settings_files(client, project):
        for fault in switches.faults(client, file.data):
            yield f"{file.path}: {fault}. Correct it."
        variables = switches.variables_in(client, file.data)
        for name in (*client.switches.wrappers, *switches.LOADERS):
            if is_on(variables.get(name)) and file.path.is_relative_to(project):  # The user may wrap their own hooks.
                yield f"{file.path}: {client.env_setting}.{name} runs other code in the hook's place. Remove it."
    if peculiar := PECULIAR.get(client.name):
        yield from peculiar(client, project)


def settings_files(client: Client, project: Path) -> list[Settings]:
    """Those that can hold hooks and be read, the one that counts most last."""
    found = []
    for path in _hook_files(client, project):
        with suppress(SettingsError):  # The doctor reports it where it looks for the entry.
            found.append(Settings(path))
    return found


def _hook_files(client: Client, project: Path) -> list[Path]:
    paths = [hook_file(client, scope, project) for scope in client.files]
    paths += [Path(path) for path in client.managed_files if os.access(path, os.R_OK)]
    return list(dict.fromkeys(paths))


def _other_files(client: Client, project: Path) -> list[Path]:
    users = [user_folder(client.folder) / file for file in client.other_user_files]
    return users + [project / file for file in client.other_project_files]


def powershell_on(project: Path) -> bool:
    given = [switches.variables_in(CLAUDE, file.data) for file in settings_files(CLAUDE, project)]
    return is_on(os.environ.get(POWERSHELL_VARIABLE)) or any(is_on(one.get(POWERSHELL_VARIABLE)) for one in given)


def for_server(servers: Servers, project: Path) -> Iterator[str]:
    """What keeps the resident server from starting."""
    for_project = Settings(server_list(servers)).table("projects", str(project))
    if NAME in as_list(for_project.get("disabledMcpServers")):
        yield "Its MCP server is disabled, so every call is refused. Enable it under /mcp."
    project_file = project / servers.project_file
    if NAME in Settings(project_file).table("mcpServers"):
        yield f"{project_file} puts another server in place of {NAME}. Remove it."


def _old_claude(client: Client, project: Path) -> Iterator[str]:
    version = _version(client.programs[0])
    if version and version < CLAUDE_FAILS_CLOSED_SINCE:
        yield f"Version {'.'.join(map(str, version))} runs the command when a hook fails. Run `claude update`."


def _version(program: str) -> tuple[int, ...]:
    """Empty if the program doesn't say."""
    try:
        text = subprocess.check_output([program, "--version"], timeout=VERSION_TIMEOUT)
    except (OSError, subprocess.SubprocessError):
        return ()
    found = re.search(rb"(\d+)\.(\d+)\.(\d+)", text)
    return tuple(map(int, found.groups())) if found else ()


def _untrusted_by_codex(client: Client, project: Path) -> Iterator[str]:
    path = user_folder(client.folder) / "config.toml"
    try:
        config = tomllib.loads(read(path))
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(f"{path} is not valid TOML: {error}") from None
    states = map(as_table, as_table(setting_at(config, "hooks.state")).values())
    trusted = [state.get("trusted_hash") for state in states if state.get("enabled", True)]
    assert isinstance(client.hook, Entry)
    for file in settings_files(client, project):
        if any(codex_hash(found.group, found.entry) not in trusted for found in ours(file, client.hook)):
            yield f"{file.path}: {client.after_install}"


def codex_hash(group: Json, entry: Json) -> str:
    """What Codex records when the user trusts an entry. Any change to the entry ends that trust."""
    identity = {"event_name": "pre_tool_use", "matcher": group.get("matcher"), "hooks": [{"async": False, **entry}]}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return "sha256:" + hashlib.sha256(text.encode(errors="replace")).hexdigest()


# The checks that no record can state as data. A client needs none.
PECULIAR: dict[str, Callable[[Client, Path], Iterator[str]]] = {"claude": _old_claude, "codex": _untrusted_by_codex}
