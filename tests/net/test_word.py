"""What is said to be undoable is, and what can't be saved asks."""

import os
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from safeshell.host.git_runner import GitRunner
from safeshell.undo import databases
from safeshell.undo.items import File

WHOLE = "This can be undone"
BIG = "x" * 1_000_001


def stored(desk):
    return [path.read_bytes() for path in desk.store.rglob("*") if path.is_file()]


def rows(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("select x from t").fetchall()


def execute(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


@pytest.mark.long
def test_a_stash_that_is_popped_and_then_discarded(desk, agent):
    desk.git("stash")
    agent.call("git stash pop; git reset --hard", lambda: desk.git("stash", "drop"), approved=True)
    assert WHOLE in agent.reason and agent.told == ""
    desk.undo("--yes")
    assert "+edited" in desk.git("stash", "show", "-p")


def test_a_database_is_saved_whole_when_only_its_log_changes(desk, agent):
    with closing(sqlite3.connect(desk.project / "shop.db")) as database:
        database.executescript("pragma journal_mode=wal; create table t(x); insert into t values (7)")
        agent.program(lambda: database.executescript("delete from t"))
        assert desk.saved() == {"shop.db", "shop.db-wal", "shop.db-shm"}
        desk.hook("rm shop.db")
        assert desk.saved() == {"shop.db", "shop.db-wal", "shop.db-shm"}
        assert "shop.db-wal" in agent.program(lambda: agent.remove("shop.db-wal"))


def test_a_database_that_changes_while_it_is_copied_is_copied_again(desk):
    path, log = str(desk.put("a.db")), desk.put("a.db-wal", "1")
    writes = ["22"]

    def copy(file):
        item = File(file, 0, open(file).read()) if os.path.exists(file) else None  # noqa: SIM115
        if item and file != path and writes:
            log.write_text(writes.pop())
        return item

    assert databases.at_one_moment(path, copy)[1].version == "22"
    writes += ["333", "4444", "55555"]
    with pytest.raises(OSError, match="changed each time"):
        databases.at_one_moment(path, copy)


@pytest.mark.long
@pytest.mark.parametrize("name", ["shop.db", "../Documents/shop.db"])
@pytest.mark.parametrize("sql", ["DROP TABLE t", "DELETE FROM t WHERE x = 7"])
def test_sql_on_a_database_file(desk, agent, name, sql):
    path = desk.project / name
    execute(path, "create table t(x); insert into t values (7)")
    decision = agent.call(f"sqlite3 {name} '{sql}'", lambda: execute(path, sql), approved=True)
    assert decision == "pass" or WHOLE in agent.reason
    desk.undo("--yes", name)
    assert rows(path) == [(7,)]


@pytest.mark.parametrize("command", ["rm -r notes", "git clean -fd"])
def test_a_folder_is_saved_with_what_only_looks_disposable(desk, command):
    names = {"notes/tmp/answers.csv", "notes/ship.obj", "notes/flight.log", "notes/cache/a.ts"}
    for name in [*names, "notes/__pycache__/a.pyc", "notes/dist/ignored.js"]:
        desk.put(name)
    assert WHOLE in desk.hook(command)[1]
    assert desk.saved() == names | {"notes/ideas.md"}


@pytest.mark.parametrize(
    ("settings", "command", "rule"),
    [
        ("", "rm notes/big notes/ideas.md", "files.unsaved"),
        ("", "echo x > notes/big", "files.unsaved"),
        ("", "echo x >> notes/big", ""),
        ("", "mv notes/big /dev/shm/big", ""),
        ("", "cp notes/big kept && rm notes/big", ""),
        ("undo = false", "rm notes/big", ""),
        ('[rules]\n"files.unsaved" = "allow"', "rm notes/big", ""),
    ],
)
def test_what_cannot_be_saved_asks(desk, settings, command, rule):
    desk.configure(f"undo_max_mb = 1\n{settings}")
    desk.put("notes/big", BIG)
    decision, said = desk.hook(command)
    assert decision == ("ask" if rule else "pass") and rule in said
    assert ("notes/ideas.md" in desk.saved()) == ("ideas" in command)


def test_an_edit_of_a_file_that_cannot_be_saved_asks_only_if_it_empties_it(desk):
    desk.configure("undo_max_mb = 1")
    desk.put("big.txt", BIG + "y")
    assert desk.hook(tool="Edit", file_path="big.txt", old_string="y", new_string="") == ("pass", "")
    assert desk.hook(tool="Edit", file_path="big.txt", old_string=BIG + "y", new_string="")[0] == "ask"
    assert desk.hook(tool="Write", file_path="big.txt", content="new")[0] == "ask"


def test_a_write_asks_git_at_most_once(desk, agent, monkeypatch):
    agent.program()
    started = []
    command = GitRunner.command
    monkeypatch.setattr(GitRunner, "command", lambda *args, **more: started.append(args[1]) or command(*args, **more))
    agent.write("src/main.py")
    assert "status" not in started
    agent.write("README.md")
    assert started.count("status") == 1


@pytest.mark.long
def test_discarding_an_edit_that_git_does_not_show_is_a_loss(desk, agent):
    desk.git("update-index", "--assume-unchanged", "README.md")
    desk.put("README.md", "hidden")
    assert agent.program(lambda: desk.put("README.md", "hidden, and more")) == ""
    assert "README.md" in agent.program(lambda: desk.put("README.md", "committed"))


def test_shredding_takes_a_file_out_of_the_checkpoint(desk, agent):
    secret = desk.put("notes/secret.txt").read_bytes()
    agent.program()
    assert secret in stored(desk)
    desk.hook("shred -u notes/secret.txt")
    agent.program()  # Another session's checkpoint comes while the prompt waits.
    assert secret not in stored(desk)


@pytest.mark.long
def test_the_store_is_safe_from_a_repository_around_it(desk, agent):
    desk.git("init", "-q", str(desk.home))
    desk.put("../.git/info/exclude", "/app/\n")
    agent.program()
    before = stored(desk)
    desk.git("-C", "..", "add", "-A")
    desk.git("-C", "..", "commit", "-qm", "dotfiles")
    assert "safeshell" not in desk.git("-C", "..", "ls-files")
    desk.git("-C", "..", "stash", "-u")
    desk.git("-C", "..", "clean", "-fdx")
    assert stored(desk) == before


@pytest.mark.long
def test_a_checkpoint_leaves_out_the_store(desk, agent):
    desk.project = desk.home / ".local"
    desk.put("bin/script.sh")
    for _ in range(2):
        agent.program()
    assert agent.covered() == {"bin/script.sh"}


@pytest.mark.long
@pytest.mark.skipif(not shutil.which("git-lfs"), reason="this needs Git LFS")
@pytest.mark.parametrize("command", ["some-program", "git reset --hard HEAD~"])
def test_lfs_files(desk, agent, command):
    subprocess.run(["git", "lfs", "install", "--skip-repo"], cwd=desk.home, capture_output=True, check=True)
    desk.commit(".gitattributes", "*.bin filter=lfs -text\n")
    desk.commit("model.bin", "weights " * 500)
    os.utime(desk.project / "model.bin", (1, 1))
    agent.program()
    assert "model.bin" not in agent.covered()

    def lose():
        desk.git("reset", "--hard", "HEAD~")
        agent.remove(".git/lfs")

    agent.call(command, lose, approved=True)
    assert desk.undo("--yes").exit_code == 0
    assert (desk.project / "model.bin").read_text() == "weights " * 500
    assert desk.git("status", "-s", "model.bin") == ""
