"""Staged content, refs and stashes. Their objects are kept as a pack, out of reach of `git gc`."""

from __future__ import annotations

import os
import subprocess
import time

from safeshell.base.limits import LimitError
from safeshell.base.paths import child
from safeshell.host import Host
from safeshell.undo.store import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable, Mapping

    from safeshell.undo.store import Item

NEVER = float("inf")
SUBMODULE, LINK, ABSENT = "160000", "120000", "000000"  # modes in git's trees


def run(root: str, *args: str, given: bytes = b"", deadline: float = NEVER) -> bytes:
    """What git prints. Raises OSError if it fails."""
    git = Host().git(root)
    if not git.exists or os.path.realpath(root) != root:
        raise OSError(f"the repository {root} is no longer there")
    argv, environment = git.command(*args)
    timeout = None if deadline == NEVER else deadline - time.monotonic()
    try:
        done = subprocess.run(argv, env=environment, input=given, capture_output=True, timeout=timeout)
    except subprocess.TimeoutExpired:
        raise LimitError("saving it would take too long") from None
    if done.returncode:
        raise OSError(f"git {args[0]} failed: {os.fsdecode(done.stderr).strip()}")
    return done.stdout


def items_for(wanted: Mapping[tuple[str, str, str], str], deadline: float = NEVER) -> list[Item]:
    """The items for these kinds, repositories and names. Where no object is given, as they are now, if they exist."""
    items: list[Item] = []
    roots = {root for (kind, root, _), oid in wanted.items() if kind == "staged" and not oid}
    indexes = {root: _index(root, deadline) for root in roots}
    for (kind, root, name), oid in wanted.items():
        item = {"kind": kind, "root": root, "name": name}
        if kind == "staged" and not oid:
            item |= indexes[root].get(name, {})
        else:
            item["oid"] = oid or _commit(kind, root, name)
        if item.get("oid"):
            items.append(item)
    return items


def _index(root: str, deadline: float) -> dict[str, dict[str, str]]:
    """The mode and the object of each staged file that is not in conflict."""
    listing = run(root, "ls-files", "--stage", "-z", deadline=deadline) if Host().git(root).exists else b""
    entries = {}
    for line in os.fsdecode(listing).split("\0")[:-1]:
        fields, _, name = line.partition("\t")
        mode, oid, stage = fields.split()
        if stage == "0":
            entries[name] = {"mode": mode, "oid": oid}
    return entries


def _commit(kind: str, root: str, name: str) -> str:
    """What a ref or a stash holds now, or "" if it is gone."""
    git = Host().git(root)
    if kind == "ref":
        return (git.ask("rev-parse", "--verify", name) or "").strip()
    return name if name in git.stashes() else ""


def pack(
    items: Iterable[Item], moving: Container[str], contents: dict[str, bytes], deadline: float = NEVER
) -> dict[str, str]:
    """For each repository, the name in `contents` of the objects that these need and that no staying ref leads to."""
    packs = {}
    for root in {item["root"] for item in items if "root" in item}:
        tips = [item["oid"] for item in items if item.get("root") == root and item.get("mode") != SUBMODULE]
        refs = os.fsdecode(run(root, "for-each-ref", "--format=%(objectname) %(refname)", deadline=deadline))
        staying = [f"^{oid}" for oid, ref in (line.split(" ") for line in refs.split("\n")[:-1]) if ref not in moving]
        revisions = "".join([line + "\n" for line in tips + staying]).encode()
        data = run(root, "pack-objects", "--revs", "--stdout", "--quiet", given=revisions, deadline=deadline)
        packs[root] = digest(data)
        contents[packs[root]] = data
    return packs


def checkout(item: Item, contents: dict[str, bytes]) -> list[Item]:
    """What must change in the index and the work tree for a ref to move, which is nothing unless it is checked out."""
    root = item["root"]
    run(root, "rev-list", "--quiet", "--objects", item["oid"], "--not", "--all")  # Fails if its history has gaps.
    git = Host().git(root)
    if (git.symbolic("HEAD") or "HEAD") != item["name"] or not git.commit("HEAD"):
        return []
    items: list[Item] = []
    fields = os.fsdecode(run(root, "diff-tree", "-r", "-z", "HEAD", item["oid"])).split("\0")
    for change, name in zip(fields[:-1:2], fields[1::2], strict=True):
        before, mode, _, oid, _ = change.lstrip(":").split()
        items.append({"kind": "staged", "root": root, "name": name, "mode": mode, "oid": oid})
        path = child(root, name)
        if mode == LINK:
            items.append({"kind": "link", "path": path, "target": os.fsdecode(run(root, "cat-file", "blob", oid))})
        elif mode == ABSENT and before != SUBMODULE:
            items.insert(0, {"kind": "absent", "path": path})
        elif mode not in (ABSENT, SUBMODULE):
            data = run(root, "cat-file", "--filters", f"--path={name}", oid)
            contents[digest(data)] = data
            items.append({"kind": "file", "path": path, "mode": int(mode[3:], 8), "object": digest(data)})
    return items


def put(item: Item) -> None:
    root, name, oid = item["root"], item["name"], item["oid"]
    if item["kind"] == "staged":
        run(root, "update-index", "-z", "--index-info", given=os.fsencode(f"{item['mode']} {oid}\t{name}\0"))
    elif item["kind"] == "ref":
        run(root, "update-ref", "-m", "safeshell undo", name, oid)
    else:
        subject = run(root, "log", "-1", "--no-show-signature", "--format=%s", oid)
        run(root, "stash", "store", "-m", os.fsdecode(subject).strip(), oid)
