"""The git objects that a snapshot needs are kept in the store as packs, out of reach of `git gc`.

For each repository a snapshot names either one pack, or a kit that lists several and what else the repository needs.
"""

from __future__ import annotations

from safeshell.base import jsontext
from safeshell.base.limits import LimitError
from safeshell.host import Host
from safeshell.host.git import revision_list
from safeshell.undo import git, git_state, lfs
from safeshell.undo.checkpoints import TOO_LARGE
from safeshell.undo.save import item_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable, Iterator, Sequence
    from typing import NotRequired, TypedDict

    from safeshell.undo.items import InGit, ItemRecord
    from safeshell.undo.store import Store, Writer

    class Layout(TypedDict):
        """What it takes to make a repository again."""

        git_dir: str
        head: str  # what its HEAD file held
        commit: str  # that it had checked out
        staged: dict[str, list[str]]
        remotes: dict[str, str]  # each remote-tracking ref's commit
        tips: dict[str, str]  # the snapshot's refs and stashes

    class Kit(TypedDict):
        packs: list[str]
        files: list[ItemRecord]  # of git's own, which go back only where they are missing
        layout: NotRequired[Layout]


SIGNATURE = b"PACK"
EMPTY_SIZE = 44  # bytes, that a pack with no object has at most: its header and its checksum
ANY_SIZE = float("inf")


class Pack:
    """Stores the objects that `revisions` select, as git reads them. Raises OSError or LimitError."""

    def __init__(self, root: str, revisions: str, writer: Writer, deadline: float, room: float) -> None:
        self.size = 0
        arguments = ("pack-objects", "--revs", "--stdout", "--quiet", "--delta-base-offset")
        chunks = git.stream(root, *arguments, given=revisions.encode(), deadline=deadline)
        self.digest = writer.keep(self._counted(chunks, room))

    def _counted(self, chunks: Iterable[bytes], room: float) -> Iterator[bytes]:
        for chunk in chunks:
            self.size += len(chunk)
            if self.size > room:
                raise LimitError(TOO_LARGE)
            yield chunk

    @property
    def is_empty(self) -> bool:
        return self.size <= EMPTY_SIZE


def keep_packs(
    items: Sequence[InGit], moving: Container[str], writer: Writer, room: float = ANY_SIZE
) -> dict[str, str]:
    """Stores what these need, less what a ref that is not `moving` leads to. Gives a snapshot's `packs`."""
    packs = {}
    for root in {item.root for item in items}:
        wanted = git.present(root, [oid for item in items if item.root == root for oid in item.objects()])
        refs = git_state.refs_of(Host().git(root))
        staying = [oid for name, oid in refs.items() if name.startswith("refs/") and name not in moving]
        revisions = revision_list(wanted, staying)
        packs[root] = Pack(root, revisions, writer, writer.deadline, room).digest
        large = [item_at(path, writer.keep) for path in lfs.contents_of(root, revisions, writer.deadline)]
        if files := [item.as_record() for item in large if item]:
            packs |= keep_kit(root, {"packs": [packs[root]], "files": files}, writer)
    return packs


def keep_kit(root: str, kit: Kit, writer: Writer) -> dict[str, str]:
    """Gives the entries of a snapshot's `packs`. Each part is there under its own digest, so that it is kept too."""
    parts = [*kit["packs"], *[file["object"] for file in kit["files"] if "object" in file]]
    return {digest: digest for digest in parts} | {root: writer.keep([jsontext.dumps(kit).encode()])}


def kit_of(store: Store, digest: str) -> Kit:
    """What a snapshot names for a repository. Raises OSError."""
    if store.archive.start_of(digest).startswith(SIGNATURE):
        return {"packs": [digest], "files": []}
    kit: Kit = jsontext.loads(b"".join(store.archive.read(digest)).decode())
    return kit
