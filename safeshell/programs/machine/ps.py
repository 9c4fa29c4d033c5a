"""What ps prints of the real processes, for pipelines that pick some of them."""

from __future__ import annotations

from safeshell.host.processes import table_of
from safeshell.programs.machine.selection import NAME_LENGTH, is_users, listed
from safeshell.world.effects import Print
from safeshell.world.process_effects import Listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host.process_records import Running
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

SYNONYMS = {"command": "args", "cmd": "args", "ucomm": "comm", "pcpu": "%cpu", "pmem": "%mem", "state": "stat"}
SYNONYMS |= {"pgrp": "pgid", "sess": "sid", "tt": "tty", "s": "stat", "uname": "user", "c": "%cpu"}
FILLER = "-"  # for a column that we don't work out: a hole would make every line match every filter


def rows(call: Call, letters: str, columns: list[str]) -> Effects:
    """`letters` are the options in BSD's style."""
    selected = _selected(call, letters)
    yield Listed([process.pid for process in selected])
    records = [_record(process) for process in selected]
    for key in reversed(listed(call.values("--sort"))):
        _sort(records, key)
    names = [_name(column) for column in columns]
    lines = [" ".join([str(record.get(name, FILLER)) for name in names]) for record in records]
    has_header = not call.has("--no-headers") and "h" not in letters and not all("=" in column for column in columns)
    header = [" ".join(names).upper()] if has_header else []
    yield Print("".join([line + "\n" for line in header + lines]))


def _name(column: str) -> str:
    """Without the heading or the width, as in `pid=` and `user:20`."""
    name = column.partition("=")[0].partition(":")[0].lower()
    return SYNONYMS.get(name, name)


def _sort(records: list[dict[str, str | float]], key: str) -> None:
    name = _name(key.lstrip("+-"))
    records.sort(key=lambda record: record.get(name, FILLER), reverse=key.startswith("-"))


def _record(process: Running) -> dict[str, str | float]:
    return {
        "pid": process.pid,
        "ppid": process.parent,
        "pgid": process.group,
        "sid": process.session,
        "user": process.user,
        "uid": process.uid,
        "tty": process.terminal or "?",
        "stat": process.state,
        "etimes": int(process.age),
        "%cpu": round(process.cpu, 1),
        "%mem": round(process.memory, 1),
        "rss": process.resident,
        "comm": process.name,
        "args": process.command_line.replace("\n", " "),
    }


def _selected(call: Call, letters: str) -> list[Running]:
    """Each option adds processes. With none, ps lists only the command's own."""
    table = table_of(call.disk.host)
    of_all_users = "a" in letters or call.has("-a")
    without_terminal = "x" in letters or call.has("-x")
    if call.has("-e") or (of_all_users and without_terminal):
        return table.others
    pids = listed(call.values("--pid")) + call.operands
    names = [name[:NAME_LENGTH] for name in listed(call.values("-C"))]
    return [
        process
        for process in table.others
        if (of_all_users and process.terminal)
        or (without_terminal and process.uid == table.own_uid)
        or str(process.pid) in pids
        or str(process.parent) in listed(call.values("--ppid"))
        or str(process.session) in listed(call.values("-s", "-g"))
        or process.terminal in listed(call.values("-t"))
        or process.name in names
        or is_users(call, process, listed(call.values("--user")))
    ]
