"""The questions that we ask git about a repository.

An empty answer always comes from git. Where git fails, for a broken index or a format that it doesn't know, each
question raises UnanswerableError.
"""

from __future__ import annotations

from safeshell.base import limits
from safeshell.host.git_runner import GitRunner, fields_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Literal

    from safeshell.host import Host

    WorkKind = Literal["edits", "staged", "untracked", "ignored"]  # the ways for a file to be uncommitted
    # Each path that is not committed and unchanged. A folder with nothing tracked in it ends in a slash.
    Work = dict[str, set[WorkKind]]
    # What sets a changed file apart. It is "intended" after `git add -N`, and "assumed" or "skipped" if git was told
    # not to look at it.
    Mark = Literal["", "conflict", "intended", "assumed", "skipped", "submodule"]
    Operation = Literal["", "merge", "rebase", "am", "cherry-pick", "revert"]

UNLISTED_FOLDER = "warning: could not open directory '"
SCOPES = 3  # folders whose status is asked for one by one, before asking for the whole tree's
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


class Git(GitRunner):
    """One repository, with its work tree at `root`."""

    def __init__(self, host: Host, root: str, git_dir: str = "") -> None:
        super().__init__(host, root, git_dir)
        self.changed: dict[str, Changed] = {}  # by path, as far as the status has been asked for
        self._marked: dict[Mark, list[str]] = {}
        self._files: dict[str, set[str]] = {}  # by revision
        self._statuses: dict[str, dict[str, str]] = {}  # by scope
        self._tracked_status: dict[str, str] | None = None
        self._works: dict[tuple[str, bool], Work] = {}  # by the arguments of `work`
        self._refs: dict[str, str] | None = None

    def with_directory(self, git_dir: str) -> Git:
        """The same work tree with another repository, as `--git-dir` gives it; with "", this one."""
        key = f"{self.root}\0{git_dir}"
        if git_dir and key not in self.host.gits:
            self.host.gits[key] = Git(self.host, self.root, git_dir)
        return self.host.gits[key] if git_dir else self

    # The work tree.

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
        key = ("" if "" in self._statuses else scope, tracked_only)
        if key not in self._works:
            status = self.tracked_status() if tracked_only else self.status(scope)
            found = {f"{self.root}/{name}": _kinds_of(code) for name, code in status.items()}
            self._works[key] = {path: kinds for path, kinds in found.items() if kinds}
        return self._works[key]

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

    def may_clash(self, one: str, other: str, base: str = "") -> bool:
        """Whether both sides have changed one file since `base`, or else since they parted."""
        base = base or self.merge_base(one, other)
        return not base or not set(self.changed_between(base, one)).isdisjoint(self.changed_between(base, other))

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
