"""The audit log: a JSON line for each call that the hook judged, and for each grant and pause."""

from __future__ import annotations

import time

from safeshell.agents.protocols import DOCTOR
from safeshell.base import jsontext
from safeshell.host import locations, state_files
from safeshell.host.known_values import known_to
from safeshell.known.redact import redact
from safeshell.system import native, os, try_lock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Literal

    from safeshell.base.verdict import Finding, Result, Verdict
    from safeshell.config import Config
    from safeshell.host import Host

    ConsentEvent = Literal["allow", "revoke", "pause", "resume"]

FORMAT = 1
TIME = "%Y-%m-%dT%H:%M:%SZ"
FILE_SIZE = 5_000_000  # bytes, after which the log starts afresh and replaces the one before it
TEXT_SIZE = 4_000  # characters kept of a command
NAME_SIZE = 200  # and of a session's or a tool's name
MCP_PREFIX = "mcp__"  # of the names of MCP tools


def files(host: Host) -> tuple[str, str]:
    """The earlier log and the current one."""
    folder = locations.state_dir(host)
    return folder + "/audit.1.jsonl", folder + "/audit.jsonl"


def record(
    host: Host, config: Config, session: str, tool: str, command: str, result: Result, waived: Sequence[Finding] = ()
) -> None:
    """Logs one call; for a tool other than the shell, `command` is its path or its arguments. Never raises."""
    try:
        # Of such calls only those with a finding are logged, and without their arguments.
        is_private = tool.startswith(MCP_PREFIX) and not config.audit_mcp
        if config.audit and session != DOCTOR and (not is_private or result.findings or result.allowed or waived):
            entry = _entry(host, session, tool, "" if is_private else command, result.verdict, _rules(result.findings))
            if waived:
                entry["waived"] = _rules(waived)
            if result.allowed:
                entry["allowed"] = _rules(result.allowed)
                entry["allowed_by"] = result.allowed_by
            _append((jsontext.dumps(entry) + "\n").encode(), *files(host))
    except Exception:  # A full disk, or anything else here, must not change the verdict.
        pass


def record_consent(host: Host, config: Config, event: ConsentEvent, what: str) -> None:
    """Logs a step of the user's own, with all the fields of a call, for readers that expect those. Never raises."""
    try:
        if config.audit:
            entry = _entry(host, "", "safeshell", f"{event} {what}".strip(), "allow", []) | {"event": event}
            _append((jsontext.dumps(entry) + "\n").encode(), *files(host))
    except Exception:
        pass


def _entry(host: Host, session: str, tool: str, command: str, verdict: Verdict, rules: list[str]) -> dict[str, object]:
    return {
        "v": FORMAT,
        "time": time.strftime(TIME, time.gmtime()),
        "session": session[:NAME_SIZE],
        "cwd": native(host.cwd)[:TEXT_SIZE],
        "tool": tool[:NAME_SIZE],
        "command": _excerpt(known_to(host).removed_from(command)),
        "verdict": verdict,
        "rules": rules,
    }


def _rules(findings: Sequence[Finding]) -> list[str]:
    return list(dict.fromkeys([finding.rule for finding in findings]))


def _excerpt(command: str) -> str:
    if len(command) <= TEXT_SIZE:
        return redact(command)
    # The cut comes between words, since half a secret would not be recognised.
    last_gap = max(command.rfind(gap, 0, TEXT_SIZE) for gap in " \n")
    whole_words = command[: last_gap + 1]
    return f"{redact(whole_words)}[{len(command) - len(whole_words):,} more characters]"


def _append(line: bytes, earlier: str, current: str) -> None:
    if not os.path.exists(current):
        state_files.make_private(os.path.dirname(current))
    log = os.open(current, os.O_WRONLY | os.O_APPEND | os.O_CREAT | os.O_NOFOLLOW | os.O_NONBLOCK, 0o600)
    try:
        written = os.write(log, line)  # One appending write: parallel hooks can't interleave.
        end = os.lseek(log, 0, os.SEEK_CUR)
        if written < len(line):
            os.ftruncate(log, end - written)  # Half a line would spoil the next one too.
    finally:
        os.close(log)
    if end > FILE_SIZE:
        _start_afresh(earlier, current)


def _start_afresh(earlier: str, current: str) -> None:
    """The lock is a file of its own, since Windows moves no file that is open."""
    lock = os.open(current + ".lock", os.O_RDWR | os.O_CREAT, 0o600)
    try:
        if try_lock(lock) and os.path.getsize(current) > FILE_SIZE:  # Else another hook has already moved it.
            os.replace(current, earlier)
    finally:
        os.close(lock)
