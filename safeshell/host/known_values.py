"""The secret values of the project and the environment, for finding them in other texts.

Every call is checked against them, and reading a settings file takes patterns that are slow to load. So the hook
notes where in each file the secrets stand. It never stores a value, nor anything made from one.
"""

from __future__ import annotations

from safeshell import __version__
from safeshell.base.limits import UnanswerableError
from safeshell.host import ForbiddenError, Host, state_files
from safeshell.host.settings_files import committed_defaults, project_settings_files, settings_text
from safeshell.known.redact import MASK
from safeshell.known.secrets import SHORTEST_KNOWN, is_secret_variable, label_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    class Note(TypedDict):
        stamp: str  # changes whenever the file does
        places: list[tuple[str, int, int]]  # of each secret: its setting's name, its start and its end


FOLDER = "settings"  # in the state directory, with a file for each project
MOST_VALUES = 1_000
TELLING_START = 16  # characters of a value that count as all of it, in a text that may have been cut short
SHORT_COMMAND = 80  # characters
SHORTEST_TOKEN = 32  # characters, of one that stands in a URL in the user's place
STAND_INS = ("x-oauth-basic",)  # for the password, beside such a token
URL_SIGNS = str.maketrans(":@/?&=;#", " " * 8)


class KnownValues:
    """Short and ordinary values are left out, as they turn up by chance. So are the files that can't be read."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self._files = Host(host.cwd, host.environ, host.workspace)  # one with a whole budget
        self._in_files: dict[str, list[str]] = {}
        self._variables: dict[str, str] = {}
        self._failures: list[UnanswerableError] = []
        self._clues: list[str] | None = None
        self._sources: dict[str, list[str]] | None = None

    def __bool__(self) -> bool:
        """Whether there may be any."""
        return bool(self._read())

    def require_all(self) -> None:
        """Raises UnanswerableError after a fault of the system. A closed folder or a named pipe is none."""
        self._read()
        for error in self._failures:
            if isinstance(error.__cause__, OSError) and not isinstance(error, ForbiddenError):
                raise error

    def may_be_in(self, text: str) -> bool:
        """A quick test. For a command of only short, unquoted words, nothing is even read."""
        if len(text) <= SHORT_COMMAND and all(
            len(word) < SHORTEST_KNOWN and word[0] not in "'\"" for word in text.split()
        ):
            return False
        return any(clue in text for clue in self._read())

    def _read(self) -> list[str]:
        """Reads the files and the variables, once. Gives pieces of which a text with any value has one."""
        if self._clues is None:
            self._in_files = self._read_remotes() | self._read_files()
            variables = self.host.environ.items()
            self._variables = {name: value for name, value in variables if is_secret_variable(name)}
            pieces = list(self._in_files)
            for value in self._variables.values():
                pieces += value.translate(URL_SIGNS).split() if "://" in value else []
                pieces += [line.strip() for line in value.splitlines()]
            self._clues = [piece[:TELLING_START] for piece in pieces if len(piece) >= SHORTEST_KNOWN]
        return self._clues

    @property
    def sources(self) -> dict[str, list[str]]:
        """The values, longest first, each with where it is from: `API_KEY in .env`, or `$API_KEY`."""
        if self._sources is None:
            self._read()
            found = {value: list(sources) for value, sources in self._in_files.items()}
            for name, value in self._variables.items():
                from safeshell.known.settings_text import recognisable_in_variable  # lazy

                for part in recognisable_in_variable(name, value):
                    found.setdefault(part, []).append(f"${name}")
            self._sources = {value: found[value] for value in sorted(found, key=len, reverse=True)}
        return self._sources

    def found_in(self, text: str) -> dict[str, str]:
        """Those that the text holds, each with its first source."""
        if not any(clue in text for clue in self._read()):
            return {}
        return {value: sources[0] for value, sources in self.sources.items() if value in text}

    def removed_from(self, text: str) -> str:
        """A text that is to be stored or told, without them, even where it has only a value's start."""
        for value in self.sources if self.may_be_in(text) else ():
            start = value[:TELLING_START]
            first, *others = text.replace(value, MASK).split(start)
            text = MASK.join([first, *[_without_start(other, value.removeprefix(start)) for other in others]])
        return text

    def _read_files(self) -> dict[str, list[str]]:
        try:
            paths = project_settings_files(self._files, self._failures)
        except UnanswerableError as error:
            self._failures.append(error)
            return {}
        earlier = self._load_notes() if paths else {}
        notes: dict[str, Note] = {}
        found: dict[str, list[str]] = {}
        for path in paths:
            try:
                stamp = self._stamp(path)
                text = settings_text(self._files, path) or ""
            except UnanswerableError as error:
                self._failures.append(error)
                continue
            is_noted = path in earlier and earlier[path]["stamp"] == stamp
            notes[path] = earlier[path] if is_noted else _note(self._files, path, text, stamp)
            for name, start, end in notes[path]["places"]:
                if len(found) < MOST_VALUES and end <= len(text):
                    found.setdefault(text[start:end], []).append(label_of(name, path))
        if self.host.session and any(note is not earlier.get(path) for path, note in notes.items()):
            self._save_notes(notes)
        return found

    def _read_remotes(self) -> dict[str, list[str]]:
        """The passwords and tokens in the URLs of git's remotes, which `git remote -v` shows."""
        try:
            settings = self._files.read(_git_settings(self._files)) if self._files.project else ""
        except UnanswerableError:
            return {}  # Then git can't show them either.
        found = {}
        for after_scheme in (settings or "").split("://")[1:]:
            login, _, _ = after_scheme.partition("/")[0].partition("\n")[0].rpartition("@")
            user, _, password = login.partition(":")
            for value in (password, user if len(user) >= SHORTEST_TOKEN else ""):
                if len(value) >= SHORTEST_KNOWN and value not in STAND_INS:
                    found[value] = ["a remote's password in .git/config"]
        return found

    def _stamp(self, path: str) -> str:
        found = self._files.stat(self._files.real(path))
        return f"{__version__} {found.st_ino} {found.st_size} {found.st_ctime_ns}" if found else ""

    def _load_notes(self) -> dict[str, Note]:
        try:
            notes: dict[str, Note] = state_files.load(self._files, self._notes_name())
            return {path: note for path, note in notes.items() if _is_sound(note)}
        except (ValueError, LookupError, TypeError, AttributeError):
            return {}

    def _save_notes(self, notes: dict[str, Note]) -> None:
        try:
            state_files.save(self._files, self._notes_name(), notes)
        except (OSError, UnanswerableError):
            pass  # Then the next call reads the files again.

    def _notes_name(self) -> str:
        return f"{FOLDER}/{state_files.file_name(self._files.project)}"


def _git_settings(host: Host) -> str:
    folder = host.project + "/.git"
    if host.kind(folder) != "file":
        return folder + "/config"
    from safeshell.host.git_folder import GitFolder  # lazy

    return GitFolder(host, host.project).common + "/config"  # It is a linked work tree.


def _note(host: Host, path: str, text: str, stamp: str) -> Note:
    from safeshell.known.settings_text import recognisable_in  # lazy

    found = recognisable_in(path, text)
    defaults = committed_defaults(host, path, text) if found else set()
    secrets = [one for one in found if (one.name, text[one.start : one.end]) not in defaults]
    return {"stamp": stamp, "places": [(one.name, one.start, one.end) for one in secrets]}


def _is_sound(note: Note) -> bool:
    return bool(note["stamp"]) and all(end - start >= SHORTEST_KNOWN for _, start, end in note["places"])


def _without_start(text: str, other: str) -> str:
    """The text from where it first differs from the other."""
    shared = 0
    while shared < min(len(text), len(other)) and text[shared] == other[shared]:
        shared += 1
    return text[shared:]


_latest: list[KnownValues] = []


def known_to(host: Host) -> KnownValues:
    """Read once for each host, which serves one call."""
    known = next((one for one in _latest if one.host is host), None)
    if known is None:
        known = KnownValues(host)
        _latest[:] = [known]
    return known
