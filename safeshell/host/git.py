"""Asks git about a repository, without letting the repository or the environment make it run anything.

An empty answer always comes from git. Where git fails, for a broken index or a format that it doesn't know, each
question raises UnanswerableError.
"""

from __future__ import annotations

from safeshell.base import limits
from safeshell.host.git_folder import CONFIG_VARIABLES, GitFolder, git_home
from safeshell.host.git_process import GitProcess
from safeshell.host.programs import search_path
from safeshell.system import GIT, PROGRAM_VARIABLES, from_native, native, os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Literal

    from safeshell.host import Host
    from safeshell.host.git_process import Reply

    WorkKind = Literal["edits", "staged", "untracked", "ignored"]  # the ways for a file to be uncommitted
    # Each path that is not committed and unchanged. A folder with nothing tracked in it ends in a slash.
    Work = dict[str, set[WorkKind]]
    # What sets a changed file apart. It is "intended" after `git add -N`, and "assumed" or "skipped" if git was told
    # not to look at it.
    Mark = Literal["", "conflict", "intended", "assumed", "skipped", "submodule"]
    Operation = Literal["", "merge", "rebase", "am", "cherry-pick", "revert"]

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
UNLISTED_FOLDER = "warning: could not open directory '"
SCOPES = 3  # folders whose status is asked for one by one, before asking for the whole tree's
UNWATCHED_TAGS = ("h ", "s ", "S ")  # how `ls-files -v` marks a file that is assumed unchanged, skipped, or both
REF_FOLDERS = ("refs/tags/", "refs/heads/", "refs/remotes/")  # in the order that git tries them
SIGNS_IN_NAMES = str.maketrans("", "", "/-_.")
SUBMODULE_MODE = "160000"
MAX_COMMITS = 100  # that are listed


class Changed:
    """A tracked file that is not as committed. `blobs` are the index's: one, or in a conflict those of its sides."""

    __slots__ = ("mark", "blobs")

    def __init__(self, mark: Mark, blobs: list[str]) -> None:
        self.mark = mark
        self.blobs = [blob for blob in blobs if blob.strip("0")]


def fields_of(output: str) -> list[str]:
    """What git prints under `-z`, where a zero byte ends each field."""
    return output.split("\0")[:-1]


class Git:
    """One repository, with its work tree at `root`. Each question is asked once."""

    def __init__(self, host: Host, root: str, git_dir: str = "") -> None:
        self.host = host
        self.root = root
        self.git_dir = git_dir  # if it isn't the one that git would find at `root`
        self.folder = GitFolder(host, root, git_dir)
        self.exists = self.folder.exists
        self.changed: dict[str, Changed] = {}  # by path, as far as the status has been asked for
        self._marked: dict[Mark, list[str]] = {}
        self._files: dict[str, set[str]] = {}  # by revision
        self._replies: dict[tuple[str, ...], Reply] = {}  # by directory, input and arguments
        self._statuses: dict[str, dict[str, str]] = {}  # by scope
        self._tracked_status: dict[str, str] | None = None
        self._works: dict[int, Work] = {}  # by the identity of a status
        self._config: dict[str, str] | None = None
        self._refs: dict[str, str] | None = None

    def with_directory(self, git_dir: str) -> Git:
        """The same work tree with another repository, as `--git-dir` gives it; with "", this one."""
        key = f"{self.root}\0{git_dir}"
        if git_dir and key not in self.host.gits:
            self.host.gits[key] = Git(self.host, self.root, git_dir)
        return self.host.gits[key] if git_dir else self

    # Running git.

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

    def _without_filters(self) -> list[str]:
        """The settings that keep git from running any filter."""
        if not self.folder.may_set("[filter"):
            return []
        keys = [key for key in self.config if key.startswith("filter.")]
        if any("=" in key for key in keys):  # `-c` cuts a key at its first `=`.
            raise limits.UnanswerableError(f"a filter in {self.root} can't be switched off")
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
        settings = self._without_filters() if reads_files else []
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

    # Settings and the work tree.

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

    def status(self, scope: str = "") -> dict[str, str]:
        """git's two letters for each path that is not committed and unchanged, at least within the top folder `scope`.

        A folder with nothing tracked in it is one entry, ending in a slash.
        """
        is_one_too_many = scope not in self._statuses and len(self._statuses) >= SCOPES
        if "" in self._statuses or is_one_too_many:
            scope = ""
        if scope not in self._statuses:
            only = ["--", f":(literal){scope}"] if scope else []
            self._statuses[scope] = self._status(["--ignored=matching", "--untracked-files=normal"], only)
        return self._statuses[scope]

    def tracked_status(self) -> dict[str, str]:
        """The same for tracked files alone, which is quicker."""
        if self._tracked_status is None:
            self._tracked_status = self._statuses.get("") or self._status(["--untracked-files=no"], [])
        return self._tracked_status

    def work(self, scope: str = "", tracked_only: bool = False) -> Work:
        """The same by path, as what could be lost. The caller must not change it."""
        status = self.tracked_status() if tracked_only else self.status(scope)
        if id(status) not in self._works:
            found = {f"{self.root}/{name}": _kinds_of(code) for name, code in status.items()}
            self._works[id(status)] = {path: kinds for path, kinds in found.items() if kinds}
        return self._works[id(status)]

    def _status(self, options: list[str], only: list[str]) -> dict[str, str]:
        if not self.exists or self.folder.path == self.root or not self.host.kind(self.root):
            return {}  # There is no work tree.
        form = ("--porcelain=v2", "-z", "--no-renames", "--ignore-submodules=dirty")
        reply = self._reply(("status", *form, *options, *only), reads_files=True)
        if reply.status:
            raise self._failure("status")
        status = dict.fromkeys(self.unwatched_edits(*only), " M")
        for entry in fields_of(reply.output):
            if entry.startswith(("? ", "! ")):
                status[entry[2:]] = entry[0] * 2
            elif not entry.startswith("#"):
                name, code = self._note_change(entry)
                status[name] = code[0] + "M" if name in status else code
        for line in reply.complaint.splitlines():  # Whatever is in such a folder may be untracked.
            if line.startswith(UNLISTED_FOLDER):
                status.setdefault(line.removeprefix(UNLISTED_FOLDER).rpartition("'")[0], "??")
        return status

    def _note_change(self, entry: str) -> tuple[str, str]:
        """Reads a line of the status into `changed`, and gives the file's name and its two letters."""
        if entry.startswith("u"):
            _, code, _, *_modes, base, ours, theirs, name = entry.split(" ", 10)
            self._note(name, Changed("conflict", [base, ours, theirs]))
            return name, code
        _, code, submodule, *_modes, _committed, staged, name = entry.split(" ", 8)
        mark: Mark = "intended" if code == ".A" else ""
        self._note(name, Changed("submodule" if submodule[0] == "S" else mark, [staged]))
        return name, code.replace(".", " ")

    def marked(self, mark: Mark) -> list[str]:
        """The paths of `changed` that have a mark."""
        return self._marked.get(mark, [])

    def _note(self, name: str, changed: Changed) -> None:
        path = f"{self.root}/{name}"
        if self.changed.setdefault(path, changed) is changed:
            self._marked.setdefault(changed.mark, []).append(path)

    def unwatched(self, *only: str) -> list[str]:
        """The files that git was told to assume unchanged or to skip, each as `ls-files -v --stage` lists it."""
        listing = self.tell("ls-files", "-z", "-v", *only)
        # The list is long and nearly always has none, so it is searched before it is split.
        if not listing.startswith(UNWATCHED_TAGS) and not any("\0" + tag in listing for tag in UNWATCHED_TAGS):
            return []
        return [entry for entry in self.names("ls-files", "-v", "--stage", *only) if entry.startswith(UNWATCHED_TAGS)]

    def unwatched_edits(self, *only: str) -> list[str]:
        """The names of those that have edits, which git would not show."""
        edited = []
        for entry in self.unwatched(*only):
            from safeshell.host.git_content import has_blob  # lazy

            details, _, name = entry.partition("\t")
            tag, mode, blob, _stage = details.split()
            path = f"{self.root}/{name}"
            if mode != SUBMODULE_MODE and self.host.kind(path) == "file" and not has_blob(self.host, path, blob):
                self._note(name, Changed("assumed" if tag == "h" else "skipped", [blob]))
                edited.append(name)
        return edited

    # Operations in progress.

    def has_head(self, name: str) -> bool:
        """Whether there is a head such as MERGE_HEAD."""
        return self.folder.has(name) or (self.folder.has_reftable and self.commit(name) is not None)

    def operation(self) -> Operation:
        """The one that has stopped halfway, if any."""
        folder = self.folder
        if folder.has("rebase-apply/applying"):
            return "am"
        if folder.has("rebase-merge") or folder.has("rebase-apply"):
            return "rebase"
        if folder.has("MERGE_HEAD"):
            return "merge"
        next_step = folder.note("sequencer/todo")
        if self.has_head("REVERT_HEAD") or next_step.startswith("revert"):
            return "revert"
        return "cherry-pick" if self.has_head("CHERRY_PICK_HEAD") or next_step else ""

    def resolved(self) -> set[str]:
        """The paths whose conflicts have been resolved and staged."""
        return {self.root + "/" + entry.partition("\t")[2] for entry in self.names("ls-files", "--resolve-undo")}

    def rebase_note(self, name: str) -> str:
        """What a rebase in progress has noted, whichever kind it is."""
        return self.folder.note(f"rebase-merge/{name}") or self.folder.note(f"rebase-apply/{name}")

    def autostash(self) -> str | None:
        """The commit with the edits that the operation in progress has put aside."""
        if self.has_head("MERGE_AUTOSTASH"):
            return self.commit("MERGE_AUTOSTASH")
        return self.rebase_note("autostash") or None

    # Refs and commits.

    def refs(self) -> dict[str, str]:
        """Each ref's commit by its name, without the stash and those that only point at another."""
        if self._refs is None:
            listing = self.tell("for-each-ref", "--format=%(refname) %(objectname) %(*objectname) %(symref)")
            rows = [line.split(" ") for line in listing.split("\n")[:-1]]
            self._refs = {name: tagged or held for name, held, tagged, other in rows if not other}
            self._refs.pop("refs/stash", None)
        return self._refs

    def commit(self, revision: str) -> str | None:
        """The id of the commit that a revision leads to, or None."""
        is_plain_name = revision.translate(SIGNS_IN_NAMES).isalnum()
        may_be_loose = revision == "HEAD" or (is_plain_name and revision.startswith(("refs/heads/", "refs/remotes/")))
        if may_be_loose and (held := self.folder.loose_id(revision)):
            return held
        # Many names take no more questions than one. The list leaves out a ref that is symbolic or broken.
        if is_plain_name and revision.startswith(REF_FOLDERS):
            is_surely_listed = not self.folder.has_reftable and not self.host.kind(f"{self.folder.common}/{revision}")
            if revision in self.refs() or is_surely_listed:
                return self.refs().get(revision)
        elif is_plain_name and self._refs and not revision.isupper():
            for folder in REF_FOLDERS:
                if folder + revision in self._refs:
                    return self._refs[folder + revision]
        answer = self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}")
        return answer and answer.strip()

    def symbolic(self, ref: str) -> str:
        """The ref that a symbolic one points at, or ""."""
        held = self.folder.loose_ref(ref)
        target = held.removeprefix("ref: ")
        if held.startswith("ref: refs/") and not self.folder.loose_ref(target).startswith("ref:"):
            return target
        if held and held == self.folder.loose_id(ref):
            return ""
        return (self.ask("symbolic-ref", "--quiet", ref) or "").strip()

    def remote_branch(self, name: str) -> str:
        """The remote's branch that `git switch NAME` would start from, or "" if the name means something else."""
        refs = self.refs()
        if f"refs/heads/{name}" in refs or f"refs/tags/{name}" in refs:
            return ""
        return next((ref for ref in refs if ref.startswith("refs/remotes/") and ref.split("/", 3)[-1] == name), "")

    def is_ancestor(self, older: str, newer: str) -> bool:
        return older == newer or self.ask("merge-base", "--is-ancestor", "--end-of-options", older, newer) is not None

    def merge_base(self, one: str, other: str) -> str:
        """The id of the latest commit that both lead to, or ""."""
        return (self.ask("merge-base", "--end-of-options", one, other) or "").strip()

    def default_branch(self, remote: str) -> str:
        """The name of a remote's default branch, or "" if it has not told us."""
        if not remote.translate(SIGNS_IN_NAMES).isalnum() or remote.startswith(("/", ".")):
            return ""  # It is an address.
        return self.symbolic(f"refs/remotes/{remote}/HEAD").removeprefix(f"refs/remotes/{remote}/")

    def is_empty(self) -> bool:
        """Whether git says that nothing has been committed or staged."""
        try:
            return self.ask("rev-list", "--max-count=1", "--all") == "" and not self.names("ls-files")
        except limits.UnanswerableError:
            return False  # It has not said so.

    def may_have_unpushed_commits(self) -> bool:
        """Whether deleting `root` takes commits that no remote has: on a branch, a tag, a stash or a detached head."""
        from safeshell.host.git_history import has_unpushed_commits  # lazy

        return self.exists and has_unpushed_commits(self)

    def stashes(self) -> list[str]:
        """Their commits' ids, the latest first."""
        return (self.ask("rev-list", "--walk-reflogs", "refs/stash", "--") or "").split()

    def has_file(self, revision: str, path: str) -> bool:
        if revision not in self._files:
            listing = self.ask("ls-tree", "-z", "-r", "--name-only", "--end-of-options", revision)
            self._files[revision] = set(fields_of(listing or ""))
        return path.removeprefix(self.root + "/") in self._files[revision]

    def changed_between(self, old: str, new: str, *options: str) -> list[str]:
        """The paths that differ between two commits. None do if a name leads to nothing."""
        form = ("-z", "-r", "--name-only", "--no-renames", *options, "--end-of-options")
        return [f"{self.root}/{name}" for name in fields_of(self.ask("diff-tree", *form, old, new, "--") or "")]

    def beyond(self, tips: Iterable[str], kept: Iterable[str]) -> set[str]:
        """The ids of all the commits that `tips` lead to and `kept` don't."""
        return set(self.tell("rev-list", "--stdin", "--", given=revision_list(tips, kept)).split())

    def unreachable(self, tips: Iterable[str], kept: Iterable[str]) -> list[Listed]:
        """The first commits that `tips` lead to and `kept` don't, the latest first."""
        options = (f"--max-count={MAX_COMMITS}", "--topo-order", "--format=%H%x00%P%x00%ae%x00%h %s")
        listing = self.tell("log", *options, "--no-show-signature", "--stdin", "--", given=revision_list(tips, kept))
        return [Listed(*line.split("\0", 3)) for line in listing.split("\n")[:-1]]


class Listed:
    """A commit. `words` are its short id and its subject."""

    def __init__(self, commit: str, parents: str, author: str, words: str) -> None:
        self.id = commit
        self.parents = parents.split()
        self.author = author
        self.words = words


def revision_list(tips: Iterable[str], kept: Iterable[str]) -> str:
    """Input for `--stdin` that selects what `tips` lead to and `kept` don't."""
    return "".join([*[f"{tip}\n" for tip in tips], *[f"^{tip}\n" for tip in kept]])


def _kinds_of(code: str) -> set[WorkKind]:
    """What git's two status letters say could be lost. A deletion holds nothing, except as a side of a conflict."""
    if code == "??":
        return {"untracked"}
    if code == "!!":
        return {"ignored"}
    letters: dict[WorkKind, str] = {"staged": code[0], "edits": code[1]}
    return {kind for kind, letter in letters.items() if letter not in " D" or "U" in code}
