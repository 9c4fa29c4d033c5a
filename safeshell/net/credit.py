"""Credits the agent with what it makes in a turn. The user's work never becomes the agent's, however it is handled."""

from __future__ import annotations

from safeshell.base.limits import LimitError, UnanswerableError
from safeshell.base.paths import child, lineage, within
from safeshell.host import sessions
from safeshell.net.stamps import look_at
from safeshell.undo.items import InGit, OnDisk
from safeshell.undo.save import version_at
from safeshell.undo.versions import GONE, UNSAVED

TYPE_CHECKING = False
if TYPE_CHECKING:
    import os

    from safeshell.host import Host
    from safeshell.host.git import Git
    from safeshell.host.sessions import Session
    from safeshell.net.look import Look
    from safeshell.net.pending import Pending
    from safeshell.undo.items import Item

CLOCK_SLACK = 0.02  # seconds by which a file's time may lag the clock
HASHED_BYTES = 1_000_000  # of a file outside the project
MOST_SOURCES = 200  # of one call
MOST_COMMITS = 20  # that one call is credited with


def is_own(host: Host, session: Session, item: Item) -> bool:
    """Whether what a snapshot holds is the agent's own work."""
    if isinstance(item, InGit):
        is_own_file = item.kind == "staged" and item.path in session["made"]
        return is_own_file or item.oid in session["commits"] or item.root in session["repositories"]
    if any(within(item.path, child(root, ".git")) for root in session["repositories"]):
        return True
    made = session["made"].get(item.path)
    if not made or not isinstance(item, OnDisk):
        return False
    return made["version"] == item.version and sessions.has_sources(host, session, made)


class Credit:
    def __init__(self, host: Host, session: Session, call: Pending, look: Look) -> None:
        self._host = host
        self._session = session
        self._call = call
        doubted = set(call["doubted"])
        self._changes = [change for change in look.changes if change.path not in doubted]
        self._earlier = look.earlier
        self._now = look.now
        made = session["made"]
        self._users_files = {  # as they were before the call
            path: seen
            for path, seen in look.earlier.files.items()
            if path not in made or made[path]["version"] != seen["version"]
        }
        # Then whatever the call wrote may hold it, as after `gzip notes.md` or `git stash pop`.
        self._may_hold_users_work = call["brings_work"] or any(
            change.after == GONE and change.path in self._users_files for change in look.changes
        )
        self._sources = self._find_sources() if look.changes or call["creates"] else []

    def note_all(self) -> None:
        self._files()
        self._outside()
        try:
            if not self._call["only"]:
                self._history()
        except (LimitError, UnanswerableError):
            pass  # What can't be shown to be the agent's is the user's.

    def _find_sources(self) -> list[str]:
        """The user's files that the call may have copied from, be it at second hand."""
        touched = {*self._call["named"], *[change.path for change in self._changes]}
        read = [path for path in self._users_files if path in self._now.files and not touched.isdisjoint(lineage(path))]
        copies = {made["call"] for path, made in self._session["made"].items() if not touched.isdisjoint(lineage(path))}
        inherited = [path for call in copies for path in self._session["sources"].get(call, ())]
        changed = {change.path for change in self._changes}
        direct = [path for path in read if path not in changed and self._users_files[path]["size"]]
        return list(dict.fromkeys(inherited + direct))[:MOST_SOURCES]

    def _note(self, path: str, version: str, found: os.stat_result) -> None:
        call = self._call["id"] if self._sources else ""
        self._session["made"][path] = {"version": version, "mark": sessions.mark_of(found), "call": call}
        if call:
            self._session["sources"][call] = self._sources

    def _files(self) -> None:
        made = self._session["made"]
        users_versions = {seen["version"] for seen in self._users_files.values() if seen["size"]}
        own_versions = {one["version"] for one in made.values()}
        for change in self._changes:
            found = look_at(change.path)
            if (
                not found
                or change.path in self._users_files
                or change.after == UNSAVED
                or change.after in users_versions
            ):
                continue
            has_come_back = change.after in own_versions  # It has been moved, or stashed and popped.
            is_created = any(within(change.path, path) for path in self._call["creates"])  # Unpacked files look old.
            if has_come_back or ((is_created or self._is_recent(change.path)) and not self._may_hold_users_work):
                self._note(change.path, change.after, found)

    def _outside(self) -> None:
        """No checkpoint sees there, so only what the call was known to make counts."""
        tops = [path for path in self._call["creates"] if not (self._now.root and within(path, self._now.root))]
        if not tops or self._may_hold_users_work:
            return
        from safeshell.losses.own import tree_at  # lazy

        for path in [path for top in tops for path in tree_at(self._host, top)]:
            if found := look_at(path):
                version = version_at(path) if found.st_size < HASHED_BYTES else UNSAVED
                self._note(path, version, found)

    def _history(self) -> None:
        for root, status in self._now.statuses.items():
            earlier = self._earlier.statuses.get(root)
            git = self._host.git(root)
            old_head = earlier["head"] if earlier else ""
            if status["head"] and old_head != status["head"]:
                self._repository(git, old_head, status["head"])
            if old_head and self._is_recent(git.folder.path + "/COMMIT_EDITMSG"):
                self._commits(git, old_head)
            if self._changes and status["head"] and self._is_recent(git.folder.common + "/logs/refs/stash"):
                self._stash(git)

    def _repository(self, git: Git, old_head: str, head: str) -> None:
        """One that the agent has started is its own for as long as nobody else has had a file or a commit in it."""
        repositories = self._session["repositories"]
        is_new = not old_head and self._is_recent(child(git.root, ".git/config")) and git.root != self._now.root
        was_own = repositories.pop(git.root, None) == old_head
        has_users_files = any(within(path, git.root) for path in self._users_files)
        if (is_new or was_own) and not has_users_files and not self._may_hold_users_work:
            repositories[git.root] = head

    def _commits(self, git: Git, old_head: str) -> None:
        """Those that were written during the call on top of what was there, and that hold none of the user's files."""
        if self._may_hold_users_work:
            return
        own = self._session["commits"]
        started = int(self._call["time"])
        recent = [f"--max-age={started}", f"--max-count={MOST_COMMITS}", "--reverse", "HEAD", "--branches"]
        listed = git.ask("rev-list", "--parents", *recent, "--not", old_head, "--remotes", "--") or ""
        for commit, *parents in map(str.split, listed.splitlines()):
            # On anything else, it may be the user's commit after an amend, a squash or a rebase.
            is_on_top = len(parents) == 1 and (
                parents[0] in (old_head, *own) or (old_head in own and parents[0] == git.commit(old_head + "^"))
            )
            if is_on_top:
                names = git.names("diff-tree", "--no-commit-id", "--name-only", "-r", commit)
                if self._users_files.keys().isdisjoint(child(git.root, name) for name in names):
                    own.append(commit)

    def _stash(self, git: Git) -> None:
        if self._may_hold_users_work or any(change.path in self._users_files for change in self._changes):
            return
        latest = git.ask("rev-list", "--timestamp", "--max-count=1", "refs/stash", "--") or "0"
        seconds, _, commit = latest.strip().partition(" ")
        if int(seconds) >= int(self._call["time"]):
            self._session["commits"].append(commit)

    def _is_recent(self, path: str) -> bool:
        """Whether it was written during the call. What is older has been moved here."""
        found = look_at(path)
        return found is not None and found.st_mtime >= self._call["time"] - CLOCK_SLACK
