"""What a snapshot can hold, and how the store spells it."""

from __future__ import annotations

from safeshell.base.paths import child
from safeshell.undo.versions import FOLDER, GONE, LINK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Literal, TypedDict

    Kind = Literal["file", "link", "dir", "absent", "staged", "ref", "stash"]
    Key = tuple[str, ...]

    class ItemRecord(TypedDict, total=False):
        kind: Kind
        path: str
        mode: int | str  # a file's permissions, or git's spelling of them
        object: str
        target: str
        stamp: list[int]
        root: str
        name: str
        oid: str
        sides: list[str]


SHORT_OID = 8  # characters of a git object's id that people are shown
# Modes in git's trees that stand for no object of the repository's own.
SUBMODULE_MODE = "160000"
DELETION_MODE = "000000"
NOUNS: dict[Kind, str] = {
    "file": "file",
    "link": "link",
    "dir": "folder",
    "staged": "staged file",
    "ref": "ref",
    "stash": "stash",
}


class Stamp:
    """What later shows that a file was never unlinked. The times are in nanoseconds."""

    def __init__(self, inode: int, changed: int, folder_changed: int) -> None:
        self.inode = inode
        self.changed = changed
        self.folder_changed = folder_changed


class Item:
    kind: Kind
    key: Key  # Two items with one key are versions of one thing.
    path = ""  # the file that it is about, which a ref or a stash lacks

    def content(self) -> ItemRecord:
        """The fields by which two versions are alike or differ."""
        raise NotImplementedError

    def as_record(self) -> ItemRecord:
        return self.content()


class OnDisk(Item):
    stamp: Stamp | None = None  # only if the command was sure to unlink it

    def __init__(self, path: str) -> None:
        self.path = path
        self.key = ("path", path)

    @property
    def version(self) -> str:
        """Equal for equal content, whatever the path and the mode."""
        raise NotImplementedError

    def at(self, path: str) -> OnDisk:
        """The same content at another path."""
        return _on_disk(self.content() | {"path": path})

    def content(self) -> ItemRecord:
        return {"kind": self.kind, "path": self.path}

    def as_record(self) -> ItemRecord:
        record = self.content()
        if self.stamp:
            record["stamp"] = [self.stamp.inode, self.stamp.changed, self.stamp.folder_changed]
        return record


class File(OnDisk):
    """`digest` names its bytes in the store."""

    kind = "file"

    def __init__(self, path: str, mode: int, digest: str) -> None:
        super().__init__(path)
        self.mode = mode
        self.digest = digest

    @property
    def version(self) -> str:
        return self.digest

    def content(self) -> ItemRecord:
        return super().content() | {"mode": self.mode, "object": self.digest}


class Symlink(OnDisk):
    kind = "link"

    def __init__(self, path: str, target: str) -> None:
        super().__init__(path)
        self.target = target

    @property
    def version(self) -> str:
        return LINK + self.target

    def content(self) -> ItemRecord:
        return super().content() | {"target": self.target}


class Folder(OnDisk):
    kind = "dir"

    @property
    def version(self) -> str:
        return FOLDER


class Absent(OnDisk):
    """A file that has to go when the checked-out branch moves back. It is never stored."""

    kind = "absent"

    @property
    def version(self) -> str:
        return GONE


class InGit(Item):
    """Something in the repository at `root`, which holds the git object `oid`."""

    def __init__(self, root: str, name: str, oid: str) -> None:
        self.root = root
        self.name = name
        self.oid = oid
        self.key = (self.kind, root, name)

    def content(self) -> ItemRecord:
        return {"kind": self.kind, "root": self.root, "name": self.name, "oid": self.oid}

    def objects(self) -> list[str]:
        """Those that the repository must have for it to go back."""
        return [self.oid]


class Staged(InGit):
    """`name` is its path in the index. In a conflict it has `sides`, each a mode, an object and a stage."""

    kind = "staged"

    def __init__(self, root: str, name: str, mode: str, oid: str, sides: Sequence[str] = ()) -> None:
        super().__init__(root, name, oid)
        self.sides = list(sides)
        self.mode = mode
        self.path = child(root, name)

    def content(self) -> ItemRecord:
        record = super().content() | {"mode": self.mode}
        if self.sides:
            record["sides"] = self.sides
        return record

    def entries(self) -> list[str]:
        """As `git ls-files --stage` spells them."""
        return self.sides or [f"{self.mode} {self.oid} 0"]

    def objects(self) -> list[str]:
        entries = map(str.split, self.entries())
        return [oid for mode, oid, _ in entries if mode not in (SUBMODULE_MODE, DELETION_MODE)]


def staged_from(root: str, name: str, entries: Sequence[str]) -> Staged:
    mode, oid, stage = entries[-1].split()
    return Staged(root, name, mode, oid, sides=entries if stage != "0" else ())


class Ref(InGit):
    """`name` is the full ref, or HEAD when that is detached."""

    kind = "ref"

    @staticmethod
    def name_for(ref: str) -> str:
        """The head of another work tree comes back as a branch."""
        return f"refs/heads/undo-{ref.split('/')[1]}" if ref.startswith("worktrees/") else ref


class Stash(InGit):
    """`name` is its commit, since its number shifts."""

    kind = "stash"


def item_from(record: ItemRecord) -> Item:
    """Raises KeyError, TypeError or ValueError if the record is damaged."""
    return _in_git(record) if "root" in record else _on_disk(record)


def _on_disk(record: ItemRecord) -> OnDisk:
    item: OnDisk
    match record["kind"]:
        case "file":
            item = File(record["path"], int(record["mode"]), record["object"])
        case "link":
            item = Symlink(record["path"], record["target"])
        case "dir":
            item = Folder(record["path"])
        case other:
            raise ValueError(f"unknown kind {other!r}")
    if "stamp" in record:
        item.stamp = Stamp(*record["stamp"])
    return item


def _in_git(record: ItemRecord) -> InGit:
    match record["kind"]:
        case "staged":
            return Staged(record["root"], record["name"], str(record["mode"]), record["oid"], record.get("sides", ()))
        case "ref":
            return Ref(record["root"], record["name"], record["oid"])
        case "stash":
            return Stash(record["root"], record["name"], record["oid"])
        case other:
            raise ValueError(f"unknown kind {other!r}")


def label(item: Item) -> str:
    """The same for all versions of one thing."""
    return " ".join(item.key) if isinstance(item, InGit) else item.path


def summary(items: Sequence[Item]) -> str:
    """As in "2 files, 1 stash"."""
    kinds = [item.kind for item in items]
    parts = []
    for kind, noun in NOUNS.items():
        if count := kinds.count(kind):
            plural = "stashes" if kind == "stash" else noun + "s"
            parts.append(f"{count:,} {noun if count == 1 else plural}")
    return ", ".join(parts) or "nothing"


class GitKey(tuple[str, str, str]):
    """Names something in a repository: a staged file by its path there, a ref in full, or a stash by its commit."""

    def __new__(cls, kind: Kind, root: str, name: str) -> GitKey:
        return super().__new__(cls, (kind, root, name))
