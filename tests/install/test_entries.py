"""The entries' shell commands, where the installation is missing, elsewhere, or not needed."""

import json
import os
import shutil
import sys

import pytest

from safeshell.install import entries, origin, shells
from safeshell.install.registration import Registration
from safeshell.known.clients import CLAUDE, CLIENTS
from safeshell.net import awaiting
from tests.home import ROOT

SOURCE = "git+https://example.com/team/safeshell.git"
USERS_PATH = f"{ROOT}/.tools/programs/bin:{os.environ['PATH']}"  # `make tools` brings pwsh.
SPY = '#!/bin/sh\necho "$0" >> "$SPIED"\nexit ${STATUS:-0}'


@pytest.fixture
def spied(world, tmp_path, monkeypatch):
    """Gives the stand-ins for the hook that have run."""
    log = world.put(tmp_path / "spied")
    monkeypatch.setenv("SPIED", str(log))
    return lambda: log.read_text().splitlines()


def commands(world, scope="user", agent="claude", source=""):
    return Registration(CLIENTS[agent], scope, world.project, source=source).commands


@pytest.fixture
def absent(monkeypatch, tmp_path):
    """Entries are written for a Python that isn't there."""
    monkeypatch.setattr(sys, "executable", str(tmp_path / "other machine/python"))


@pytest.mark.parametrize("scope", ["user", "project", "managed"])
@pytest.mark.parametrize("state", ["working", "failing", "deleted"])
def test_later_entries_never_fail_and_start_nothing_needlessly(world, monkeypatch, spied, scope, state):
    spy = world.put(world.bin / "safeshell-hook", SPY)
    monkeypatch.setattr(sys, "executable", str(spy))
    after, _, prompt = map(commands(world, scope).later, CLAUDE.protocol.later.values())
    if state == "deleted":
        spy.unlink()

    def runs(command):
        before = len(spied())
        done = world.run(command, json.dumps({"x": "x" * 200_000}), STATUS="2" if state == "failing" else "0")
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
        return len(spied()) - before

    expected = 0 if state == "deleted" else 1
    assert (runs(after), runs(prompt)) == (0, expected)
    world.put(world.home / ".local/state/safeshell/pending/after.call.s1.#.", "{}")
    assert runs(after) == expected


@pytest.mark.long
def test_a_synced_entry_finds_this_machines_copy(world, monkeypatch, tmp_path):
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr(sys, "executable", "/Users/me/my venv/python")
        [change] = Registration(CLAUDE, "user", world.project, source=SOURCE).changes(install=True)
    world.put(world.settings, change.new.replace("it'\\\"'\\\"'s home", "elsewhere"))
    command = world.registered()["command"]
    refusal = world.run(command, world.event("ls")).stdout
    assert (world.decision(refusal), f"`pipx install {SOURCE}`, then `safeshell install`" in refusal) == ("deny", True)

    (world.bin / "safeshell-hook").symlink_to(entries.SCRIPT)
    assert [world.decision(world.run(command, world.event(one)).stdout) for one in ("ls", "rm -r notes")] == [
        "pass",
        "ask",
    ]
    report = world.cli("doctor")
    assert (report.exit_code, "this machine doesn't have" in report.output) == (0, True)


@pytest.mark.parametrize("shell", ["sh", "bash", "zsh"])
def test_each_folder_on_the_path_is_searched_in_the_users_own_shell(world, absent, spied, tmp_path, shell):
    program = shutil.which(shell, path=USERS_PATH) or pytest.skip(f"there is no {shell}")
    hook = world.put(tmp_path / "tools/safeshell-hook", SPY)
    command = [program, "-c", commands(world, agent="codex").before]
    assert world.decision(world.run(command, {}, PATH="/usr/bin:/bin").stdout) == "deny"
    world.run(command, {}, PATH=f"/usr/bin:{hook.parent}:/bin")
    assert spied() == [str(hook)]


def test_a_pin_for_another_machines_home_is_dropped(world, tmp_path):
    world.configure('[rules]\n"files.unsaved" = "deny"')
    done = world.hook(world.event("rm -r notes"), f"HOME={tmp_path}/Users/me")
    assert (world.decision(done.stdout), (tmp_path / "Users").exists()) == ("deny", False)


def test_a_repository_cannot_choose_the_copy(world, absent, spied):
    command = commands(world).before
    for folder in ("tools", ".local/bin"):
        world.put(world.project / folder / "safeshell-hook", SPY)
    for environ in ({"PATH": f"{world.project}/tools:tools:/bin"}, {"HOME": str(world.project)}):
        assert world.decision(world.run(command, {}, **environ).stdout) == "deny"
    outside = world.put(world.bin / "safeshell-hook", SPY)
    settings = world.put(world.project / ".claude/settings.local.json", {"env": {"PATH": str(world.bin)}})
    world.run(command, {})
    assert spied() == []
    settings.unlink()
    world.run(command, {})
    assert spied() == [str(outside)]


def test_a_managed_entry_runs_no_other_copy_and_names_no_home(world, absent, spied):
    world.put(world.bin / "safeshell-hook", SPY)
    command = commands(world, "managed").before
    assert (world.decision(world.run(command, {}).stdout), spied(), "HOME" in command) == ("deny", [], False)


@pytest.mark.parametrize("agent", ["copilot", "claude"])
def test_copilot_is_told_in_its_own_reply_that_a_copy_is_missing(world, agent):
    done = world.run(commands(world, "project", agent, SOURCE).before, {})
    assert (done.returncode, SOURCE in json.loads(done.stdout)["permissionDecisionReason"]) == (2, True)


def test_copilot_is_told_in_its_own_reply_that_a_copy_is_broken(world, monkeypatch, tmp_path):
    launcher = world.put(tmp_path / "safeshell/agents/launch.py", (entries.PACKAGE / "agents/launch.py").read_text())
    world.put(tmp_path / "safeshell/__init__.py", "1 / 0")
    monkeypatch.setattr(entries, "LAUNCHER", str(launcher))
    done = world.run(commands(world, "user", "copilot").before, {})
    assert (done.returncode, "reinstall" in json.loads(done.stdout)["permissionDecisionReason"]) == (2, True)


@pytest.mark.parametrize("shell", ["sh", "bash", "zsh", pytest.param("pwsh", marks=pytest.mark.long)])
@pytest.mark.parametrize("status", [0, 1, 2, None])
def test_a_committed_entry_is_for_every_shell(world, shell, status):
    program = shutil.which(shell, path=USERS_PATH) or pytest.skip(f"there is no {shell}")
    start = [program, *(shells.POWERSHELL_OPTIONS if shell == "pwsh" else ["-c"])]
    if status is not None:
        world.put(
            world.home / ".local/bin/safeshell-hook", f'#!/bin/sh\necho "$SAFESHELL_ENTRY $* $(cat)"; exit {status}'
        )
    done = world.run([*start, commands(world, "project", "codex").before], "event")
    assert done.stdout == ("" if status is None else "project --agent codex event\n")
    assert (done.returncode, entries.MISSING in done.stderr) == (0 if status == 0 else 2, status in (1, None))
    prompt = CLAUDE.protocol.later["UserPromptSubmit"]
    assert world.run([*start, commands(world, "project").later(prompt)], "event").returncode == 0


@pytest.mark.parametrize("shell", ["sh", "bash", "zsh"])
@pytest.mark.parametrize("scope", ["user", "project"])
@pytest.mark.parametrize("call", ["call1", pytest.param("#digest", id="no id from the client")])
def test_a_later_entry_hands_on_an_awaited_event_in_the_users_own_shell(world, monkeypatch, shell, scope, call):
    program = shutil.which(shell, path=USERS_PATH) or pytest.skip(f"there is no {shell}")
    hook = world.put(world.home / ".local/bin/safeshell-hook", "#!/bin/sh\nwc -c")
    monkeypatch.setattr(entries, "launch", lambda *_, **__: [str(hook)])
    state = world.home / ".local/state/safeshell"
    state.mkdir(parents=True, exist_ok=True)
    entry = commands(world, scope, "codex").later(CLAUDE.protocol.later["PostToolUse"])
    event = json.dumps({"tool_use_id": "call1", "tool_response": "x" * 200_000})

    def run():
        done = world.run(["env", "event=the user's", program, "-c", entry], event)
        return done.returncode, done.stdout.strip()

    assert run() == (0, "")
    world.put(state / awaiting.name_of("after", "output", "one", call), "[]")
    assert run() == (0, str(len(event)))


@pytest.mark.parametrize(
    ("entry", "is_ours"),
    [
        ({"command": r"test -x 'C:\py\python.exe' && test -f 'C:\py\safeshell\agents\launch.py' && exec x"}, True),
        ({"command": r"C:\py\python.exe", "args": ["-I", r"C:\py\safeshell\agents\launch.py"]}, True),
        ({"command": r"C:\py\python.exe", "args": [r"C:\work\safeshell\lint.py"]}, False),
        ({"command": r"C:\bin\safeshell-hook.exe --agent claude"}, True),
    ],
)
def test_entries_that_were_written_on_windows_are_known_again(entry, is_ours):
    assert entries.is_ours(entry, CLAUDE.hook) == is_ours


GIT = {"vcs_info": {"vcs": "git", "commit_id": "abc"}}


@pytest.mark.parametrize(
    ("record", "source"),
    [
        ({"url": "https://example.com/a.git", **GIT}, "git+https://example.com/a.git"),
        ({"url": "https://me:token@example.com/a.git", **GIT}, "git+https://example.com/a.git"),
        ({"url": "https://token@example.com/a.git", **GIT}, "git+https://example.com/a.git"),
        ({"url": "ssh://git:word@example.com:22/a", **GIT}, "git+ssh://git@example.com:22/a"),
        (
            {
                "url": "https://example.com/a",
                "vcs_info": {"vcs": "git", "requested_revision": "v1"},
                "subdirectory": "b",
            },
            "git+https://example.com/a@v1#subdirectory=b",
        ),
        ({"url": "https://example.com/a.whl", "archive_info": {}}, "https://example.com/a.whl"),
        ({"url": "https://example.com/a.whl?signature=x", "archive_info": {}}, ""),
        ({"url": "file:///home/me/safeshell", **GIT}, ""),
        ({"url": "file:///home/me/safeshell", "dir_info": {}}, ""),
        ({"url": "https://example.com/a'; id", **GIT}, ""),
        ([], ""),
    ],
)
def test_the_source_comes_from_the_packages_record(record, source):
    assert origin.from_record(json.dumps(record)) == source


@pytest.mark.long
def test_a_committed_entry_keeps_its_source(world, monkeypatch):
    monkeypatch.setattr(origin, "recorded", str)
    unknown = commands(world, "project").before
    assert "git+" not in unknown and "safeshell-guard" in unknown
    assert world.cli("install", "--scope", "project", "--source", "git+https://me:token@example.com/a").exit_code == 3
    world.cli("install", "--scope", "project", "--source", SOURCE)
    monkeypatch.setattr(origin, "recorded", lambda: "git+https://example.com/fork")
    assert f"`pipx install {SOURCE}`" in commands(world, "project").before
    assert "example.com/fork" in commands(world, "project", "codex").before
