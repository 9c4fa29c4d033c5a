"""The configuration, trust, log and snapshots that 0.1.0 left on disk still open whole."""

import json
import os
import shutil
import time
import tomllib
from pathlib import Path

import pytest

from safeshell.undo.snapshots import snapshot_from
from tests.released.machine import STATE, STORE, copy_store

RELEASE = Path(__file__).parent / "0.1.0"
RECORDS = sorted(RELEASE.glob("store*/snapshots/*"))
FOR_EVER = 99_999  # days


def mode(path):
    return path.stat().st_mode & 0o777


def test_every_setting_is_in_force(machine):
    machine.unpack(RELEASE / "settings.json")
    user = tomllib.loads((machine.home / ".config/safeshell/config.toml").read_text())
    shown = tomllib.loads(machine.safeshell("config"))
    expected = user | {
        "profile": "strict",
        "disposable_paths": ["notes"],
        "rules": {"git": {"push": "deny"}, "system": {"power": "allow"}},
        "custom": [user["custom"][0] | {"subcommand": ["release"]}],
    }
    assert {key: shown[key] for key in expected} == expected
    assert "Releases go through CI. [no-release]" in machine.hook("with-env shipit release --force")


def test_trust_holds_until_the_file_changes(machine):
    machine.unpack(RELEASE / "settings.json")
    assert machine.hook("rm -r notes") == ""
    with (machine.project / ".safeshell.toml").open("a") as file:
        file.write("# changed\n")
    assert "[files.unsaved]" in machine.hook("rm -r notes")


@pytest.mark.parametrize("name", ["audit.jsonl", "audit.1.jsonl"])
def test_the_log_is_read_and_carried_on(machine, name):
    [log] = machine.unpack(RELEASE / "log.json")
    written = [json.loads(line) for line in log.read_text().splitlines()]
    log.rename(machine.home / STATE / name)
    machine.hook("pwd")
    *old, new = map(json.loads, machine.safeshell("log", "--json").splitlines())
    assert (old, len(old), new["command"]) == (written, 4, "pwd")
    [line] = machine.safeshell("log", "--rule", "files", "--verdict", "ask", "--cwd", ".").splitlines()
    assert line.endswith("ask    API_TOKEN=[redacted] rm -r notes  [files.unsaved]")


def keep_for(machine, days):
    machine.put(machine.home / ".config/safeshell/config.toml", f"undo_days = {days}\n")


@pytest.fixture
def after_the_loss(machine):
    """The project has only what was committed on main."""
    keep_for(machine, FOR_EVER)
    machine.git("pull", "-q", RELEASE / "history.bundle", "main")
    shutil.rmtree(machine.project / "notes")
    machine.put(machine.project / "draft.md", "the user's\n")
    copy_store(RELEASE / "store", machine.home / STORE, machine.concrete)
    return machine


def test_every_kind_of_item_comes_back(after_the_loss):
    machine = after_the_loss
    notes = machine.project / "notes"
    said = machine.safeshell("undo", "--yes")
    assert "Brought back 3 files, 1 link, 1 folder, 1 staged file, 2 refs, 1 stash." in said
    assert ((notes / "ideas.md").read_text(), os.readlink(notes / "link")) == ("an idea\n", "ideas.md")
    assert (mode(notes / "private/run é.sh"), mode(notes / "private")) == (0o751, 0o700)
    assert (machine.home / "Documents/empty").is_dir()
    assert (machine.project / "main.py").read_text() == "edited\n"
    assert machine.git("show", ":main.py", "wip:wip.py", "stash:main.py") == "staged\non a branch\nstashed\n"
    assert machine.git("tag", "-n").split() == ["trial", "a", "trial"]
    machine.git("fsck", "--strict")


def test_an_undo_is_remembered_and_can_be_taken_back(after_the_loss):
    machine = after_the_loss
    _, undoing, undone = machine.safeshell("undo", "--list").splitlines()
    assert " restored " in undone
    assert f"safeshell undo {undone.split()[0]}" in undoing
    machine.safeshell("undo", undoing.split()[0], "--yes")
    assert (machine.project / "draft.md").read_text() == "the agent's\n"


def test_old_snapshots_expire_and_the_rest_are_purged(after_the_loss):
    machine = after_the_loss
    store = machine.home / STORE
    old, *young = sorted(store.glob("snapshots/*"))
    for path in [old, *young]:
        path.write_text(json.dumps(json.loads(path.read_text()) | {"time": 0 if path == old else time.time()}))
    contents = set(store.glob("objects/*"))
    keep_for(machine, 14)
    machine.safeshell("undo", "--list")
    assert sorted(store.glob("snapshots/*")) == young
    assert set() < set(store.glob("objects/*")) < contents
    machine.safeshell("undo", "--purge", "--yes")
    assert [path.name for path in store.rglob("*") if path.is_file()] == ["lock"]


def test_a_pack_that_rests_on_no_history(machine):
    keep_for(machine, FOR_EVER)
    shutil.rmtree(machine.project / "notes")
    copy_store(RELEASE / "store-without-history", machine.home / STORE, machine.concrete)
    machine.safeshell("undo", "--yes")
    ideas = machine.project / "notes/ideas.md"
    assert (ideas.read_text(), mode(ideas), os.readlink(ideas.with_name("link"))) == ("an idea\n", 0o640, "ideas.md")
    assert machine.git("show", ":plan.md", "wip:wip.py", "stash:wip.py") == "staged\ncommitted\nstashed\n"


@pytest.mark.parametrize("path", RECORDS, ids=lambda path: path.stem)
def test_every_field_of_a_record_is_read(path):
    record = json.loads(path.read_text())
    assert snapshot_from(record).as_record() == record
