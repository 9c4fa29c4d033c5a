"""The standard world's processes, so that no verdict depends on what runs on the machine."""

from dataclasses import dataclass

from safeshell.base.limits import UnanswerableError
from safeshell.host.process_records import Running, Socket
from safeshell.host.processes import ProcessTable

APP = "/home/dev/work/app"
HOOK = 131
UIDS = {"root": 0, "dev": 1000}


@dataclass(frozen=True)
class Started:
    """A process. Those with higher ids are newer."""

    pid: int
    parent: int
    command: str
    directory: str = APP
    user: str = "dev"
    listens: int = 0
    connects: int = 0
    came_from: str = ""
    memory: float = 0
    session: str = ""


QUIET = (
    Started(1, 0, "/sbin/init", "", "root"),
    Started(100, 1, "xterm", "/home/dev"),
    Started(110, 100, "bash"),
    Started(120, 110, "claude"),
    Started(130, 120, "sh -c hook"),
    Started(HOOK, 130, "python3 hook"),
    Started(200, 1, "node node_modules/.bin/vite dev", listens=3000, memory=5),
)


class Desktop:
    def __init__(self, started, relocate):
        self.started = {one.pid: one for one in started}
        self.relocate = relocate

    def processes(self):
        if not self.started:
            raise UnanswerableError("the processes can't be listed")
        return [self._running(one) for one in self.started.values()]

    def _running(self, one):
        words = tuple(self.relocate(one.command).split())
        name = words[0].rpartition("/")[2][:15]
        facts = {"group": one.pid, "age": 10_000 - one.pid, "memory": one.memory}
        return Running(one.pid, one.parent, name, words, one.user, UIDS[one.user], **facts)

    def sockets(self):
        return [
            Socket(one.pid if one.user == "dev" else None, "tcp", one.listens or 50_000, one.connects, not one.connects)
            for one in self.started.values()
            if one.listens or one.connects
        ]

    def directory(self, pid):
        return self.relocate(self.started[pid].directory)

    def open_files(self, pid):
        return [self.directory(pid)]

    def variable(self, pid, name):
        one = self.started[pid]
        return {"OLDPWD": self.relocate(one.came_from), "CLAUDE_CODE_SESSION_ID": one.session}.get(name, "")


def table(started, relocate):
    return ProcessTable(Desktop(started, relocate), HOOK, UIDS["dev"])
