"""Compares a snapshot with what is there now, and puts back what differs."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import TYPE_CHECKING

from safeshell.base.paths import basename, child, lineage, parent
from safeshell.host import Host
from safeshell.undo import git
from safeshell.undo.save import look, record, stamp
from safeshell.undo.store import Store, write

if TYPE_CHECKING:
    from safeshell.undo.store import Item, Snapshot

DRAFT = ".safeshell-draft.env"  # A crash can leave one behind, so it has a name that the guard treats as secret.
FOLDER = getattr(os, "O_PATH", os.O_RDONLY) | os.O_DIRECTORY | os.O_NOFOLLOW


def key(item: Item) -> tuple[str, str, str]:
    return (item["kind"], item["root"], item["name"]) if "root" in item else ("path", "", item["path"])


def place(item: Item) -> str:
    """The path that an item is about, or "" for a ref or a stash."""
    return child(item["root"], item["name"]) if item["kind"] == "staged" else str(item.get("path", ""))


def current(items: list[Item], contents: dict[str, bytes]) -> list[Item]:
    """What is now where these go. Nothing behind a symbolic link is looked at."""
    paths = [item["path"] for item in items if "path" in item]
    found = [one for path in paths if os.path.realpath(parent(path)) == parent(path) for one in look(path, contents)]
    return found + git.items_for({key(item): "" for item in items if "root" in item})


def pending(snapshot: Snapshot, items: list[Item]) -> list[Item]:
    """Those of the items that are not as they were saved."""
    found, now = [], {}
    with suppress(OSError):  # A broken repository may be what an undo has to mend.
        now = {key(one): one for one in current([item for item in items if "root" in item], {})}
    for item in items:
        there = now.get(key(item))
        if "path" in item:
            with suppress(PermissionError):
                there = next(iter(current([item], {})), None)
        if item["kind"] == "ref" and (repository := Host().git(item["root"])).exists:
            has_grown = repository.ask("merge-base", "--is-ancestor", item["oid"], item["name"]) is not None
            if has_grown and not snapshot.get("undoes"):
                continue
            if item["name"] == "HEAD" and repository.symbolic("HEAD"):  # It was detached, and is on a branch now.
                found += pending(snapshot, [item | {"name": f"refs/heads/undo-{snapshot['id']}"}])
                continue
        if there is None or not there.items() <= item.items():
            found.append(item)
    return found


def has_run(snapshot: Snapshot, changed: list[Item]) -> bool:
    """Whether the changes are the command's. An edit to a file that it would have unlinked is later work."""
    doomed = [item for item in snapshot["items"] if "stamp" in item and os.path.lexists(item["path"])]
    stamps = {item["path"]: (item["stamp"], stamp(item["path"])) for item in doomed}
    any_untouched = any(then[:2] == now[:2] for then, now in stamps.values())
    spared = {path for path, (then, now) in stamps.items() if any_untouched or then[::2] == now[::2]}
    return any(place(item) not in spared for item in changed)


def restore(host: Host, snapshot: Snapshot, items: list[Item], is_all: bool) -> tuple[str, list[tuple[Item, OSError]]]:
    """Gives the id under which it saved what it replaced, if anything, and the items that failed."""
    failures: list[tuple[Item, OSError]] = []
    contents: dict[str, bytes] = {}
    with Store(host) as store:
        steps, unpacked = {key(item): item for item in items}, set()
        implied: dict[tuple[str, str, str], Item] = {}
        for item in [item for item in items if "root" in item]:
            try:
                if item["root"] not in unpacked:
                    git.run(item["root"], "unpack-objects", "-q", given=store.read(snapshot["packs"][item["root"]]))
                    unpacked.add(item["root"])
                if item["kind"] == "ref":
                    implied |= {key(one): one for one in git.checkout(item, contents)}
            except OSError as error:
                failures.append((steps.pop(key(item)), error))
        own = set(map(key, snapshot["items"]))
        ordered = [item for name, item in implied.items() if name not in own] + list(steps.values())
        earlier = _save_first(host, store, snapshot, ordered)
        for item in sorted(ordered, key=lambda item: item["kind"] == "ref"):  # Until a ref moves, a rerun finds it all.
            try:
                if "root" in item:
                    git.put(item)
                elif "object" in item and item["object"] not in contents:
                    _put(item, store.read(item["object"]), snapshot["folders"])
                else:
                    _put(item, contents.get(item.get("object", ""), b""), snapshot["folders"])
            except OSError as error:
                failures.append((item, error))
        if is_all and not failures:
            with suppress(OSError):
                store.add(snapshot | {"restored": True}, {})
    return earlier, failures


def _save_first(host: Host, store: Store, snapshot: Snapshot, items: list[Item]) -> str:
    contents: dict[str, bytes] = {}
    there = [item for item in current(items, contents) if item["kind"] != "dir"]
    if not there:
        return ""
    packs = git.pack(there, {item["name"] for item in there if item["kind"] == "ref"} | {"refs/stash"}, contents)
    earlier = record(host, f"safeshell undo {snapshot['id']}", there, packs)
    store.add(earlier | {"undoes": snapshot["id"], "project": snapshot["project"]}, contents)
    return str(earlier["id"])


def _put(item: Item, data: bytes, modes: dict[str, int]) -> None:
    """Writes beside the path and renames over it, so that it is whole at every moment, and a link there is replaced."""
    path, kind = item["path"], item["kind"]
    folder = _enter(path if kind == "dir" else parent(path), modes)
    try:
        with suppress(FileNotFoundError):
            os.unlink(basename(path) if kind == "absent" else DRAFT, dir_fd=folder)
        if kind == "link":
            os.symlink(item["target"], DRAFT, dir_fd=folder)
        elif kind == "file":
            with open(os.open(DRAFT, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600, dir_fd=folder), "wb", 0) as file:
                write(file.fileno(), data)
                os.fchmod(file.fileno(), item["mode"])
        if kind in ("link", "file"):
            os.rename(DRAFT, basename(path), src_dir_fd=folder, dst_dir_fd=folder)
    finally:
        with suppress(OSError):
            os.unlink(DRAFT, dir_fd=folder)
        os.close(folder)


def _enter(path: str, modes: dict[str, int]) -> int:
    """Opens a folder one step at a time, making what is missing and following no link."""
    here = os.open("/", FOLDER)
    for folder in reversed(lineage(path)):
        above = here
        try:
            if not os.path.lexists(folder):
                os.mkdir(basename(folder), modes.get(folder, 0o777) | 0o700, dir_fd=above)
            elif os.path.islink(folder):
                raise OSError(f"{folder} is now a symbolic link")
            here = os.open(basename(folder), FOLDER, dir_fd=above)
        finally:
            os.close(above)
    return here
