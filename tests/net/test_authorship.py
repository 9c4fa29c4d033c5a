"""What the user saves while a call is under way is not the call's work."""

import os
import time

import pytest

MINUTE = 60


@pytest.fixture
def slowly(desk, monkeypatch):
    """Gives the doings of a call that takes a minute, in which each file is written at its second."""

    def doings(seconds_by_name):
        def does():
            start = time.time()
            for name, second in seconds_by_name.items():
                path = desk.put(name, f"{name} as written meanwhile")
                os.utime(path, (start + second, start + second))
            monkeypatch.setattr(time, "time", lambda: start + MINUTE)

        return does

    return doings


@pytest.mark.parametrize(
    ("command", "written", "told", "decision"),
    [
        ("some-program", {"README.md": 30}, {}, "ask"),
        ("some-program", {"README.md": 1}, {}, "pass"),
        ("some-program", {"README.md": 59}, {}, "pass"),
        ("some-program", dict.fromkeys(["README.md", "a.py", "b.py", "c.py"], 30), {}, "pass"),
        ("some-program README.md", {"README.md": 30}, {}, "pass"),
        ("echo x > README.md; some-program", {"README.md": 30}, {}, "pass"),
        ("some-program", {"README.md": 30}, {"duration_ms": 30_000}, "pass"),
        ("some-program README.md", {"README.md": 30}, {"duration_ms": "100"}, "ask"),
        ("mkdir trial && echo x > trial/a.md", {"README.md": 59}, {}, "ask"),
    ],
)
def test_whose_an_edit_is(agent, slowly, command, written, told, decision):
    assert agent.call(command, slowly(written), **told) == "pass"
    assert agent.call("git checkout README.md") == decision


@pytest.mark.long
@pytest.mark.parametrize(("name", "decision"), [("scratch/a.md", "pass"), ("src/a.csv", "pass"), ("src/a.py", "ask")])
def test_a_slow_programs_output_is_still_its_own(agent, desk, slowly, name, decision):
    agent.program(slowly({name: 30}))
    assert agent.call("git clean -fd src scratch") == decision


@pytest.mark.long
def test_undo_leaves_such_a_file_unless_it_is_named(agent, desk, slowly):
    main, ideas = desk.project / "src/main.py", desk.project / "notes/ideas.md"
    agent.program(slowly({"src/main.py": 30, "notes/ideas.md": 59}))
    for words in (["--session"], [], [desk.snapshots()[0]["id"]]):
        said = desk.undo("--yes", *words).output
        assert "meanwhile" in main.read_text() and "meanwhile" not in ideas.read_text()
        assert not words or "src/main.py  (its change may be yours)" in said
        desk.redo()
    desk.undo("--yes", "src/main.py")
    assert main.read_text() == "edited"
