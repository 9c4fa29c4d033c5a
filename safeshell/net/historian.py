"""Brings the saved history of a repository up to date: what no remote has, packed once, and git's own files."""

from __future__ import annotations

import time

from safeshell.base.limits import LimitError, UnanswerableError, cause_of
from safeshell.base.paths import child
from safeshell.host.git import revision_list
from safeshell.net.stamps import all_hold, look_at, stamp_of, stamp_to_keep
from safeshell.undo import git_state
from safeshell.undo.checkpoints import TOO_LARGE
from safeshell.undo.items import staged_from
from safeshell.undo.save import item_at
from safeshell.undo.store import MB, TOO_SLOW

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from safeshell.host import Host
    from safeshell.undo.checkpoints import History
    from safeshell.undo.store import Writer

MOST_PACKS = 50  # after which a small history is packed afresh, which drops what has been rewritten
SMALL = 2 * MB
RETRY = 60  # seconds, after which a history that could not be saved is tried again
RETRY_HUGE = 3_600  # where each attempt takes up the whole budget


class Historian:
    """Looks at one repository. It packs until the `deadline`, and at most `room` bytes in all."""

    def __init__(self, host: Host, writer: Writer, root: str, deadline: float, room: float) -> None:
        self._git = host.git(root)
        self._writer = writer
        self._root = root
        self._deadline = deadline
        self._room = room

    def update(self, earlier: History | None, taken: Iterable[str]) -> History | None:
        """None if there is no repository. The refs of a folder that is `taken` are another work tree's to save."""
        folder = self._git.folder
        if not git_state.is_sound(folder):
            return _without_work_tree(self._root, earlier)
        if earlier and earlier["git_dir"] != folder.path:
            earlier = None
        try:
            now = self._read(earlier, has_refs=folder.common not in taken)
        except UnanswerableError:
            return None
        self._pack(earlier, now)
        self._keep_files(earlier, now)
        return now

    def _read(self, earlier: History | None, has_refs: bool) -> History:
        git, folder = self._git, self._git.folder
        now: History = {
            "git_dir": folder.path,
            "common": folder.common if has_refs else "",
            "stamps": _stamps([child(self._root, ".git"), folder.path, folder.path + "/index"]),
            "ref_stamps": _stamps(git_state.signs_of_refs(folder)),
            "head": folder.note("HEAD"),
            "commit": git.commit("HEAD") or "",
            "refs": {},
            "remotes": {},
            "stashes": [],
            "other_heads": git_state.other_heads_of(git),
            "staged": {},
            "files": {},
            "operation": git_state.operation_of(folder),
            "large": [],
            "packs": [],
            "size": 0,
            "gap": "",
            "retry": 0,
        }
        autostash = git.autostash()
        if earlier and earlier["common"] == now["common"] and all_hold(earlier["ref_stamps"]) and not autostash:
            now["refs"] = earlier["refs"]
            now["remotes"] = earlier["remotes"]
            has_stashes = bool(earlier["stashes"])
        else:
            refs = git_state.refs_of(git)
            has_stashes = bool(refs.pop("refs/stash", ""))
            for name, oid in refs.items():
                is_own = has_refs and not name.startswith(git_state.FETCHED)
                now["refs" if is_own else "remotes"][name] = oid
        if has_refs:
            now["stashes"] = (git.stashes() if has_stashes else []) + ([autostash] if autostash else [])
        index = folder.path + "/index"
        if earlier and earlier["commit"] == now["commit"] and earlier["stamps"].get(index) == stamp_of(look_at(index)):
            now["staged"] = earlier["staged"]
        else:
            now["staged"] = git_state.staged_of(git, now["commit"])
        return now

    def _pack(self, earlier: History | None, now: History) -> None:
        packed: list[str] = []
        if earlier and self._can_add_to(earlier, now):
            packed = self._tips(earlier)
            now["packs"] = list(earlier["packs"])
            now["large"] = list(earlier["large"])
            now["size"] = earlier["size"]
            now["gap"] = earlier["gap"]
            now["retry"] = earlier["retry"]
        try:
            self._add_pack(now, self._tips(now), packed, self._deadline)
        except (OSError, LimitError) as error:
            now["gap"] = f"its unpushed history can't be saved: {cause_of(error)}"
            is_huge = str(error) in (TOO_SLOW, TOO_LARGE)
            now["retry"] = time.time() + (RETRY_HUGE if is_huge else RETRY)
            self._pack_latest(now)

    def _pack_latest(self, now: History) -> None:
        """Where the branches are too much, the stashes and what is staged may not be."""
        try:
            self._add_pack(now, self._tips(now), list(now["refs"].values()), time.monotonic() + 1)
        except (OSError, LimitError):
            pass  # The gap is noted.

    def _can_add_to(self, earlier: History, now: History) -> bool:
        """Whether the earlier packs and the remotes still have all that the earlier tips lead to, and little else."""
        if earlier["gap"]:
            return time.time() < earlier["retry"]
        is_small = earlier["size"] < SMALL
        if earlier["remotes"] == now["remotes"]:
            return not is_small or len(earlier["packs"]) < MOST_PACKS
        withdrawn = revision_list(earlier["remotes"].values(), now["remotes"].values())
        return not is_small and self._git.ask("rev-list", "-1", "--ignore-missing", "--stdin", given=withdrawn) == ""

    def _tips(self, history: History) -> list[str]:
        staged = [staged_from(self._root, name, entries) for name, entries in history["staged"].items()]
        blobs = [oid for item in staged for oid in item.objects()]
        return [*history["refs"].values(), *history["stashes"], *history["other_heads"], *blobs]

    def _add_pack(self, now: History, tips: list[str], packed: list[str], deadline: float) -> None:
        elsewhere = {*packed, *now["remotes"].values()}
        if elsewhere.issuperset(tips):
            return
        from safeshell.undo import git, lfs  # lazy
        from safeshell.undo.packs import Pack  # lazy

        present = git.present(self._root, [*tips, *elsewhere])  # An earlier tip may have been pruned.
        revisions = revision_list(sorted(present - elsewhere), sorted(present & elsewhere))
        pack = Pack(self._root, revisions, self._writer, deadline, self._room - now["size"])
        if not pack.is_empty and pack.digest not in now["packs"]:
            now["packs"].append(pack.digest)
            now["size"] += pack.size
            now["large"] = list(dict.fromkeys(now["large"] + lfs.contents_of(self._root, revisions, deadline)))

    def _keep_files(self, earlier: History | None, now: History) -> None:
        folder = self._git.folder
        settings = git_state.settings_of(folder) if now["common"] else []
        watched = _stamps([*settings, *now["operation"], *now["large"], folder.common + "/hooks"])
        now["stamps"] |= watched
        room = self._room - now["size"]
        for path in [*settings, *now["operation"], *now["large"]]:
            found = look_at(path)
            if not found:
                continue
            room -= found.st_size
            if earlier and path in earlier["files"] and earlier["stamps"].get(path) == stamp_of(found):
                now["files"][path] = earlier["files"][path]
            elif room < 0:
                now["gap"] = now["gap"] or "its unpushed LFS files are too large (undo_max_mb, undo_store_mb)"
                now["retry"] = now["retry"] or time.time() + RETRY_HUGE
            else:
                self._keep_file(now, path)

    def _keep_file(self, now: History, path: str) -> None:
        try:
            if item := item_at(path, self._writer.keep):
                now["files"][path] = item.as_record()
        except (OSError, LimitError) as error:
            now["gap"] = now["gap"] or f"{path} can't be saved: {cause_of(error)}"
            now["retry"] = now["retry"] or time.time() + RETRY


def _without_work_tree(root: str, earlier: History | None) -> History | None:
    """A submodule's repository outlives its files. It can't be asked, but neither does it change."""
    if not earlier or earlier["git_dir"] == child(root, ".git") or not look_at(earlier["git_dir"] + "/objects"):
        return None
    now = earlier.copy()
    now["stamps"] = _stamps([child(root, ".git"), earlier["git_dir"]])
    now["ref_stamps"] = _stamps([earlier["git_dir"] + "/HEAD", child(root, ".git")])
    return now


def _stamps(paths: list[str]) -> dict[str, str]:
    return {path: stamp_to_keep(look_at(path)) for path in paths}
