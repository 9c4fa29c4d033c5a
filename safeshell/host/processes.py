"""The machine's running processes, and the ports and files that they hold. Each is read when first asked for."""

from __future__ import annotations

import os
import subprocess
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Protocol
from weakref import WeakKeyDictionary

from safeshell.base import limits
from safeshell.base.holes import without_holes
from safeshell.system import IS_WINDOWS

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from safeshell.host import Host
    from safeshell.host.process_records import Running, Socket

SYSTEM_FOLDERS = ("/bin", "/usr/sbin")  # where macOS has ps and lsof


class Source(Protocol):
    """How one system tells of its processes. What it keeps from us about a single process is empty."""

    def processes(self) -> list[Running]: ...
    def sockets(self) -> list[Socket]: ...
    def directory(self, pid: int) -> str: ...
    def open_files(self, pid: int) -> list[str]: ...
    def variable(self, pid: int, name: str) -> str: ...


@dataclass
class ProcessTable:
    """The processes, as the one with the id `own_pid` sees them."""

    source: Source
    own_pid: int = field(default_factory=os.getpid)
    own_uid: int = field(default_factory=lambda: os.geteuid())  # Windows has no such function.

    @cached_property
    def by_pid(self) -> dict[int, Running]:
        found = {process.pid: process for process in sorted(self.source.processes(), key=lambda process: process.pid)}
        if self.own_pid not in found:
            raise limits.UnanswerableError("the list of processes is not whole")
        return found

    @cached_property
    def others(self) -> list[Running]:
        """All but our own, which is over before the command starts."""
        return [process for process in self.by_pid.values() if process.pid != self.own_pid]

    @cached_property
    def sockets(self) -> list[Socket]:
        return self.source.sockets()

    def lineage(self, pid: int) -> Iterator[Running]:
        """A process, then its parent, and so on."""
        seen = set()
        while pid in self.by_pid and pid not in seen:
            seen.add(pid)
            yield self.by_pid[pid]
            pid = self.by_pid[pid].parent

    def families(self, roots: Sequence[int]) -> list[Running]:
        """These processes and all that descend from them."""
        return [process for process in self.others if any(above.pid in roots for above in self.lineage(process.pid))]


_TABLES: WeakKeyDictionary[Host, ProcessTable] = WeakKeyDictionary()


def table_of(host: Host) -> ProcessTable:
    if host not in _TABLES:
        _TABLES[host] = open_table(host)
    return _TABLES[host]


def open_table(host: Host) -> ProcessTable:
    if IS_WINDOWS:
        raise limits.UnanswerableError("the processes of Windows can't be listed")
    if host.bsd:
        from safeshell.host.processes_macos import Listings  # lazy

        return ProcessTable(Listings(lambda words: ask(SYSTEM_FOLDERS, words)))
    from safeshell.host.processes_linux import Proc  # lazy

    return ProcessTable(Proc())


def ask(folders: Sequence[str], words: Sequence[str], **variables: str) -> subprocess.CompletedProcess[str]:
    """Runs a program that only lists, from the first of the folders that has it."""
    name, *arguments = words
    environment = {"PATH": ":".join(folders), "LC_ALL": "en_US.UTF-8", **variables}
    paths = [f"{folder}/{name}" for folder in folders if os.access(f"{folder}/{name}", os.X_OK)]
    if not paths:
        raise limits.UnanswerableError(f"{name} is not in any of the usual places")
    try:
        done = subprocess.run(
            [paths[0], *arguments],
            env=environment,
            cwd="/",
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="surrogateescape",
            timeout=limits.DEADLINE,
        )
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        raise limits.UnanswerableError(f"{name} gave no answer") from error
    done.stdout = without_holes(done.stdout)
    return done
