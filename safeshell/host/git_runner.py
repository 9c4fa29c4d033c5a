"""Runs git in a repository, without letting the repository or the environment make it run anything."""

from __future__ import annotations

from safeshell.base import limits
from safeshell.host.git_folder import CONFIG_VARIABLES, GitFolder, git_home
from safeshell.host.git_process import GitProcess
from safeshell.host.programs import search_path
from safeshell.system import GIT, PROGRAM_VARIABLES, from_native, native, os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from safeshell.host import Host
    from safeshell.host.git_process import Reply

# These outrank the repository's own settings.
SETTINGS = f"""core.fsmonitor=false core.hooksPath={os.devnull} protocol.allow=never safe.directory=*
    color.ui=never""".split()
OWN_INDEX = ["core.splitIndex=false", "core.ignoreStat=false"]  # Else git would write beside its own, or hide edits.
ENVIRONMENT = {
    **PROGRAM_VARIABLES,
    "LC_ALL": "C",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_TERMINAL_PROMPT": "0",
    **dict.fromkeys(("GIT_TRACE2", "GIT_TRACE2_EVENT", "GIT_TRACE2_PERF"), "0"),  # A setting could have them write.
}
LIST_CONFIG = ("config", "-z", "--list", "--show-scope")
UNWATCHED_TAGS = ("h ", "s ", "S ")  # how `ls-files -v` marks a file that is assumed unchanged, skipped, or both


def fields_of(output: str) -> list[str]:
    """What git prints under `-z`, where a zero byte ends each field."""
    return output.split("\0")[:-1]


class GitRunner:
    """For the work tree at `root`. Each question is asked once."""

    def __init__(self, host: Host, root: str, git_dir: str = "") -> None:
        self.host = host
        self.root = root
        self.git_dir = git_dir  # if it isn't the one that git would find at `root`
        self.folder = GitFolder(host, root, git_dir)
        self.exists = self.folder.exists
        self._replies: dict[tuple[str, ...], Reply] = {}  # by directory, input and arguments
        self._config: dict[str, str] | None = None

    def command(self, *args: str, cwd: str = "", settings: Iterable[str] = ()) -> tuple[list[str], dict[str, str]]:
        """The arguments and the environment for git. Settings go by `-c`, as older gits ignore GIT_CONFIG_COUNT."""
        host = self.host
        folders = search_path(host)
        programs = (f"{folder}/{GIT}" for folder in folders)
        program = next((path for path in programs if os.access(path, os.X_OK)), None)
        if program is None:
            raise limits.UnanswerableError("git is not installed in any of the usual places")
        options = [word for setting in (*SETTINGS, *settings) for word in ("-c", setting)]
        if self.git_dir and self.exists:
            options += [f"--git-dir={native(self.git_dir)}", f"--work-tree={native(self.root)}"]
        directory = cwd or (self.root if self.exists and host.kind(self.root) else "/")
        environment = {name: host.environ[name] for name in CONFIG_VARIABLES if name in host.environ}
        path = os.pathsep.join([native(folder) for folder in folders])
        environment |= {**ENVIRONMENT, "HOME": native(git_home(host)), "PATH": path}
        return [native(program), *options, "--no-pager", "-C", native(directory), *args], environment

    def _without_programs(self) -> list[str]:
        """The settings that keep git from running any filter, or a hook that its settings define."""
        if not self.folder.may_set("[filter", "[hook"):
            return []
        hooks = [key for key in self.config if key.startswith("hook.") and key.endswith(".event")]
        keys = [key for key in self.config if key.startswith("filter.")] + hooks
        if any("=" in key for key in keys):  # `-c` cuts a key at its first `=`.
            raise limits.UnanswerableError(f"a filter or a hook in {self.root} can't be switched off")
        return [f"{key}=false" if key.endswith(".required") else f"{key}=" for key in keys]

    def _reply(self, args: tuple[str, ...], cwd: str = "", reads_files: bool = False, given: str = "") -> Reply:
        key = (cwd, given, *args)
        if key not in self._replies:
            self._replies[key] = self.start(*args, cwd=cwd, reads_files=reads_files).reply(os.fsencode(given))
        return self._replies[key]

    def start(self, *args: str, cwd: str = "", reads_files: bool = False, index: str = "") -> GitProcess:
        """Starts git, so that the caller can do other work meanwhile. Where it `reads_files`, no filter runs.

        `index` is a file of ours that stands in for the repository's index, and that git may write.
        """
        self.host.budget.spend("QUESTIONS")
        settings = self._without_programs() if reads_files else []
        argv, environment = self.command(*args, cwd=cwd, settings=settings + (OWN_INDEX if index else []))
        if index:
            environment |= {"GIT_INDEX_FILE": native(index), "GIT_OPTIONAL_LOCKS": "1"}
        return GitProcess(self.host, argv, environment)

    def _failure(self, subcommand: str) -> limits.UnanswerableError:
        return limits.UnanswerableError(f"git {subcommand} fails in {self.root}")

    def ask(self, *args: str, cwd: str = "", reads_files: bool = False, given: str = "") -> str | None:
        """What git prints for the input `given`, or None if it says no: as when a name leads to nothing."""
        needs_repository = args[0] != "config" and not args[0].startswith("-")
        if (needs_repository and not self.exists) or "\0" in "".join(args):
            return None
        reply = self._reply(args, cwd, reads_files, given)
        if reply.status and not reply.is_no(args):
            raise self._failure(args[0])
        return None if reply.status else reply.output

    def tell(self, *args: str, reads_files: bool = False, given: str = "") -> str:
        """As `ask`, for a question that a sound repository always answers."""
        answer = self.ask(*args, reads_files=reads_files, given=given)
        if answer is None and self.exists:
            raise self._failure(args[0])
        return answer or ""

    def names(self, subcommand: str, *args: str) -> list[str]:
        """The paths that a command lists."""
        return fields_of(self.tell(subcommand, "-z", *args))

    @property
    def answers(self) -> dict[tuple[str, ...], str | None]:
        """All that git has printed, by directory and arguments. Patches and files are left out."""
        shown = {(cwd, *args): reply for (cwd, _, *args), reply in self._replies.items()}
        shown = {key: reply for key, reply in shown.items() if "cat-file" not in key and "--patch" not in key}
        return {key: None if reply.status else reply.output for key, reply in shown.items()}

    @property
    def config(self) -> dict[str, str]:
        """The last value of each setting of the repository, the user and the system."""
        if self._config is None:
            self._config = dict(self.settings())
        return self._config

    def address(self, remote: str) -> str:
        """A remote's URL, or its path in our spelling."""
        return from_native(self.config.get(f"remote.{remote}.url", ""))

    def settings(self, *options: str, given: str = "") -> list[tuple[str, str]]:
        """Each key with its value, in order. A key with no value is "true", as git reads it."""
        fields = fields_of(self.tell(*LIST_CONFIG, *options, given=given))
        found = []
        for scope, entry in zip(fields[::2], fields[1::2], strict=False):
            key, has_value, value = entry.partition("\n")
            if options or scope != "command":  # Those are our own.
                found.append((key, value if has_value else "true"))
        return found

    def unwatched(self, *only: str) -> list[str]:
        """The files that git was told to assume unchanged or to skip, each as `ls-files -v --stage` lists it."""
        listing = self.tell("ls-files", "-z", "-v", *only)
        # The list is long and nearly always has none, so it is searched before it is split.
        if not listing.startswith(UNWATCHED_TAGS) and not any("\0" + tag in listing for tag in UNWATCHED_TAGS):
            return []
        return [entry for entry in self.names("ls-files", "-v", "--stage", *only) if entry.startswith(UNWATCHED_TAGS)]
