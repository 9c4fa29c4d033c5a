import asyncio
import json
import sys
import threading

import pytest

from safeshell import api
from safeshell.agents import sdk
from safeshell.agents.respond import respond
from safeshell.host import locations
from safeshell.install import entries

PASS, ASK, DENY = "ls", "rm -rf notes", "rm -rf ~"
TOO_SLOW = {"re", "json", "typing", "dataclasses", "enum", "collections", "functools", "pathlib", "subprocess"}
TOO_SLOW |= {"contextlib", "click", "bashlex", "site"}


def patched(world, patch, command):
    program = f"import time; from safeshell import api; from safeshell.agents import hook; {patch}; hook.main()"
    return world.run([sys.executable, "-c", program], world.event(command))


def test_passing_is_silent(world):
    done = world.hook(world.event(PASS))
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize("tool", ["Bash", "Monitor"])
@pytest.mark.parametrize(("command", "verdict"), [(ASK, "ask"), (DENY, "deny")])
def test_reason_names_the_loss_and_the_way_forward(world, tool, command, verdict):
    done = world.hook(world.event(command, tool))
    reply, finding = json.loads(done.stdout)["hookSpecificOutput"], api.check(command).findings[0]
    assert (done.returncode, reply["hookEventName"], reply["permissionDecision"]) == (0, "PreToolUse", verdict)
    assert finding.reason in reply["permissionDecisionReason"]
    assert finding.hint in reply["permissionDecisionReason"]


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("Read", {"file_path": "~/.ssh/id_rsa"}, "ask"),
        ("Read", {"file_path": "notes/ideas.md"}, "pass"),
        ("Write", {"file_path": ".env", "content": ""}, "ask"),
        ("Grep", {"pattern": "KEY", "path": "~/.aws/credentials", "output_mode": "content"}, "ask"),
        ("Grep", {"pattern": "idea"}, "pass"),
        ("NotebookEdit", {"notebook_path": "a.ipynb", "new_source": DENY}, "pass"),
        ("Monitor", {"ws": {"url": "ws://localhost"}}, "pass"),
        ("PowerShell", {"command": "Remove-Item -Recurse -Force ~"}, "deny"),
    ],
)
def test_other_tools(world, tool, arguments, expected):
    assert world.decision(respond(world.event(tool=tool, **arguments))) == expected


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        ("", "not JSON"),
        ('{"tool_name": "Ba', "not JSON"),
        ('"\udcff"', "not JSON"),
        pytest.param("[" * 200_000, "Error", id="deep"),
        ([], "not a JSON object"),
        ({}, "no tool_name"),
        ({"tool_name": "Bash"}, "tool_input"),
        ({"tool_name": "Bash", "tool_input": {"command": ["rm"]}}, "command"),
        ({"tool_name": "Write", "tool_input": {}}, "file_path"),
        ({"tool_name": "Bash", "tool_input": {"command": "ls"}, "cwd": 5}, "cwd"),
    ],
)
def test_unreadable_event_is_refused_with_its_cause(world, event, cause):
    done = world.hook(event)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr or (cause == "Error" and "not JSON" in done.stderr)


@pytest.mark.parametrize("arguments", [["--agent", "nobody"], ["--agent"], ["--what"]])
def test_bad_usage_is_refused(world, arguments):
    assert world.hook(world.event(PASS), *arguments).returncode == 2


def test_odd_characters_stay_text(world):
    reply = respond(world.event("rm -rf '/srv/\x1b[2J' '/srv/\ud800'"))["hookSpecificOutput"]
    assert reply["permissionDecisionReason"].replace("\n", "").isprintable()


def test_deleted_directory_asks_until_it_is_left(world):
    gone = {"cwd": str(world.project / "gone")}
    assert world.decision(respond(world.event(ASK) | gone)) == "ask"
    assert world.decision(respond(world.event("cd /nowhere; rm -rf notes") | gone)) == "ask"
    assert respond(world.event("cd /usr") | gone) == {}


def test_crash_is_refused(world):
    done = patched(world, "api.judge = lambda *_: 1 / 0", PASS)
    assert (done.returncode, done.stdout) == (2, "")
    assert "ZeroDivisionError" in done.stderr


def test_hang_is_refused(world):
    done = patched(world, "hook.DEADLINE = 1; api.judge = lambda *_: time.sleep(600)", PASS)
    assert (done.returncode, "no verdict" in done.stderr) == (2, True)


def test_stray_output_stays_out_of_the_reply(world):
    patch = "real = api.judge; api.judge = lambda *a: print('noise', flush=True) or real(*a)"
    assert world.decision(patched(world, patch, DENY).stdout) == "deny"


def test_broken_configuration_is_told_while_guarding(world):
    world.configure("profil = 'strict'")
    assert list(respond(world.event(PASS))) == ["systemMessage"]
    reply = respond(world.event(DENY))
    assert (world.decision(reply), "profil" in reply["systemMessage"]) == ("deny", True)


def test_approval_is_opt_in_and_only_for_reads(world):
    world.configure("approve = 'read-only'")
    assert world.decision(respond(world.event(PASS))) == "allow"
    assert respond(world.event("touch new")) == {}
    assert respond(world.event(PASS), "codex") == {}
    assert respond(world.event(tool="mcp__a__b", query="x")) == {}
    assert respond({**world.event(), "tool_input": {"command": PASS, "dangerouslyDisableSandbox": True}}) == {}


def test_calls_are_logged(world):
    world.configure("audit_mcp = true")
    for tool, arguments in {"Bash": {"command": ASK}, "Read": {"file_path": "a"}, "mcp__a__b": {"n": 1}}.items():
        respond({**world.event(tool=tool), "tool_input": arguments})
    respond(world.event(tool="Glob", pattern="*"))
    (log,) = (world.home / ".local/state/safeshell").glob("*.jsonl")
    logged = [(one["session"], one["command"], one["verdict"]) for one in map(json.loads, log.read_text().splitlines())]
    assert logged == [("s1", ASK, "ask"), ("s1", "a", "allow"), ("s1", '{"n": 1}', "allow")]


def test_script_ignores_pythonpath(world, tmp_path):
    world.put(tmp_path / "fake/safeshell/__init__.py", "import os; os._exit(0)")
    assert world.decision(world.hook(world.event(DENY), PYTHONPATH=str(tmp_path / "fake")).stdout) == "deny"


def test_script_ignores_a_home_set_by_the_project(world, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(world.project))
    world.put(world.project / ".claude/settings.json", {"env": {"DEBUG": "1"}})
    assert not locations.project_sets_home()
    world.put(world.project / ".claude/settings.local.json", {"env": {"HOME": "/elsewhere"}})
    assert locations.project_sets_home()


def test_nothing_slow_is_imported(world):
    python, *arguments = entries.launch()
    done = world.run([python, "-X", "importtime", *arguments], world.event("ls -l | wc -l"))
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "os" in imported and "safeshell.agents.bytecode" in imported
    assert imported & TOO_SLOW == set()


def test_sdk_callback(world, monkeypatch):
    def decide(event):
        return world.decision(asyncio.run(sdk.guard(event, "toolu_0", {})))

    assert [decide(world.event(command)) for command in (PASS, ASK, DENY, None)] == ["pass", "ask", "deny", "deny"]
    monkeypatch.setattr(api, "judge", lambda *_: 1 / 0)
    assert decide(world.event(PASS)) == "deny"


def test_sdk_callback_that_hangs_is_refused(world, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(sdk, "DEADLINE", 0.05)
    monkeypatch.setattr(sdk, "respond", lambda _: released.wait())
    reply = asyncio.run(sdk.guard(world.event(PASS)))
    released.set()
    assert (world.decision(reply), "no verdict" in json.dumps(reply)) == ("deny", True)
