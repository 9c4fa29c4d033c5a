"""ss and netstat, which with -p name the process behind each socket."""

from __future__ import annotations

from safeshell.programs import program
from safeshell.programs.machine.signals import listing
from safeshell.world.effects import Print
from safeshell.world.process_effects import Listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host.process_records import Running, Socket
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

OPTIONS = """-p|--processes|--program -l|--listening -a|--all -t|--tcp -u|--udp -H|--no-header -f|--family= -A|--query=
    -F|--filter= -N|--net="""
ADDRESSES = ("0.0.0.0", "127.0.0.1")  # The table has only ports, so a filter may ask for either.
SS_HEADER = "State Recv-Q Send-Q Local Address:Port Peer Address:Port Process\n"
NETSTAT_HEADER = (
    "Active Internet connections\nProto Recv-Q Send-Q Local Address Foreign Address State PID/Program name\n"
)


@program("ss netstat", OPTIONS)
def sockets(call: Call) -> Effects:
    if call.wanted and call.has("--processes") and not call.disk.host.bsd:  # There, -p names a protocol.
        yield from listing(call, lambda: _lines(call))


def _lines(call: Call) -> Effects:
    from safeshell.host.processes import table_of  # lazy
    from safeshell.programs.machine.holders import hidden  # lazy

    table = table_of(call.disk.host)
    shown = [socket for socket in table.sockets if _is_shown(call, socket)]
    if call.operands:  # Without a filter, another user's socket is always among them.
        yield from hidden(shown)
    held = [(socket, table.by_pid[socket.pid]) for socket in shown if socket.pid in table.by_pid and socket.pid]
    yield Listed([process.pid for _, process in held])
    if held and not call.has("--no-header"):
        yield Print(SS_HEADER if call.name == "ss" else NETSTAT_HEADER)
    for socket, process in held:
        yield Print("".join([_row(call, socket, process, address) for address in ADDRESSES]))


def _is_shown(call: Call, socket: Socket) -> bool:
    """Of ss's filter, only the ports and `state listening` are followed."""
    words = " ".join(call.operands).replace("(", " ").replace(")", " ").replace("=", " = ").split()
    if call.has("--tcp", "--udp") and not call.has("--tcp" if socket.transport == "tcp" else "--udp"):
        return False
    is_waiting = socket.is_listening or not socket.peer_port
    if not call.has("--all") and "all" not in words and is_waiting != (call.has("--listening") or "listening" in words):
        return False
    ports = {word.rpartition(":")[2] for word in words if word.rpartition(":")[2].isdecimal()}
    if not ports or any(word in ("not", "!", "ne", "neq", "gt", "ge", "lt", "le", ">", "<") for word in words):
        return True
    is_local = str(socket.port) in ports and ("sport" in words or "src" in words)
    return is_local or (str(socket.peer_port) in ports and ("dport" in words or "dst" in words))


def _row(call: Call, socket: Socket, process: Running, address: str) -> str:
    ends = f"{address}:{socket.port} {address}:{socket.peer_port or '*'}"
    if call.name == "netstat":
        state = "LISTEN" if socket.is_listening else "ESTABLISHED"
        return (
            f"{socket.transport} 0 0 {ends} {state if socket.transport == 'tcp' else ''} {process.pid}/{process.name}\n"
        )
    # ss leaves out the columns that its options have settled.
    columns: list[str] = [socket.transport] if call.has("--tcp") == call.has("--udp") else []
    if "state" not in " ".join(call.operands).split():
        columns.append("LISTEN" if socket.is_listening else "ESTAB")
    return " ".join([*columns, "0 0", ends, f'users:(("{process.name}",pid={process.pid},fd=3))\n'])
