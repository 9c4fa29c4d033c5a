"""Programs that find processes by the ports and files that they hold."""

from __future__ import annotations

from safeshell.base.options import number
from safeshell.base.paths import parent, within
from safeshell.host.processes import table_of
from safeshell.programs import program
from safeshell.programs.machine.selection import is_users, listed
from safeshell.programs.machine.signals import listing, read_signal, send
from safeshell.world.effects import Print
from safeshell.world.process_effects import Listed, Unlisted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from safeshell.host.process_records import Socket
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

LSOF = "-i=? -s=? -t -a -c= -p= -u= -d="
SERVICES = {"http": "80", "https": "443", "http-alt": "8080", "postgresql": "5432", "mysql": "3306", "redis": "6379"}
HIDDEN = "another user's process holds the port"


def lsof(call: Call) -> Effects:
    options = call.sub(_attached(call.args), LSOF)
    yield from listing(call, lambda: _lsof_lines(options))


def _attached(words: list[str]) -> list[str]:
    """lsof's -i and -s take the next word only if that is an address or a state."""
    joined: list[str] = []
    for word in words:
        follows_option = bool(joined) and joined[-1].startswith("-") and joined[-1].endswith(("i", "s"))
        if follows_option and (":" in word or word.lower() in ("tcp", "udp")):
            joined[-1] += word
        else:
            joined.append(word)
    return joined


def _lsof_lines(call: Call) -> Effects:
    table = table_of(call.disk.host)
    sockets = [socket for socket in table.sockets if _fits_lsof(call, socket)] if call.has("-i") else []
    yield from hidden(sockets)
    pids = _lsof_pids(call, sockets)
    yield Listed([pid for pid in pids if pid])
    if not call.has("-t") and pids:
        yield Print("COMMAND PID USER FD TYPE DEVICE SIZE/OFF NODE NAME\n")
    for process in table.others:
        if process.pid in pids and call.has("-t"):
            yield Print(f"{process.pid}\n")
        elif process.pid in pids:
            held = [_described(socket) for socket in sockets if socket.pid == process.pid]
            for end in held or ["- " + " ".join(call.operands)]:
                yield Print(f"{process.name.replace(' ', '')} {process.pid} {process.user} - - - - {end}\n")


def _described(socket: Socket) -> str:
    end = " (LISTEN)" if socket.is_listening else f"->localhost:{socket.peer_port} (ESTABLISHED)"
    return f"{socket.transport.upper()} *:{socket.port}{end}"


def _lsof_pids(call: Call, sockets: list[Socket]) -> set[int | None]:
    """Its selections add up, or with -a narrow each other."""
    processes = table_of(call.disk.host).others
    selections: list[set[int | None]] = []
    if call.has("-i"):
        selections.append({socket.pid for socket in sockets})
    if names := tuple(call.values("-c")):
        selections.append({process.pid for process in processes if process.name.startswith(names)})
    if users := listed(call.values("-u")):
        selections.append({process.pid for process in processes if is_users(call, process, users)})
    if call.has("-p"):
        selections.append({number(pid, 0) for pid in listed(call.values("-p"))})
    if call.operands:
        selections.append(set(_file_holders(call, _lsof_paths(call))))
    if not selections:
        return {process.pid for process in processes}
    return set.intersection(*selections) if call.has("-a") else set.union(*selections)


def _lsof_paths(call: Call) -> Callable[[str], bool]:
    paths = [call.path(word) for word in call.operands if not word.startswith("+")]
    if "+D" in call.operands:
        return lambda file: any(within(file, path) for path in paths)
    return lambda file: file in paths or ("+d" in call.operands and parent(file) in paths)


def _file_holders(call: Call, is_meant: Callable[[str], bool]) -> list[int]:
    table = table_of(call.disk.host)
    return [process.pid for process in table.others if any(map(is_meant, table.source.open_files(process.pid)))]


def _fits_lsof(call: Call, socket: Socket) -> bool:
    states = call.value("-s").upper()
    if ":" in states and socket.is_listening != ("LISTEN" in states and "^LISTEN" not in states):
        return False
    return any(_is_at(socket, address.lower()) for address in call.values("-i"))


def _is_at(socket: Socket, address: str) -> bool:
    """An address is `[46][protocol][@host][:ports]`. It fits either end, so a server's clients are listed too."""
    start, _, ports = address.partition(":")
    transport = start.lstrip("46").partition("@")[0]
    if transport not in ("", socket.transport):
        return False
    return not ports or _is_among(socket.port, ports) or _is_among(socket.peer_port, ports)


def _is_among(port: int, ports: str) -> bool:
    """`ports` is as in `3000,8000-8010`."""
    ranges = [SERVICES.get(item, item).partition("-") for item in ports.split(",")]
    return port > 0 and any(number(first, 0) <= port <= number(last or first, 0) for first, _, last in ranges)


def hidden(sockets: Iterable[Socket]) -> Effects:
    if any(socket.pid is None for socket in sockets):
        yield Unlisted(HIDDEN, needs_root=True)


def fuser(call: Call) -> Effects:
    signal = read_signal(call, "KILL")
    if not call.has("--kill"):
        yield from listing(call, lambda: _fuser_lines(call))
    elif not call.disk.place:
        yield from hidden(_fuser_sockets(call))
        yield from send(call, signal, lambda: _fuser_pids(call))


def _fuser_lines(call: Call) -> Effects:
    yield from hidden(_fuser_sockets(call))
    yield Print("".join([f" {pid}" for pid in _fuser_pids(call)]) + "\n")


def _fuser_sockets(call: Call) -> list[Socket]:
    """Unlike lsof, it goes by the local port alone."""
    found = []
    for word in call.operands:
        port, _, transport = word.partition("/")
        transport = transport or call.value("--namespace")
        if transport in ("tcp", "udp"):
            sockets = table_of(call.disk.host).sockets
            found += [socket for socket in sockets if socket.transport == transport and _is_among(socket.port, port)]
    return found


def _fuser_pids(call: Call) -> list[int]:
    pids = [socket.pid for socket in _fuser_sockets(call) if socket.pid]
    if paths := [call.path(word) for word in call.operands if call.kind(word)]:
        pids += _file_holders(call, paths.__contains__)
    return sorted(set(pids))


@program("kill-port")
def kill_port(call: Call) -> Effects:
    """The npm package, which kills what listens on the ports among its words."""
    ports = ",".join([word.removeprefix("--port=") for word in call.args])

    def listeners() -> list[int]:
        sockets = table_of(call.disk.host).sockets
        return [
            socket.pid for socket in sockets if socket.pid and socket.is_listening and _is_among(socket.port, ports)
        ]

    yield from send(call, "KILL", listeners)
