"""Gathers, for a snapshot, the git objects of what has left a repository. Most are in the checkpoint's packs."""

from __future__ import annotations

from safeshell.base.limits import LimitError
from safeshell.undo.items import InGit, Staged
from safeshell.undo.packs import keep_kit, keep_packs, kit_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.net.history_changes import HistoryChanges
    from safeshell.net.look import Look
    from safeshell.undo.checkpoints import History
    from safeshell.undo.packs import Kit
    from safeshell.undo.snapshots import Snapshot
    from safeshell.undo.store import Writer


def packs_for(
    history: HistoryChanges, look: Look, foreseen: Snapshot | None, writer: Writer, room: int
) -> dict[str, str]:
    """By root. If some objects can't be had, `history` gets a gap."""
    packs = dict(foreseen.packs) if foreseen else {}
    in_git = [item for item in history.items if isinstance(item, InGit)]
    for root in {item.root for item in in_git}.intersection(look.earlier.histories):
        items = [item for item in in_git if item.root == root]
        is_gone = root not in look.now.histories or root in history.gone
        kit = _kit(look.earlier.histories[root], items, is_gone)
        digests = [packs[root]] if root in packs else []
        if root in history.pruned:  # What a remote had was never packed, but the repository may still have it.
            try:
                digests.append(keep_packs(items, (), writer, room=room)[root])
            except (OSError, LimitError):
                history.has_gap = True
        for digest in filter(None, digests):
            more = kit_of(writer.store, digest)
            kit["packs"] += more["packs"]
            kit["files"] += more["files"]
        packs |= keep_kit(root, kit, writer)
    return packs if in_git else {}


def _kit(old: History, items: Sequence[InGit], is_gone: bool) -> Kit:
    return {
        "packs": list(old["packs"]),
        "files": [file for path, file in old["files"].items() if is_gone or path in old["large"]],
        "layout": {
            "git_dir": old["git_dir"],
            "head": old["head"],
            "commit": old["commit"],
            "staged": old["staged"],
            "remotes": old["remotes"],
            "tips": {item.name: item.oid for item in items if not isinstance(item, Staged)},
        },
    }
