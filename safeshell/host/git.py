"""Asks git about a repository, without letting the repository or the environment make it run anything."""

from __future__ import annotations

import os
import select
import time

from safeshell.base import limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from io import FileIO

    from safeshell.host import Host

# Not PATH, which a repository can set for the hook. Apple's /usr/bin/git is slow and may only be an installer.
FOLDERS = tuple(
    """/opt/homebrew/bin /usr/local/bin /usr/bin /bin /opt/local/bin /run/current-system/sw/bin
    ~/.nix-profile/bin""".split()
)
SETTINGS = "core.fsmonitor=false core.hooksPath=/dev/null protocol.allow=never safe.directory=* color.ui=never".split()
ENVIRONMENT = {
    "LC_ALL": "C",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_TERMINAL_PROMPT": "0",
    "PATH": "/usr/bin:/bin",
}
LIST_CONFIG = ("config", "-z", "--list", "--show-scope")
SCOPES = 3  # folders whose status is asked for one by one, before asking for the whole tree's


def _read_all(pipe: FileIO, deadline: float) -> bytes | None:
    """None if the pipe is still open at the deadline."""
    output = bytearray()
    while select.select([pipe], [], [], max(0, deadline - time.monotonic()))[0]:
        chunk = pipe.read(1 << 16)
        if not chunk:
            return bytes(output)
        output += chunk
    return None


class Git:
    def __init__(self, host: Host, root: str) -> None:
        self.host, self.root = host, root
        self.exists = bool(host.kind(root + "/.git") or (host.kind(root + "/HEAD") and host.kind(root + "/objects")))
        self.answers: dict[tuple[str, ...], str | None] = {}
        self._statuses: dict[str, dict[str, str]] = {}
        self._config: dict[str, str] | None = None

    def command(self, *args: str, cwd: str = "", settings: Iterable[str] = ()) -> tuple[list[str], dict[str, str]]:
        """The arguments and the environment for git. Settings go by `-c`, as older gits ignore GIT_CONFIG_COUNT."""
        programs = (folder.replace("~", self.host.home) + "/git" for folder in FOLDERS)
        program = next((path for path in programs if os.access(path, os.X_OK)), None)
        if program is None:
            raise limits.UnanswerableError("git is not installed in any of the usual places")
        options = [word for setting in (*SETTINGS, *settings) for word in ("-c", setting)]
        directory = cwd or (self.root if self.exists else "/")
        return [program, *options, "--no-pager", "-C", directory, *args], {**ENVIRONMENT, "HOME": self.host.home}

    def _without_filters(self) -> list[str] | None:
        """The settings that keep git from running any filter, or None if we can't be sure of that."""
        keys = [key for key in self.config if key.startswith("filter.")]
        if self.ask(*LIST_CONFIG) is None or any("=" in key for key in keys):  # `-c` cuts a key at its first `=`.
            return None
        return [f"{key}=false" if key.endswith(".required") else f"{key}=" for key in keys]

    def ask(self, *args: str, cwd: str = "", reads_files: bool = False) -> str | None:
        """What git prints, or None if it fails. Where git `reads_files`, it would pass them through filters."""
        if not (self.exists or args[0] == "config") or "\0" in "".join(args):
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
            os.kill(pid, 9)
            os.waitpid(pid, 0)
            raise limits.LimitError(f"git did not answer within {limits.DEADLINE:g} seconds")
        return None if os.waitpid(pid, 0)[1] else os.fsdecode(output)

    def tell(self, *args: str, reads_files: bool = False) -> str:
        """As `ask`, for a question that a sound repository always answers."""
        answer = self.ask(*args, reads_files=reads_files)
        if answer is None and self.exists:
            raise limits.UnanswerableError(f"git {args[0]} fails in {self.root}")
        return answer or ""

    @property
    def config(self) -> dict[str, str]:
        if self._config is None:
            fields = (self.ask(*LIST_CONFIG) or "").split("\0")
            entries = [entry for scope, entry in zip(fields[::2], fields[1::2], strict=False) if scope != "command"]
            self._config = dict(entry.partition("\n")[::2] for entry in entries)
        return self._config

    def status(self, scope: str = "") -> dict[str, str]:
        """git's two letters for each path that is not committed and unchanged, at least within the top folder `scope`.

        A folder with nothing tracked in it is one entry, ending in a slash.
        """
        if "" in self._statuses or (scope not in self._statuses and len(self._statuses) >= SCOPES):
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
        return {entry[3:]: entry[:2] for entry in text.split("\0") if entry}

    def _unwatched(self, only: list[str]) -> list[str]:
        """The files that git was told to assume unchanged or to skip, so that it would not show their edits."""
        listing = "\0" + (self.ask("ls-files", "-z", "-v", *only) or "")
        if not any(f"\0{tag} " in listing for tag in "hsS"):
            return []
        names = [entry[2:] for entry in listing.split("\0") if entry[:1] in ("h", "s", "S")]
        return [name for name in names if self.host.kind(f"{self.root}/{name}")]

    def names(self, *args: str) -> list[str]:
        """The paths that a command lists; none if it fails."""
        return (self.ask(args[0], "-z", *args[1:]) or "").split("\0")[:-1]

    def _loose_ref(self, ref: str) -> str:
        """What a ref's own file holds, or "" if git must be asked. Reading it is far quicker than starting git."""
        folder = self.root + "/.git"
        is_plain = not (self.host.kind(folder + "/reftable") or self.host.kind(folder + "/commondir"))
        if not is_plain or ".." in ref or self.host.kind(f"{folder}/{ref}") != "file":
            return ""
        return (self.host.read(f"{folder}/{ref}", 4096) or "").strip()

    def commit(self, revision: str) -> str | None:
        held = self._loose_ref(revision) if revision.startswith("refs/heads/") else ""
        if len(held) in (40, 64) and not held.strip("0123456789abcdef"):
            return held
        answer = self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}")
        return answer and answer.strip()

    def symbolic(self, ref: str) -> str:
        """The ref that a symbolic one points at, or ""."""
        held = self._loose_ref(ref)
        if held.startswith("ref: refs/") and not self._loose_ref(held[5:]).startswith("ref:"):
            return held[5:]
        return (self.ask("symbolic-ref", "--quiet", ref) or "").strip()

    def stashes(self) -> list[str]:
        return (self.ask("rev-list", "--walk-reflogs", "refs/stash", "--") or "").split()

    def stashed_files(self, stash: str) -> list[str]:
        return self.names("diff-tree", "-r", "--name-only", f"{stash}^", stash)

    def unreachable(self, tips: Iterable[str], without: Iterable[str], kept: Iterable[str]) -> list[str]:
        """Up to 100 commits, as "id subject", that `tips` lead to but neither `kept` nor any ref but `without` does."""
        excluded = [f"--exclude={ref}" for ref in (*without, "refs/stash")]
        options = ("--max-count=100", "--format=%h %s", "--no-show-signature")
        return self.tell("log", *options, *tips, "--not", *excluded, "--glob=refs/*", *kept, "--").splitlines()
