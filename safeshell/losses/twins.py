"""Looks for a file's content in other files and in git. What is not found within bounds counts as nowhere."""

from __future__ import annotations

from safeshell.base.limits import UnanswerableError
from safeshell.base.paths import child, parent, relative
from safeshell.host.digests import blob_id
from safeshell.known.artefacts import IGNORED_OUTPUTS, OUTPUTS, is_generated
from safeshell.known.secrets import is_secret
from safeshell.losses.survivors import Survivors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.host import Kind
    from safeshell.losses.zones import Zones

HASHED_BYTES = 32_000_000  # for one command
HASHED_FILES = 5_000
SEARCHED = 1_000  # entries at the top of the project, among which a twin of any name is looked for
RECENT_COMMITS = 500  # whose files are searched, besides those at the tips
# Whether git has some blobs at all is far quicker to ask than what its refs lead to, but only so often and so many.
QUICK_QUESTIONS = 3
QUICK_BLOBS = 500
LIST_OBJECTS = ("rev-list", "--objects", "--no-object-names", "--ignore-missing", "--missing=allow-any")


class Twins:
    """Serves one command. Each file is hashed and each folder searched once, however often this is asked."""

    def __init__(self, zones: Zones) -> None:
        self._zones = zones
        self._host = zones.host
        self._survivors = Survivors(zones.host, zones.effects)
        self._bytes_left = HASHED_BYTES
        self._ids: dict[tuple[str, str], str | None] = {}  # by path and algorithm
        self._searched: set[str] = set()  # folders
        self._unhashed: dict[int, list[str]] = {}  # the safe files found so far, by size
        self._holders: dict[str, set[str]] = {}  # and those that have been hashed, by id
        self._histories: dict[str, History] = {}  # by root

    def without_any(self, files: list[str]) -> list[str]:
        """Those of the files that have no twin. They don't count as each other's, and an empty one needs none."""
        asked = set(files)
        alone = [file for file in files if self._size(file) != 0 and not self._is_in_a_file(file, asked)]
        by_root: dict[str, list[str]] = {}
        for file in alone:
            by_root.setdefault(self._host.git_root(parent(file)), []).append(file)
        in_git = {file for root, inside in by_root.items() if root for file in self._in_git(root, inside)}
        return [file for file in alone if file not in in_git]

    def _size(self, path: str) -> int | None:
        """None for what isn't a regular file."""
        found = self._host.stat(path)
        return found.st_size if found and self._host.kind(path) == "file" else None

    def _id(self, path: str, algorithm: str = "sha1") -> str | None:
        key = (path, algorithm)
        if key not in self._ids:
            size = self._size(path)
            if size is None or size > self._bytes_left or len(self._ids) >= HASHED_FILES:
                return None
            self._bytes_left -= size
            self._ids[key] = blob_id(path, size, algorithm)
        return self._ids[key]

    # Other files.

    def _is_in_a_file(self, file: str, asked: set[str]) -> bool:
        size = self._size(file)
        if size is None:
            return False
        self._search_near(file)
        if size not in self._unhashed or (content := self._id(file)) is None:
            return False
        others = self._unhashed[size]
        while others and self._holders.get(content, set()) <= asked:
            other = others.pop()
            if held := self._id(other):
                self._holders.setdefault(held, set()).add(other)
        return not self._holders.get(content, set()) <= asked

    def _search_near(self, file: str) -> None:
        """The likely places: the top of the project, the file's own folder, and its place in the other work trees."""
        zones = self._zones
        if zones.project and zones.project not in self._searched:
            self._search_top(zones.project)
        self._search(parent(file))
        if own_root := self._host.git_root(parent(file)):
            for root in zones.other_roots:
                self._search(parent(child(root, relative(file, own_root))))

    def _search_top(self, root: str) -> None:
        folders = [root]
        room = SEARCHED
        for folder in folders:  # The list grows, so the shallowest come first.
            entries = self._search(folder, room)
            room -= len(entries) + 1
            if room <= 0:
                break
            folders += [child(folder, name) for name, kind in sorted(entries.items()) if kind == "dir"]

    def _search(self, folder: str, room: int = HASHED_FILES) -> dict[str, Kind]:
        """Notes the safe files of a folder, and gives its entries. It gives none if it has been here, or needn't be."""
        if folder in self._searched:
            return {}
        self._searched.add(folder)
        try:
            entries = self._host.entries(folder) if self._is_safe_folder(folder) else {}
            for name in sorted(entries)[:room]:
                if entries[name] == "file" and not is_generated(name):
                    self._note(child(folder, name))
        except UnanswerableError:
            return {}  # What can't be seen is nobody's twin.
        return entries

    def _note(self, path: str) -> None:
        found = self._host.stat(path)
        if not found or self._host.kind(path) != "file" or not self._is_kept(path):
            return
        if found.st_nlink == 1 or self._survivors.only_unlinks:
            self._unhashed.setdefault(found.st_size, []).append(path)

    def _is_safe_folder(self, folder: str) -> bool:
        """Whether a folder stays, and isn't one that people or tools clear without a thought."""
        names = relative(folder, self._zones.root_of(folder) or self._zones.home).lower().split("/")
        if any(name == ".git" or name in OUTPUTS or is_generated(name) for name in names):
            return False
        is_real = self._host.kind(folder) == "dir" and self._host.real(folder) == folder
        return is_real and names[0] not in IGNORED_OUTPUTS and self._is_kept(folder)

    def _is_kept(self, path: str) -> bool:
        return self._survivors.has_file(path) and not self._zones.is_disposable(path)

    # Git.

    def _in_git(self, root: str, files: list[str]) -> list[str]:
        try:
            if root not in self._histories:
                self._histories[root] = History(self._zones, self._survivors, root)
            history = self._histories[root]
            ids = {file: found for file in files if (found := self._id(file, history.algorithm))}
            held = history.holding(set(ids.values()), has_secrets=any(map(is_secret, ids)))
        except UnanswerableError:
            return []  # So they count as only copies.
        return [file for file, found in ids.items() if found in held]


class History:
    """The blobs that a repository's surviving refs lead to, listed only as far as is needed."""

    def __init__(self, zones: Zones, survivors: Survivors, root: str) -> None:
        self._git = zones.host.git(root)
        self._survivors = survivors
        self.algorithm = "sha256" if self._git.config.get("extensions.objectformat") == "sha256" else "sha1"
        self._quick_questions = QUICK_QUESTIONS
        self._searches: list[list[str]] | None = None  # those still to be made, the widest first
        self._reachable: set[str] = set()

    def holding(self, blobs: set[str], has_secrets: bool) -> set[str]:
        """Those of the blobs that are reachable. A secret's id stays off git's command line, which others can see."""
        if self._quick_questions and not has_secrets and 0 < len(blobs) <= QUICK_BLOBS:
            self._quick_questions -= 1
            blobs = blobs & self._objects(sorted(blobs))
        if blobs and self._searches is None:
            tips = self._survivors.tips(self._git.root)
            self._searches = [[f"--max-count={RECENT_COMMITS}", *tips.at_hand, *tips.shared]]
            self._searches.append(["--no-walk", *tips.at_hand])
        while self._searches and not blobs <= self._reachable:
            self._reachable |= self._objects(self._searches.pop())
        return blobs & self._reachable

    def _objects(self, starts: list[str]) -> set[str]:
        return set((self._git.ask(*LIST_OBJECTS, *starts, "--") or "").split())
