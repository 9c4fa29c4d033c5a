"""Reads a client's own settings from all the files that it does."""

from __future__ import annotations

from safeshell.base import jsontext
from safeshell.base.paths import child, parent
from safeshell.host.locations import client_folder, read_as_client
from safeshell.known.client_record import setting_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Host
    from safeshell.known.client_record import Client


class Settings:
    """`also_from` is another directory whose project settings may count. Raises FileError."""

    def __init__(self, host: Host, client: Client, also_from: str = "") -> None:
        self._layers: list[object] = []
        self.has_broken_file = False  # The client ignores such a file.
        for file in _files(host, client, also_from):
            try:
                self._layers.append(jsontext.loads(read_as_client(host, file).strip("\ufeff \t\r\n") or "{}"))
            except (ValueError, RecursionError):
                self.has_broken_file = True

    def last(self, key: str) -> object:
        """The value at a dotted key that counts, or None."""
        return next((value for value in reversed(self._values(key)) if value is not None), None)

    def items(self, key: str) -> list[object]:
        """The client joins the lists of all its files."""
        return [item for value in self._values(key) if isinstance(value, list) for item in value]

    def _values(self, key: str) -> list[object]:
        return [setting_at(layer, key) for layer in self._layers]


def _files(host: Host, client: Client, also_from: str) -> list[str]:
    """The one that counts most comes last."""
    folder = client_folder(host, client.folder)
    files = [child(folder, client.files["user"])]
    roots = dict.fromkeys(filter(None, [also_from, host.client_directory]))
    files += [child(root, file) for root in roots for file in client.project_files]
    files += [child(folder, client.server_file)] if client.server_file else []
    for managed in client.managed_files:
        files.append(managed)
        if client.managed and client.managed.has_drop_ins:
            drop_ins = parent(child(parent(managed), client.managed.file))
            files += [child(drop_ins, name) for name in sorted(host.entries(drop_ins)) if name.endswith(".json")]
    return files
