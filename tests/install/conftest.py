import pytest

from safeshell.known.clients import RECORDS
from tests.home import copy, world

__all__ = ["copy", "world"]


@pytest.fixture(autouse=True)
def etc(tmp_path, monkeypatch):
    """Stands for the machine's /etc, which no test may write to."""
    folder = tmp_path.resolve() / "etc"
    for client in RECORDS:
        monkeypatch.setattr(client.managed, "folder", str(folder / client.name))
        monkeypatch.setattr(client.managed, "mac_folder", str(folder / client.name))
        monkeypatch.setattr(client.managed, "needs_root", False)
    return folder
