"""Finds the hook in a client's settings, and tries it as the client would run it."""

import filecmp
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from safeshell.host import FileError, Host
from safeshell.host.locations import read_as_client
from safeshell.install import entries, hazards, managed, probes
from safeshell.install.registration import Registration, ours
from safeshell.install.settings import Settings, SettingsError
from safeshell.install.standing import standing_of
from safeshell.known.client_record import NAME, Client, Entry
from safeshell.known.clients import CLAUDE, CLAUDE_PLUGIN
from safeshell.system import IS_WINDOWS, native

NOT_ON_WINDOWS = "safeshell can't guard {client} on native Windows. Run both under WSL."


class Line(NamedTuple):
    level: Literal["ok", "note", "fail"]
    text: str


def project_here() -> Path:
    """A folder with Claude Code settings of its own counts, even inside a larger repository."""
    host = Host()
    has_own_settings = Path(native(host.cwd), CLAUDE.files["project"]).parent.is_dir()
    return Path(native(host.cwd if has_own_settings else host.project or host.cwd))


def examine(client: Client, project: Path) -> list[Line]:
    """Empty if the client has no hook of ours."""
    lines: list[Line] = []
    is_managed = False
    for wanted in _registrations(client, project):
        try:
            found = list(_registered(wanted))
            is_managed |= wanted.scope == "managed" and any(line.level == "ok" for line in found)
            lines += found
        except SettingsError as error:
            # A broken file of a client that we were never in is not our business. Claude's may hide our plugin.
            if client is CLAUDE or _may_name_us(wanted.path):
                lines.append(Line("fail", f"{error}. Correct it."))
    try:
        if client is CLAUDE:
            lines += _plugin(project)
        if lines:
            lines += (_hazard(hazard, is_managed) for hazard in hazards.find(client, project))
        if lines and client is CLAUDE:
            lines += _claude_notes(project)
    except SettingsError as error:
        lines.append(Line("fail", f"{error}. Correct it."))
    return list(dict.fromkeys(lines))


def installed(client: Client, project: Path) -> list[Registration]:
    """Those of a client's files that have an entry of ours."""
    found = []
    for registration in _registrations(client, project):
        with suppress(SettingsError):  # `doctor` reports a broken file.
            if standing_of(registration):
                found.append(registration)
    return found


def _hazard(hazard: hazards.Hazard, is_managed: bool) -> Line:
    if is_managed and hazard.spares_managed:
        return Line("note", f"{hazard.cause}, but not the managed hook.")
    return Line("fail", f"{hazard.cause}. {hazard.fix}")


def _may_name_us(path: Path) -> bool:
    try:
        return NAME in read_as_client(Host(), str(path))
    except FileError:
        return True


def _registrations(client: Client, project: Path) -> list[Registration]:
    """One for each file. In the home, the user's file and the project's coincide."""
    by_path: dict[Path, Registration] = {}
    for scope in client.files:
        registration = Registration(client, scope, project)
        by_path.setdefault(registration.path, registration)
    machines = [path for path in managed.hook_files(client) if path.suffix != ".toml"]
    return [*by_path.values(), *(Registration(client, "managed", project, file=path) for path in machines)]


def _registered(wanted: Registration) -> Iterator[Line]:
    client = wanted.client
    if isinstance(client.hook, Entry) and wanted.can_be_resident:
        wanted = replace(wanted, resident=any(found.is_resident for found in ours(Settings(wanted.path), client.hook)))
    standing = standing_of(wanted)
    if not standing:
        return
    where = "--resident" if wanted.resident else f"--scope {wanted.scope}"
    fix = f"Run `safeshell install --agent {client.name} {where}`."
    if standing.fault:
        yield Line("fail", f"{wanted.path}: {standing.fault}, so it was not tried. {fix}")
        return
    if IS_WINDOWS and not client.runs_on_windows:
        yield Line("fail", f"{wanted.path}: {NOT_ON_WINDOWS.format(client=client.title)}")
        return
    if wanted.scope == "managed" and (fault := managed.closed_to_client(client, wanted.path)):
        yield Line("fail", fault)
        return
    yield _tried(wanted, str(wanted.path), standing.command)
    if standing.remark:
        yield Line("note", f"{wanted.path}: {standing.remark}. {fix}")
    elif wanted.scope == "managed" and (fault := managed.unfitness(wanted.path.stat().st_uid)):
        yield Line("fail", fault)
    if wanted.resident and client.servers:
        yield from (Line("fail", text) for text in hazards.for_server(client.servers, wanted.project))


def _tried(wanted: Registration, label: str, command: str = "") -> Line:
    if wanted.scope == "project":
        folders = [str(entries.LINK.expanduser().parent), *os.get_exec_path()]
        script = shutil.which(entries.SCRIPT.name, path=os.pathsep.join(folders))
        if not script or not _is_this_copy(script):
            found = f"{script}, which is not this copy" if script else "no safeshell-hook"
            link = "Copy-Item" if IS_WINDOWS else "ln -sf"
            return Line("fail", f"{label}: finds {found}. Run `{link} {entries.SCRIPT} {entries.LINK}`.")
    for probe in (probes.HARMFUL, probes.HARMLESS, probes.MALFORMED):
        outcome = probes.send(wanted, probe, command)
        if outcome.stopped != probe.must_stop:
            did = "stopped" if outcome.stopped else "let through"
            text = f"{label}: {did} a {probe.kind} event. Check the configuration, or reinstall. {outcome.said}"
            return Line("fail", text.strip())
    return Line("ok", f"{label}: stops a harmful event and a malformed one, and passes a harmless one")


def _is_this_copy(script: str) -> bool:
    """On Windows it is copied in place of being linked. It names its own Python."""
    if IS_WINDOWS:
        return entries.SCRIPT.exists() and filecmp.cmp(script, entries.SCRIPT, shallow=False)
    return os.path.realpath(script) == os.path.realpath(entries.SCRIPT)


def _plugin(project: Path) -> Iterator[Line]:
    """Of the files that turn the plugin on or off, the last decides."""
    choices = [file.table("enabledPlugins").get(CLAUDE_PLUGIN) for file in hazards.settings_files(CLAUDE, project)]
    stated = [choice for choice in choices if choice is not None]
    if stated and stated[-1]:
        yield _tried(Registration(CLAUDE, "project", project), "plugin")  # It finds the hook as a project's entry does.
    elif any(stated):
        yield Line("fail", f"This project's settings turn the plugin off. Remove {CLAUDE_PLUGIN} from them.")


def _claude_notes(project: Path) -> Iterator[Line]:
    for file in hazards.settings_files(CLAUDE, project):
        if file.table("hooks").get("PermissionRequest"):
            yield Line("note", f"{file.path}: a PermissionRequest hook can answer safeshell's questions for you.")
