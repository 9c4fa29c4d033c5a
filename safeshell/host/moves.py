"""Everywhere that a variable may have moved a client's folder, so that its files are protected there too."""

from __future__ import annotations

from safeshell.base.paths import normal
from safeshell.host import state_files
from safeshell.host.locations import inherited
from safeshell.known.clients import RECORDS
from safeshell.system import from_native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host
    from safeshell.known.client_record import Folder

MOVES = "moves.json"  # in the state directory: the values that `install` has seen for each client's variable


def possible_moves(host: Host) -> dict[str, list[str]]:
    """For each client's variable, every directory that it may name, whoever set it. Only for protecting files.

    The hook's own value is not enough: a pin or a repository may hide it, and one client needn't see another's.
    """
    remembered = _remembered_moves(host)
    moves = {}
    for client in RECORDS:
        variable = client.folder.variable
        values = [host.environ.get(variable), inherited.get(variable), *remembered.get(variable, ())]
        moves[variable] = [normal(from_native(one), host.client_directory) for one in dict.fromkeys(values) if one]
    return moves


def remember_move(host: Host, folder: Folder) -> None:
    """Notes where a client's folder is now, if it has been moved. Raises OSError."""
    if value := host.environ.get(folder.variable):
        moves = _remembered_moves(host)
        moves[folder.variable] = sorted({*moves.get(folder.variable, ()), normal(from_native(value), host.cwd)})
        state_files.save(host, MOVES, moves)


def _remembered_moves(host: Host) -> dict[str, list[str]]:
    try:
        moves = state_files.load(host, MOVES)
        return {variable: [str(value) for value in values] for variable, values in moves.items()}
    except (TypeError, AttributeError):
        return {}  # A damaged note must not take the guard down. The next `install` writes it afresh.
