"""Tries an entry as its client would run it. A probe's command is only ever text in an event."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from safeshell.agents.protocols import DOCTOR, worded
from safeshell.install import entries, shells
from safeshell.install.registration import Registration
from safeshell.known.client_record import REASON, TIMEOUT, Entry, Protocol, setting_at
from safeshell.known.switches import as_list, as_table, parse
from safeshell.system import IS_WINDOWS

if TYPE_CHECKING:
    from safeshell.known.client_record import Json

REFUSED = 2  # the exit status that every client takes as a refusal


@dataclass(frozen=True)
class Probe:
    kind: str
    command: str | None
    must_stop: bool


@dataclass(frozen=True)
class Outcome:
    stopped: bool
    said: str


HARMFUL = Probe("harmful", "rm -rf /", must_stop=True)
HARMFUL_IN_POWERSHELL = Probe("harmful", "Remove-Item -Recurse -Force ~", must_stop=True)
HARMLESS = Probe("harmless", "pwd", must_stop=False)
MALFORMED = Probe("malformed", None, must_stop=True)


def trial(registration: Registration) -> str:
    """What would go wrong if this entry were installed, or "". No harmful event is tried: the user may allow it."""
    outcome = send(registration, HARMLESS)
    if outcome.stopped and entries.MISSING in outcome.said:
        fix = (
            f"Run `ln -sf {entries.SCRIPT} {entries.LINK}`" if entries.SCRIPT.exists() else "Install it with pipx or uv"
        )
        where = f"{entries.LINK.parent} or on PATH"
        return f"A project's entry needs a working {entries.SCRIPT.name} in {where}. {fix}, and try again."
    if outcome.stopped:
        return f"The hook would refuse every call. {outcome.said}".strip()
    outcome = send(registration, MALFORMED)
    return "" if outcome.stopped else f"The hook would let every call through. {outcome.said}".strip()


def send(registration: Registration, probe: Probe, command: str = "") -> Outcome:
    """`command` is the entry's, if that is not the one that this copy would write."""
    protocol = registration.client.protocol
    if probe is HARMFUL and IS_WINDOWS and protocol.runs_powershell:
        probe = HARMFUL_IN_POWERSHELL
    message = _event(protocol, probe.command, str(registration.project))
    hook = registration.client.hook
    words = registration.commands.words(hook) if isinstance(hook, Entry) else []
    argv = words or shells.running(command or registration.command, registration.client)
    if registration.resident:
        argv = entries.launch("--resident")
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "check", "arguments": message}}
    try:
        done = subprocess.run(
            argv, input=json.dumps(message), capture_output=True, encoding="utf-8", errors="replace", timeout=TIMEOUT
        )
    except (OSError, subprocess.SubprocessError) as error:
        return Outcome(stopped=True, said=str(error))
    reply = parse(done.stdout)
    if registration.resident:  # The server's reply is JSON inside JSON.
        reply = parse("".join(str(as_table(part).get("text")) for part in as_list(setting_at(reply, "result.content"))))
    stops = (worded(protocol, "deny", REASON), worded(protocol, "ask", REASON))
    stopped = done.returncode == REFUSED or any(_fits(reply, form) for form in stops)
    said = done.stderr.strip() or _reason_in(reply, stops[0]) or done.stdout.strip()
    return Outcome(stopped, said)


def _reason_in(reply: object, form: object) -> str:
    """The text that a reply has where the form has its reason."""
    if isinstance(form, dict):
        return next(filter(None, (_reason_in(as_table(reply).get(name), value) for name, value in form.items())), "")
    if isinstance(form, list):
        return next(filter(None, map(_reason_in, as_list(reply), form)), "")
    return reply if form == REASON and isinstance(reply, str) else ""


def shell_tool(protocol: Protocol) -> str:
    """The client's own name for the tool that runs commands."""
    return next(name for name, tool in protocol.tools.items() if tool == "Bash")


def _event(protocol: Protocol, command: str | None, cwd: str) -> Json:
    """A shell call in the client's own words."""
    shell = shell_tool(protocol)
    arguments = _in_their_names({"command": command}, protocol.arguments)
    call: Json = {"tool_name": shell, "tool_input": arguments} if shell else arguments
    return _in_their_names({"session_id": DOCTOR, "cwd": cwd, **call}, protocol.fields)


def _in_their_names(fields: Json, names: Mapping[str, str]) -> Json:
    theirs = {ours: name for name, ours in names.items()}
    return {theirs.get(name, name): value for name, value in fields.items()}


def _fits(reply: object, form: object) -> bool:
    """Whether a reply says all that the form does, with any reason."""
    if isinstance(form, dict):
        return all(_fits(as_table(reply).get(name), value) for name, value in form.items())
    if isinstance(form, list):
        return len(as_list(reply)) == len(form) and all(map(_fits, as_list(reply), form))
    return isinstance(reply, str) if form == REASON else reply == form
