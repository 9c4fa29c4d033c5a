"""Says what the store holds, for those who are about to leave it behind."""

from safeshell.base.paths import parent
from safeshell.host import Host
from safeshell.undo.store import MB, Store


def what_is_kept(host: Host) -> str:
    """One or two sentences, or "" if the store holds nothing."""
    store = Store(host)
    size = sum(shelf.size() for shelf in store.archive.shelves)
    if not size:
        return ""
    snapshots = len(store.archive.records.names()) + len(store.archive.old_records.names())
    projects = len(store.archive.checkpoints.names())
    return (
        f"Copies of your files are kept in {parent(store.folder)}, and may hold secrets: {max(size / MB, 0.1):,.1f} MB"
        f" (snapshots: {snapshots:,}; projects with a checkpoint: {projects:,})."
        " `safeshell undo --purge` deletes them, and so does deleting that folder."
    )
