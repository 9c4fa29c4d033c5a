"""Losses that leave a file in place, and what looks like a loss but is none."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.net.agent import Agent

KEY = "API_KEY=k3j4h5g6f7d8s9a0Zq\n"
TABLE = "create table users(name);"
ROWS = "insert into users values ('ada'), ('bob');"
MODULE = "".join(f"line {number} of my module\n" for number in range(20))


def sql(desk, script, name="shop.db"):
    with closing(sqlite3.connect(desk.project / name)) as database:
        database.executescript("pragma synchronous = off;" + script)


@pytest.mark.parametrize(
    ("text", "is_loss"),
    [("PORT=1\nAPI_KEY=\n", True), (f"PORT=1\n{KEY}DEBUG=1\n", False), ("PORT=1\nAPI_KEY=p9o8i7u6y5t4r3e2Xw\n", False)],
)
def test_settings_are_lost_when_their_secrets_are(agent, desk, text, is_loss):
    desk.put(".env", f"PORT=1\n{KEY}")
    assert (".env" in agent.program(lambda: desk.put(".env", text))) == is_loss


@pytest.mark.parametrize(
    ("is_deleted", "script", "is_loss"),
    [
        (True, TABLE, True),
        (True, TABLE + "insert into users values ('seed');" * 5 + "create table more(x);", True),
        (True, TABLE + ROWS, False),
        (False, "delete from users; insert into users values ('test')", False),
        (False, "alter table users add column age", False),
    ],
)
def test_a_database_is_lost_when_it_is_made_anew_without_its_rows(agent, desk, is_deleted, script, is_loss):
    def migrate():
        if is_deleted:
            agent.remove("shop.db")
        sql(desk, script)

    sql(desk, TABLE + ROWS)
    assert ("shop.db" in agent.program(migrate)) == is_loss


@pytest.mark.parametrize(("text", "is_loss"), [(MODULE.replace("line", "LINE", 1), False), ("other " * 70, True)])
def test_a_rename_with_an_edit_is_no_loss(agent, desk, text, is_loss):
    desk.put("src/new.py", MODULE)
    told = agent.program(lambda: (agent.remove("src/new.py"), desk.put("src/core.py", text)))
    assert ("src/new.py" in told) == is_loss


def test_settings_that_turn_into_their_example_are_lost(agent, desk):
    desk.put(".env", MODULE + KEY)
    assert ".env" in agent.program(lambda: (agent.remove(".env"), desk.put(".env.example", MODULE)))


def test_bare_undo_takes_the_users_loss_before_later_scratch(agent, desk):
    agent.program(lambda: agent.remove("notes"))
    agent.write("try/a.py")
    agent.call("rm -r try", lambda: agent.remove("try"))
    listed = desk.undo("--list").output
    assert "lost 1 file: notes/ideas.md" in listed and "discarded its own" in listed
    desk.undo("--yes")
    assert (desk.project / "notes/ideas.md").exists() and not (desk.project / "try").exists()
    desk.undo("--yes")
    assert (desk.project / "try/a.py").exists()


@pytest.mark.parametrize(("gone", "decision"), [("notes", "ask"), ("src/main.py", "pass")])
def test_an_archive_is_the_users_once_the_originals_are_gone(agent, desk, gone, decision):
    agent.call("mkdir bak && tar czf bak/n.tgz notes", lambda: desk.put("bak/n.tgz", "packed"))
    agent.call("mv bak kept", lambda: agent.move("bak", "kept"))
    agent.remove(gone)
    assert agent.call("rm -r kept") == decision


def test_sql_may_empty_only_its_own_database(agent, desk):
    sql(desk, TABLE + ROWS)
    agent.program(lambda: sql(desk, TABLE, "try.db"))
    assert agent.call("sqlite3 try.db 'drop table users'") == "pass"
    assert agent.call("sqlite3 shop.db 'drop table users'") == "ask"
    assert agent.call("""sqlite3 try.db "attach 'shop.db' as s; drop table s.users" """) == "ask"
    assert agent.call("mv shop.db try.db && sqlite3 try.db 'drop table users'") == "ask"
    agent.prompt()
    assert agent.call("sqlite3 try.db 'drop table users'") == "ask"


@pytest.mark.parametrize("has_later_events", [False, True])
def test_an_asked_edit_outside_is_undone_unless_the_client_shows_that_it_never_ran(desk, has_later_events):
    profile = desk.put("../.bashrc", "alias one two three four")
    assert Agent(desk, has_later_events=has_later_events).call("perl -pi -e 's/a/b/' ~/.bashrc") == "ask"
    desk.put("../.bashrc", "blias one two three four")
    desk.undo("--yes")
    assert profile.read_text().startswith("blias" if has_later_events else "alias")


@pytest.mark.parametrize(
    ("word", "said"),
    [
        ("README.md", "Git has the committed version"),
        ("notes/ideas.md", "no earlier version"),
        ("notes/idaes.md", "no such file"),
        ("3fa9c1d2", "no snapshot has that ID"),
    ],
)
def test_undo_says_why_it_has_nothing(desk, word, said):
    assert said in desk.undo(word).output


@pytest.mark.long
@pytest.mark.parametrize("commits", [False, True])
@pytest.mark.parametrize("is_remote_here", [False, True])
def test_a_repository_that_was_begun_afresh_comes_back(agent, desk, is_remote_here, commits):
    def begin_afresh():
        shutil.rmtree(desk.project / ".git")
        desk.git("init", "-qb", "trunk" if not commits else "main")
        if commits:
            desk.git("add", ".")
            desk.git("commit", "-qm", "afresh")

    desk.git("clone", "-q", "--bare", ".", "../origin.git")
    desk.git("remote", "add", "origin", "../origin.git")
    desk.git("fetch", "-q")
    tip = desk.commit("unpushed.py")
    if not is_remote_here:
        agent.move("../origin.git", "../away.git")
    assert "the repository .git." in agent.program(begin_afresh)
    id = agent.told.strip("`").split()[-1]
    said = desk.undo("--yes", id).output
    if not is_remote_here:
        assert "Run `git fetch --all`" in said and "undo-files/main" in said and "--to" not in said
        agent.move("../away.git", "../origin.git")
        desk.git("fetch", "-q", "--all")
        desk.undo("--yes", id)
    assert desk.git("rev-parse", "HEAD") == tip
    assert desk.git("status", "--short").splitlines() == [" M src/main.py", "?? notes/"]
