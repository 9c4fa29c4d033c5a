"""The files as they would be partway through a command: the host's, with the command's own changes laid over them.

Changes go into one journal and each gets a bit. A point in the command is two masks: the changes that have surely
happened on the way to it, and those that possibly have. So branches cost nothing to fork, and join with `&` and `|`.
"""

from __future__ import annotations

from safeshell.base import limits
from safeshell.base.holes import NAME, SECRET, UNREAD, fill, is_known, taints, unknown
from safeshell.base.paths import AWAY, VOLUME, child, lineage, normal, within
from safeshell.known.artefacts import CACHES
from safeshell.known.secrets import is_env_file, is_secret, is_secret_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from safeshell.host import Host, Kind
    from safeshell.world.effects import OnRepository, Place

MAX_LINKS = 40  # as Linux
MAX_SEARCH = 5_000  # entries of a tree that are searched for secrets


class Entry:
    """A version of a path. A file holds what the host has at `origin`, then `text`; a link points at `text`."""

    __slots__ = ("kind", "origin", "text", "edited")

    def __init__(self, kind: Kind, origin: str = "", text: str = "", edited: bool = False) -> None:
        self.kind, self.origin, self.text = kind, origin, text
        self.edited = edited  # `text` is the whole content, made from what `origin` holds


MISSING = Entry("")


class Change:
    """Puts `entry` at `path`; or, without one, whatever `before` had at `source`."""

    bit = 0

    def __init__(self, path: str, entry: Entry | None, before: Disk, source: str = "") -> None:
        self.path, self.entry, self.before, self.source = path, entry, before, source

    def source_of(self, path: str) -> str:
        """Where something at or below this change's path has come from."""
        return self.source + path[len(self.path) :]

    def is_like(self, other: Change) -> bool:
        a, b = self.entry, other.entry
        return bool(a and b and (a.kind, a.origin, a.text, a.edited) == (b.kind, b.origin, b.text, b.edited))


class Journal:
    def __init__(self) -> None:
        self.count = 0
        self.directories = 0  # the bits of the changes that make one
        self.changes: dict[str, list[Change]] = {}
        self.children: dict[str, dict[str, None]] = {}
        self.copies: dict[str, list[Change]] = {}  # by source
        self.events: list[tuple[int, OnRepository]] = []  # what git did, for `repository` to replay
        self.settings: dict[str, str] = {}  # what `git config` set

    def next_bit(self) -> int:
        self.count += 1
        return 1 << self.count

    def add(self, change: Change) -> int:
        for other in self.changes.get(change.path, [])[-4:]:
            if other.bit > change.before.possibly and other.is_like(change):
                return other.bit  # Two branches do the same, so after them it has surely been done.
        change.bit = self.next_bit()
        if change.entry and change.entry.kind == "dir":
            self.directories |= change.bit
        self.changes.setdefault(change.path, []).append(change)
        for path in lineage(change.path):
            directory, _, name = path.rpartition("/")
            self.children.setdefault(directory or "/", {})[name] = None
        if change.source:
            self.copies.setdefault(change.source, []).append(change)
        return change.bit


class Disk:
    """Paths given to all but `resolve` and `content` must have been resolved."""

    __slots__ = ("host", "journal", "surely", "possibly", "place")

    def __init__(self, host: Host, journal: Journal, surely: int, possibly: int, place: Place | None = None) -> None:
        self.host, self.journal, self.surely, self.possibly, self.place = host, journal, surely, possibly, place

    def resolve(self, word: str, cwd: str, follow: bool = True) -> str:
        """Walks a path as the kernel would. A word that starts with a hole may be anywhere, so it stays as it is."""
        path = word if word[:1] == "/" or not is_known(fill(word[:1], "", NAME)) else f"{cwd}/{word}"
        if path[0] != "/" or path.startswith(("/dev/fd/", "/dev/std")):
            return path
        if path.startswith("/proc/") and path.split("/")[3:4] == ["cwd"]:  # The shell's own, not ours.
            path = cwd + path.partition("/cwd")[2]
        if self.place:
            path = self._locate(self.place, normal(path))
        pending, here, links = path.split("/")[::-1], "", 0
        while pending:
            name = pending.pop()
            if name == "..":
                here = here.rpartition("/")[0]
            elif name and name != ".":
                there = f"{here}/{self._spelling(here, name) if self.host.bsd else name}"
                if (follow or pending) and self.kind(there) == "link" and links < MAX_LINKS:
                    entry = self.entry(there)
                    target = entry.text or self.host.link_target(entry.origin)
                    pending += target.split("/")[::-1]
                    here, links = "" if target[0] == "/" else here, links + 1
                else:
                    here = there
        return here or "/"

    def _spelling(self, directory: str, name: str) -> str:
        """On a disk that ignores letter case, the name as it is stored."""
        stored = self.host.entries(directory or "/") if self.host.kind(f"{directory}/{name}") else {}
        return name if name in stored else next((other for other in stored if other.lower() == name.lower()), name)

    @staticmethod
    def _locate(place: Place, path: str) -> str:
        for mount in sorted(place.mounts, key=len, reverse=True):
            if within(path, normal(mount)):
                return (place.mounts[mount] or VOLUME + normal(mount)) + "/" + path[len(normal(mount)) :]
        # A program may hand back a path that was resolved already.
        return path if any(top and within(path, top) for top in (AWAY, VOLUME, *place.mounts.values())) else AWAY + path

    def _changes(self, path: str) -> Iterator[Change]:
        """The changes that may bear on a path, latest first."""
        changes = self.journal.changes
        lists = [changes[above] for above in lineage(path) if above in changes]
        ordered = lists[0] if len(lists) == 1 else sorted([c for one in lists for c in one], key=lambda c: c.bit)
        for change in reversed(ordered):
            self.host.budget.spend("LOOKUPS")
            if change.bit & self.possibly:
                yield change

    def versions(self, path: str) -> list[Entry]:
        """What may be at a path, latest first."""
        found: list[Entry] = []
        for change in self._changes(path) if self.possibly else ():
            if change.entry is None:
                here = change.before.versions(change.source_of(path))
                here = [entry for entry in here if entry.kind]
            else:
                here = [change.entry] if change.path == path or change.entry is MISSING else []
            found += here
            if here and change.bit & self.surely:
                return found
        kind = self.host.kind(path)
        return [*found, Entry(kind, path) if kind else MISSING]

    def entry(self, path: str) -> Entry:
        return next((entry for entry in self.versions(path) if entry.kind), MISSING)

    def kind(self, path: str) -> Kind:
        return self.entry(path).kind if self.possibly else self.host.kind(path)

    def is_made(self, path: str) -> bool:
        """Whether the command itself made this path or a directory above it, or has already deleted it."""
        return any(change.entry is MISSING or not self.host.kind(change.path) for change in self._changes(path))

    def filling(self, path: str) -> str:
        """What a file here would hold if it came with an unpacked archive, a clone or the like; else ""."""
        entries = (change.entry for change in self._changes(path))
        return next((entry.text for entry in entries if entry and entry.kind == "dir" and entry.text), "")

    def entries(self, path: str) -> dict[str, Kind]:
        """The names in a directory, with their kinds."""
        changes = [change for change in self._changes(path) if change.entry is None or change.entry is MISSING]
        listing = self.host.entries(path)
        touched = dict(self.journal.children.get(path, ()))
        if not changes and not touched:
            return listing
        for change in changes:
            copied = change.before.entries(change.source_of(path)) if change.source else {}
            touched.update(dict.fromkeys([*copied, *listing]))
        listing = listing | {name: self.kind(child(path, name)) for name in touched}
        return {name: kind for name, kind in listing.items() if kind}

    def walk(self, path: str, skip: frozenset[str] = frozenset()) -> Iterator[tuple[str, Kind]]:
        """Every path below a directory, with its kind. Links, and directories named in `skip`, aren't entered."""
        pending = [path]
        while pending:
            directory = pending.pop()
            for name, kind in self.entries(directory).items():
                yield child(directory, name), kind
                if kind == "dir" and name not in skip:
                    pending.append(child(directory, name))

    def glob(self, pattern: str, cwd: str) -> list[str]:
        """The words that a shell pattern matches."""
        from safeshell.world.globs import glob  # lazy

        return glob(self, pattern, cwd)

    def content(self, word: str, cwd: str, skim: bool = False) -> str | None:
        """The text of the file that a word names, or None. A link with a secret's name leads to a secret."""
        path = self.resolve(word, cwd, follow=False)
        if self.kind(path) == "link" and not is_secret(path):
            path = self.resolve(word, cwd)
        return self.read(path, skim)

    def read(self, path: str, skim: bool = False) -> str | None:
        """With `skim`, no file is opened: what the host holds is a hole."""
        entry = self.entry(path)
        if not entry.kind:
            return self._secret(path) or (self.filling(path) if is_known(path) else UNREAD) or None
        return None if entry.kind == "dir" else self.text_of(entry, skim)

    def text_of(self, entry: Entry, skim: bool = False) -> str:
        if entry.edited or entry.origin in ("", "/dev/null"):
            return entry.text
        text = self._secret(entry.origin) or (None if skim else self.host.read(entry.origin))
        return (UNREAD if text is None or len(text) > limits.SIZE else text) + entry.text

    def _secret(self, path: str) -> str:
        """What stands for a secret file's content, or "" for any other file."""
        if not is_secret(path, self.host.home):
            return ""
        name = path.rpartition("/")[2]
        hole = unknown(name, SECRET)
        return f"{unknown('name', NAME)}={hole}\n" if is_env_file(name) else hole + "\n"

    def taints(self, path: str) -> str:
        """The holes to follow from a file or a tree."""
        if is_secret_folder(path):
            return unknown(path.rpartition("/")[2], SECRET)
        paths = [path]
        if self.kind(path) == "dir":
            tree = zip(self.walk(path, CACHES | {".git"}), range(MAX_SEARCH), strict=False)
            paths = [found for (found, kind), _ in tree if kind == "file"]
        return taints("".join([taints(self.read(found, skim=True) or "") for found in paths]))

    def origins(self, path: str) -> list[str]:
        """The host's files and trees that may now be at or below `path`."""
        found = [entry.origin for entry in self.versions(path) if entry.origin]
        pending = [path]
        while pending:
            directory = pending.pop()
            for name in self.journal.children.get(directory, ()):
                pending.append(below := child(directory, name))
                if any(change.source for change in self.journal.changes.get(below, ())):
                    found += [entry.origin for entry in self.versions(below) if entry.origin]
        for change in self._changes(path):  # A tree that was moved here may have had others moved into it.
            if change.source:
                found += change.before.origins(change.source_of(path))
        return list(dict.fromkeys(found))

    def loses(self, origin: str, path: str) -> bool:
        """Whether destroying `path` takes the last copy of the host's file `origin`."""
        if not self.possibly:
            return True
        holders = self._holders(origin)
        held = {holder: [entry.origin == origin for entry in self.versions(holder)] for holder in holders}
        surely_elsewhere = any(all(versions) for holder, versions in held.items() if not within(holder, path))
        possibly_here = any(any(versions) for holder, versions in held.items() if within(holder, path))
        return possibly_here and not surely_elsewhere

    def _holders(self, origin: str) -> dict[str, int]:
        """Each path that a file may have been copied or moved to, with the bit of the change that put it there."""
        holders = {origin: 0}
        pending = [origin]
        while pending:
            holder = pending.pop()
            for change in (c for above in lineage(holder) for c in self.journal.copies.get(above, ())):
                copy = change.path + holder[len(change.source) :]
                if change.bit & self.possibly and change.bit > holders[holder] and copy not in holders:
                    holders[copy] = change.bit
                    pending.append(copy)
        return holders
