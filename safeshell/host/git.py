"""Asks git about a repository, without letting the repository or the environment make it run anything."""

from __future__ import annotations

import os
import select
import time

from safeshell.base import limits
from safeshell.host.programs import search_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from io import FileIO

    from safeshell.host import Host

# These outrank the repository's own settings.
SETTINGS = "core.fsmonitor=false core.hooksPath=/dev/null protocol.allow=never safe.directory=* color.ui=never".split()
ENVIRONMENT = {
    "LC_ALL": "C",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_TERMINAL_PROMPT": "0",
}
LIST_CONFIG = ("config", "-z", "--list", "--show-scope")
SCOPES = 3  # folders whose status is asked for one by one, before asking for the whole tree's
UNWATCHED_TAGS = ("h ", "s ", "S ")  # how `ls-files -v` marks a file that is assumed unchanged, skipped, or both
ID_LENGTHS = (40, 64)  # of an object's id, with SHA-1 and with SHA-256
MAX_REF_BYTES = 4096
MAX_COMMITS = 100  # that are listed
PIPE_BYTES = 1 << 16
SIGKILL = 9  # The signal module is slow to import.


def _fields(output: str | None) -> list[str]:
    """What git prints under `-z`, where a zero byte ends each field."""
    return (output or "").split("\0")[:-1]


def _read_all(pipe: FileIO, deadline: float) -> bytes | None:
    """None if the pipe is still open at the deadline."""
    output = bytearray()
    while select.select([pipe], [], [], max(0, deadline - time.monotonic()))[0]:
        chunk = pipe.read(PIPE_BYTES)
        if not chunk:
            return bytes(output)
        output += chunk
    return None


class Git:
    """One repository. Each question is asked once, and `answers` keeps them all by directory and arguments."""

    def __init__(self, host: Host, root: str) -> None:
        self.host = host
        self.root = root
        self.exists = bool(host.kind(root + "/.git") or (host.kind(root + "/HEAD") and host.kind(root + "/objects")))
        self.answers: dict[tuple[str, ...], str | None] = {}
        self._statuses: dict[str, dict[str, str]] = {}  # by scope
        self._config: dict[str, str] | None = None

    # Running git.

    def command(self, *args: str, cwd: str = "", settings: Iterable[str] = ()) -> tuple[list[str], dict[str, str]]:
        """The arguments and the environment for git. Settings go by `-c`, as older gits ignore GIT_CONFIG_COUNT."""
        folders = search_path(self.host)
        programs = (folder + "/git" for folder in folders)
        program = next((path for path in programs if os.access(path, os.X_OK)), None)
        if program is None:
            raise limits.UnanswerableError("git is not installed in any of the usual places")
        options = [word for setting in (*SETTINGS, *settings) for word in ("-c", setting)]
        directory = cwd or (self.root if self.exists else "/")
        environment = {**ENVIRONMENT, "HOME": self.host.home, "PATH": ":".join(folders)}
        return [program, *options, "--no-pager", "-C", directory, *args], environment

    def _without_filters(self) -> list[str] | None:
        """The settings that keep git from running any filter, or None if we can't be sure of that."""
        keys = [key for key in self.config if key.startswith("filter.")]
        if self.ask(*LIST_CONFIG) is None or any("=" in key for key in keys):  # `-c` cuts a key at its first `=`.
            return None
        return [f"{key}=false" if key.endswith(".required") else f"{key}=" for key in keys]

    def ask(self, *args: str, cwd: str = "", reads_files: bool = False) -> str | None:
        """What git prints, or None if it fails. Where git `reads_files`, it would pass them through filters."""
        needs_repository = args[0] != "config"
        if (needs_repository and not self.exists) or "\0" in "".join(args):
            return None
        key = (cwd, *args)
        if key not in self.answers:
            settings = self._without_filters() if reads_files else []
            if settings is None:
                return None
            self.answers[key] = self._run(*self.command(*args, cwd=cwd, settings=settings))
        return self.answers[key]

    def _run(self, argv: list[str], environment: dict[str, str]) -> str | None:
        self.host.budget.spend("QUESTIONS")
        reader, writer = os.pipe()
        quiet = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_RDWR, 0) for fd in (0, 2)]
        streams = [(os.POSIX_SPAWN_DUP2, writer, 1), *quiet]
        start = time.monotonic()
        with open(reader, "rb", buffering=0) as pipe:
            with open(writer, "wb", buffering=0):
                pid = os.posix_spawn(argv[0], argv, environment, file_actions=streams)
            output = _read_all(pipe, deadline=start + limits.DEADLINE - self.host.waited)
        self.host.waited += time.monotonic() - start
        if output is None:
            os.kill(pid, SIGKILL)
            os.waitpid(pid, 0)
            raise limits.LimitError(f"git did not answer within {limits.DEADLINE:g} seconds")
        _, status = os.waitpid(pid, 0)
        return os.fsdecode(output) if status == 0 else None

    def tell(self, *args: str, reads_files: bool = False) -> str:
        """As `ask`, for a question that a sound repository always answers."""
        answer = self.ask(*args, reads_files=reads_files)
        if answer is None and self.exists:
            raise limits.UnanswerableError(f"git {args[0]} fails in {self.root}")
        return answer or ""

    def names(self, subcommand: str, *args: str) -> list[str]:
        """The paths that a command lists; none if it fails."""
        return _fields(self.ask(subcommand, "-z", *args))

    # Settings and the work tree.

    @property
    def config(self) -> dict[str, str]:
        """The settings of the repository, the user and the system. A key with no value is "true", as git reads it."""
        if self._config is None:
            self._config = {}
            fields = _fields(self.ask(*LIST_CONFIG))
            for scope, entry in zip(fields[::2], fields[1::2], strict=False):
                key, has_value, value = entry.partition("\n")
                if scope != "command":  # Those are our own.
                    self._config[key] = value if has_value else "true"
        return self._config

    def status(self, scope: str = "") -> dict[str, str]:
        """git's two letters for each path that is not committed and unchanged, at least within the top folder `scope`.

        A folder with nothing tracked in it is one entry, ending in a slash.
        """
        is_one_too_many = scope not in self._statuses and len(self._statuses) >= SCOPES
        if "" in self._statuses or is_one_too_many:
            scope = ""
        if scope not in self._statuses:
            only = ["--", f":(literal){scope}"] if scope else []
            status = self._status("--ignored=matching", "--untracked-files=normal", *only)
            self._statuses[scope] = dict.fromkeys(self._unwatched(only), " M") | status
        return self._statuses[scope]

    def tracked_status(self) -> dict[str, str]:
        """The same for tracked files alone, which is quicker."""
        return self._statuses.get("") or self._status("--untracked-files=no")

    def _status(self, *options: str) -> dict[str, str]:
        form = ("--porcelain", "-z", "--no-renames", "--ignore-submodules=dirty")
        text = self.tell("status", *form, *options, reads_files=True)
        return {entry[3:]: entry[:2] for entry in _fields(text)}  # two letters, a space, the path

    def _unwatched(self, only: list[str]) -> list[str]:
        """The files that git was told to assume unchanged or to skip, so that it would not show their edits."""
        listing = self.ask("ls-files", "-z", "-v", *only) or ""
        # The list is long and nearly always has none, so it is searched before it is split.
        if not listing.startswith(UNWATCHED_TAGS) and not any("\0" + tag in listing for tag in UNWATCHED_TAGS):
            return []
        names = [entry.partition(" ")[2] for entry in _fields(listing) if entry.startswith(UNWATCHED_TAGS)]
        return [name for name in names if self.host.kind(f"{self.root}/{name}")]

    # Refs and commits.

    def _loose_ref(self, ref: str) -> str:
        """What a ref's own file holds, or "" if git must be asked. Reading it is far quicker than starting git."""
        folder = self.root + "/.git"
        is_plain = not (self.host.kind(folder + "/reftable") or self.host.kind(folder + "/commondir"))
        if not is_plain or ".." in ref or self.host.kind(f"{folder}/{ref}") != "file":
            return ""
        return (self.host.read(f"{folder}/{ref}", MAX_REF_BYTES) or "").strip()

    def commit(self, revision: str) -> str | None:
        """The id of the commit that a revision leads to, or None."""
        held = self._loose_ref(revision) if revision.startswith("refs/heads/") else ""
        if len(held) in ID_LENGTHS and not held.strip("0123456789abcdef"):
            return held
        answer = self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}")
        return answer and answer.strip()

    def symbolic(self, ref: str) -> str:
        """The ref that a symbolic one points at, or ""."""
        held = self._loose_ref(ref)
        target = held.removeprefix("ref: ")
        if held.startswith("ref: refs/") and not self._loose_ref(target).startswith("ref:"):
            return target
        return (self.ask("symbolic-ref", "--quiet", ref) or "").strip()

    def default_branch(self, remote: str) -> str:
        """The name of a remote's default branch, or "" if it has not told us."""
        return self.symbolic(f"refs/remotes/{remote}/HEAD").removeprefix(f"refs/remotes/{remote}/")

    def is_empty(self) -> bool:
        """Whether git says that nothing has been committed or staged."""
        return self.ask("rev-list", "--max-count=1", "--all") == "" and not self.names("ls-files")

    def may_have_unpushed_commits(self) -> bool:
        """Stashes count as such. Where there is a remote, tags are taken to have come from it."""
        published = ["--remotes", "--tags"] if self.ask("for-each-ref", "--count=1", "refs/remotes") else []
        return self.ask("rev-list", "--max-count=1", "--all", "--not", *published) != ""

    def stashes(self) -> list[str]:
        """Their commits' ids, the latest first."""
        return (self.ask("rev-list", "--walk-reflogs", "refs/stash", "--") or "").split()

    def stashed_files(self, stash: str) -> list[str]:
        return self.names("diff-tree", "-r", "--name-only", f"{stash}^", stash)

    def unreachable(self, tips: Iterable[str], without: Iterable[str] = (), kept: Iterable[str] = ()) -> list[str]:
        """The first commits, as "id subject", that `tips` lead to but neither `kept` nor any ref but `without` does."""
        excluded = [f"--exclude={ref}" for ref in (*without, "refs/stash")]
        options = (f"--max-count={MAX_COMMITS}", "--format=%h %s", "--no-show-signature")
        return self.tell("log", *options, *tips, "--not", *excluded, "--glob=refs/*", *kept, "--").splitlines()
