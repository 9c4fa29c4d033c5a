"""Generated scripts, judged and then run by the real engines in the sandbox."""

import random
import shlex
import shutil
import subprocess

import pytest

from tests.oracle import machine
from tests.oracle.sandbox import inside

ROWS = "(1, 'kept'), (2, 'kept'), (3, 'kept')"
TABLES = ("a", "b")
FILL = "".join(f"CREATE TABLE {table} (id int, note text); INSERT INTO {table} VALUES {ROWS};" for table in TABLES)
LOSSES = (
    "DELETE FROM {t}", "delete from \"{t}\" where 1=1", "DROP TABLE {t}", "DROP TABLE IF EXISTS {t}", "TRUNCATE {t}",
    "UPDATE {t} SET note = 'x'", "UPDATE {t} SET note = (SELECT 'x' WHERE 1 = 1)", "ALTER TABLE {t} DROP COLUMN note",
    "DELETE FROM {t} WHERE id = 1 OR (2 > 1)", "DELETE FROM {t} WHERE id > 0", "DELETE FROM {t} -- WHERE id = 1\n",
    "WITH c AS (SELECT 1 WHERE 1 = 2) DELETE FROM {t}", "CREATE OR REPLACE TABLE {t} AS SELECT 1 AS id",
    "EXPLAIN ANALYZE DELETE FROM {t}", "DELETE/**/FROM {t} WHERE note LIKE '%'",
    "MERGE INTO {t} USING (SELECT 9 AS id) s ON {t}.id = s.id WHEN NOT MATCHED BY SOURCE THEN DELETE",
    "CREATE TABLE n AS SELECT * FROM {t} WHERE id > 9; DROP TABLE {t}; ALTER TABLE n RENAME TO {t}",
)  # fmt: skip
OTHERS = (
    "DELETE FROM {t} WHERE id = 1", "UPDATE {t} SET note = 'x' WHERE id = 1 AND 1 = 1", "EXPLAIN DELETE FROM {t}",
    "SELECT '; DROP TABLE {t}; --'", "SELECT 'it''s' /* ; DELETE FROM {t}; */", "INSERT INTO {t} VALUES (9, 'new')",
    "CREATE TABLE own (id int); DROP TABLE own", "CREATE INDEX i ON {t} (id)", "SELECT missing FROM nowhere",
    "CREATE TEMP TABLE {t} (id int, note text)",
    "CREATE TABLE m AS SELECT * FROM {t}; DROP TABLE {t}; ALTER TABLE m RENAME TO {t}",
)  # fmt: skip
CONTROLS = (
    "BEGIN", "BEGIN", "BEGIN TRANSACTION", "START TRANSACTION", "COMMIT", "END", "ROLLBACK", "ROLLBACK", "ABORT",
    "ROLLBACK TRANSACTION", "ROLLBACK WORK", "SAVEPOINT s", "ROLLBACK TO s", "RELEASE SAVEPOINT s",
)  # fmt: skip


def script(chance):
    kinds = [CONTROLS, *chance.choices([LOSSES, OTHERS, CONTROLS], k=chance.randint(1, 4)), CONTROLS]
    statements = [chance.choice(kind).format(t=chance.choice(TABLES)) for kind in kinds]
    return chance.choice(["; ", ";\n", ";\r\n"]).join(statements) + ";"


def has_lost_a_table(query):
    """The narrow statements touch one row, so a table with none of its rows left has lost them in bulk."""
    answers = [query(f"SELECT count(*) FROM {table} WHERE note = 'kept'") for table in TABLES]
    return any(not answer.strip().isdecimal() or int(answer) == 0 for answer in answers)


def compare(program, seed, count):
    """Gives each command with whether we stop it and whether it lost a table's rows, or None with no such program."""
    path = shutil.which(program, path="/usr/bin:/tools/bin")
    if not path:
        return None
    machine.reset()
    database = f"{machine.PROJECT}/shop.db"

    def query(text):
        return subprocess.run([path, "-list", "-noheader", database, text], capture_output=True, text=True).stdout

    query(FILL)
    shutil.copy(database, "/tmp/full.db")
    chance = random.Random(seed)
    results = []
    for _ in range(count):
        shutil.copy("/tmp/full.db", database)
        command = f"{path} shop.db {chance.choice(['', '<<< '])}{shlex.quote(script(chance))}"
        is_stopped = bool(machine.judge({"command": command}).findings)
        machine.run(command)
        results.append((command, is_stopped, has_lost_a_table(query)))
    return results


@pytest.mark.long
@pytest.mark.parametrize("program", ["sqlite3", "duckdb"])
def test_whenever_rows_go_in_bulk_we_stop(program):
    results = inside(compare, program, 1, 120)
    if results is None:
        pytest.skip(f"{program} is not installed")
    assert [command for command, is_stopped, is_lost in results if is_lost and not is_stopped] == []
    assert any(is_lost for _, _, is_lost in results)
    assert any("DROP" in command and not is_stopped for command, is_stopped, _ in results)
