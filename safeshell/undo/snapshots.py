"""What one call changed, with all that brings it back. docs/undo.md gives the format."""

from __future__ import annotations

from safeshell.known.redact import redact
from safeshell.undo.items import File, item_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Literal, NotRequired, TypedDict

    from safeshell.undo.items import Item, ItemRecord

    # What is known of a snapshot's call:
    #   awaited      nothing yet: it was about to run, or to be asked about
    #   ran          the client said that it ran, so the changes are its own
    #   unconfirmed  the changes came while it may have been running, so some may be the user's
    #   between      there is none: the changes came while no call was under way
    Outcome = Literal["awaited", "ran", "unconfirmed", "between"]

    class SnapshotRecord(TypedDict):
        version: int
        id: str
        time: float
        project: str
        cwd: str
        command: str
        items: list[ItemRecord]
        folders: dict[str, int]
        packs: dict[str, str]
        undoes: NotRequired[str]
        restored: NotRequired[bool]
        session: NotRequired[str]
        outcome: NotRequired[Outcome]
        was_asked: NotRequired[bool]
        left: NotRequired[dict[str, str]]
        lost: NotRequired[list[str]]


VERSION = 1
COMMAND_SIZE = 500  # characters kept
REDACTED_SIZE = 4_000  # More is redacted than is kept, since half a secret would not be recognised.


class Snapshot:
    def __init__(
        self,
        *,
        id: str,
        time: float,
        project: str,
        cwd: str,
        command: str,
        items: Sequence[Item],
        folders: dict[str, int],
        packs: dict[str, str],
        undoes: str = "",
        restored: bool = False,
    ) -> None:
        self.id = id
        self.time = time
        self.project = project
        self.cwd = cwd
        self.command = command
        self.items = items
        self.folders = folders  # the mode of each folder above an item
        self.packs = packs  # for each repository's root, the digest of its pack
        self.undoes = undoes  # the snapshot whose restoring made this one
        self.restored = restored  # in full
        # These are filled in once the call is over.
        self.session = ""
        self.outcome: Outcome = "awaited"
        self.was_asked = False
        self.left: dict[str, str] = {}  # each changed path's next version. One with no item had no only copy before.
        self.lost: list[str] = []  # the paths whose only copy was deleted, emptied or discarded

    def digests(self) -> set[str]:
        """All that it needs of the store's contents."""
        return {item.digest for item in self.items if isinstance(item, File)} | set(self.packs.values())

    def as_record(self) -> SnapshotRecord:
        record: SnapshotRecord = {
            "version": VERSION,
            "id": self.id,
            "time": self.time,
            "project": self.project,
            "cwd": self.cwd,
            "command": self.command,
            "items": [item.as_record() for item in self.items],
            "folders": self.folders,
            "packs": self.packs,
        }
        if self.undoes:
            record["undoes"] = self.undoes
        if self.restored:
            record["restored"] = True
        if self.outcome != "awaited":
            record["session"] = self.session
            record["outcome"] = self.outcome
            record["was_asked"] = self.was_asked
            record["left"] = self.left
            record["lost"] = self.lost
        return record


def snapshot_from(record: SnapshotRecord) -> Snapshot:
    """Raises KeyError, TypeError or ValueError if the record is damaged."""
    snapshot = Snapshot(
        id=record["id"],
        time=float(record["time"]),
        project=record["project"],
        cwd=record["cwd"],
        command=record["command"],
        items=[item_from(item) for item in record["items"]],
        folders=dict(record["folders"]),
        packs=dict(record["packs"]),
        undoes=record.get("undoes", ""),
        restored=record.get("restored", False),
    )
    if "outcome" in record:
        snapshot.session = record["session"]
        snapshot.outcome = record["outcome"]
        snapshot.was_asked = record["was_asked"]
        snapshot.left = dict(record["left"])
        snapshot.lost = list(record["lost"])
    return snapshot


def excerpt(command: str) -> str:
    """What may be stored of a command."""
    return redact(command[:REDACTED_SIZE])[:COMMAND_SIZE]
