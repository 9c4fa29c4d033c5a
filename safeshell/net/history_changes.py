"""What has left a project's repositories between two checkpoints, and which of that is a loss."""

from __future__ import annotations

from safeshell.base.limits import LimitError, UnanswerableError
from safeshell.base.paths import child, parent
from safeshell.system import os
from safeshell.undo.items import File, InGit, OnDisk, Ref, Staged, Stash, item_from, staged_from
from safeshell.undo.save import version_at
from safeshell.undo.store import digest_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from safeshell.config import Config
    from safeshell.host import Host
    from safeshell.net.stranded import Fate
    from safeshell.undo.checkpoints import Checkpoint, History
    from safeshell.undo.items import Item
    from safeshell.undo.snapshots import Snapshot
    from safeshell.undo.store import Writer

NAMED_REFS = ("refs/heads/", "refs/tags/")
USERS_REFS = (*NAMED_REFS, "refs/notes/", "HEAD")  # The rest are tools' own.
MOST_PRUNED = 3  # remote-tracking refs that are looked into, of those that went in one call


class HistoryChanges:
    """Gathers the `items` that a snapshot should hold. Those that are `lost` are among them, or are a whole `.git`."""

    def __init__(self, host: Host, config: Config, writer: Writer, earlier: Checkpoint, now: Checkpoint) -> None:
        self._host = host
        self._config = config
        self._writer = writer
        self._earlier = earlier
        self._now = now
        self.pruned: set[str] = set()  # the roots that have lost a remote's branch, whose commits were never packed
        self.items: list[Item] = []
        self.lost: list[Item] = []
        self.gone: list[str] = []  # the roots of the repositories that were lost whole
        self.has_gap = False  # whether some of what is lost may not have been saved

    def compare(self, lost_files: Collection[str]) -> None:
        """Where anything is lost, the index and a merge in progress are to come back with it."""
        for root, old in _each_ref_once(self._earlier.histories).items():
            new = self._now.histories.get(root)
            if new is self._earlier.histories[root]:
                continue
            losses = len(self.lost) + len(self.gone)
            if not new or _is_another_repository(root, old, new):
                self._whole(root, old)
            else:
                self._refs(root, old, new)
                self._staged(root, old, new)
                self._own_files(old, new)
                if lost_files or len(self.lost) + len(self.gone) > losses:
                    self._surroundings(root, old, new, set(lost_files))
            self.has_gap |= bool(old["gap"]) and len(self.lost) + len(self.gone) > losses

    def add_foreseen(self, foreseen: Snapshot) -> None:
        """Adds what was saved beforehand, has changed since, and is beyond the checkpoint's reach."""
        from safeshell.undo import git  # lazy

        known = {item.key for item in self.items}
        items = [item for item in foreseen.items if isinstance(item, InGit) and item.key not in known]
        try:
            unchanged = [item.content() for item in git.current(items)]
        except (OSError, UnanswerableError):
            unchanged = []
        for item in items:
            if item.content() not in unchanged:
                self.items.append(item)
                history = self._earlier.histories.get(item.root)
                is_covered = history is not None and item.name not in history["remotes"]
                if not is_covered and not isinstance(item, Staged) and self._fate(item, []) == "lost":
                    self.lost.append(item)

    def lost_paths(self) -> list[str]:
        """For a snapshot's `lost`. A ref or a stash is named as the file that git would keep it in.

        Git's own files count whenever they go with a loss, since they have to come back with it.
        """
        in_git = [item for item in self.lost if isinstance(item, Ref | Stash)]
        names = [f"{item.root}/.git/{item.name if isinstance(item, Ref) else 'refs/stash'}" for item in in_git]
        files = [item.path for item in self.items if isinstance(item, OnDisk) or (item in self.lost and item.path)]
        return [*[child(root, ".git") for root in self.gone], *names, *files]

    def pass_over(self, approved: Sequence[Item]) -> None:
        """Leaves out of the losses what the user has been asked about."""
        keys = {item.key for item in approved}
        self.lost = [item for item in self.lost if item.key not in keys]
        self.gone = [root for root in self.gone if ("path", root + "/.git/HEAD") not in keys]

    def _whole(self, root: str, old: History) -> None:
        if old["common"] != old["git_dir"]:  # A linked work tree's history lives elsewhere.
            return
        tips = {*old["refs"].values(), *old["stashes"]}
        others = [one for path, one in self._now.histories.items() if path not in self._earlier.histories]
        if any(tips <= {*one["refs"].values(), *one["stashes"]} and one["staged"] == old["staged"] for one in others):
            return  # It has been moved.
        self.items += [*_refs_in(root, old), *_stashes_in(root, old), *_staged_in(root, old)]
        self.items += [item for item in map(item_from, old["files"].values()) if _has_changed(item)]
        has_hooks = any(parent(path).endswith("/hooks") for path in old["files"])
        if old["packs"] or old["gap"] or has_hooks or (root == self._earlier.root and tips):
            self.gone.append(root)

    def _refs(self, root: str, old: History, new: History) -> None:
        staying = {*new["refs"].values(), *new["remotes"].values(), *new["stashes"]}
        if old["commit"] != new["commit"] and any("/rebase-" in path for path in new["operation"]):
            staying |= {old["refs"].get("HEAD", "")}  # The branch still has what is being rebased.
        pushed = [oid for name, oid in old["remotes"].items() if name in new["remotes"]]
        pruned = [Ref(root, name, oid) for name, oid in old["remotes"].items() if name not in new["remotes"]]
        if pruned:
            self.pruned.add(root)
        for item in [*_refs_in(root, old), *_stashes_in(root, old), *pruned[:MOST_PRUNED]]:
            fate = "kept" if item.oid in staying or self._has_advanced(item, new) else self._fate(item, pushed)
            if fate != "kept":
                self.items.append(item)
            if fate == "lost" and (isinstance(item, Stash) or item.name.startswith(USERS_REFS)):
                self.lost.append(item)

    def _has_advanced(self, item: InGit, new: History) -> bool:
        """Whether a ref has only moved forward, as with each commit. That is much quicker to tell than its fate."""
        tip = new["refs"].get(item.name) if isinstance(item, Ref) else None
        try:
            return bool(tip) and self._host.git(item.root).is_ancestor(item.oid, str(tip))
        except (LimitError, UnanswerableError):
            return False

    def _fate(self, item: InGit, pushed: list[str]) -> Fate:
        from safeshell.net.stranded import Fates  # lazy

        return Fates(self._host, self._config, item.root, pushed).of(item)

    def _staged(self, root: str, old: History, new: History) -> None:
        """A version that only the index had is kept. It is lost unless a later one was staged or committed over it."""
        left = [item for item in _staged_in(root, old) if new["staged"].get(item.name) != old["staged"][item.name]]
        alone = [item for item in left if item.objects() and not item.sides and not self._is_in_a_file(item)]
        held = self._held(root, {item.oid for item in alone}) if alone else set()
        for item in alone:
            if item.oid not in held:
                self.items.append(item)
                if item.name not in new["staged"] and old["commit"] == new["commit"]:
                    self.lost.append(item)

    def _is_in_a_file(self, item: Staged) -> bool:
        """Whether the file had the same content, so that what became of that decides."""
        from safeshell.host.git_content import has_blob  # lazy

        file = self._earlier.item(item.path)
        if not isinstance(file, File):
            return item.path in self._earlier.files or item.path in self._earlier.pointed
        return has_blob(self._host, self._writer.store.object_path(file.digest), item.oid) or self._is_filtered(item)

    def _is_filtered(self, item: Staged) -> bool:
        """Whether the file is as git would write this blob, with its line ends changed or from LFS."""
        from safeshell.undo import git  # lazy

        if not self._host.git(item.root).folder.may_set("autocrlf") and not self._host.kind(
            child(item.root, ".gitattributes")
        ):
            return False
        try:
            text = git.run(item.root, "cat-file", "blob", item.oid)
        except OSError:
            return False
        if text.startswith("version https://git-lfs"):
            return True
        return digest_of([os.fsencode(text.replace("\n", "\r\n"))]) == self._earlier.files[item.path]["version"]

    def _held(self, root: str, blobs: set[str]) -> set[str]:
        from safeshell.losses.survivors import Survivors  # lazy
        from safeshell.losses.twins import History as Reachable  # lazy
        from safeshell.losses.zones import Zones  # lazy

        try:
            return Reachable(Zones(self._host, self._config), Survivors(self._host, ()), root).holding(blobs, True)
        except (LimitError, UnanswerableError):
            return set()

    def _own_files(self, old: History, new: History) -> None:
        """Git itself edits the configuration, and ends operations, all the time."""
        for path, record in old["files"].items():
            is_routine = path in old["operation"] or path.endswith(("/shallow", "/alternates"))
            if is_routine or new["files"].get(path) == record:
                continue
            found = self._host.stat(path)
            has_ended = not found or not found.st_size
            if has_ended and (path not in old["large"] or path in new["large"]):
                self.items.append(item_from(record))
                self.lost.append(self.items[-1])
            elif path not in old["large"] and not path.endswith("/config"):
                self.items.append(item_from(record))

    def _surroundings(self, root: str, old: History, new: History, lost_files: set[str]) -> None:
        """What goes with a loss, though it is none itself."""
        is_head_coming_back = old["head"] == new["head"] and (
            old["commit"] == new["commit"] or any(item.oid == old["commit"] for item in _in_git(self.items))
        )
        deleted = [name for name in old["refs"] if name not in new["refs"] and name.startswith(NAMED_REFS)]
        extras: list[Item] = [Ref(root, name, old["refs"][name]) for name in deleted]
        extras += [stash for stash in _stashes_in(root, old) if stash.oid not in new["stashes"]]
        staged = [one for one in _staged_in(root, old) if new["staged"].get(one.name) != old["staged"][one.name]]
        extras += [one for one in staged if is_head_coming_back or (one.path in lost_files and not one.sides)]
        if is_head_coming_back:
            ended = [path for path in old["operation"] if path in old["files"] and path not in new["files"]]
            extras += [item_from(old["files"][path]) for path in ended]
        known = {item.key for item in self.items}
        self.items += [item for item in extras if item.key not in known]


def _each_ref_once(histories: dict[str, History]) -> dict[str, History]:
    """Work trees that have checkpoints of their own all hold the same refs. Those of the main one count."""
    found: dict[str, History] = {}
    for root in sorted(histories, key=lambda root: histories[root]["git_dir"] != histories[root]["common"]):
        history = histories[root]
        if history["common"] and any(history["common"] == other["common"] for other in found.values()):
            history = history.copy()
            history.update({"common": "", "refs": {}, "remotes": {}, "stashes": []})
        found[root] = history
    return found


def _is_another_repository(root: str, old: History, new: History) -> bool:
    """Whether it has none of the commits that were there, as after `rm -rf .git; git init`."""
    tips = {*old["refs"].values(), *old["remotes"].values()}
    new_tips = [*new["refs"].values(), *new["remotes"].values()]
    if old["common"] != old["git_dir"] or not tips or not tips.isdisjoint(new_tips):
        return False
    from safeshell.undo import git  # lazy

    try:
        return not git.present(root, tips)
    except OSError:
        return False


def _refs_in(root: str, history: History) -> list[InGit]:
    return [Ref(root, Ref.name_for(name), oid) for name, oid in history["refs"].items()]


def _stashes_in(root: str, history: History) -> list[InGit]:
    """The oldest first, as they are put back."""
    return [Stash(root, oid, oid) for oid in reversed(history["stashes"])]


def _staged_in(root: str, history: History) -> list[Staged]:
    return [staged_from(root, name, entries) for name, entries in history["staged"].items()]


def _in_git(items: Sequence[Item]) -> list[InGit]:
    return [item for item in items if isinstance(item, InGit)]


def _has_changed(item: Item) -> bool:
    return isinstance(item, OnDisk) and version_at(item.path) != item.version
