"""What git does to a repository. Revisions are as the user wrote them; `repository` works them out."""

from __future__ import annotations

from safeshell.base.holes import labels
from safeshell.world.effects import Lossless, OnRepository

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from safeshell.world.trace import Trace

OWN_WORK = "git diff"  # A patch of the uncommitted edits is a hole with this label, followed by git's operands.


def patched_paths(text: str) -> list[list[str]]:
    """The operands of each such patch in a text."""
    return [label.removeprefix(OWN_WORK).split() for label in labels(text) if label.startswith(OWN_WORK)]


class OnFiles(OnRepository):
    """Acts on the files that the pathspecs select, as seen from `cwd`. With none, on the whole work tree."""

    def __init__(self, root: str, cwd: str, pathspecs: Sequence[str], kinds: str, source: str = "") -> None:
        self.root, self.cwd, self.pathspecs, self.source = root, cwd, list(pathspecs), source
        self.kinds = kinds.split()  # of "edits", "staged", "untracked" and "ignored"


class Discard(OnFiles):
    """Throws the work away, or with `source` writes that revision's files over it.

    `kinds` may also hold "directories" and "repositories" for `git clean`, "hard" for a hard reset, "removed" for
    `git rm`, and "resolving" where one side of a conflict is taken.
    """


class Stage(Lossless, OnFiles):
    pass


class Commit(Lossless, OnFiles):
    """`kinds` may also hold "amend"."""

    is_judged = False


class Stash(Lossless, OnFiles):
    pass


class Unstash(OnRepository):
    """Applies a stash, drops it, or both. An `index` of None is all of them."""

    def __init__(self, root: str, index: int | None, apply: bool, drop: bool) -> None:
        self.root, self.index, self.apply, self.drop = root, index, apply, drop

    def may_lose(self, trace: Trace) -> bool:
        return not self.apply


class SetRef(OnRepository):
    """Points a ref at `target`, or with None deletes it. "HEAD" is the current branch.

    `keeps_work`: what the commits left behind hold stays in the work tree, or git itself refuses to lose it.
    """

    def __init__(self, root: str, ref: str, target: str | None, keeps_work: bool = False) -> None:
        self.root, self.ref, self.target, self.keeps_work = root, ref, target, keeps_work

    def may_lose(self, trace: Trace) -> bool:
        return not self.keeps_work


class Switch(OnRepository):
    def __init__(self, root: str, target: str) -> None:
        self.root, self.target = root, target

    def may_lose(self, trace: Trace) -> bool:
        """Only a detached head has commits that leaving it can lose."""
        return trace.host.read(self.root + "/.git/HEAD", 4) != "ref:"


class Merge(Lossless, OnRepository):
    """Takes a revision's work into the current branch."""

    is_judged = False

    def __init__(self, root: str, source: str) -> None:
        self.root, self.source = root, source


class Push(OnRepository):
    """An empty `source` deletes `target`, and "*" is every branch. `force` is "", "lease" or "plain"."""

    def __init__(self, root: str, remote: str, source: str, target: str, force: str) -> None:
        self.root, self.remote, self.source, self.target, self.force = root, remote, source, target, force

    def may_lose(self, trace: Trace) -> bool:
        return not self.source
