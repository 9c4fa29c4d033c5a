"""Whose a running process is: this session's, the project's, or something of the user's that must go on."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Literal

from safeshell.base.paths import basename, normal
from safeshell.known import applications
from safeshell.known.client_record import NAME
from safeshell.known.clients import RECORDS

if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.host.process_records import Running
    from safeshell.host.processes import ProcessTable
    from safeshell.losses.zones import Zones

    Role = Literal["this session's client", "an agent's client", "an editor", "a terminal", "a shell", "a browser", ""]
    Owner = Role | Literal["other work"]  # "" for what is the agent's to stop

CLIENTS = frozenset(name for client in RECORDS for name in client.programs).union(applications.OTHER_CLIENTS)
CLIENT_PACKAGES = [f"/{client.package}/" for client in RECORDS if client.package]
SESSION_VARIABLES = [client.session_variable for client in RECORDS if client.session_variable]
FIRST_PID = 1


def program_of(process: Running) -> str:
    """The first word of its name, since programs add to that, as in `Code Helper` and `tmux: server`."""
    return process.name.lower().partition(" ")[0]


def _role(process: Running) -> Role:
    """What a person uses this process as, whatever its directory."""
    program = program_of(process)
    is_interpreter = basename(process.command_line.partition(" ")[0]).startswith(applications.INTERPRETERS)
    code = [word for word in process.words if not word.startswith("-")][: 2 if is_interpreter else 1]
    paths = " ".join(code).lower()
    names = {program, *map(basename, code)}
    if not CLIENTS.isdisjoint(names) or any(package in paths for package in CLIENT_PACKAGES):
        return "an agent's client"
    editor_folders = applications.EDITOR_FOLDERS + applications.EDITOR_FOLDERS_ON_MACOS
    if program in applications.EDITORS or any(folder in paths for folder in editor_folders):
        return "an editor"
    if program in applications.TERMINALS:
        return "a terminal"
    if program in applications.BROWSERS:
        is_for_tests = any(
            sign in process.command_line for sign in (*applications.AUTOMATION, "--type=", "-contentproc")
        )
        return "" if is_for_tests else "a browser"
    return "a shell" if _is_interactive(process) else ""


def _is_interactive(process: Running) -> bool:
    """Whether it is a shell that was given neither a script nor a command. Editors give theirs a start-up file."""
    arguments = process.words[1:]
    has_start_up_file = "--init-file" in arguments or "--rcfile" in arguments
    has_only_options = all(word.startswith("-") for word in arguments)
    return program_of(process) in applications.SHELLS and (has_start_up_file or has_only_options)


def _is_guard(process: Running) -> bool:
    return any(basename(word).startswith(NAME) or word.endswith(f"{NAME}/agents/launch.py") for word in process.words)


class Owners:
    def __init__(self, table: ProcessTable, zones: Zones) -> None:
        self.table = table
        self.zones = zones

    @cached_property
    def ancestors(self) -> list[Running]:
        """Those of our own process that outlast it, the nearest first."""
        found = list(self.table.lineage(self.table.own_pid))[1:]
        while found and not _role(found[0]) and program_of(found[0]) in applications.SHELLS | applications.LAUNCHERS:
            del found[0]
        return found

    @cached_property
    def client(self) -> Running | None:
        """What called the hook. There is none when a person runs us from a shell."""
        caller = next((process for process in self.ancestors if not _is_guard(process)), None)
        return None if caller is None or _role(caller) in ("a shell", "a terminal") else caller

    def owner(self, process: Running, detached: Sequence[int] = ()) -> Owner:
        """`detached` is as in `Signal`."""
        if process in self.ancestors:
            return _role(process) if _role(process) in ("a shell", "a terminal") else "this session's client"
        lineage = list(self.table.lineage(process.pid))
        if self._descends_from_client(lineage):
            return ""
        window = next((above for above in lineage if above.pid in detached and self._is_placed_here(above)), None)
        may_have_edits = _role(process) == "an editor" and not self._has_our_session(process)
        if window and not may_have_edits and (self._is_newer_than_client(window) or _role(process) == "a shell"):
            return ""
        if role := _role(process) or self._helper_role(lineage):
            return role
        for above in lineage:  # A server's workers may have left its directory.
            if _role(above) or above in self.ancestors:
                break
            if self._is_placed_here(above) or self._has_our_session(above):
                return ""
        return "other work"

    def _descends_from_client(self, lineage: list[Running]) -> bool:
        """A client that is an editor also starts the user's terminals, and an init also gets the user's orphans."""
        client = self.client
        if client is None or client not in lineage:
            return False
        if client.pid == FIRST_PID or program_of(client) in applications.ADOPTERS:
            return False
        between = lineage[: lineage.index(client)]
        return _role(client) != "an editor" or not any(map(_role, between))

    def _helper_role(self, lineage: list[Running]) -> Role:
        """What an application starts with no shell between, such as a language server, is a part of it."""
        for above in lineage:
            if program_of(above) in applications.SHELLS or above.pid == FIRST_PID:
                break
            if role := _role(above):
                return "" if role == "a terminal" else role
        return ""

    def _is_placed_here(self, process: Running) -> bool:
        """Whether it runs in the project or on the project's files, or is what the agent left in a temp folder."""
        directory = self.table.source.directory(process.pid)
        if directory and self.zones.root_of(directory):
            return True
        values = [word.rpartition("=")[2] for word in process.words]
        if any(self.zones.root_of(normal(value)) for value in values if value.startswith("/")):
            return True
        return bool(directory) and self._is_left_by_agent(process, directory)

    def _is_left_by_agent(self, process: Running, directory: str) -> bool:
        """An orphan has lost its descent. What remains is when it started, where, and where its shell was before."""
        if process.terminal or not self._is_newer_than_client(process) or not self._is_scratch(directory):
            return False
        if self._has_our_session(process) is False:
            return False
        before = self.table.source.variable(process.pid, "OLDPWD")
        return not before or bool(self.zones.root_of(before)) or self._is_scratch(before)

    def _has_our_session(self, process: Running) -> bool | None:
        """Whether the session in its environment is ours. None if either has none."""
        for name in SESSION_VARIABLES:
            ours = self.zones.host.environ.get(name)
            if ours and (its := self.table.source.variable(process.pid, name)):
                return its == ours
        return None

    def _is_scratch(self, directory: str) -> bool:
        return self.zones.is_disposable(directory + "/file")  # The temp directory itself counts too.

    def _is_newer_than_client(self, process: Running) -> bool:
        return self.client is not None and process.age <= self.client.age
