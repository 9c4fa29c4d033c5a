"""What each form of `undo` takes, with a client that reports the end of its calls."""

import os
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest

from safeshell.cli.times import moment_of
from safeshell.net.watch import Watch
from tests.undo.sessions import play

IDEAS, MAIN = "notes/ideas.md", "src/main.py"


def text(name):
    return Path(name).read_text() if os.path.exists(name) else None


def write(desk, name, content):
    with desk.running(tool="Write", file_path=name, content=content):
        desk.put(name, content)


def remove(desk, name):
    with desk.running("some-tool"):
        os.unlink(name)


def test_undo_walks_back_and_redo_forward(desk):
    write(desk, MAIN, "one")
    write(desk, MAIN, "two")
    remove(desk, MAIN)
    for expected in ("two", "one", "edited"):
        assert (desk.undo("--yes").exit_code, text(MAIN)) == (0, expected)
    assert desk.undo("--yes").exit_code == desk.undo("--yes", MAIN).exit_code == 1
    for expected in ("one", "two", None):
        assert (desk.redo().exit_code, text(MAIN)) == (0, expected)
    assert desk.redo().exit_code == 1


def test_the_loss_comes_before_edits_even_of_its_own_call(desk):
    with desk.running("some-tool"):
        shutil.rmtree("notes")
        desk.put(MAIN, "edited once")
    write(desk, MAIN, "edited once more")
    desk.put(".env", "the user's")
    assert "edits to 1 file stay" in desk.undo("--yes").output
    assert (bool(text(IDEAS)), text(MAIN), text(".env")) == (True, "edited once more", "the user's")
    desk.redo()
    assert not os.path.exists("notes")


def test_redo_leaves_later_work(desk):
    remove(desk, IDEAS)
    desk.undo("--yes")
    desk.put(IDEAS, "later")
    assert f"leave   {IDEAS}" in desk.redo().output
    assert (desk.undo("--yes").exit_code, text(IDEAS)) == (1, "later")


@pytest.mark.parametrize("declined", [f"echo x > {MAIN}", "git reset --hard", "some-tool"])
@pytest.mark.parametrize("has_spoken", [False, True])
@pytest.mark.long
def test_the_users_edit_after_a_declined_call_is_no_loss(desk, declined, has_spoken):
    desk.prompt()
    desk.hook(declined)
    desk.put(MAIN, "the user's")
    if has_spoken:
        desk.prompt()
    assert (desk.undo("--yes").exit_code, desk.undo("--yes", "--session").exit_code) == (1, 1)
    assert text(MAIN) == "the user's"


def test_an_approved_overwrite_where_no_end_is_reported(desk):
    before = text(".env")
    desk.hook("echo x > .env")
    desk.put(".env", "x")
    desk.hook("some-tool")
    assert (desk.undo("--yes").exit_code, text(".env")) == (0, before)


def test_undo_works_when_it_cannot_look(desk, monkeypatch):
    remove(desk, IDEAS)
    monkeypatch.setattr(Watch, "look_at", lambda *_: os.listdir("missing"))
    assert ("Can't see" in desk.undo("--yes").stderr, bool(text(IDEAS))) == (True, True)


def test_a_session_goes_back_to_the_users_latest_work(desk):
    write(desk, MAIN, "one")
    desk.put(MAIN, "the user's")
    for name in (MAIN, MAIN, IDEAS, "new.py", "new.py"):
        write(desk, name, f"{text(name)}!")
    desk.put(IDEAS, "later")
    said = desk.undo("--yes", "--session").output
    assert (text(MAIN), text(IDEAS), text("new.py")) == ("the user's", "later", "None!!")
    assert f"leave   {IDEAS}  (changed since)" in said
    assert desk.undo("--yes", "--session", "other").exit_code == 1


def test_since_takes_only_later_calls(desk):
    write(desk, MAIN, "one")
    moment = datetime.now().isoformat()
    write(desk, MAIN, "two")
    assert (desk.undo("--yes", "--since", moment).exit_code, text(MAIN)) == (0, "one")
    assert [desk.undo("--since", word).exit_code for word in ("soon", "25:00", "10", "2999-01-01")] == [3] * 4


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("10m", "02 11:50"),
        ("1h30m", "02 10:30"),
        ("1 day ago", "01 12:00"),
        ("9:05", "02 09:05"),
        ("14:30", "01 14:30"),
    ],
)
def test_moments(words, expected):
    noon = datetime(2027, 1, 2, 12).timestamp()
    assert datetime.fromtimestamp(moment_of(words, noon)).strftime("%d %H:%M") == expected


def test_a_diff_hides_secrets_and_changes_nothing(desk):
    token = "ghp_" + "a1B2" * 9
    desk.put(IDEAS, f"\tidée\nTOKEN={token}\n")
    desk.put("notes/image", "\0pixels")
    with desk.running("some-tool"):
        shutil.rmtree("notes")
        os.unlink(".env")
    said = desk.undo("--diff", "--yes").output
    assert ("+\tidée\n" in said, text(IDEAS)) == (True, None)
    assert not [hidden for hidden in (token, "only copy of .env", "pixels") if hidden in said]


@pytest.mark.long
def test_edits_do_not_drown_the_list(desk):
    remove(desk, IDEAS)
    for _ in range(4):
        write(desk, MAIN, f"{text(MAIN)} more")
    lines = desk.undo("--list").output.splitlines()
    assert [line.split()[3] for line in lines] == ["edit", "edit", "edits:", "ran"]
    assert "session first" in lines[-1]
    assert len(desk.undo("--list", MAIN).output.splitlines()) == 4


@pytest.mark.long
def test_work_trees_share_a_list(desk, monkeypatch):
    desk.git("worktree", "add", "-q", "../tree")
    remove(desk, IDEAS)
    monkeypatch.chdir(desk.home / "tree")
    assert (desk.undo("--yes").exit_code, (desk.project / IDEAS).exists()) == (0, True)


@pytest.mark.long
def test_later_commits_are_shown_and_a_session_leaves_them(desk):
    tip = desk.commit("work.py")
    with desk.running("git reset --hard HEAD~"):
        desk.git("reset", "--hard", "HEAD~")
    later = desk.commit("later.py")
    said = desk.undo(typed="n\n").output
    assert f"drop    commit {later[:7]}" in said and "remove  later.py" in said
    desk.undo("--yes", "--session")
    assert (desk.git("rev-parse", "HEAD"), text(MAIN)) == (later, "edited")
    desk.git("reset", "--soft", "HEAD~")
    desk.undo("--yes", "--session")
    assert (desk.git("rev-parse", "HEAD"), bool(text("later.py"))) == (tip, True)


@pytest.mark.parametrize("is_database", [True, False])
def test_a_journal_of_another_time_is_removed_and_saved(desk, is_database):
    desk.put("shop.db")
    if is_database:
        os.unlink("shop.db")
        with closing(sqlite3.connect("shop.db")) as database:
            database.execute("pragma synchronous = off")
            database.execute("create table t(x)")
    remove(desk, "shop.db")
    desk.put("shop.db-wal", "of another database")
    desk.undo("--yes")
    assert (os.path.exists("shop.db"), os.path.exists("shop.db-wal")) == (True, not is_database)
    desk.redo()
    assert text("shop.db-wal") == "of another database"


@pytest.mark.parametrize("words", ["", "ID", IDEAS])
@pytest.mark.long
def test_an_agent_may_bring_back_only_what_is_missing(desk, words):
    with desk.running("some-tool"):
        os.unlink(IDEAS)
        desk.put(MAIN, "edited more")
    words = words.replace("ID", desk.snapshots()[0]["id"]).split()
    command = " ".join(["safeshell undo --yes", *words])
    assert desk.hook(command)[0] == "pass"
    desk.put(IDEAS, "made meanwhile")
    assert (desk.undo("--yes", *words).exit_code, text(IDEAS)) == (1, "made meanwhile")
    desk.after()
    assert desk.hook(command)[0] == "ask"
    assert desk.undo("--yes", *words).exit_code == 0
    assert text(IDEAS) != "made meanwhile"


@pytest.mark.parametrize(
    "seed", [0, 1, *[pytest.param(seed, marks=pytest.mark.long) for seed in (*range(2, 10), 83, 172, 179, 894)]]
)
def test_generated_sessions(desk, seed):
    assert play(desk, seed).total()
