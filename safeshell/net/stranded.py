"""Tells commits and stashes that are lost from those that were merged, rewritten or applied."""

from __future__ import annotations

from safeshell.base.limits import LimitError, UnanswerableError
from safeshell.host.git import revision_list
from safeshell.losses.held import are_commits_held, is_stash_held
from safeshell.system import native
from safeshell.undo import git as plumbing
from safeshell.undo.items import Stash
from safeshell.world.disk import Disk, Journal
from safeshell.world.repository import Repository, Stranded
from safeshell.world.requests import ShellCommand
from safeshell.world.trace import Trace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from typing import Literal

    from safeshell.config import Config
    from safeshell.host import Host
    from safeshell.undo.items import InGit

    # What has become of the work that a ref or a stash led to:
    #   kept       a ref still leads to it, or its content is in other commits or in the files
    #   rewritten  an amend or a rebase has put other commits in its place
    #   lost       neither
    Fate = Literal["kept", "rewritten", "lost"]

COMPARED = 1_000  # new commits, among which successors are looked for
LOG_BYTES = 2_000  # at the end of a reflog, which hold its last line


class Fates:
    """For one repository as it is now. `pushed` are commits that a remote has had."""

    def __init__(self, host: Host, config: Config, root: str, pushed: Collection[str]) -> None:
        self._repository = Repository(Disk(host, Journal(), 0, 0), root)
        self._trace = Trace(ShellCommand(""), host, config)
        self._git = self._repository.git
        self._pushed = pushed

    def of(self, item: InGit) -> Fate:
        if item.oid in self._pushed:
            return "kept"
        try:
            return self._of(item)
        except (OSError, LimitError, UnanswerableError):  # At worst, that is a needless notice.
            return "lost"

    def _of(self, item: InGit) -> Fate:
        git = self._git
        heads = [git.commit(name) for name in ["HEAD", *git.folder.other_heads()]]
        tips = [*git.refs().values(), *filter(None, heads)]
        present = plumbing.present(item.root, [item.oid, *tips, *self._pushed])
        if item.oid not in present:
            return "lost"
        kept = sorted(present.intersection([*tips, *self._pushed]))
        commits = git.unreachable([item.oid], kept)
        if not commits:
            return "kept"
        if isinstance(item, Stash):
            return "kept" if is_stash_held(self._trace, self._repository, item.oid, git.stashes()) else "lost"
        if are_commits_held(self._repository, Stranded([], commits, kept)):
            return "kept"
        return "rewritten" if self._was_amended(item.oid) or self._has_successors(item.oid, kept) else "lost"

    def _was_amended(self, tip: str) -> bool:
        """An amend may have given the commit a new author and date too."""
        try:
            with open(native(self._git.folder.path + "/logs/HEAD"), "rb") as log:
                log.seek(max(0, log.seek(0, 2) - LOG_BYTES))
                lines = log.read().split(b"\n")
        except OSError:
            return False
        return any(line.startswith(tip.encode()) and b"\tcommit (amend)" in line for line in lines)

    def _has_successors(self, tip: str, kept: list[str]) -> bool:
        """A rebase keeps each commit's author, date and subject, however its conflicts were resolved."""

        def marks(tips: list[str], others: list[str]) -> set[str]:
            options = (f"--max-count={COMPARED}", "--no-merges", "--format=%ae %at %s", "--no-show-signature")
            return set(self._git.tell("log", *options, "--stdin", "--", given=revision_list(tips, others)).splitlines())

        old = marks([tip], kept)
        return bool(old) and old <= marks(kept, [tip])
