"""`safeshell undo`."""

import os
import shutil
from functools import partial
from pathlib import Path

import pytest

IDEAS, MAIN = "notes/ideas.md", "src/main.py"


def prune(desk):
    desk.git("reflog", "expire", "--expire=now", "--all")
    desk.git("gc", "-q", "--prune=now")


def test_files_come_back_with_modes_links_and_odd_names(desk):
    script, odd = desk.put("notes/deep/run.sh"), desk.put("notes/a\n\x1b[2J é", "\0\udcff")
    script.chmod(0o751)
    script.parent.chmod(0o700)
    (desk.project / "notes/link").symlink_to("../nowhere")
    desk.hook("rm -r notes")
    shutil.rmtree("notes")
    done = desk.undo("--yes")
    assert (done.exit_code, "\x1b" in done.output) == (0, False)
    assert (script.stat().st_mode & 0o777, script.parent.stat().st_mode & 0o777) == (0o751, 0o700)
    assert (odd.read_bytes(), os.readlink("notes/link")) == (b"\0\xff", "../nowhere")
    assert desk.undo("--yes").exit_code == 1


@pytest.mark.parametrize(("typed", "restored"), [("y\n", True), ("n\n", False), ("", False)])
def test_shows_and_asks_first(desk, typed, restored):
    desk.hook(f"rm {IDEAS}")
    os.unlink(IDEAS)
    done = desk.undo(typed=typed)
    assert f"restore {IDEAS}" in done.output
    assert (os.path.exists(IDEAS), done.exit_code == 0) == (restored, restored)


@pytest.mark.parametrize("declined", ["git checkout .", "rm -r src"])
@pytest.mark.parametrize("later", ["", "in place", "by renaming"])
@pytest.mark.long
def test_skips_a_command_that_never_ran(desk, declined, later):
    desk.hook(f"rm {IDEAS}")
    os.unlink(IDEAS)
    if later == "by renaming":  # Then it takes a second file to tell.
        desk.commit("src/other.py", "committed")
        desk.put("src/other.py")
    desk.hook(declined)
    if later:
        os.replace(desk.put(MAIN if later == "in place" else "src/draft", "later"), MAIN)
    assert [line.split()[3] for line in desk.undo("--list").output.splitlines()] == ["not", "ran"]
    desk.undo("--yes")
    assert (os.path.exists(IDEAS), Path(MAIN).read_text()) == (True, "later" if later else "edited")


def test_id_paths_and_to(desk, tmp_path):
    desk.hook("rm -r notes src ~/Documents")
    for folder in ("notes", "src", "../Documents"):
        shutil.rmtree(folder)
    name = desk.snapshots()[0]["id"]
    assert desk.undo(name, "--to", str(tmp_path / "out"), "--yes").exit_code == 0
    assert (tmp_path / "out" / MAIN).read_text() == "edited"
    assert (tmp_path / "out").stat().st_mode & 0o777 == 0o700
    assert Path(f"{tmp_path}/out{desk.home}/Documents/thesis.md").exists()
    assert desk.undo("notes", "--yes").exit_code == 0
    assert (os.path.exists(IDEAS), os.path.exists(MAIN)) == (True, False)
    assert desk.undo(name, MAIN, "--yes").exit_code == 0
    assert (os.path.exists(MAIN), os.path.exists("../Documents")) == (True, False)
    assert desk.undo("0badc0de", "--yes").exit_code == 1


def test_each_project_has_its_own(desk, monkeypatch):
    desk.hook(f"rm {IDEAS}")
    os.unlink(IDEAS)
    monkeypatch.chdir(desk.home / "Documents")
    assert (desk.undo("--yes").exit_code, desk.undo("--list").stdout) == (1, "")
    assert "add --all" in desk.undo("--list").stderr
    assert IDEAS in desk.undo("--list", "--all").output
    monkeypatch.chdir(desk.project / "src")
    assert desk.undo("--yes").exit_code == 0


def test_never_writes_through_a_link(desk):
    desk.hook(f"rm -r notes {MAIN}")
    shutil.rmtree("notes")
    os.unlink(MAIN)
    os.symlink("../Documents", "notes")
    os.symlink("../../Documents/thesis.md", MAIN)
    done = desk.undo("--yes")
    assert (done.exit_code, "is now a symbolic link" in done.output) == (1, True)
    assert [path.read_text()[:8] for path in (desk.home / "Documents").iterdir()] == ["the only"]
    assert (os.path.islink(MAIN), Path(MAIN).read_text()) == (False, "edited")
    desk.redo()
    assert os.path.islink(MAIN)


def test_a_folder_in_the_way_is_kept(desk):
    desk.hook(f"rm {IDEAS}")
    os.unlink(IDEAS)
    inner = desk.put(f"{IDEAS}/inner")
    assert (desk.undo("--yes").exit_code, inner.exists(), os.listdir("notes")) == (1, True, ["ideas.md"])


def test_damage_is_never_restored(desk):
    desk.hook(f"echo new > {MAIN}")
    path = desk.put(MAIN, "new")
    next(path for path in desk.store.glob("v2/objects/*") if path.read_bytes() == b"edited").write_text("EDITED")
    (desk.store / "v2/snapshots/torn.json").write_text('{"version": 1, "i')
    done = desk.undo("--yes")
    assert (done.exit_code, "damaged" in done.output, path.read_text()) == (1, True, "new")


@pytest.mark.long
def test_staged_content_refs_and_stashes_outlive_gc(desk):
    for text in ("older", "newer"):
        desk.put(MAIN, text)
        desk.git("stash", "push", "-m", text)
    for branch in ("wip", "more"):
        desk.git("switch", "-qc", branch)
        desk.commit(f"{branch}.py")
    desk.git("tag", "-am", "a release", "v1")
    desk.git("switch", "-q", "main")
    desk.put(MAIN, "staged")
    desk.git("add", MAIN)
    desk.put(MAIN, "edited again")

    def state():
        return [desk.git(*words.split()) for words in ("stash list", "show-ref", "diff --cached", "diff")]

    before, steps = state(), ["branch -D more", "tag -d v1", "branch -D wip", "stash clear", "reset --hard"]
    desk.hook("; ".join(f"git {step}" for step in steps))
    for step in steps:
        desk.git(*step.split())
    prune(desk)
    assert desk.undo("--yes").exit_code == 0
    assert state() == before
    desk.git("fsck", "--strict")


@pytest.mark.parametrize("detached", [False, True])
@pytest.mark.long
def test_a_hard_reset_is_undone_and_redone(desk, detached):
    desk.git("switch", "-q", "--detach" if detached else "--no-guess", "main")
    base = desk.git("rev-parse", "HEAD")
    desk.git("rm", "-q", "README.md")
    tip = desk.commit("added.py")
    status = desk.git("status", "--short")
    desk.hook("git reset --hard HEAD~")
    desk.git("reset", "--hard", "HEAD~")
    undo = partial(desk.undo, "--yes")
    for step, head, expected in [(undo, tip, status), (desk.redo, base, "?? notes/\n"), (undo, tip, status)]:
        prune(desk)
        assert step().exit_code == 0
        assert (desk.git("rev-parse", "HEAD"), desk.git("status", "--short")) == (head, expected)


@pytest.mark.long
def test_a_declined_reset_does_not_take_later_commits(desk):
    desk.git("commit", "-qam", "work")
    desk.hook("git reset --hard HEAD~")
    tip = desk.commit("later.py")
    assert (desk.undo("--yes").exit_code, desk.git("rev-parse", "HEAD")) == (1, tip)


def test_a_deleted_repository_comes_back_whole(desk):
    desk.git("init", "-q", "../other")
    desk.put("../other/lib.py")
    desk.git("-C", "../other", "add", ".")
    desk.git("-C", "../other", "commit", "-qm", "start")
    desk.hook("rm -rf ../other")
    shutil.rmtree("../other")
    assert desk.undo("--yes").exit_code == 0
    assert desk.git("-C", "../other", "status", "--short") == ""
    assert desk.git("-C", "../other", "log", "--format=%s") == "start\n"


def test_what_is_brought_back_stays_covered_without_being_read_again(desk, monkeypatch):
    with desk.running("some-tool"):
        shutil.rmtree("notes")
    monkeypatch.setattr("safeshell.net.stamps.FINE_TICK", 0)
    desk.undo("--yes")
    monkeypatch.setattr("safeshell.net.checkpoint.SECONDS", -1)
    with desk.running("some-tool"):
        shutil.rmtree("notes")
    assert (desk.undo("--yes").exit_code, os.path.exists(IDEAS)) == (0, True)


def test_purge(desk):
    desk.hook("rm .env")
    assert desk.undo("--purge", typed="n\n").exit_code != 0
    assert desk.undo("--purge", "--yes", "notes").exit_code == 3
    assert desk.saved() == {".env"}
    assert desk.undo("--purge", "--yes").exit_code == 0
    assert [path.name for path in desk.store.rglob("*") if path.is_file()] == ["lock"]
