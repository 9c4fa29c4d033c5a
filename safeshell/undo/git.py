"""Reads staged content, refs and stashes from a repository, and puts them back."""

from __future__ import annotations

from safeshell.base.limits import LimitError
from safeshell.base.paths import child
from safeshell.host import Host
from safeshell.system import Child, os
from safeshell.undo.git_state import is_sound
from safeshell.undo.items import (
    DELETION_MODE,
    SUBMODULE_MODE,
    Absent,
    File,
    GitKey,
    Ref,
    Staged,
    Stash,
    Symlink,
    staged_from,
)
from safeshell.undo.store import CHUNK, NEVER, TOO_SLOW

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping, Sequence
    from typing import IO

    from safeshell.undo.items import InGit, Item
    from safeshell.undo.save import Digester

LINK_MODE = "120000"  # in git's trees
PERMISSIONS = 0o777  # the part of such a mode that a file has


class MissingHistoryError(OSError):
    """Saved commits rest on others that the repository no longer has."""


def run(root: str, *args: str, given: bytes | IO[bytes] = b"", deadline: float = NEVER) -> str:
    """What git prints. Raises OSError if it fails."""
    return os.fsdecode(b"".join(stream(root, *args, given=given, deadline=deadline)))


def stream(root: str, *args: str, given: bytes | IO[bytes] = b"", deadline: float = NEVER) -> Iterator[bytes]:
    """What git prints, in chunks, and then OSError if it failed."""
    git = Host().git(root)
    if not git.exists or os.path.realpath(root) != root:
        raise OSError(f"the repository {root} is no longer there")
    process = Child(*git.command(*args))
    chunks = [given] if isinstance(given, bytes) else iter(lambda: given.read(CHUNK), b"")
    try:
        yield from process.output(chunks, deadline)
    except TimeoutError:
        raise LimitError(TOO_SLOW) from None
    if process.status:
        raise OSError(f"git {args[0]} failed: {os.fsdecode(process.complaint).strip()}")


def items_for(wanted: Mapping[GitKey, str], deadline: float = NEVER) -> list[InGit]:
    """The items for these kinds, repositories and names. Where no object is given, as they are now, if they exist."""
    roots = {root for kind, root, _ in wanted if kind == "staged"}
    indexes = {root: _index(root, deadline) for root in roots}
    items: list[InGit | None] = []
    for (kind, root, name), oid in wanted.items():
        if kind == "staged":
            items.append(indexes[root].get(name))
        elif kind == "ref":
            items.append(Ref(root, name, oid) if oid else _ref_now(root, name))
        elif oid or name in _stashes(root):
            items.append(Stash(root, name, name))
    return [item for item in items if item]


def current(items: Sequence[InGit]) -> list[InGit]:
    """What is now where these go."""
    return items_for({GitKey(item.kind, item.root, item.name): "" for item in items})


def _index(root: str, deadline: float) -> dict[str, Staged]:
    """Each staged file, by name."""
    if not _is_there(root):
        return {}
    entries: dict[str, list[str]] = {}
    for line in run(root, "ls-files", "--stage", "-z", deadline=deadline).split("\0")[:-1]:
        entry, _, name = line.partition("\t")
        entries.setdefault(name, []).append(entry)
    return {name: staged_from(root, name, of_name) for name, of_name in entries.items()}


def _is_there(root: str) -> bool:
    return is_sound(Host().git(root).folder)


def _ref_now(root: str, name: str) -> Ref | None:
    oid = _objects(root, [name]) if _is_there(root) else []
    return Ref(root, name, oid[0]) if oid else None


def _stashes(root: str) -> list[str]:
    return Host().git(root).stashes() if _ref_now(root, "refs/stash") else []


def _objects(root: str, names: Iterable[str]) -> list[str]:
    given = os.fsencode("".join([name + "\n" for name in names]))
    lines = run(root, "cat-file", "--batch-check=%(objectname) %(objecttype)", "--buffer", given=given).splitlines()
    return [line.split()[0] for line in lines if line.endswith((" commit", " tag", " tree", " blob"))]


def present(root: str, oids: Iterable[str]) -> set[str]:
    """Those of the objects that the repository has."""
    return set(_objects(root, oids))


def is_connected(root: str, tips: Iterable[str]) -> bool:
    """Whether the repository has all that these lead to. What its sound refs lead to is taken on trust."""
    refs = run(root, "for-each-ref", "--format=^%(objectname)")
    try:
        run(root, "rev-list", "--quiet", "--objects", "--stdin", given=("\n".join([*tips, ""]) + refs).encode())
    except OSError:
        return False
    return True


def check_history(item: InGit) -> None:
    """Raises OSError if the commits that it leads to have gaps."""
    if not is_connected(item.root, [item.oid]):
        raise MissingHistoryError("it rests on history that is no longer in the repository")


def checkout(ref: Ref, keep: Digester) -> list[Item]:
    """What must change in the index and the work tree for a ref to move, which is nothing unless it is checked out."""
    root = ref.root
    git = Host().git(root)
    if (git.symbolic("HEAD") or "HEAD") != ref.name or not git.commit("HEAD"):
        return []
    removals: list[Item] = []
    others: list[Item] = []
    fields = iter(run(root, "diff-tree", "-r", "-z", "HEAD", ref.oid).split("\0")[:-1])
    for change in fields:
        name = next(fields)
        old_mode, mode, _old_oid, oid, _status = change.lstrip(":").split()
        path = child(root, name)
        others.append(Staged(root, name, mode, oid))
        if mode == LINK_MODE:
            others.append(Symlink(path, run(root, "cat-file", "blob", oid)))
        elif mode == DELETION_MODE and old_mode != SUBMODULE_MODE:
            removals.append(Absent(path))
        elif mode not in (DELETION_MODE, SUBMODULE_MODE):
            digest = keep(stream(root, "cat-file", "--filters", f"--path={name}", oid))
            others.append(File(path, int(mode, 8) & PERMISSIONS, digest))
    steps = removals + others  # A file may stand where a folder has to be made.
    if git.ask("merge-base", "HEAD", ref.oid) is None:  # The history was begun afresh, from the files as they were.
        return [item for item in steps if isinstance(item, Staged) or not os.path.lexists(item.path)]
    return steps


def stage(root: str, items: Sequence[Staged]) -> None:
    lines = []
    for item in items:
        removal = f"0 {'0' * len(item.oid)} 0"  # It takes away every stage.
        lines += [f"{entry}\t{item.name}\0" for entry in [removal, *item.entries()]]
    run(root, "update-index", "-z", "--index-info", given=os.fsencode("".join(lines)))


def put(item: InGit) -> None:
    if isinstance(item, Staged):
        stage(item.root, [item])
    elif isinstance(item, Ref):
        run(item.root, "update-ref", "-m", "safeshell undo", item.name, item.oid)
    elif item.oid not in _stashes(item.root):
        check_history(item)
        subject = run(item.root, "log", "-1", "--no-show-signature", "--format=%s", item.oid)
        if _objects(item.root, ["refs/stash"]) == [item.oid]:  # Its reflog has expired, and git logs only a change.
            run(item.root, "update-ref", "-d", "refs/stash", item.oid)
        run(item.root, "stash", "store", "-m", subject.strip(), item.oid)
