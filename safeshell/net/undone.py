"""Brings checkpoints into line with an undo. Else the next look would blame some call for it, or the user."""

from __future__ import annotations

import stat
import time
from typing import TYPE_CHECKING

from safeshell.base.paths import within
from safeshell.host import Host
from safeshell.host.workspace import other_roots
from safeshell.net.checkpoint import Checkpointer
from safeshell.net.stamps import look_at, stamp_to_keep
from safeshell.net.watch import SECONDS
from safeshell.undo.items import Absent, File, Symlink
from safeshell.undo.store import Store, Writer

if TYPE_CHECKING:
    from safeshell.config import Config
    from safeshell.undo.plans import Plan
    from safeshell.undo.restore import Progress, Restored


def note_files(host: Host, writer: Writer, plan: Plan, restored: Restored, progress: Progress) -> None:
    """With the undo's own writer, so that no hook looks in between. Raises OSError."""
    store = writer.store
    touched = [root for root in other_roots(host) if any(within(item.path, root) for item in restored.done)]
    for root in {*touched, *[version.snapshot.project for version in plan.versions]}:
        if not look_at(store.checkpoint_path(root)):
            continue
        checkpoint = store.checkpoint(root)
        for item in progress([item for item in restored.done if within(item.path, root)], "Updating the checkpoint"):
            found = restored.done[item]
            if isinstance(item, Absent):
                checkpoint.files.pop(item.path, None)
            elif isinstance(item, File | Symlink) and found:
                if isinstance(item, File):
                    writer.loosen(item.digest)
                checkpoint.files[item.path] = {
                    "stamp": stamp_to_keep(found),
                    "version": item.version,
                    "mode": stat.S_IMODE(found.st_mode),
                    "size": found.st_size,
                }
        writer.commit_checkpoint(checkpoint)


def note_history(store: Store, config: Config, root: str) -> None:
    """After refs or the index have been put back. Raises OSError, LimitError or UnanswerableError."""
    if not config.undo or not look_at(store.checkpoint_path(root)):
        return
    with Writer(store, config, time.monotonic() + SECONDS) as writer:
        checkpointer = Checkpointer(Host(), config, writer, root)
        checkpointer.take()
        checkpointer.earlier.histories = checkpointer.now.histories
        writer.commit_checkpoint(checkpointer.earlier)
