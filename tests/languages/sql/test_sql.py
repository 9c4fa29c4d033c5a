"""Each loss stands next to its near miss."""

import subprocess
import sys

import pytest

from safeshell.base.holes import show, unknown
from safeshell.languages import sql
from safeshell.languages.sql import session
from safeshell.world.call import Call
from safeshell.world.database_effects import ChangeData, Database
from tests.world import World

CASES = [
    ("drop table if exists s.a, b", ["Drops the table s.a", "Drops the table b"]),
    ("select 'drop table a'", []),
    ("drop view v cascade", ["Drops the view v"]),
    ("drop view v", []),
    ("alter table a drop column b", ["Drops the column b of a"]),
    ("alter table a add foreign key (b) references c on delete cascade", []),
    ("delete from a where b = 2 or 1 = 1", ["Deletes every row of a"]),
    ("delete from a where b = 2 and (c = 3 or 1 = 1)", []),
    ("update a set b = (select 1 from c where d = 2)", ["Overwrites every row of a"]),
    ("update a set b = 1 where d = 2", []),
    ("begin; truncate a; commit", ["Deletes every row of a"]),
    ("begin; truncate a; rollback", []),
    ("create table if not exists a (b int); drop table a", ["Drops the table a"]),
    ("create table a (b int); drop table a", []),
    ("explain analyze delete from a", ["Deletes every row of a"]),
    ("explain delete from a", []),
    ("do $$ begin drop table a; end $$", ["Drops the table a"]),
    ("create trigger t after insert on b begin select 1; delete from a; end", []),
    ("create trigger t after insert on b begin select 1; end; delete from a", ["Deletes every row of a"]),
    ("with d as (delete from a returning *) select * from d where b = 1", ["Deletes every row of a"]),
    ("with d as (delete from a where b = 1 returning *) select * from d", []),
    ("create or replace table a as select 1", ["Replaces the table a"]),
    ("create or replace view a as select 1", []),
    ("insert overwrite table a select 1", ["Overwrites every row of a"]),
    ("insert into a values (1) on conflict (b) do update set c = 2", []),
    ("update a set b = %s where c = %s or true", ["Overwrites every row of a"]),
    ("update a set b = %s where c = %s or %s = %s", []),
    ("create trigger t after insert on b begin select 1; delete from a", ["Deletes every row of a"]),
]


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    return World(tmp_path_factory.mktemp("sql"))


@pytest.fixture(scope="module")
def call(world):
    [(first, _)] = world.judge({"command": "psql"}).trace.calls
    return Call("tool", [], first.cwd, first.disk, lambda _whole: {}, None, False)


def losses(text, call, engine="postgres"):
    return [show(change.what) for change in sql.follow([text], call, Database(engine)) if change.destroys]


def changes(world, command, **case):
    effects = world.judge({"command": command, **case}).trace.effects
    return [effect for effect in effects if isinstance(effect, ChangeData)]


@pytest.mark.parametrize(("text", "expected"), CASES)
def test_losses(call, text, expected):
    assert losses(text, call) == expected


@pytest.mark.parametrize(("text", "expected"), CASES)
def test_past_the_parsers_limit_the_cautious_reading_agrees(call, monkeypatch, text, expected):
    monkeypatch.setattr(session, "MAX_PARSED", 0)
    assert losses(text, call) == expected


@pytest.mark.parametrize(
    ("text", "is_loss"),
    [
        (r"select 'a\'; drop table a; -- '", True),
        (r"select 'a\''; drop table a; -- '", True),
        ("/*!40000 drop table `a` */", True),
        ("if object_id('a') is not null drop table a", True),
        ("begin; drop table a; rollback", True),
        ("begin; delete from a; rollback", False),
        ("delete from `a` where b = 1 limit 1", False),
        ("select 'drop table a'", False),
    ],
)
def test_with_no_dialect_any_may_be_meant(call, text, is_loss):
    assert bool(losses(text, call, "")) == is_loss


def test_holes_survive(call):
    hole = unknown("tool")
    assert losses(f"drop table app_{hole}", call) == ["Drops the table app_<tool>"]
    assert losses(f"create table {hole} (a int); drop table {hole}", call) == ["Drops the table <tool>"]
    assert losses(f"delete from a where {hole} = {hole}", call) == []


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("psql -h db -U app shop -c 'insert into a values (1)'", ("postgres", "db", "shop")),
        ("PGHOST=db PGDATABASE=shop psql -c 'delete from a where b = 1'", ("postgres", "db", "shop")),
        ("PGHOST=other psql 'postgres://u:pw@db:5432/shop?sslmode=require' -c 'call p()'", ("postgres", "db", "shop")),
        ("psql -d 'host=db dbname=shop' -c 'select 1 into a'", ("postgres", "db", "shop")),
        (r"psql -h db -c '\c shop' -c 'create table a (b int)'", ("postgres", "db", "shop")),
        ("pg_dump old | psql -h db shop", ("postgres", "db", "shop")),
        ("pg_restore -h db -d shop a.dump", ("postgres", "db", "shop")),
        ("dropdb -h db shop", ("postgres", "db", "shop")),
        ("psql -h db postgres -c 'drop database shop'", ("postgres", "db", "shop")),
        ("mysql -hdb -e 'use shop; update a set b = 1 where c = 2'", ("mysql", "db", "shop")),
        ("mysql -h db other -e 'drop table shop.a'", ("mysql", "db", "shop")),
        ("mysql -h db other -e 'insert into shop.a values (1)'", ("mysql", "db", "shop")),
        ("sqlcmd -S db -d shop -Q 'insert into a values (1)'", ("sqlserver", "db", "shop")),
        (
            """python3 -c 'import psycopg; psycopg.connect("postgres://db/shop").execute("call p()")'""",
            ("postgres", "db", "shop"),
        ),
        ("usql mysql://u@db/shop -c 'insert into a values (1)'", ("mysql", "db", "shop")),
    ],
)
def test_a_change_names_its_database(world, command, expected):
    [change] = changes(world, command)
    assert (change.database.engine, change.database.host, change.database.name) == expected


@pytest.mark.parametrize(
    "command",
    [
        "psql -c 'select * from a for update'",
        "psql -c 'begin; insert into a values (1); rollback'",
        "psql -c 'create temp table a (b int); insert into a values (1)'",
        "psql -c 'explain update a set b = 1'",
        "sqlite3 :memory: 'create table a (b)'",
        "sqlite3 -readonly data/app.db 'insert into a values (1)'",
    ],
)
def test_what_leaves_no_mark_is_no_change(world, command):
    assert changes(world, command) == []


@pytest.mark.parametrize(
    "command",
    [
        "cd data && sqlite3 app.db 'delete from a where b = 7'",
        "ln -s data/app.db link && duckdb link 'insert into a values (1)'",
        "sqlite3 'file:data/app.db?cache=shared' '.import a.csv a'",
        """python3 -c 'import sqlite3; sqlite3.connect("data/app.db").cursor().execute("insert into a values (1)")'""",
        """node -e 'new (require("better-sqlite3"))("data/app.db").exec("delete from a where b = 7")'""",
        "sqlite3 :memory: '.open data/app.db' 'insert into a values (1)'",
        "sqlite3 :memory: \"attach 'data/app.db' as o; insert into o.a values (1)\"",
    ],
)
def test_a_write_to_a_file_carries_its_resolved_path(world, command):
    [change] = changes(world, command)
    assert (change.database.path, change.destroys) == (str(world.project / "data/app.db"), False)


@pytest.mark.long
@pytest.mark.parametrize(
    ("command", "is_loaded"),
    [
        ("psql -c '\\dt' -c \"select updated_at from a where b = 'delete' for update\"", False),
        ("sqlite3 a.db .tables 'create table a (b references c on delete cascade); insert into a values (1)'", False),
        ("psql -c 'delete from a where b = 1'", True),
    ],
)
def test_only_what_may_destroy_loads_the_parser(tmp_path, command, is_loaded):
    code = "import safeshell, sys; safeshell.check(sys.argv[1]); print('sqlglot' in sys.modules)"
    argv = [sys.executable, "-c", code, command]
    done = subprocess.run(argv, cwd=tmp_path, env={"HOME": str(tmp_path)}, capture_output=True, text=True, check=True)
    assert done.stdout.strip() == str(is_loaded)
