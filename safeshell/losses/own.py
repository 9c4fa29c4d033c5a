"""The agent's own work: what this session's calls have made since the user last spoke. Throwing it away is no loss."""

from __future__ import annotations

from safeshell.base.paths import basename, parent
from safeshell.host import sessions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from safeshell.config import Config
    from safeshell.host import Host


class OwnWork:
    """There is none without a session, in the strict profile, or where nothing would be saved."""

    def __init__(self, host: Host, config: Config) -> None:
        self._host = host
        has_credit = config.undo and config.profile != "strict"
        self._session = sessions.current(host) if has_credit else sessions.new_turn("", has_later_events=False)

    def has_file(self, path: str) -> bool:
        """Whether it is just as the agent left it. A repository's history is named by its `.git`."""
        if basename(path) == ".git":
            return self._has_history(parent(path))
        made = self._session["made"].get(path)
        found = self._host.stat(path) if made else None
        return made is not None and found is not None and made["mark"] == sessions.mark_of(found)

    def has_commits(self, commits: Iterable[str]) -> bool:
        return set(commits) <= set(self._session["commits"])

    def _has_history(self, root: str) -> bool:
        head = self._session["repositories"].get(root)
        return head is not None and self._host.git(root).commit("HEAD") == head
