"""Contents of any size pass through the store in chunks."""

import fcntl
import json
import os
import random
import shutil
import time
import tracemalloc
from hashlib import blake2b

import pytest

from safeshell.base.limits import LimitError
from safeshell.config import Config
from safeshell.host import Host
from safeshell.undo import shelves
from safeshell.undo import store as storing
from safeshell.undo.holdings import what_is_kept
from safeshell.undo.store import CHUNK, DAY, FICLONE, FileChunks, Store, Writer

BIG = 16 * CHUNK


def objects(desk):
    return {path.name for path in desk.store.glob("v2/objects/*")}


def peak_of(action):
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("size", [0, 1, CHUNK, CHUNK + 1, 3 * CHUNK])
def test_contents_come_back_whatever_their_size(desk, size):
    data = random.Random(size).randbytes(size)
    names = ["notes/data", "notes/its-twin", "notes/z-small"]  # The twin leaves a draft that is of no use.
    contents = [data, data, b"small"]
    for name, content in zip(names, contents, strict=True):
        desk.put(name).write_bytes(content)
    desk.hook(f"rm {' '.join(names)}")
    assert objects(desk) >= {blake2b(content, digest_size=32).hexdigest() for content in contents}
    assert not (desk.store / "v2/draft").exists()
    for name in names:
        os.unlink(name)
    assert desk.undo("--yes").exit_code == 0
    assert [(desk.project / name).read_bytes() for name in names] == contents


@pytest.mark.long
def test_a_big_file_is_never_in_memory(desk):
    path = desk.put("notes/big")
    os.truncate(path, BIG)
    desk.hook("rm .env")  # Loading modules is not what is measured.
    desk.undo("--list")
    assert peak_of(lambda: desk.hook("echo x > notes/big")) < BIG / 4
    os.truncate(path, BIG + 1)
    assert peak_of(lambda: desk.undo("--yes")) < BIG / 4
    assert path.stat().st_size == BIG


@pytest.mark.long
def test_nor_is_a_big_commit(desk):
    data = random.Random(0).randbytes(8 * CHUNK)
    desk.configure('[rules]\n"git.strand" = "allow"\n"git.discard" = "allow"')  # Only saving is measured.
    desk.git("config", "core.compression", "0")
    desk.put("big").write_bytes(data)
    desk.git("add", "big")
    desk.git("commit", "-qm", "big")
    desk.hook("git stash; git stash drop; git reset --hard")
    desk.undo("--list")
    assert peak_of(lambda: desk.hook("git reset --hard HEAD~")) < len(data) / 2
    desk.git("reset", "--hard", "HEAD~")
    assert peak_of(lambda: desk.undo("--yes")) < len(data) / 2
    assert (desk.project / "big").read_bytes() == data


def test_contents_without_an_end_are_cut_off_and_taken_back(desk):
    with pytest.raises(LimitError, match="more than 2 MB"), Writer(Store(Host()), Config(undo_max_mb=2)) as writer:
        writer.keep([b"small"])
        writer.keep(iter(lambda: bytes(CHUNK), None))
    assert [path.name for path in desk.store.rglob("*") if path.is_file()] == ["lock"]


def test_the_limit_on_size_is_for_each_file_of_a_checkpoint(desk):
    desk.configure("undo_max_mb = 1")
    paths = [desk.put(f"notes/{name}.md", name * 600_000) for name in "ab"]
    with desk.running("some-tool"):
        shutil.rmtree("notes")
    desk.undo("--yes")
    assert [path.stat().st_size for path in paths] == [600_000, 600_000]


def test_a_failed_save_leaves_what_another_snapshot_needs(desk):
    desk.configure("undo_store_mb = 1")
    desk.hook("rm notes/ideas.md")
    before = objects(desk)
    desk.put("notes/z-big", "x" * 1_000_000)
    assert "store is full" in desk.hook("rm notes/ideas.md src/main.py notes/z-big")[1]
    assert objects(desk) == before


@pytest.mark.parametrize(
    "damage", [{"items": [{"kind": "file"}]}, {"items": [3]}, {"items": None}, {"time": "noon"}, {"packs": 1}]
)
def test_a_record_with_a_damaged_field_is_passed_over(desk, damage):
    desk.hook("rm .env")
    [record] = desk.snapshots()
    (desk.store / "v2/snapshots/other.json").write_text(json.dumps(record | {"id": "other"} | damage))
    assert desk.snapshots() == [record]


def test_a_clone_is_what_is_named_and_kept(desk, monkeypatch):
    path = desk.put("notes/big", "x" * CHUNK)

    def clone_and_race(draft, request, source):
        assert request == FICLONE
        os.write(draft, os.pread(source, CHUNK, 0))
        path.write_text("changed meanwhile")

    monkeypatch.setattr(fcntl, "ioctl", clone_and_race)
    monkeypatch.setattr("sys.platform", "linux")
    with Writer(Store(Host())) as writer, path.open("rb") as file:
        digest = writer.keep(FileChunks(file.fileno()))
        assert b"".join(writer.store.archive.read(digest)) == b"x" * CHUNK


def rewrite(desk, name, texts):
    for text in texts:
        with desk.running(tool="Write", file_path=name, content="x"):
            desk.put(name, text)


def test_bundled_versions_come_back(desk, monkeypatch):
    monkeypatch.setattr(storing, "BUNDLE_EVERY", 6)
    monkeypatch.setattr("safeshell.undo.upkeep.RECENT", 1)
    rewrite(desk, "src/main.py", ["one", "two", "one", "three", "four", "five", "six"])
    assert list(desk.store.glob("v2/objects-bundled/*")) and list(desk.store.glob("v2/snapshots-bundled/*"))
    assert len(desk.snapshots()) == 7
    desk.undo("--yes", "--session")
    assert (desk.project / "src/main.py").read_text() == "edited"


def test_an_undo_unpacks_each_bundle_once(desk, monkeypatch):
    monkeypatch.setattr(storing, "BUNDLE_EVERY", 1)
    monkeypatch.setattr("safeshell.undo.upkeep.BUNDLE_BYTES", 100)
    monkeypatch.setattr(shelves, "MOST_UNBUNDLED", 1)
    paths = [desk.put(f"notes/{number}.md") for number in range(20)]
    with desk.running("some-tool"):
        shutil.rmtree("notes")
    unpacked = []
    files_in = shelves._files_in
    monkeypatch.setattr(shelves, "_files_in", lambda *given: unpacked.append(given[0]) or files_in(*given))
    said = desk.undo("--diff").output
    assert all(f"+the only copy of notes/{path.name}" in said for path in paths)
    assert len(unpacked) == len(set(unpacked)) > 1


@pytest.mark.long
def test_a_full_store_drops_passing_versions_and_keeps_first_ones(desk):
    desk.configure("undo_store_mb = 1")
    texts = [random.Random(seed).randbytes(70_000).hex() for seed in range(10)]
    desk.prompt()
    rewrite(desk, "notes/long.md", texts[:2])
    desk.put("notes/long.md", texts[2])  # The user's.
    rewrite(desk, "notes/long.md", texts[3:])
    assert "dropped to make room" in desk.undo("--list", "notes/long.md").output
    assert sum(path.stat().st_size for path in desk.store.rglob("*") if path.is_file()) < 1_000_000
    desk.undo("--yes", "--session")
    assert (desk.project / "notes/long.md").read_text() == texts[2]


@pytest.mark.parametrize(("days", "is_kept"), [(13, True), (15, False)])
@pytest.mark.parametrize("event", ["prompt", "undo"])
def test_expiry_needs_no_save(desk, monkeypatch, days, is_kept, event):
    with desk.running("rm notes/ideas.md"):
        os.unlink("notes/ideas.md")
    assert "undo --purge" in what_is_kept(Host())
    later = time.time() + days * DAY
    monkeypatch.setattr(time, "time", lambda: later)
    monkeypatch.chdir(desk.home)
    desk.session = "next"
    desk.prompt() if event == "prompt" else desk.undo("--list")
    assert bool(what_is_kept(Host())) == bool(objects(desk)) == is_kept
    assert bool(list(desk.store.parent.glob("sessions/*first*"))) == is_kept
