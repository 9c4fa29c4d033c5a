"""The agent's own work: what this session's calls have made since the user last spoke. Throwing it away is no loss."""

from __future__ import annotations

from safeshell.base.limits import UnanswerableError
from safeshell.base.paths import basename, child, parent, within
from safeshell.host import sessions
from safeshell.known.artefacts import is_generated
from safeshell.world.effects import Move

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from safeshell.config import Config
    from safeshell.host import Host
    from safeshell.world.effects import Effect

MOST_IN_TREE = 2_000  # entries


class OwnWork:
    """There is none without a session, in the strict profile, or where nothing would be saved."""

    def __init__(self, host: Host, config: Config) -> None:
        self._host = host
        has_credit = config.undo and config.profile != "strict"
        self._session = sessions.current(host) if has_credit else sessions.new_turn("", has_later_events=False)

    def has_file(self, path: str) -> bool:
        """Whether it is just as the agent left it. A repository's history is named by its `.git`."""
        made = self._session["made"].get(path)
        if basename(path) == ".git" and not made:
            return self._has_history(parent(path))
        found = self._host.stat(path) if made else None
        if not made or not found or made["mark"] != sessions.mark_of(found):
            return False
        return sessions.has_sources(self._host, self._session, made)

    def has_database(self, path: str, effects: Iterable[Effect]) -> bool:
        """Whether it has a database file and its log, and none of a command's `effects` moves another in its place."""
        if any(isinstance(effect, Move) and within(path, effect.path) for effect in effects):
            return False
        logs = [path + end for end in ("-wal", ".wal") if self._host.kind(path + end)]
        return all(map(self.has_file, [path, *logs]))

    def has_tree(self, path: str) -> bool:
        """Whether the agent made a path outside the project, and all that is in it."""
        if path not in self._session["made"]:
            return False
        paths = tree_at(self._host, path)
        return bool(paths) and all(map(self.has_file, paths))

    def has_commits(self, commits: Iterable[str]) -> bool:
        return set(commits) <= set(self._session["commits"])

    def _has_history(self, root: str) -> bool:
        head = self._session["repositories"].get(root)
        return head is not None and self._host.git(root).commit("HEAD") == head


def tree_at(host: Host, path: str) -> list[str]:
    """A path and all below it, but for what is in tools' folders. Empty if that is too much, or can't be seen."""
    paths = [path]
    try:
        for one in paths:  # The list grows.
            if len(paths) > MOST_IN_TREE:
                return []
            if host.kind(one) == "dir":
                paths += [child(one, name) for name in host.entries(one) if not is_generated(name)]
    except UnanswerableError:
        return []
    return paths
