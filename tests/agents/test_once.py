"""Several entries get each event. Here the variable that names the entry stands for its process."""

import json
import os
import subprocess
import sys
import time

import pytest

from safeshell.agents import once
from safeshell.install import entries


@pytest.fixture
def entry(monkeypatch):
    def answer(name, event, agent="claude"):
        monkeypatch.setenv(once.ENTRY_VARIABLE, name)
        return once.respond(event, agent)

    return answer


def logged(world):
    return len((world.home / ".local/state/safeshell/audit.jsonl").read_text().splitlines())


def test_every_entry_stops_and_one_tells(world, entry):
    world.configure("profil = 1")
    event = world.event("rm -r notes") | {"tool_use_id": "1"}
    first, second, third = (entry(name, event) for name in ("user", "project", "plugin"))
    assert "profil" in first.pop("systemMessage")
    assert (world.decision(first), second, third, logged(world)) == ("ask", first, first, 1)
    entry("plugin", event | {"tool_use_id": "2"})
    assert logged(world) == 2


def test_a_repeated_call_without_an_id_is_judged_afresh(world, entry):
    event = world.event("rm -rf drafts")
    assert [world.decision(entry(name, event)) for name in ("user", "project")] == ["pass", "pass"]
    world.put(world.project / "drafts/one.md", "new")
    assert [world.decision(entry(name, event)) for name in ("project", "user")] == ["ask", "ask"]
    assert logged(world) == 2


def test_an_old_reply_is_not_taken(world, entry, monkeypatch):
    entry("user", world.event("ls"))
    monkeypatch.setattr(once, "LIFETIME_WITHOUT_ID", 0)
    entry("project", world.event("ls"))
    assert logged(world) == 2


def test_calls_that_meet_in_one_file_keep_their_own_verdicts(world, entry, monkeypatch):
    monkeypatch.setattr(once, "FILES", 1)
    assert entry("user", world.event("ls")) == {}
    assert world.decision(entry("project", world.event("rm -r notes"))) == "ask"


def test_another_configuration_judges_for_itself(world, entry, monkeypatch):
    event = world.event("rm -r notes")
    assert world.decision(entry("project", event)) == "ask"
    world.put(world.home / "xdg/safeshell/config.toml", '[rules]\n"files.unsaved" = "deny"')
    monkeypatch.setenv("XDG_CONFIG_HOME", str(world.home / "xdg"))
    assert world.decision(entry("user", event)) == "deny"


def test_copilot_shares_a_call_with_claudes_entry(world, entry):
    arguments = {"command": "rm -r notes"}
    own = {"sessionId": "s1", "timestamp": 1, "cwd": str(world.project), "toolName": "bash", "toolArgs": arguments}
    replies = [entry("user", own, "copilot"), entry("project", world.event(**arguments) | {"timestamp": "now"})]
    assert ([reply["permissionDecision"] for reply in replies], logged(world)) == (["ask", "ask"], 1)


def test_cursor_refuses_where_it_cannot_ask(world, entry):
    common = {"conversation_id": "s1", "cwd": str(world.project), "cursor_version": "2"}
    first = entry("user", common | {"command": "rm -r notes"}, "cursor")
    second = entry("project", common | {"tool_name": "Shell", "tool_input": {"command": "rm -r notes"}})
    assert (first["permission"], second, logged(world)) == ("ask", first | {"permission": "deny"}, 1)


def test_a_state_that_cannot_be_written_stops_nothing(world, entry):
    world.put(world.home / ".local/state/safeshell/replies")
    assert [world.decision(entry(name, world.event("rm -r notes"))) for name in "ab"] == ["ask", "ask"]


def start(world, name, argv):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    process = subprocess.Popen(argv, env=os.environ | {once.ENTRY_VARIABLE: name}, **pipes)
    with process.stdin as event:
        json.dump(world.event("rm -r notes") | {"tool_use_id": "1"}, event)
    return process


def decision_of(world, process):
    with process:
        return world.decision(process.stdout.read())


@pytest.mark.long
def test_entries_that_run_together_save_once(world):
    processes = [start(world, name, [entries.SCRIPT]) for name in "abc"]
    assert ([decision_of(world, process) for process in processes], logged(world)) == (["ask"] * 3, 1)


STUCK = """
import time
from safeshell import api
from safeshell.agents import hook
api.judge = lambda *_: (open("judging", "w"), time.sleep(600))
hook.main()
"""


@pytest.mark.long
def test_when_the_first_dies_the_next_judges(world):
    with start(world, "first", [sys.executable, "-c", STUCK]) as first:
        while first.poll() is None and not (world.project / "judging").exists():
            time.sleep(0.01)
        second = start(world, "second", [entries.SCRIPT])
        first.kill()
    assert (decision_of(world, second), logged(world)) == ("ask", 1)
