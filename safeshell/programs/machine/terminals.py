"""Closing the sessions of tmux and screen, which hangs up on all that runs in them."""

from __future__ import annotations

from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from safeshell.base.holes import is_known
from safeshell.host import processes
from safeshell.world.process_effects import Signal

if TYPE_CHECKING:
    from safeshell.host.processes import Pane, Running
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects


def close_tmux(call: Call, command: Call) -> Effects:
    """For kill-server and kill-session. `command` has the words after that."""
    panes = _panes(call)
    if call.operand(0).startswith("kill-ses"):
        named = _session(call, panes, command.value("-t"))
        spares_named = command.has("-a")
        panes = [pane for pane in panes if named and (pane in named) != spares_named]
    victims = processes.table_of(call.disk.host).families([pane.pid for pane in panes])
    detached = [pane.pid for pane in panes if not pane.is_attached]
    yield Signal([victim.pid for victim in victims], "KILL", detached=detached)


def _panes(call: Call) -> list[Pane]:
    """A socket that the command names is asked only if a running server was started with it."""
    host = call.disk.host
    servers = [process for process in processes.table_of(host).others if process.name.startswith("tmux")]
    options = ["-L", call.value("-L")] if call.has("-L") else []
    if call.has("-S"):
        servers = [server for server in servers if call.value("-S") in server.command_line]
        options = ["-S", call.path(call.value("-S"))]
    if not servers or not is_known("".join(options)):
        return []
    variables = {name: host.environ[name] for name in ("TMUX", "TMUX_TMPDIR") if name in host.environ}
    return processes.tmux_panes(host, options, variables)


def _session(call: Call, panes: list[Pane], target: str) -> list[Pane]:
    """tmux tries an id, a whole name, the start of a name and a pattern. With no target, it takes the current one."""
    name = target.partition(":")[0]
    if not name:
        table = processes.table_of(call.disk.host)
        ancestors = {process.pid for process in table.lineage(table.own_pid)}
        current = {pane.session_id for pane in panes if pane.pid in ancestors}
        return [pane for pane in panes if pane.session_id in current] or panes
    exact = [pane for pane in panes if name == pane.session_id or name.removeprefix("=") == pane.session_name]
    by_start = [pane for pane in panes if pane.session_name.startswith(name)]
    found = exact or by_start or [pane for pane in panes if fnmatchcase(pane.session_name, name)]
    return found if len({pane.session_id for pane in found}) == 1 else []


def close_screen(call: Call) -> Effects:
    table = processes.table_of(call.disk.host)
    screens = [process for process in table.others if process.name.lower() == "screen"]
    servers = [screen for screen in screens if screen.command_line.startswith("SCREEN")]
    named = [server.pid for server in servers if _is_named(server, call.value("-S"))]
    windows = [process.pid for process in table.others if process.parent in named]
    is_watched = any(screen.terminal for screen in screens if screen not in servers)
    yield Signal([victim.pid for victim in table.families(windows)], "KILL", detached=[] if is_watched else windows)


def _is_named(server: Running, wanted: str) -> bool:
    """A session is `PID.NAME`, and the start of its name will do."""
    pairs = zip(server.words, server.words[1:], strict=False)
    name = next((value for option, value in pairs if option.startswith("-") and option.endswith("S")), "")
    return wanted.partition(".")[0] == str(server.pid) or name.startswith(wanted)
