"""Git LFS commits only a pointer. The content is in a folder of its own, which no pack takes in."""

from __future__ import annotations

from safeshell.base.limits import LimitError, UnanswerableError
from safeshell.host import Host
from safeshell.host.git_content import texts
from safeshell.system import native, os
from safeshell.undo import git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

POINTER_BYTES = 1024  # A pointer is smaller than this.
OID_LINE = "\noid sha256:"
OID_LENGTH = 64


def contents_of(root: str, revisions: str, deadline: float) -> list[str]:
    """The files that the pointers among some objects stand for. `revisions` select those."""
    folder = Host().git(root).folder.common + "/lfs/objects"
    if not os.path.isdir(folder):
        return []
    listing = ("rev-list", "--objects", "--no-object-names", f"--filter=blob:limit={POINTER_BYTES}", "--stdin")
    small = git.run(root, *listing, given=revisions.encode(), deadline=deadline)
    contents = git.run(root, "cat-file", "--batch", "--buffer", given=small.encode(), deadline=deadline)
    paths = [f"{folder}/{oid[:2]}/{oid[2:4]}/{oid}" for oid in _oids_in(contents)]
    return list(filter(os.path.isfile, paths))


def staged_pointers(root: str, paths: Iterable[str], deadline: float) -> dict[str, str]:
    """What the index holds for those of the files for which it may be a pointer. Nothing, if git fails."""
    names = {":0:" + path.removeprefix(root + "/"): path for path in paths if "\n" not in path}
    given = os.fsencode("".join([name + "\n" for name in names]))
    try:
        sizes = git.run(root, "cat-file", "--batch-check=%(objectsize)", given=given, deadline=deadline).split("\n")
        small = [name for name, size in zip(names, sizes, strict=False) if size.isdigit() and int(size) < POINTER_BYTES]
        return {names[name]: text for name, text in texts(Host().git(root), small).items()}
    except (OSError, LimitError, UnanswerableError):
        return {}


def stands_for(pointer: str, path: str) -> bool:
    """Whether a file's content is what a pointer names."""
    import hashlib  # lazy

    try:
        if f"\nsize {os.path.getsize(path)}\n" not in pointer:
            return False
        with open(native(path), "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() in _oids_in(pointer)
    except OSError:
        return False


def _oids_in(text: str) -> list[str]:
    candidates = [part[:OID_LENGTH] for part in text.split(OID_LINE)[1:]]
    return [oid for oid in dict.fromkeys(candidates) if len(oid) == OID_LENGTH and not oid.strip("0123456789abcdef")]
