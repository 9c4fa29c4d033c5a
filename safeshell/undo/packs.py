"""The git objects that a snapshot needs are kept in the store as a pack, out of reach of `git gc`."""

from __future__ import annotations

from safeshell.undo import git
from safeshell.undo.items import Staged

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Sequence

    from safeshell.undo.items import InGit
    from safeshell.undo.store import Store, Writer


def keep_packs(items: Sequence[InGit], moving: Container[str], writer: Writer) -> dict[str, str]:
    """Stores what these need, less what a ref that is not `moving` leads to. Gives each repository's digest."""
    packs = {}
    for root in {item.root for item in items}:
        wanted = [item.oid for item in items if item.root == root and not _is_submodule(item)]
        excluded = [f"^{oid}" for name, oid in _refs(root, writer.deadline).items() if name not in moving]
        revisions = "".join([line + "\n" for line in wanted + excluded]).encode()
        arguments = ("pack-objects", "--revs", "--stdout", "--quiet")
        packs[root] = writer.keep(git.stream(root, *arguments, given=revisions, deadline=writer.deadline))
    return packs


def unpack(store: Store, digest: str, root: str) -> None:
    """Gives a pack's objects back to the repository. Raises OSError."""
    store.verify(digest)
    with open(store.object_path(digest), "rb") as pack:
        git.run(root, "unpack-objects", "-q", given=pack)


def _is_submodule(item: InGit) -> bool:
    """Its commit is in another repository."""
    return isinstance(item, Staged) and item.mode == git.SUBMODULE


def _refs(root: str, deadline: float) -> dict[str, str]:
    """Each ref's object, by name."""
    listing = git.run(root, "for-each-ref", "--format=%(refname) %(objectname)", deadline=deadline)
    return dict(line.split(" ") for line in listing.split("\n")[:-1])
