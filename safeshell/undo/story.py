"""A repository's snapshots as one story: which call each belongs to, and what has been taken back since."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from typing import NamedTuple

from safeshell.base.paths import within
from safeshell.host import Host, sessions
from safeshell.host.workspace import worktrees
from safeshell.system import os
from safeshell.undo.items import InGit, Item, OnDisk, label
from safeshell.undo.snapshots import Snapshot
from safeshell.undo.store import Store


class Version(NamedTuple):
    """An item, as it was before the call of that snapshot."""

    snapshot: Snapshot
    item: Item


class OpenCall(NamedTuple):
    """What an awaited snapshot doesn't say of its call."""

    session: str
    was_asked: bool
    time: float  # by when the calls before it had been settled


def roots_here(host: Host) -> list[str]:
    """The project that the user is in, with the other work trees of its repository."""
    return list(dict.fromkeys([host.project, *worktrees(host, host.project)])) if host.project else []


def belonging_here(host: Host, snapshots: Sequence[Snapshot]) -> list[Snapshot]:
    roots = {host.project, *roots_here(host)}
    here = host.real(host.cwd)
    is_in_git = bool(host.git_root(here))

    def is_here(snapshot: Snapshot) -> bool:
        if snapshot.project in roots or (host.project and host.project == host.git_root(snapshot.cwd)):
            return True
        if is_in_git:  # A work tree that has been removed is no longer among its repository's.
            is_gone = bool(snapshot.project) and not os.path.lexists(snapshot.project)
            return is_gone and bool(host.project) and within(snapshot.project, host.project)
        return bool(snapshot.project) and within(here, snapshot.project)  # Without git, no root shows from inside.

    return [snapshot for snapshot in snapshots if is_here(snapshot)]


class Story:
    def __init__(
        self, host: Host, store: Store, snapshots: Sequence[Snapshot], open_calls: Mapping[str, OpenCall]
    ) -> None:
        """`snapshots` come latest first, and `open_calls` by their snapshots' ids."""
        self.store = store
        self.host = host
        self._stored = store.archive.digests()
        self._reports_ends: dict[str, bool] = {}
        self._by_id: dict[str, Snapshot] = {}
        self.snapshots = _without_echoes(self._joined(snapshots, open_calls))[::-1]
        self._undos_of: dict[str, list[Snapshot]] = defaultdict(list)  # by label
        for undo in self.undos():
            for name in undo.rewound:
                self._undos_of[name].append(undo)

    def find(self, id: str) -> Snapshot | None:
        return self._by_id.get(id)

    def undos(self) -> Iterator[Snapshot]:
        """Those that have not been taken back, the latest first."""
        redone = {snapshot.undoes for snapshot in self.snapshots if snapshot.outcome == "redo"}
        for snapshot in self.snapshots:
            if (
                snapshot.is_undoing
                and snapshot.outcome != "redo"
                and snapshot.id not in redone
                and not snapshot.restored
            ):
                yield snapshot

    def is_taken_back(self, version: Version) -> bool:
        """An undo takes back the change that it was given, and with it all later ones to the same thing."""
        snapshot = version.snapshot
        name = label(version.item)
        return snapshot.restored or any(
            undo.undoes == snapshot.id or undo.rewound[name] <= snapshot.time < undo.time
            for undo in self._undos_of.get(name, ())
        )

    def is_stored(self, digest: str) -> bool:
        return digest in self._stored

    def may_have_run(self, snapshot: Snapshot) -> bool:
        """A client that reports the end of calls has shown by its silence that this one was declined or cut short."""
        if snapshot.outcome not in ("awaited", "unconfirmed"):
            return snapshot.outcome == "ran"
        if snapshot.session not in self._reports_ends:
            self._reports_ends[snapshot.session] = sessions.load(self.host, snapshot.session)["has_later_events"]
        return snapshot.version == 1 or not self._reports_ends[snapshot.session]

    def _joined(self, snapshots: Sequence[Snapshot], open_calls: Mapping[str, OpenCall]) -> list[Snapshot]:
        """Until its call is over, what was foreseen and what has been seen since are two records. They become one.

        The oldest comes first.
        """
        story: list[Snapshot] = []
        awaited: dict[tuple[str, str], Snapshot] = {}  # by command and directory
        for stored in reversed(snapshots):
            snapshot = self._by_id[stored.id] = copy(stored)
            if snapshot.id in open_calls and snapshot.outcome == "awaited":
                snapshot.session = open_calls[snapshot.id].session
                snapshot.was_asked = open_calls[snapshot.id].was_asked
                snapshot.time = open_calls[snapshot.id].time
        for snapshot in sorted(self._by_id.values(), key=lambda snapshot: snapshot.time):
            call = (snapshot.command, snapshot.cwd)
            if snapshot.id in open_calls and snapshot.outcome == "awaited":
                awaited[call] = snapshot
            elif snapshot.outcome == "unconfirmed" and call in awaited and awaited[call].session == snapshot.session:
                earlier = awaited.pop(call)
                changed_by_others = {path for other in story[story.index(earlier) :] for path in other.left}
                story.remove(earlier)
                _absorb(snapshot, _without(earlier, changed_by_others - snapshot.left.keys()))
                self._by_id[earlier.id] = snapshot
            story.append(snapshot)
        return story


def _without_echoes(story: Sequence[Snapshot]) -> list[Snapshot]:
    """A call that stays open finds at its end that its foreseen files are gone, even if another call took them."""
    last: dict[str, Snapshot] = {}  # to have changed each path
    replaced: set[tuple[str, str]] = set()  # paths, each with a version
    result = []
    for snapshot in story:
        versions = {item.path: item.version for item in snapshot.items if isinstance(item, OnDisk)}
        echoes = {
            path
            for path in snapshot.foreseen
            if (path, versions.get(path)) in replaced
            and last[path].left.get(path) == snapshot.left.get(path)
            and (last[path].session, last[path].command) != (snapshot.session, snapshot.command)
            and last[path].time > snapshot.foreseen_at
        }
        own = _without(snapshot, echoes) if echoes else snapshot
        result.append(own)
        last |= dict.fromkeys(own.left, own)
        replaced |= {(path, version) for path, version in versions.items() if path in own.left}
    return result


def _without(snapshot: Snapshot, paths: set[str]) -> Snapshot:
    rest = copy(snapshot)
    rest.items = [item for item in snapshot.items if isinstance(item, InGit) or item.path not in paths]
    rest.left = {path: version for path, version in snapshot.left.items() if path not in paths}
    rest.lost = [path for path in snapshot.lost if path not in paths]
    return rest


def _absorb(seen: Snapshot, awaited: Snapshot) -> None:
    seen.follow_on(awaited)
    known = {item.key for item in seen.items}
    unseen = [item for item in awaited.items if item.key not in known]
    seen.id = awaited.id
    seen.items = [*seen.items, *unseen]
    seen.foreseen += [item.path for item in unseen]
    seen.folders = seen.folders | awaited.folders
    seen.packs = awaited.packs | seen.packs
