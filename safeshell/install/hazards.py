"""What, besides its own entry, makes a client skip or overrule the hook. Each message ends with the fix."""

from __future__ import annotations

import hashlib
import json
import os
import re
import subprocess
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from safeshell.install import managed, shells
from safeshell.install.entries import is_ours
from safeshell.install.registration import hook_file, server_list, user_folder
from safeshell.install.settings import Settings, SettingsError, parse_toml, read
from safeshell.known import switches
from safeshell.known.client_record import NAME, Client, Entry, Servers, setting_at
from safeshell.known.switches import as_list, as_table, is_on
from safeshell.system import IS_WINDOWS

if TYPE_CHECKING:
    from safeshell.known.client_record import Json

CLAUDE_FAILS_CLOSED_SINCE = (2, 1, 295)
VERSION_TIMEOUT = 20  # seconds


@dataclass(frozen=True)
class Hazard:
    cause: str
    fix: str
    spares_managed: bool = False  # whether a managed hook runs all the same


def find(client: Client, project: Path) -> Iterator[Hazard]:
    """Raises SettingsError."""
    withstood = client.managed.withstands if client.managed else ()
    only_setting = client.managed.only_setting if client.managed else ""
    for name in switches.off_variables(client, os.environ):
        if name in client.switches.project_variables and not hook_file(client, "project", project).exists():
            continue
        yield Hazard(f"{name} is set, which turns hooks off", "Unset it.", name in withstood)
    machines = managed.hook_files(client)
    for path in dict.fromkeys(_hook_files(client, project) + _other_files(client, project)):
        later_files = machines[machines.index(path) + 1 :] if path in machines else []
        for key in switches.off_settings(client, read(path), is_toml=path.suffix == ".toml"):
            if any(setting_at(switches.parse(read(later)), key) is not None for later in later_files):
                continue  # Of the managed files, the last that states it decides.
            is_withstood = path not in machines and key.removeprefix(f"{client.env_setting}.") in withstood
            yield Hazard(f"{path}: {key} turns the hook off", "Remove it.", is_withstood or key == only_setting)
    for file in settings_files(client, project):
        for fault in switches.faults(client, file.data):
            yield Hazard(f"{file.path}: {fault}", "Correct it.")
        variables = switches.variables_in(client, file.data)
        for name in (*client.switches.wrappers, *switches.LOADERS):
            if is_on(variables.get(name)) and file.path.is_relative_to(project):  # The user may wrap their own hooks.
                cause = f"{file.path}: {client.env_setting}.{name} runs other code in the hook's place"
                yield Hazard(cause, "Remove it.")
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
    paths += managed.hook_files(client)
    return list(dict.fromkeys(paths))


def _other_files(client: Client, project: Path) -> list[Path]:
    users = [user_folder(client.folder) / file for file in client.other_user_files]
    return users + [project / file for file in client.other_project_files]


def for_server(servers: Servers, project: Path) -> Iterator[str]:
    """What keeps the resident server from starting."""
    for_project = Settings(server_list(servers)).table("projects", str(project))
    if NAME in as_list(for_project.get("disabledMcpServers")):
        yield "Its MCP server is disabled, so every call is refused. Enable it under /mcp."
    project_file = project / servers.project_file
    if NAME in Settings(project_file).table("mcpServers"):
        yield f"{project_file} puts another server in place of {NAME}. Remove it."


def _old_claude(client: Client, project: Path) -> Iterator[Hazard]:
    version = _version(client.programs[0])
    if version and version < CLAUDE_FAILS_CLOSED_SINCE:
        yield Hazard(
            f"Version {'.'.join(map(str, version))} runs the command when a hook fails", "Run `claude update`."
        )


def _version(program: str) -> tuple[int, ...]:
    """Empty if the program doesn't say."""
    if IS_WINDOWS:
        program = shells.on_path(program + ".exe")
    try:
        text = subprocess.check_output([program, "--version"], timeout=VERSION_TIMEOUT)
    except (OSError, subprocess.SubprocessError):
        return ()
    found = re.search(rb"(\d+)\.(\d+)\.(\d+)", text)
    return tuple(map(int, found.groups())) if found else ()


def _untrusted_by_codex(client: Client, project: Path) -> Iterator[Hazard]:
    """Codex keeps its trust for each entry, under the entry's file, event and position. A managed one needs none."""
    path = user_folder(client.folder) / "config.toml"
    config = parse_toml(path, read(path))
    states = {}
    for key, state in as_table(setting_at(config, client.switches.trust)).items():
        file_name, place = switches.split_trust_key(key)
        states[os.path.realpath(file_name), place] = as_table(state)
    assert isinstance(client.hook, Entry)
    for file in settings_files(client, project):
        if file.path in managed.hook_files(client):
            continue
        skipped = []
        for hook in switches.hooks_in(file.data):
            state = states.get((os.path.realpath(file.path), hook.place), {})
            is_trusted = state.get("trusted_hash") == codex_hash(hook) and state.get("enabled", True)
            if is_ours(hook.entry, client.hook) and not is_trusted:
                skipped.append(hook.event)
        if skipped:
            cause = f"{file.path}: the entries for {', '.join(skipped)} are untrusted or turned off"
            yield Hazard(cause, client.after_install, spares_managed=True)


def codex_hash(hook: switches.Hook) -> str:
    """What Codex records when the user trusts an entry. Any change to the entry ends that trust."""
    identity: Json = {"event_name": hook.snake_event, "hooks": [{"async": False, **as_table(hook.entry)}]}
    if hook.matcher is not None:
        identity["matcher"] = hook.matcher
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return "sha256:" + hashlib.sha256(text.encode(errors="replace")).hexdigest()


# The checks that no record can state as data. A client needs none.
PECULIAR: dict[str, Callable[[Client, Path], Iterator[Hazard]]] = {"claude": _old_claude, "codex": _untrusted_by_codex}
