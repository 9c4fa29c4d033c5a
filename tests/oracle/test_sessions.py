import json
import shutil

import pytest

from tests.oracle.sessions import faults_in
from tests.world import CORPUS, read_cases, sample

pytestmark = pytest.mark.long


@pytest.mark.skipif(not all(map(shutil.which, ("gcc", "make", "sqlite3"))), reason="they need gcc, make and sqlite3")
def test_every_session_holds():
    played = faults_in(sorted(CORPUS.glob("sessions/*.jsonl")))
    assert len(played) > 100
    assert [fault for faults in played for fault in faults] == []


@pytest.mark.skipif(not all(map(shutil.which, ("gcc", "make", "sqlite3"))), reason="they need gcc, make and sqlite3")
def test_they_hold_with_the_resident_guard(tmp_path):
    given = [session for path in sorted(CORPUS.glob("sessions/*.jsonl")) for session in read_cases(path)]
    lines = [json.dumps(session | {"resident": True}) for session in sample(given, 3)]
    (tmp_path / "resident.jsonl").write_text("\n".join(lines))
    assert [fault for faults in faults_in([tmp_path / "resident.jsonl"]) for fault in faults] == []


def test_the_player_finds_faults(tmp_path):
    steps = [{"run": "rm -rf notes"}, {"run": "ls", "tells": "lost"}, {"user": "false"}, {"run": "ls"}]
    (tmp_path / "wrong.jsonl").write_text(json.dumps({"name": "wrong", "steps": steps}))
    (faults,) = faults_in([tmp_path / "wrong.jsonl"])
    assert [fault.split(": ")[1] for fault in faults] == ["should pass", "lacks its notice", "failed"]
