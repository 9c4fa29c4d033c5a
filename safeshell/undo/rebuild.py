"""Makes a repository again, or mends one. It only adds what is missing, and never uses the network."""

from __future__ import annotations

import tempfile
from contextlib import suppress
from typing import TYPE_CHECKING

from safeshell.base.paths import child, normal, parent
from safeshell.host import Host
from safeshell.system import from_native, native, os
from safeshell.undo import git
from safeshell.undo.compare import is_through_link
from safeshell.undo.items import SHORT_OID, File, item_from, staged_from
from safeshell.undo.packs import kit_of

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from safeshell.undo.items import ItemRecord
    from safeshell.undo.packs import Layout
    from safeshell.undo.snapshots import Snapshot
    from safeshell.undo.store import Store, Writer

SALVAGE = "refs/heads/undo-files/"  # before the name of a branch that has only the files of unpushed commits
AUTHOR = ("-c", "user.name=safeshell", "-c", "user.email=safeshell@localhost")


def give_back_objects(snapshot: Snapshot, root: str, writer: Writer) -> None:
    """Gives a repository its saved objects, and makes it again if it is gone. Raises OSError."""
    store = writer.store
    for digest in snapshot.packs.values():
        writer.loosen(digest)
    kit = kit_of(store, snapshot.packs[root])
    layout = kit.get("layout")
    if layout:
        _make_git_folder(root, layout)
    _put_missing(store, kit["files"])
    for pack in kit["packs"]:
        store.archive.verify(pack)
        with open(native(store.object_path(pack)), "rb") as file:
            git.run(root, "unpack-objects", "-q", given=file)
    if layout:
        _complete(root, layout, _saved_settings(store, kit["files"]))


def _make_git_folder(root: str, layout: Layout) -> None:
    """The least that git takes for a repository."""
    git_dir = layout["git_dir"]
    _make(root)
    if not os.path.isdir(git_dir) and os.path.lexists(git_dir):
        raise OSError(f"{git_dir} is in the way")
    if not os.path.isdir(git_dir + "/refs") and os.path.exists(git_dir + "/commondir"):
        return  # A linked work tree has no more than this.
    for name in ("objects", "refs"):
        _make(f"{git_dir}/{name}")
    if not Host().git(root).with_directory(git_dir).folder.note("HEAD"):
        _write(git_dir + "/HEAD", [os.fsencode(layout["head"] + "\n")], 0o644)
    if not os.path.lexists(pointer := child(root, ".git")):  # as of a submodule
        _write(pointer, [os.fsencode(f"gitdir: {os.path.relpath(git_dir, root)}\n")], 0o644)


def _put_missing(store: Store, files: Sequence[ItemRecord]) -> None:
    for file in map(item_from, files):
        if isinstance(file, File) and not os.path.lexists(file.path):
            _make(parent(file.path))
            _write(file.path, store.archive.read(file.digest), file.mode)


def _saved_settings(store: Store, files: Sequence[ItemRecord]) -> bytes:
    """The repository's configuration as it was. A repository that has taken its place knows none of its remotes."""
    saved = [file for file in map(item_from, files) if isinstance(file, File) and file.path.endswith("/config")]
    return b"".join(store.archive.read(saved[0].digest)) if saved else b""


def salvaged(root: str) -> list[str]:
    """The branches that were made for the files of commits that can't return yet."""
    return git.run(root, "for-each-ref", "--format=%(refname:short)", SALVAGE).split()


def _complete(root: str, layout: Layout, settings: bytes) -> None:
    """Once the saved objects are back: adds the history that they rest on, the index, and the committed files."""
    tips = [*layout["tips"].values(), *filter(None, [layout["commit"]])]
    if not git.is_connected(root, tips):
        _borrow(root, layout["remotes"], settings)
        for name, tip in layout["tips"].items():
            if git.present(root, [tip]) and not git.is_connected(root, [tip]):
                _salvage(root, name, tip)
    _point_head(root, layout)
    _check_out(root, layout)


def _make(folder: str) -> None:
    if is_through_link(folder):
        raise OSError(f"{folder} is now behind a symbolic link")
    os.makedirs(folder, exist_ok=True)


def _write(path: str, chunks: Iterable[bytes], mode: int) -> None:
    """By a rename, since half a file would not count as missing the next time."""
    with tempfile.TemporaryDirectory(dir=native(parent(path))) as folder:
        with open(native(folder + "/draft"), "wb") as draft:
            draft.writelines(chunks)
        os.chmod(draft.name, mode)
        os.replace(draft.name, path)


def _borrow(root: str, remotes: dict[str, str], settings: bytes) -> None:
    """Copies the history of those remotes that are folders on this machine."""
    listing = git.run(root, "config", "-z", "--file=-" if settings else "--local", "--list", given=settings)
    for entry in listing.split("\0"):
        key, _, url = entry.partition("\n")
        if not (key.startswith("remote.") and key.endswith(".url")):
            continue
        prefix = f"refs/remotes/{key.removeprefix('remote.').removesuffix('.url')}/"
        refs = {name: oid for name, oid in remotes.items() if name.startswith(prefix)}
        with suppress(OSError), tempfile.TemporaryFile() as pack:  # If it fails, the user is told what to fetch.
            source = os.path.realpath(normal(from_native(url.removeprefix("file://")), root))
            there = git.present(source, refs.values())
            wanted = "".join([oid + "\n" for oid in there]).encode()
            pack.writelines(git.stream(source, "pack-objects", "--revs", "--stdout", "--quiet", given=wanted))
            pack.seek(0)
            git.run(root, "index-pack", "--stdin", given=pack)
            known = git.run(root, "for-each-ref", "--format=%(refname)", prefix).split()
            missing = [f"update {name} {oid}\n" for name, oid in refs.items() if oid in there and name not in known]
            git.run(root, "update-ref", "--stdin", given=os.fsencode("".join(missing)))


def _salvage(root: str, name: str, tip: str) -> None:
    """Puts the files that a tip's unpushed commits changed on a branch that needs no other history."""
    with suppress(OSError):  # It may be a tag of something that has no files.
        tree = _known_part(root, tip + "^{tree}")
        message = f"The files that only {name} had"
        commit = git.run(root, *AUTHOR, "commit-tree", "--no-gpg-sign", "-m", message, tree).strip()
        short = name.split("/", 2)[-1] if name != tip else f"stash-{tip[:SHORT_OID]}"
        git.run(root, "update-ref", SALVAGE + short, commit, "")


def _known_part(root: str, tree: str) -> str:
    """A tree without the entries whose objects are missing."""
    entries = [line.partition("\t") for line in git.run(root, "ls-tree", "-z", tree).split("\0")[:-1]]
    present = git.present(root, [fields.split()[-1] for fields, _, _ in entries])
    kept = []
    for fields, _, name in entries:
        mode, kind, oid = fields.split()
        if oid in present:
            kept.append(f"{mode} {kind} {_known_part(root, oid) if kind == 'tree' else oid}\t{name}\0")
    return git.run(root, "mktree", "-z", given=os.fsencode("".join(kept))).strip()


def _point_head(root: str, layout: Layout) -> None:
    """In a repository that has no branch yet, the head names whichever git would begin with."""
    branches = git.run(root, "for-each-ref", "--format=%(refname)", "refs/heads/").split()
    is_new = all(name.startswith(SALVAGE) for name in branches) and not Host().git(root).commit("HEAD")
    if is_new and layout["head"].startswith("ref: "):
        git.run(root, "symbolic-ref", "HEAD", layout["head"].removeprefix("ref: "))


def _check_out(root: str, layout: Layout) -> None:
    """Where the head is as it was but the index is gone. A file that is there is never replaced."""
    commit = layout["commit"]
    repository = Host().git(root)
    if (
        not commit
        or repository.folder.note("HEAD") != layout["head"]
        or repository.commit("HEAD") not in (None, commit)
    ):
        return
    has_index = any(name not in layout["staged"] for name in git.run(root, "ls-files", "-z").split("\0")[:-1])
    if has_index or not git.is_connected(root, [commit]):
        return
    git.run(root, "update-ref", "-m", "safeshell undo", "HEAD", commit)
    git.run(root, "read-tree", commit)
    git.stage(root, [staged_from(root, name, entries) for name, entries in layout["staged"].items()])
    missing = [name for name in git.run(root, "ls-files", "-z").split("\0")[:-1] if name not in layout["staged"]]
    missing = [name + "\0" for name in missing if not os.path.lexists(child(root, name))]
    git.run(root, "checkout-index", "--index", "-z", "--stdin", given=os.fsencode("".join(missing)))
