"""Cmdlets that list and stop processes, by the real process table."""

from __future__ import annotations

from safeshell.base.holes import NAME, is_known, unknown
from safeshell.base.limits import UnanswerableError
from safeshell.evaluate.powershell.cmdlets import cmdlet
from safeshell.evaluate.powershell.values import Loose, Record, Unordered, text_of
from safeshell.known import windows_places
from safeshell.world.effects import Act
from safeshell.world.process_effects import Listed, Unlisted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.evaluate.powershell.cmdlets import Use
    from safeshell.evaluate.powershell.session import Session
    from safeshell.evaluate.powershell.values import Value, Values
    from safeshell.host.processes import ProcessTable

SOME_PROCESS = unknown("a process", NAME)


def _from_table(ps: Session, pick: Callable[[ProcessTable], list[Value]]) -> Values:
    """An unknown item stands for the processes that the command itself may have started."""
    from safeshell.host.processes import table_of  # lazy

    if ps.disk.place:
        return (SOME_PROCESS,)
    try:
        items = pick(table_of(ps.host))
    except UnanswerableError as error:
        ps.record(Unlisted(str(error)))
        return (SOME_PROCESS,)
    return Loose([*items, SOME_PROCESS]) if ps.disturbed or not items else Unordered(items)


def processes_by(ps: Session, names: list[str], pids: list[str], with_ending: bool = False) -> Values:
    from safeshell.evaluate.powershell.paths import wildcard  # lazy

    tests = [wildcard(name if is_known(name) else "*") for name in names or ["*"]]

    def pick(table: ProcessTable) -> list[Value]:
        records: list[Value] = []
        for process in table.others:
            name = process.name.removesuffix(".exe") + (".exe" if with_ending else "")
            if (str(process.pid) in pids) if pids else any(fits(name) for fits in tests):
                fields: dict[str, Value] = {"id": process.pid, "processid": process.pid, "name": name}
                fields |= {"processname": name, "commandline": process.command_line}
                records.append(Record("process", name, fields))
        return records

    return _from_table(ps, pick)


@cmdlet("get-process", "Name|ProcessName=0 Id|PID= IncludeUserName Module FileVersionInfo")
def get_process(ps: Session, use: Use) -> Value:
    use.succeeds = None
    if not ps.is_wanted:
        return SOME_PROCESS
    pids = use.texts("id")
    if not is_known("".join(pids)):
        return tuple([Record("process", SOME_PROCESS, {"id": pid}) for pid in pids])
    if "id" in use.given and not pids:
        return None
    processes = processes_by(ps, use.texts("name"), pids)
    ids = [process.fields["id"] for process in processes if isinstance(process, Record)]
    ps.record(Listed([pid for pid in ids if isinstance(pid, int)]))
    return processes


@cmdlet("get-nettcpconnection", "LocalAddress=0 LocalPort=1 State= OwningProcess= RemotePort= RemoteAddress=")
def get_nettcpconnection(ps: Session, use: Use) -> Value:
    ports = use.texts("localport")

    def pick(table: ProcessTable) -> list[Value]:
        return [
            Record("object", SOME_PROCESS, {"localport": one.port, "owningprocess": one.pid or SOME_PROCESS})
            for one in table.sockets
            if one.transport == "tcp"
            and (not ports or str(one.port) in ports or not is_known("".join(ports)))
            and (one.is_listening or use.text("state").lower() != "listen")
        ]

    use.succeeds = None
    return _from_table(ps, pick) if ps.is_wanted else SOME_PROCESS


@cmdlet("stop-process", "Id|InputObject=0 Name|ProcessName= Force PassThru", changes=True)
def stop_process(ps: Session, use: Use) -> Value:
    from safeshell.evaluate.powershell.members import member  # lazy
    from safeshell.evaluate.powershell.native import output_of  # lazy
    from safeshell.known.applications import VITAL_PROCESSES  # lazy

    names = use.texts("name")
    for name in names:
        if name == "*":
            ps.record(Act("system.kill", "Kills every process"))
        elif name.lower() in (*VITAL_PROCESSES, *windows_places.VITAL_PROCESSES):
            ps.record(Act("system.kill", f"Kills {name}, which the machine needs"))
    items = processes_by(ps, names, []) if names else use.objects("id")
    pids = [text_of(item if isinstance(item, str | int) else member(ps, item, "id")) for item in items]
    if pids:
        output_of(ps, ["kill", "-9", *pids])
    use.succeeds = None
    return None
