"""The panes of a tmux server."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from safeshell.base import limits
from safeshell.host.processes import ask
from safeshell.host.programs import search_path

if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.host import Host

PANE_FORMAT = (
    "#{pane_pid} #{session_attached} #{session_id} #{window_id} #{window_index} #{window_active} "
    "#{pane_id} #{pane_index} #{pane_active} #{session_name}:#{window_name}"  # A session's name has no colon.
)
NO_TMUX_SERVER = ("no server running", "No such file or directory")


@dataclass(frozen=True)
class Slot:
    """Where a window of tmux is in its session, or a pane in its window."""

    id: str = ""  # as "@3" or "%7"
    index: str = "0"
    is_active: bool = True
    name: str = ""


@dataclass(frozen=True)
class Pane:
    """A pane of tmux, by the first process in it."""

    pid: int
    is_attached: bool
    session_id: str
    session_name: str
    window: Slot = Slot()
    slot: Slot = Slot()


def list_panes(host: Host, server_options: Sequence[str], variables: dict[str, str]) -> list[Pane]:
    """Only the server knows its sessions' names. Asking never starts one."""
    done = ask(search_path(host), ["tmux", *server_options, "list-panes", "-a", "-F", PANE_FORMAT], **variables)
    if done.returncode and not any(complaint in done.stderr for complaint in NO_TMUX_SERVER):
        raise limits.UnanswerableError("tmux does not list its panes")
    return [_pane(line) for line in done.stdout.split("\n") if line]


def _pane(line: str) -> Pane:
    pid, attached, session_id, window_id, window_index, window_active, pane_id, index, active, *names = line.split(" ")
    session_name, _, window_name = " ".join(names).partition(":")
    window = Slot(window_id, window_index, window_active == "1", window_name)
    return Pane(int(pid), attached != "0", session_id, session_name, window, Slot(pane_id, index, active == "1"))
