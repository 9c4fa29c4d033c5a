"""What one call changed, with all that brings it back. docs/undo-store.md gives the format."""

from __future__ import annotations

from safeshell.undo.items import File, OnDisk, item_from
from safeshell.undo.store import VERSION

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
    #   undo, redo   it was that command of ours, and the items are what it replaced
    Outcome = Literal["awaited", "ran", "unconfirmed", "between", "undo", "redo"]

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
        foreseen: NotRequired[list[str]]
        foreseen_at: NotRequired[float]
        doubted: NotRequired[list[str]]
        own: NotRequired[list[str]]
        rewound: NotRequired[dict[str, float]]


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
        self.version = VERSION
        self.id = id
        self.time = time
        self.project = project
        self.cwd = cwd
        self.command = command
        self.items = items
        self.folders = folders  # the mode of each folder above an item
        self.packs = packs  # for each repository's root, the digest of its pack
        self.undoes = undoes  # the snapshot whose restoring made this one
        self.restored = restored  # in full. Only version 1 marked that.
        # These are filled in once the call is over.
        self.session = ""
        self.outcome: Outcome = "awaited"
        self.was_asked = False
        self.left: dict[str, str] = {}  # each changed path's next version. One with no item had no only copy before.
        self.lost: list[str] = []  # the paths whose only copy was deleted, emptied or discarded
        self.foreseen: list[str] = []  # the changed paths that the analysis had expected the call to destroy
        self.foreseen_at = 0.0  # when those were saved
        self.doubted: list[str] = []  # the changed paths that the user may have saved while the call was under way
        self.own: list[str] = []  # the labels of the items that were the agent's own work
        self.rewound: dict[str, float] = {}  # of an undo: for each item's label, the time that it went back to

    @property
    def file_name(self) -> str:
        return f"{self.id}.json"

    @property
    def is_undoing(self) -> bool:
        """Whether an undo or a redo made it."""
        return bool(self.undoes)

    def follow_on(self, awaited: Snapshot) -> None:
        """Takes over what was noted before its call."""
        noted = {item.path: item for item in awaited.items if isinstance(item, OnDisk)}
        self.foreseen = [path for path in self.left if path in noted]
        self.foreseen_at = awaited.time
        for item in self.items:
            if isinstance(item, OnDisk) and item.path in noted:
                item.stamp = noted[item.path].stamp

    def changed_by_call(self) -> set[str]:
        """The paths that are surely the call's doing. While a prompt waits, the user may be at work on other files."""
        if self.outcome != "ran":
            return set()
        return {*self.foreseen, *self.lost} if self.was_asked else self.left.keys() - self.doubted

    def digests(self) -> set[str]:
        """All that it needs of the store's contents."""
        return {item.digest for item in self.items if isinstance(item, File)} | set(self.packs.values())

    def as_record(self) -> SnapshotRecord:
        record: SnapshotRecord = {
            "version": self.version,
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
            record["foreseen"] = self.foreseen
            record["foreseen_at"] = self.foreseen_at
        if self.doubted:
            record["doubted"] = self.doubted
        if self.own:
            record["own"] = self.own
        if self.rewound:
            record["rewound"] = self.rewound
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
    snapshot.version = record["version"]
    snapshot.doubted = list(record.get("doubted", []))
    snapshot.own = list(record.get("own", []))
    snapshot.rewound = dict(record.get("rewound", {}))
    if "outcome" in record:
        snapshot.session = record["session"]
        snapshot.outcome = record["outcome"]
        snapshot.was_asked = record["was_asked"]
        snapshot.left = dict(record["left"])
        snapshot.lost = list(record["lost"])
        snapshot.foreseen = list(record["foreseen"])
        snapshot.foreseen_at = float(record.get("foreseen_at", 0))
    return snapshot
