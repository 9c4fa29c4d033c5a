"""Lists a project's only copies. It asks git once for each repository, and walks only the folders that changed."""

from __future__ import annotations

from safeshell.base.limits import LimitError
from safeshell.base.paths import child
from safeshell.host.git_runner import GitRunner, fields_of
from safeshell.net.stamps import all_hold, look_at, stamp_of, stamp_to_keep
from safeshell.net.status import start_status
from safeshell.net.worth import EDITED
from safeshell.system import os
from safeshell.undo.store import digest_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

    from safeshell.config import Config
    from safeshell.host import Host
    from safeshell.net.status import StatusRun
    from safeshell.net.walk import Walk
    from safeshell.undo.checkpoints import Checkpoint, Status, Tree

HEAD_LINE = "# branch.oid "
FIELDS_BEFORE_NAME = {"1": 8, "u": 10}  # in the line of a changed file, and of one in conflict
MOST_REPOSITORIES = 40
TOO_MANY_FILES = "it holds too many files (undo_max_files), so only the most valuable are saved"


class Survey:
    """Fills in the trees, the statuses and the gaps of the checkpoint `now`, from the `earlier` where that holds."""

    def __init__(self, host: Host, config: Config, earlier: Checkpoint, now: Checkpoint) -> None:
        self._host = host
        self._most = config.undo_max_files
        self._earlier = earlier
        self._now = now
        self._walk: Walk | None = None
        self._roots = [now.root]

    def ranks(self, first_status: StatusRun | None) -> dict[str, int]:
        """Each only copy with its rank. `first_status` is the project's own, which is under way."""
        for root in self._roots:  # The list grows.
            if len(self._now.statuses) >= MOST_REPOSITORIES:
                self._now.gaps[root] = f"the project holds more than {MOST_REPOSITORIES} repositories"
            else:
                self._repository(root, first_status if root == self._now.root else start_status(self._host, root))
        self._trim()
        ranks: dict[str, int] = {}
        for path, tree in self._now.trees.items():
            ranks |= tree["files"]
            if tree["is_bulk"] and not tree["is_output"]:
                self._now.gaps[path] = TOO_MANY_FILES
        for root, status in self._now.statuses.items():
            ranks |= status["tree"]["files"] | dict.fromkeys(status["unwatched"], EDITED)
            if status["tree"]["is_bulk"]:
                self._now.gaps[root] = TOO_MANY_FILES
        return ranks

    @property
    def walk(self) -> Walk:
        if self._walk is None:
            from safeshell.net.walk import Walk  # lazy

            self._walk = Walk(self._host, self._earlier.trees, self._now.trees, self._most)
        return self._walk

    def _repository(self, root: str, process: StatusRun | None) -> None:
        """Where git has nothing to say, every file counts as untracked."""
        earlier = self._earlier.statuses.get(root)
        try:
            reply = process.reply() if process else None
        except LimitError as error:
            self._now.gaps[root] = str(error)
            status = earlier or self._without_git(root)
        else:
            is_answered = reply and not reply.status
            status = self._read(root, reply.output, earlier) if reply and is_answered else self._without_git(root)
            if process and is_answered and not status["since"]:
                status["since"] = process.started
        self._now.statuses[root] = status
        ignored = {path for path, is_ignored in status["folders"].items() if is_ignored}
        for folder in status["folders"]:
            self._folder(root, folder, ignored)
        if os.path.lexists(child(root, ".gitmodules")):
            from safeshell.host.workspace import submodules  # lazy

            self._add_roots([path for path in submodules(self._host, root) if self._host.real(path) == path])

    def _read(self, root: str, output: str, earlier: Status | None) -> Status:
        digest = digest_of([os.fsencode(output)])
        status = earlier.copy() if earlier and earlier["digest"] == digest else self._parse(root, output, digest)
        git = GitRunner(self._host, root)
        index = look_at(git.folder.path + "/index")
        if earlier and earlier["index"] == stamp_of(index):
            status["index"] = earlier["index"]
            status["unwatched"] = earlier["unwatched"]
        else:
            status["index"] = stamp_to_keep(index)
            unwatched = [child(root, entry.partition("\t")[2]) for entry in git.unwatched()]
            status["unwatched"] = list(filter(os.path.lexists, unwatched))
        return status

    def _parse(self, root: str, output: str, digest: str) -> Status:
        head = ""
        edited = []
        is_ignored = {}
        for line in fields_of(output):
            if line.startswith(HEAD_LINE):
                head = line.removeprefix(HEAD_LINE)
            elif line[0] in FIELDS_BEFORE_NAME:
                edited.append(child(root, line.split(" ", FIELDS_BEFORE_NAME[line[0]])[-1]))
            elif line[0] in "?!":
                is_ignored[f"{root}/{line[2:]}"] = line[0] == "!"
        status = self._status_of(root, is_ignored)
        status["digest"] = digest
        status["head"] = head
        status["tree"]["files"] |= dict.fromkeys(edited, EDITED)
        return status

    def _without_git(self, root: str) -> Status:
        stamp = stamp_to_keep(look_at(root))
        earlier = self._earlier.statuses.get(root)
        if earlier and earlier["digest"] == stamp_of(look_at(root)):
            return earlier
        entries = {name: kind for name, kind in self._host.entries(root).items() if name != ".git"}
        paths = [child(root, name) + ("/" if kind == "dir" else "") for name, kind in entries.items()]
        status = self._status_of(root, dict.fromkeys(paths, False))
        status["digest"] = stamp
        return status

    def _status_of(self, root: str, is_ignored: dict[str, bool]) -> Status:
        """For the paths that git doesn't track. A folder's ends in a slash."""
        folders = {path.rstrip("/"): answer for path, answer in is_ignored.items() if path.endswith("/")}
        files = [path for path in is_ignored if not path.endswith("/")]
        ignored = {path.rstrip("/") for path, answer in is_ignored.items() if answer}
        tree = self.walk.files(root, files, ignored)
        return {"digest": "", "since": 0, "head": "", "index": "", "unwatched": [], "tree": tree, "folders": folders}

    def _folder(self, root: str, folder: str, ignored: Container[str]) -> None:
        trees = self._earlier_trees(root, folder, folder in ignored)
        if trees is None:
            trees = {folder: self.walk.folder(root, folder, ignored)}
        self._now.trees |= trees
        for path in [folder, *trees[folder]["bulk"]]:
            self._add_roots(self._now.trees[path]["repositories"])

    def _earlier_trees(self, root: str, folder: str, is_ignored: bool) -> dict[str, Tree] | None:
        """A folder's tree and those of the bulk in it, if they still hold."""
        status = self._earlier.statuses.get(root)
        tree = self._earlier.trees.get(folder)
        if not status or not tree or status["folders"].get(folder) != is_ignored:
            return None
        trees = {path: self._earlier.trees[path] for path in [folder, *tree["bulk"]]}
        return trees if all(all_hold(one["stamps"]) for one in trees.values()) else None

    def _add_roots(self, roots: list[str]) -> None:
        self._roots += [root for root in roots if root not in self._roots]

    def _trim(self) -> None:
        """While there are too many files in all, takes the largest tree for bulk."""
        trees = self._now.trees
        count = sum([len(tree["files"]) for tree in trees.values()])
        if count <= self._most:
            return
        from safeshell.net.walk import as_bulk  # lazy

        for path in sorted(trees, key=lambda path: -len(trees[path]["files"])):
            if count > self._most and not trees[path]["is_bulk"]:
                bulk = as_bulk(path, trees[path])
                count -= len(trees[path]["files"]) - len(bulk["files"])
                trees[path] = bulk
