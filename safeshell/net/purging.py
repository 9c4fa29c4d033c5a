"""Takes out of the store what a checkpoint had saved of files that are to be shredded."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from safeshell.base import jsontext
from safeshell.system import native, os
from safeshell.undo.checkpoints import checkpoint_from
from safeshell.undo.items import File

if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.undo.items import OnDisk
    from safeshell.undo.store import Store


def purge(store: Store, copies: Sequence[OnDisk]) -> None:
    """Call this under the writers' lock. Content stays if a snapshot or a checkpoint has it as another file's."""
    digests = {copy.digest for copy in copies if isinstance(copy, File)}
    for snapshot in store.snapshots():
        digests -= snapshot.digests()
    for name in os.listdir(store.checkpoints):
        with suppress(KeyError, TypeError, ValueError), open(native(f"{store.checkpoints}/{name}"), "rb") as file:
            digests -= checkpoint_from(jsontext.loads(file.read().decode())).digests()
    for digest in digests:
        with suppress(FileNotFoundError):
            os.unlink(store.object_path(digest))
