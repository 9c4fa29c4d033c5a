"""Closing the sessions, windows and panes of tmux and screen, which hangs up on all that runs in them."""

from __future__ import annotations

from safeshell.base.holes import is_known
from safeshell.base.patterns import matches
from safeshell.host import processes, tmux
from safeshell.known.applications import EDITORS, SHELLS
from safeshell.world.process_effects import Signal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from safeshell.host.process_records import Running
    from safeshell.host.tmux import Pane, Slot
    from safeshell.world.call import Call
    from safeshell.world.effects import Effects

RELATIVE = ("+", "-", "!", "^", "$", "{", "top", "bottom", "left", "right")


def signal_in_tmux(call: Call, command: Call) -> Effects:
    """For the verbs that kill, respawn or type Ctrl-C. `command` has the words after the verb."""
    verb = call.operand(0)
    panes = _reached(call, command, _panes(call))
    victims = processes.table_of(call.disk.host).families([pane.pid for pane in panes]) if panes else []
    is_typed = verb.startswith("send")
    if is_typed:  # Shells and editors go on after it.
        victims = [victim for victim in victims if victim.name not in SHELLS and victim.name not in EDITORS]
    detached = [pane.pid for pane in panes if not pane.is_attached]
    yield Signal([victim.pid for victim in victims], "INT" if is_typed else "KILL", detached=detached)


def _reached(call: Call, command: Call, panes: list[Pane]) -> list[Pane]:
    """With -a, it is all the others of the server, the session or the window."""
    verb = call.operand(0)
    target = command.value("-t")
    if verb.startswith("kill-ser") or not panes:
        return panes
    if verb.startswith("kill-ses"):
        named = _session(call, panes, target)
        around = panes if named else []
    elif verb.startswith(("kill-w", "killw", "respawn-w", "respawnw")):
        named = _window(call, panes, target)
        around = [pane for pane in panes if pane.session_id in {other.session_id for other in named}]
    else:
        around = _window(call, panes, target)
        named = _pane(call, around, target)
    return [pane for pane in around if pane not in named] if command.has("-a") else named


def _window(call: Call, panes: list[Pane], target: str) -> list[Pane]:
    """The panes of the window in `SESSION:WINDOW.PANE`. A lone name may be a window's or a session's."""
    place = target.partition(".")[0]
    if place.startswith(("%", "@")):
        found = [pane for pane in panes if place in (pane.slot.id, pane.window.id)]
    elif not place and (own := _own(call, panes)):
        found = own
    elif ":" in place or not place:
        found = _in_slot(_session(call, panes, place), place.partition(":")[2], lambda pane: pane.window)
    else:
        found = [pane for pane in _session(call, panes, place) if pane.window.is_active]
        found += [pane for pane in _session(call, panes, "") if _is_called(pane.window, place)]
        if place.isdecimal():  # It may also be a pane of the current window.
            found += _window(call, panes, "")
    windows = {(pane.session_id, pane.window) for pane in found}
    return [pane for pane in panes if (pane.session_id, pane.window) in windows]


def _pane(call: Call, window: list[Pane], target: str) -> list[Pane]:
    if not target and (own := _own(call, window)):
        return own
    if target.isdecimal():  # It may be the number of a pane, a window or a session.
        return [pane for pane in window if pane.slot.is_active or pane.slot.index == target]
    return _in_slot(window, target if target.startswith("%") else target.partition(".")[2], lambda pane: pane.slot)


def _in_slot(panes: list[Pane], word: str, slot_of: Callable[[Pane], Slot]) -> list[Pane]:
    """No word means the active one. One such as `+` or `{last}` may be any."""
    if not word:
        return [pane for pane in panes if slot_of(pane).is_active]
    if word.startswith(RELATIVE) or not is_known(word):
        return panes
    return [pane for pane in panes if _is_called(slot_of(pane), word)]


def _is_called(slot: Slot, word: str) -> bool:
    word = word.removeprefix("=")
    return word in (slot.id, slot.index) or (bool(slot.name) and matches(word + "*", slot.name))


def _own(call: Call, panes: list[Pane]) -> list[Pane]:
    """The pane that the command itself runs in, if any."""
    table = processes.table_of(call.disk.host)
    ancestors = {process.pid for process in table.lineage(table.own_pid)}
    return [pane for pane in panes if pane.pid in ancestors]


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
    return tmux.list_panes(host, options, variables)


def _session(call: Call, panes: list[Pane], target: str) -> list[Pane]:
    """tmux tries an id, a whole name, the start of a name and a pattern. With no target, it takes the current one."""
    name = target.partition(":")[0]
    if not name:
        current = {pane.session_id for pane in _own(call, panes)}
        return [pane for pane in panes if pane.session_id in current] or panes
    exact = [pane for pane in panes if name == pane.session_id or name.removeprefix("=") == pane.session_name]
    by_start = [pane for pane in panes if pane.session_name.startswith(name)]
    found = exact or by_start or [pane for pane in panes if matches(name, pane.session_name)]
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
