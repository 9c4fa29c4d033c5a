"""A project's only copies as they were last seen, with all that spares the next look from reading them again.

It can always be made afresh, so one that can't be read is simply dropped. The parts that there are thousands of stay
the plain data that they are stored as.
"""

from __future__ import annotations

from safeshell.base import jsontext
from safeshell.base.paths import lineage
from safeshell.system import native
from safeshell.undo.versions import LINK, UNSAVED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    from safeshell.undo.items import File, ItemRecord, Symlink

    class Seen(TypedDict):
        """One only copy."""

        stamp: str  # differs after any change to the file
        version: str
        mode: int
        size: int

    class Tree(TypedDict):
        """What a walk found in a folder that git doesn't track. It holds for as long as its stamps do."""

        stamps: dict[str, str]  # of folders
        files: dict[str, int]  # each with its rank: the lower, the more it is worth
        repositories: list[str]
        bulk: list[str]  # folders in it that are trees of their own, since they hold too much
        is_bulk: bool  # whether this is one. Then only its most valuable files are listed.
        is_output: bool

    class Status(TypedDict):
        """What git said of a repository. It holds for as long as git says the same."""

        digest: str  # of git's words
        since: int  # when git was first asked and said them, in nanoseconds
        head: str
        index: str  # the stamp of git's index
        unwatched: list[str]  # files whose edits git would not show
        tree: Tree  # the files that git names
        folders: dict[str, bool]  # those that it names, each with whether it is ignored

    class History(TypedDict):
        """What exists only in a repository. It holds for as long as both kinds of stamps do."""

        git_dir: str
        common: str  # the folder with its refs, or "" if those are saved with another work tree
        stamps: dict[str, str]  # of the index and git's own files
        ref_stamps: dict[str, str]
        head: str  # what the HEAD file holds
        commit: str  # that is checked out
        refs: dict[str, str]
        remotes: dict[str, str]  # the refs whose commits needn't be saved
        stashes: list[str]  # the latest first
        other_heads: list[str]  # the commits that a merge or the like is taking in
        staged: dict[str, list[str]]  # by name, as `Staged.entries` gives them
        files: dict[str, ItemRecord]  # git's own, by path: settings, hooks, and the next two kinds
        operation: list[str]  # the paths of a merge or the like that has stopped halfway
        large: list[str]  # those of the contents that LFS keeps for the packed objects
        packs: list[str]  # Each rests on the earlier ones and on the remotes.
        size: int  # of the packs
        gap: str  # why some of it is not saved
        retry: float  # the time from which that is tried again

    class CheckpointRecord(TypedDict):
        format: int
        root: str
        files: dict[str, Seen]
        trees: dict[str, Tree]
        statuses: dict[str, Status]
        histories: dict[str, History]
        pointed: dict[str, str]
        gaps: dict[str, str]


FORMAT = 1  # A checkpoint in any other is dropped.
NO_TIME = "there has been no time to save it yet"  # as the cause of a gap
TOO_LARGE = "it is too large (undo_max_mb, undo_store_mb)"  # as the cause of a history's gap


class Checkpoint:
    def __init__(self, root: str) -> None:
        self.root = root
        self.files: dict[str, Seen] = {}
        self.trees: dict[str, Tree] = {}
        self.statuses: dict[str, Status] = {}  # by the repository's root
        self.histories: dict[str, History] = {}  # likewise
        self.pointed: dict[str, str] = {}  # the stamps of LFS files that only look edited
        self.gaps: dict[str, str] = {}  # the paths that are not covered, each with the reason

    def item(self, path: str) -> File | Symlink | None:
        """What brings this file back, if it is saved."""
        seen = self.files.get(path)
        if not seen or seen["version"] == UNSAVED:
            return None
        from safeshell.undo.items import File, Symlink  # lazy

        if seen["version"].startswith(LINK):
            return Symlink(path, seen["version"].removeprefix(LINK))
        return File(path, seen["mode"], seen["version"])

    def covers(self, path: str) -> bool:
        """Whether a file is saved, or else is known to be no only copy."""
        is_saved = path in self.files and self.files[path]["version"] != UNSAVED
        return is_saved or self.gaps.keys().isdisjoint(lineage(path))

    def digests(self) -> set[str]:
        """All that it needs of the store's contents."""
        versions = {seen["version"] for seen in self.files.values()}
        digests = {version for version in versions if version != UNSAVED and not version.startswith(LINK)}
        for history in self.histories.values():
            digests.update(history["packs"], [file["object"] for file in history["files"].values() if "object" in file])
        return digests

    def as_record(self) -> CheckpointRecord:
        return {
            "format": FORMAT,
            "root": self.root,
            "files": self.files,
            "trees": self.trees,
            "statuses": self.statuses,
            "histories": self.histories,
            "pointed": self.pointed,
            "gaps": self.gaps,
        }


def read_checkpoint(path: str) -> Checkpoint | None:
    """None if there is none, or a damaged one."""
    try:
        with open(native(path), "rb") as file:
            return _checkpoint_from(jsontext.loads(file.read().decode()))
    except (FileNotFoundError, KeyError, TypeError, ValueError):
        return None


def _checkpoint_from(record: CheckpointRecord) -> Checkpoint:
    if record["format"] != FORMAT:
        raise ValueError("another format")
    checkpoint = Checkpoint(record["root"])
    checkpoint.files = dict(record["files"])
    checkpoint.trees = dict(record["trees"])
    checkpoint.statuses = dict(record["statuses"])
    checkpoint.histories = dict(record["histories"])
    checkpoint.pointed = dict(record["pointed"])
    checkpoint.gaps = dict(record["gaps"])
    return checkpoint
