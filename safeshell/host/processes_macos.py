"""macOS's processes, from what ps(1) and the field output of lsof(8) give."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from safeshell.base.limits import UnanswerableError
from safeshell.base.paths import basename
from safeshell.host.process_records import Running, Socket, Transport, user_name

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from subprocess import CompletedProcess

COLUMNS = ("pid", "ppid", "pgid", "uid", "tty", "state", "etime", "%cpu", "%mem", "rss", "args")
SECONDS_IN = (1, 60, 3600, 86400)  # each part of [[dd-]hh:]mm:ss, from the right


class Listings:
    def __init__(self, ask: Callable[[list[str]], CompletedProcess[str]]) -> None:
        self._ask = ask

    def processes(self) -> list[Running]:
        programs = {row["pid"]: row["comm"] for row in self._ps("pid", "comm")}
        try:
            return [_process(row, programs.get(row["pid"], "")) for row in self._ps(*COLUMNS)]
        except ValueError as error:
            raise UnanswerableError("what ps lists can't be read") from error

    def _ps(self, *columns: str) -> list[dict[str, str]]:
        """Only the last column may hold blanks."""
        done = self._ask(["ps", "-axww", *[word for column in columns for word in ("-o", column + "=")]])
        if done.returncode:
            raise UnanswerableError("ps does not list the processes")
        rows = [line.split(maxsplit=len(columns) - 1) for line in done.stdout.split("\n")]
        return [dict(zip(columns, row, strict=True)) for row in rows if len(row) == len(columns)]

    def _lsof(self, *selection: str) -> Iterator[dict[str, str]]:
        """The fields of each open file by their letters, with its process's `p`."""
        done = self._ask(["lsof", "-nPw", "-F", "pfnPT", *selection])
        if done.returncode and done.stderr:  # It also fails, silently, when it finds nothing.
            raise UnanswerableError("lsof does not list the open files")
        for process in ("\n" + done.stdout).split("\np")[1:]:
            pid, *files = process.split("\nf")
            for file in files:
                _, *lines = file.split("\n")
                fields = {line[0]: line[1:] for line in lines if line and not line.startswith("TQ")}
                yield fields | {"p": pid}

    def sockets(self) -> list[Socket]:
        found = []
        for file in self._lsof("-i"):
            local, _, peer = file.get("n", "").partition("->")
            transport: Transport = "tcp" if file.get("P") == "TCP" else "udp"
            found.append(Socket(int(file["p"]), transport, _port(local), _port(peer), file.get("T") == "ST=LISTEN"))
        return found

    @cached_property
    def _directories(self) -> dict[int, str]:
        return {int(file["p"]): file.get("n", "") for file in self._lsof("-d", "cwd")}

    @cached_property
    def _files(self) -> dict[int, list[str]]:
        files: dict[int, list[str]] = {}
        for file in self._lsof():
            files.setdefault(int(file["p"]), []).append(file.get("n", ""))
        return files

    def directory(self, pid: int) -> str:
        return self._directories.get(pid, "")

    def open_files(self, pid: int) -> list[str]:
        return self._files.get(pid, [])

    def variable(self, pid: int, name: str) -> str:
        """ps runs an environment together with the command line, so that neither can be told from the other."""
        return ""


def _process(row: dict[str, str], program: str) -> Running:
    first = program if program and row["args"].startswith(program) else row["args"].split()[0]
    elapsed = reversed(row["etime"].replace("-", ":").split(":"))
    return Running(
        pid=int(row["pid"]),
        parent=int(row["ppid"]),
        name=basename(program or first).removeprefix("-"),
        words=(first, *row["args"].removeprefix(first).split()),
        user=user_name(int(row["uid"])),
        uid=int(row["uid"]),
        group=int(row["pgid"]),
        terminal=row["tty"].strip("?"),
        state=row["state"][0],
        age=sum(int(part) * seconds for part, seconds in zip(elapsed, SECONDS_IN, strict=False)),
        cpu=float(row["%cpu"]),
        memory=float(row["%mem"]),
        resident=int(row["rss"]),
    )


def _port(address: str) -> int:
    port = address.rpartition(":")[2]
    return int(port) if port.isdecimal() else 0
