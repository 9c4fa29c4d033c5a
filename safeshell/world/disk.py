"""The files as they would be partway through a command: the host's, with the command's own changes laid over them.

Changes go into one journal and each gets a bit. A point in the command is two masks: the changes that have surely
happened on the way to it, and those that possibly have. So branches cost nothing to fork, and join with `&` and `|`.

Where the host can't answer, the disk still does, so that a command that only reads passes. Content and names become
holes, and a path in a closed folder may be anything. The policy then asks the host itself, if the answer matters.
Only a fault of the system on the way to a path is raised, since any name there may be a link to anywhere.
"""

from __future__ import annotations

from safeshell.base.holes import NAME, SECRET, UNREAD, fill, is_known, pieces, unknown
from safeshell.base.paths import AWAY, VOLUME, WSL_DRIVES, basename, child, drive_of, lineage, normal, within
from safeshell.host import FileError, ForbiddenError
from safeshell.host.locations import is_guarded_name
from safeshell.host.settings_files import is_secret_on, is_unsearchable_config, settings_text
from safeshell.known.secrets import is_config_file, is_env_file, is_secret, is_settings_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from safeshell.host import Host, Kind
    from safeshell.world.effects import OnRepository, Place
    from safeshell.world.hidden import Hidden
    from safeshell.world.repository import State

MAX_LINKS = 40  # as Linux
KEPT_CHARACTERS = 20_000_000  # of the files that have been read, after which those are forgotten
LONG_PATH = 256  # characters
SETTINGS_COST = 20  # in the TEXT budget, of a character that is searched for secrets
FEW_CHANGES = 16  # of a path, which are quicker to go through than to search
RECENT_CHANGES = 4  # of a path, among which a change that another branch made alike is looked for


class Entry:
    """A version of a path. A file holds what the host has at `origin`, then `text`; a link points at `text`."""

    __slots__ = ("kind", "origin", "text", "edited")

    def __init__(self, kind: Kind, origin: str = "", text: str = "", edited: bool = False) -> None:
        self.kind = kind
        self.origin = origin
        self.text = text
        self.edited = edited  # `text` is the whole content, made from what `origin` holds


MISSING = Entry("")  # Nothing is at the path. A change that puts this there is a delete.


def hole_for(error: FileError) -> str:
    """What stands for the content of a file that can't be read."""
    return unknown(f"{basename(error.path)}, which {error.why}")


class Change:
    """Puts `entry` at `path`; or, without one, whatever `before` had at `source`."""

    bit = 0

    def __init__(self, path: str, entry: Entry | None, before: Disk, source: str = "") -> None:
        self.path = path
        self.entry = entry
        self.before = before
        self.source = source
        self._brought: dict[str, list[Entry]] = {}

    def source_of(self, path: str) -> str:
        """Where something at or below this change's path has come from."""
        return self.source + path[len(self.path) :]

    def brings(self, path: str) -> list[Entry]:
        """What it may put at or below its path. It is remembered, as a chain of moves leads here in many ways."""
        if self.entry:
            return [self.entry] if self.path == path or self.entry is MISSING else []
        if path not in self._brought:
            versions = dict.fromkeys(self.before.versions(self.source_of(path)))
            self._brought[path] = [entry for entry in versions if entry.kind]
        return self._brought[path]

    def is_like(self, other: Change) -> bool:
        mine, theirs = self.entry, other.entry
        if mine is None or theirs is None:
            return False
        same_content = mine.origin == theirs.origin and mine.text == theirs.text and mine.edited == theirs.edited
        return mine.kind == theirs.kind and same_content


class Journal:
    """Every change that any branch of the command makes."""

    def __init__(self) -> None:
        self.count = 0
        self.directories = 0  # the bits of the changes that make one
        self.changes: dict[str, list[Change]] = {}  # by path
        self.children: dict[str, dict[str, None]] = {}  # in each directory, the names that lead to a change
        self.copies: dict[str, list[Change]] = {}  # by source
        self.events: list[tuple[int, OnRepository]] = []  # what git did, for `repository` to replay
        self.replays: dict[tuple[str, str], State] = {}  # how far that has come, by work tree and repository
        self.retimed: set[str] = set()  # the paths that `touch` was given
        self.settings: dict[str, str] = {}  # what `git config` set
        self.texts: dict[tuple[str, str], str] = {}  # what has been read, by an entry's origin and text
        self.kept = 0  # the characters of those
        self.tree_taints: dict[tuple[str, int, int], str] = {}  # by a tree's path, and the masks that bear on it
        self.unread: dict[str, FileError] = {}  # the host's files that couldn't be read
        self.reads_settings = False  # whether settings files are judged by content, and not by name
        self.settings_texts: dict[str, str | None] = {}  # by path, with holes; None if the name has to do
        # Picks one of a file's possible versions, and has the command followed again for each of the others.
        self.choose: Callable[[tuple[Entry, ...]], Entry] | None = None
        self._hidden: Hidden | None = None

    @property
    def hidden(self) -> Hidden:
        """The values behind the holes of settings files."""
        if self._hidden is None:
            from safeshell.world.hidden import Hidden  # lazy

            self._hidden = Hidden()
        return self._hidden

    def hidden_in(self, text: str) -> str:
        """The holes of the text whose values we know."""
        return "".join(self._hidden.holes_in(text)) if self._hidden else ""

    def hides_in(self, text: str) -> bool:
        return bool(self.hidden_in(text))

    def is_exact(self, text: str) -> bool:
        """Whether we know all of the text, counting the secrets whose values we have."""
        return is_known(self._hidden.real(text) if self._hidden else text)

    def through(self, tool: Callable[[str], str | None], text: str) -> str | None:
        """What a text tool makes of a text, also where it reaches into a secret. None if it can't tell."""
        return self._hidden.through(tool, text) if self._hidden else tool(text)

    def next_bit(self) -> int:
        self.count += 1
        return 1 << self.count

    def add_event(self, event: OnRepository) -> int:
        bit = self.next_bit()
        self.events.append((bit, event))
        return bit

    def add(self, change: Change) -> int:
        """Gives the change's bit."""
        for other in self.changes.get(change.path, [])[-RECENT_CHANGES:]:
            # Bits grow with time, so a bit above the whole mask was made after all that leads here: on another branch.
            is_on_another_branch = other.bit > change.before.possibly
            if is_on_another_branch and other.is_like(change):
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
        self.host = host
        self.journal = journal
        self.surely = surely
        self.possibly = possibly
        self.place = place

    def resolve(self, word: str, cwd: str, follow: bool = True, windows: bool = False) -> str:
        """Walks a path as the kernel would. A word that starts with a hole may be anywhere, so it stays as it is.

        `windows` says that a Windows program has the word, which under WSL spells paths otherwise than bash does.
        """
        is_git_bashs_file = not (follow or windows) and word == "nul"  # It makes one for `2>nul`, and can delete it.
        windows = windows or (self.host.windows and not self.place)
        if windows and not is_git_bashs_file:
            word = self.from_windows(word, cwd)
        path = word if word[:1] == "/" or not is_known(fill(word[:1], "", NAME)) else f"{cwd}/{word}"
        if path[0] != "/" or path.startswith(("/dev/fd/", "/dev/std")):
            return path
        if path.startswith("/proc/") and path.split("/")[3:4] == ["cwd"]:  # The shell's own, not ours.
            path = cwd + path.partition("/cwd")[2]
        if self.place:
            path = self._locate(self.place, normal(path))
        ignores_case = windows or bool(drive_of(path, self.host.drives))
        pending = path.split("/")[::-1]  # The next name is last.
        here = ""
        links = 0
        while pending:
            name = pending.pop()
            if name == "..":
                here = here.rpartition("/")[0]
            elif name and name != ".":
                if ignores_case or (self.host.bsd and self.host.may_exist(f"{here}/{name}")):
                    name = self._spelling(here or "/", name)
                there = f"{here}/{name}"
                if (follow or pending) and self.kind(there) == "link" and links < MAX_LINKS:
                    target = self.link_target(self.entry(there))
                    pending += target.split("/")[::-1]
                    links += 1
                    if target[0] == "/":
                        here = ""
                else:
                    here = there
        return here or "/"

    def respelled(self, word: str, cwd: str) -> str:
        """A word that Unix's rules can be applied to. Only on native Windows is that another than the word itself."""
        return self.from_windows(word, cwd) if self.host.windows and not self.place else word

    def from_windows(self, word: str, cwd: str) -> str:
        """A word in any of Windows' spellings as an absolute path in ours, with no link followed."""
        from safeshell.base.windows_paths import inside, unmounted  # lazy

        host = self.host
        if self.place:  # WSL, or another machine
            return inside(word, cwd, WSL_DRIVES)
        if host.windows and word.startswith("/"):
            temp = inside(host.environ.get("TEMP") or "AppData/Local/Temp", host.home, host.drives)
            word = unmounted(word, cwd, host.drives, temp)
        return inside(word, cwd, host.drives)

    def to_windows(self, path: str) -> str:
        """An absolute path of ours as a Windows program would show it."""
        from safeshell.base.windows_paths import outside  # lazy

        return outside(path, self.host.drives, self.host.environ.get("WSL_DISTRO_NAME", "Linux"))

    def link_target(self, link: Entry) -> str:
        try:
            return link.text or self.host.link_target(link.origin)
        except ForbiddenError as error:
            return "/" + hole_for(error)

    def _spelling(self, directory: str, name: str) -> str:
        """On a disk that ignores letter case, the name as it is stored."""
        try:
            stored = self.host.entries(directory)
        except ForbiddenError:
            return name
        made = self.journal.children.get(directory, ())
        if name in stored or name in made:
            return name
        if "~" in name and self.host.windows and self.host.kind(child(directory, name)) in ("file", "dir"):
            return basename(self.host.real(child(directory, name)))  # It may be a short name, such as PROGRA~1.
        lower = name.lower()
        if self.host.windows and name != lower and is_guarded_name(lower):
            name = lower  # A new `.Claude` is the `.claude` that the client will read.
        return next((other for other in (*stored, *made) if other.lower() == lower), name)

    @staticmethod
    def _locate(place: Place, path: str) -> str:
        """Where a path of another place is in our tree: under a mount, or else below AWAY."""
        for mount in sorted(place.mounts, key=len, reverse=True):
            if within(path, normal(mount)):
                return (place.mounts[mount] or VOLUME + normal(mount)) + "/" + path[len(normal(mount)) :]
        # A program may hand back a path that was resolved already.
        return path if any(top and within(path, top) for top in (AWAY, VOLUME, *place.mounts.values())) else AWAY + path

    def changes_at(self, path: str) -> Iterator[Change]:
        """The changes that may bear on a path, latest first."""
        changes = self.journal.changes
        if len(path) > LONG_PATH:  # Each folder on the way is looked up.
            self.host.budget.spend("LOOKUPS", path.count("/"))
        lists = [self._so_far(changes[above]) for above in lineage(path) if above in changes]
        if len(lists) == 1:
            ordered = lists[0]
        else:
            ordered = sorted([change for one in lists for change in one], key=lambda change: change.bit)
        passed = 0
        for change in reversed(ordered):
            passed += 1
            if change.bit & self.possibly:
                self.host.budget.spend("LOOKUPS", passed)
                passed = 0
                yield change
        self.host.budget.spend("LOOKUPS", passed)

    def _so_far(self, changes: list[Change]) -> list[Change]:
        """Without those that come after this point. The policy looks back from the command's end."""
        if len(changes) <= FEW_CHANGES or changes[-1].bit <= self.possibly:
            return changes
        from bisect import bisect_right  # lazy

        return changes[: bisect_right(changes, self.possibly, key=lambda change: change.bit)]

    def versions(self, path: str) -> list[Entry]:
        """What may be at a path, latest first."""
        return list(self._versions(path))

    def _versions(self, path: str) -> Iterator[Entry]:
        for change in self.changes_at(path) if self.possibly else ():
            here = change.brings(path)
            yield from here
            if here and change.bit & self.surely:
                return
        try:
            kind = self.host.kind(path)
        except ForbiddenError:  # A file comes first, as that is what a command could destroy.
            yield from (Entry("file", path), Entry("dir", path), MISSING)
        else:
            yield Entry(kind, path) if kind else MISSING

    def entry(self, path: str) -> Entry:
        """The latest version that exists."""
        for entry in self._versions(path):
            if entry.kind:
                return entry
        return MISSING

    def kind(self, path: str) -> Kind:
        """Of the latest version that exists. In a closed folder, the worst case: a file."""
        try:
            return self.entry(path).kind if self.possibly else self.host.kind(path)
        except ForbiddenError:
            return self.entry(path).kind

    def seen_kind(self, path: str) -> Kind:
        """As `kind`, but raises where that would only be the worst case. A path with a hole is unknown as it is."""
        entry = self.entry(path)
        if entry.origin and is_known(path):
            self.host.kind(entry.origin)
        return entry.kind

    def may_be(self, path: str, kind: Kind) -> bool:
        return any(entry.kind == kind for entry in self.versions(path))

    def is_made(self, path: str) -> bool:
        """Whether the command itself made this path or a directory above it, or has already deleted it."""
        return any(change.entry is MISSING or not self.host.may_exist(change.path) for change in self.changes_at(path))

    def filling(self, path: str) -> str:
        """What a file here would hold if it came with an unpacked archive, a clone or the like; else ""."""
        entries = (change.entry for change in self.changes_at(path))
        return next((entry.text for entry in entries if entry and entry.kind == "dir" and entry.text), "")

    def entries(self, path: str) -> dict[str, Kind]:
        """The names in a directory, with their kinds. Where it can't be listed, one hole stands for them."""
        changes = [change for change in self.changes_at(path) if change.entry is None or change.entry is MISSING]
        listing = self._stored_entries(path)
        touched = dict(self.journal.children.get(path, ()))
        if not changes and not touched:
            return listing
        for change in changes:
            copied = change.before.entries(change.source_of(path)) if change.source else {}
            touched.update(dict.fromkeys([*copied, *listing]))
        listing = listing | {name: self.kind(child(path, name)) for name in touched}
        return {name: kind for name, kind in listing.items() if kind}

    def _stored_entries(self, path: str) -> dict[str, Kind]:
        try:
            return self.host.entries(path)
        except FileError as error:
            return {unknown(f"what is in {basename(path)}, which {error.why}"): "file"}

    def is_unlisted(self, directory: str, name: str) -> bool:
        """Whether a name that `entries` gave stands for all that we couldn't list, and not for one new file."""
        return not is_known(name) and name not in self.journal.children.get(directory, ())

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
        """With `skim`, only a settings file is opened: what else the host holds is a hole."""
        entry = self.entry(path)
        if not entry.kind:
            return self._secret(path) or (self.filling(path) if is_known(path) else UNREAD) or None
        if entry.kind == "file" and self.journal.choose and self.surely != self.possibly and not skim:
            files = {(one.origin, one.text, one.edited): one for one in self._versions(path) if one.kind == "file"}
            entry = self.journal.choose(tuple(files.values()))
        return None if entry.kind == "dir" else self.text_of(entry, skim)

    def text_of(self, entry: Entry, skim: bool = False) -> str:
        if entry.edited or entry.origin in ("", "/dev/null"):
            return entry.text
        if (settings := self._settings(entry.origin)) is not None:
            return settings + entry.text
        if (secret := self._secret(entry.origin)) or skim:
            return (secret or UNREAD) + entry.text
        journal = self.journal
        key = (entry.origin, entry.text)
        if key not in journal.texts:  # Each step of a script holds on to its text, so they had better share one.
            if journal.kept > KEPT_CHARACTERS:
                journal.texts.clear()
                journal.kept = 0
            journal.texts[key] = self._stored_text(entry.origin) + entry.text
            journal.kept += len(journal.texts[key])
        return journal.texts[key]

    def _stored_text(self, path: str) -> str:
        try:
            text = self.host.read(path)
        except FileError as error:
            self.journal.unread[path] = error
            return hole_for(error)
        return UNREAD if text is None else text

    def unread_in(self, text: str) -> list[FileError]:
        """The failures to read the files whose content would have been part of this text."""
        holes = {piece for _, piece in pieces(text)} if self.journal.unread else set()
        return [error for error in self.journal.unread.values() if hole_for(error) in holes]

    def _settings(self, path: str) -> str | None:
        """A settings file's text with a hole for each secret. None for another file, or if it can't be read."""
        journal = self.journal
        if path not in journal.settings_texts:
            home = self.host.home
            if not (is_settings_file(path, home) if journal.reads_settings else is_config_file(path, home)):
                return None
            try:
                text = settings_text(self.host, path)
            except FileError:
                text = None
            self.host.budget.spend("TEXT", SETTINGS_COST * len(text or ""))
            journal.settings_texts[path] = text and journal.hidden.hide(path, text, self.host)
        return journal.settings_texts[path]

    def _secret(self, path: str) -> str:
        """What stands for a secret file's content, or "" for any other file."""
        is_unsearched = path in self.journal.settings_texts and is_unsearchable_config(self.host, path)
        if not is_unsearched and not is_secret_on(self.host, path):
            return ""
        name = path.rpartition("/")[2]
        hole = unknown(name, SECRET)
        return f"{unknown('name', NAME)}={hole}\n" if is_env_file(name) else hole + "\n"

    def taints(self, path: str) -> str:
        """The holes to follow from a file or a tree."""
        from safeshell.world.contents import taints_below  # lazy

        return taints_below(self, path)

    def origins(self, path: str) -> list[str]:
        """The host's files and trees that may now be at or below `path`."""
        if not self.journal.copies:
            return list({entry.origin: None for entry in self.versions(path) if entry.origin})
        from safeshell.world.contents import origins_below  # lazy

        return origins_below(self, path)

    def loses(self, origin: str, path: str) -> bool:
        """Whether destroying `path` takes the last copy of the host's file `origin`."""
        if not self.possibly:
            return True
        from safeshell.world.contents import holds_last_copy  # lazy

        return holds_last_copy(self, origin, path)
