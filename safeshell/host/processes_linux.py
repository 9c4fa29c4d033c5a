"""Linux's processes, from /proc as proc(5) describes it."""

from __future__ import annotations

import os
from functools import cache

from safeshell.base.holes import without_holes
from safeshell.base.limits import UnanswerableError
from safeshell.host import failure
from safeshell.host.process_records import Running, Socket, Transport, user_name

LONGEST_RECORD = 1 << 17  # bytes of a command line or an environment
# The process has ended, or is another user's, which the command can't look into either.
GONE_OR_CLOSED = (FileNotFoundError, ProcessLookupError, PermissionError)
# The fields of /proc/PID/stat that follow the name.
STAT_FIELDS = """state parent group session terminal foreground flags minor child_minor major child_major user_time
    system_time child_user_time child_system_time priority nice threads alarm start size pages""".split()
SOCKET_LISTS: dict[str, Transport] = {"tcp": "tcp", "tcp6": "tcp", "udp": "udp", "udp6": "udp"}
LISTENING = "0A"
FIRST_PTS_MAJOR = 136
MINORS = 256  # to each major number


class Proc:
    def __init__(self, root: str = "/proc") -> None:
        self.root = root
        self._user_name = cache(user_name)

    def processes(self) -> list[Running]:
        uptime = self._read("uptime").partition(" ")[0]
        if not uptime:
            raise UnanswerableError(f"{self.root} does not list the processes")
        return [process for pid in self._pids() if (process := self._process(pid, float(uptime)))]

    def _process(self, pid: int, uptime: float) -> Running | None:
        start, _, rest = self._read(f"{pid}/stat").rpartition(") ")
        _, _, uids = self._read(f"{pid}/status").partition("\nUid:")
        if not start or not uids:
            return None
        stat = dict(zip(STAT_FIELDS, rest.split(), strict=False))
        _, effective_uid, _ = uids.split(maxsplit=2)
        ticks = os.sysconf("SC_CLK_TCK")
        age = uptime - int(stat["start"]) / ticks
        busy = (int(stat["user_time"]) + int(stat["system_time"])) / ticks
        command_line = self._read(f"{pid}/cmdline").rstrip("\0")
        return Running(
            pid=pid,
            parent=int(stat["parent"]),
            name=start.partition("(")[2],
            words=tuple(command_line.split("\0")) if command_line else (),
            user=self._user_name(int(effective_uid)),
            uid=int(effective_uid),
            group=int(stat["group"]),
            session=int(stat["session"]),
            terminal=_terminal_name(int(stat["terminal"])),
            state=stat["state"],
            age=age,
            cpu=100 * busy / age if age > 0 else 0,
            memory=100 * int(stat["pages"]) / os.sysconf("SC_PHYS_PAGES"),
            resident=int(stat["pages"]) * os.sysconf("SC_PAGE_SIZE") // 1024,
        )

    def sockets(self) -> list[Socket]:
        holders: dict[str, list[int | None]] = {}
        for pid in self._pids():
            for target in self._descriptors(pid):
                holders.setdefault(target, []).append(pid)
        if not self._read("net/tcp"):
            raise UnanswerableError(f"{self.root} does not list the ports")
        found = []
        for name, transport in SOCKET_LISTS.items():
            for line in self._read(f"net/{name}", size=-1).splitlines()[1:]:
                _, local, peer, state, _, _, _, _, _, inode, *_ = line.split()
                if inode != "0":  # That is a closed one, which nobody holds.
                    for holder in holders.get(f"socket:[{inode}]", [None]):
                        found.append(Socket(holder, transport, _port(local), _port(peer), state == LISTENING))
        return found

    def directory(self, pid: int) -> str:
        return self._link(f"{pid}/cwd").removesuffix(" (deleted)")

    def open_files(self, pid: int) -> list[str]:
        return [self.directory(pid), self._link(f"{pid}/exe"), *self._descriptors(pid)]

    def variable(self, pid: int, name: str) -> str:
        _, _, rest = ("\0" + self._read(f"{pid}/environ")).partition(f"\0{name}=")
        return rest.partition("\0")[0]

    def _pids(self) -> list[int]:
        return [int(name) for name in self._names("") if name.isdecimal()]

    def _descriptors(self, pid: int) -> list[str]:
        return [self._link(f"{pid}/fd/{name}") for name in self._names(f"{pid}/fd")]

    def _names(self, path: str) -> list[str]:
        try:
            return os.listdir(f"{self.root}/{path}")
        except GONE_OR_CLOSED:
            return []
        except OSError as error:
            raise failure(f"{self.root}/{path}", error, "listed") from error

    def _link(self, path: str) -> str:
        try:
            return without_holes(os.readlink(f"{self.root}/{path}"))
        except GONE_OR_CLOSED:
            return ""
        except OSError as error:
            raise failure(f"{self.root}/{path}", error, "followed") from error

    def _read(self, path: str, size: int = LONGEST_RECORD) -> str:
        try:
            with open(f"{self.root}/{path}", "rb") as file:
                return without_holes(os.fsdecode(file.read(size)))
        except GONE_OR_CLOSED:
            return ""
        except OSError as error:
            raise failure(f"{self.root}/{path}", error, "read") from error


def _port(address: str) -> int:
    return int(address.rpartition(":")[2], 16)


def _terminal_name(device: int) -> str:
    if device <= 0:
        return ""
    if os.major(device) < FIRST_PTS_MAJOR:
        return f"tty{os.minor(device)}"
    return f"pts/{(os.major(device) - FIRST_PTS_MAJOR) * MINORS + os.minor(device)}"
