"""Finds the hook in a client's settings, and tries it as the client would run it."""

import os
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from safeshell.host import FileError, Host
from safeshell.host.locations import read_as_client
from safeshell.install import entries, hazards, probes
from safeshell.install.registration import JUDGED_FIELDS, Found, Registration, ours
from safeshell.install.settings import Settings, SettingsError, read
from safeshell.known.client_record import NAME, Client, Entry
from safeshell.known.clients import CLAUDE, CLAUDE_PLUGIN


class Line(NamedTuple):
    level: Literal["ok", "note", "fail"]
    text: str


def examine(client: Client, project: Path) -> list[Line]:
    """Empty if the client has no hook of ours."""
    lines: list[Line] = []
    for wanted in _registrations(client, project):
        try:
            lines += _registered(wanted)
        except SettingsError as error:
            # A broken file of a client that we were never in is not our business. Claude's may hide our plugin.
            if client is CLAUDE or _may_name_us(wanted.path):
                lines.append(Line("fail", f"{error}. Correct it."))
    try:
        if client is CLAUDE:
            lines += _plugin(project)
        if lines:
            lines += (Line("fail", text) for text in hazards.find(client, project))
        if lines and client is CLAUDE:
            lines += _claude_notes(project)
    except SettingsError as error:
        lines.append(Line("fail", f"{error}. Correct it."))
    return list(dict.fromkeys(lines))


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
    return list(by_path.values())


def _registered(wanted: Registration) -> Iterator[Line]:
    """An entry is run only if it is just what this copy would write: a repository can put any command there."""
    client = wanted.client
    difference = ""
    if isinstance(client.hook, Entry):
        present = ours(Settings(wanted.path), client.hook)
        if not present:
            return
        wanted = replace(wanted, resident=wanted.can_be_resident and any(found.is_resident for found in present))
        difference = _difference(wanted, client.hook, present)
    elif not read(wanted.path):
        return
    where = "--resident" if wanted.resident else f"--scope {wanted.scope}"
    fix = f"Run `safeshell install --agent {client.name} {where}`."
    if wanted.changes(install=True):
        if difference or not isinstance(client.hook, Entry) or _lacks_server(wanted):
            problem = difference or "it is not set up as this installation would do it"
            yield Line("fail", f"{wanted.path}: {problem}, so it was not tried. {fix}")
            return
        yield Line(
            "note",
            f"{wanted.path}: the entries for later events are missing or out of date, so a loss is told late. {fix}",
        )
    yield _tried(wanted, str(wanted.path))
    if wanted.resident and client.servers:
        yield from (Line("fail", text) for text in hazards.for_server(client.servers, wanted.project))


def _lacks_server(wanted: Registration) -> bool:
    return any(change.path != wanted.path for change in wanted.changes(install=True))


def _difference(wanted: Registration, shape: Entry, present: list[Found]) -> str:
    """How the first of these entries that isn't as wanted differs, or ""."""
    want = {**wanted.entry(shape), "matcher": wanted.matcher(shape)}
    for found in present:
        have = {**found.entry, "matcher": found.group.get("matcher", "")}
        names = [name for name in have | want if not _serves(have.get(name), want.get(name))]
        if names == [shape.command_field]:
            return "the entry's command was edited, or is for another copy of safeshell"
        if names:
            return f"the entry differs from this installation's in {', '.join(names)}"
    return ""


def _serves(have: object, want: object) -> bool:
    """The resident server can judge a call without the fields that only the net needs."""
    if isinstance(have, dict) and isinstance(want, dict):
        return have.items() <= want.items() and have.keys() >= set(JUDGED_FIELDS)
    return have == want


def _tried(wanted: Registration, label: str) -> Line:
    if wanted.scope == "project":
        script = shutil.which("safeshell-hook", path=f"{entries.LINK.expanduser().parent}:{os.environ.get('PATH', '')}")
        if not script or os.path.realpath(script) != os.path.realpath(entries.SCRIPT):
            found = f"{script}, which is not this copy" if script else "no safeshell-hook"
            return Line("fail", f"{label}: finds {found}. Run `ln -sf {entries.SCRIPT} {entries.LINK}`.")
    for probe in (probes.HARMFUL, probes.HARMLESS, probes.MALFORMED):
        outcome = probes.send(wanted, probe)
        if outcome.stopped != probe.must_stop:
            did = "stopped" if outcome.stopped else "let through"
            text = f"{label}: {did} a {probe.kind} event. Check the configuration, or reinstall. {outcome.said}"
            return Line("fail", text.strip())
    return Line("ok", f"{label}: stops a harmful event and a malformed one, and passes a harmless one")


def _plugin(project: Path) -> Iterator[Line]:
    """Of the files that turn the plugin on or off, the last decides."""
    choices = [file.table("enabledPlugins").get(CLAUDE_PLUGIN) for file in hazards.settings_files(CLAUDE, project)]
    stated = [choice for choice in choices if choice is not None]
    if stated and stated[-1]:
        yield _tried(Registration(CLAUDE, "project", project), "plugin")  # It finds the hook as a project's entry does.
    elif any(stated):
        yield Line("fail", f"This project's settings turn the plugin off. Remove {CLAUDE_PLUGIN} from them.")


def _claude_notes(project: Path) -> Iterator[Line]:
    if hazards.powershell_on(project):
        yield Line("note", hazards.POWERSHELL)
    for file in hazards.settings_files(CLAUDE, project):
        if file.table("hooks").get("PermissionRequest"):
            yield Line("note", f"{file.path}: a PermissionRequest hook can answer safeshell's questions for you.")
