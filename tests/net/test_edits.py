"""The later events, through the sh that an installed entry runs before it would start Python."""

import json
import os
import shutil
import subprocess
import time

import pytest

from safeshell.host import Host, locations
from safeshell.install import shortcuts
from safeshell.known.clients import CLAUDE
from safeshell.net import formatters, pending
from safeshell.undo.store import Store
from tests.net.agent import Agent


class ShellAgent(Agent):
    def __init__(self, desk, session="one", shell="sh"):
        self.started = []
        self.shell = shell
        super().__init__(desk, session)

    def send(self, name, **fields):
        if name == "PreToolUse":
            return super().send(name, **fields)
        state = locations.state_dir(Host())
        is_prompt = name == "UserPromptSubmit"
        shortcut = shortcuts.on_prompt(state, CLAUDE.protocol) if is_prompt else shortcuts.after_call([state])
        event = json.dumps({"session_id": self.session, "hook_event_name": name} | fields)
        script = f"{shortcuts.AS_SH}; {shortcut}; echo python"
        done = subprocess.run([self.shell, "-c", script], input=event, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        if not done.stdout:
            return {}
        self.started.append(name)
        return super().send(name, **fields)


@pytest.fixture(params=["sh", "bash", "zsh"])
def agent(desk, request):
    agent = ShellAgent(desk, shell=shutil.which(request.param) or pytest.skip(f"there is no {request.param}"))
    agent.started.clear()  # A session's first prompt has a file to make.
    return agent


def test_an_edit_starts_no_python_and_is_still_the_agents_own(agent):
    agent.write("scratch/it's a.md")
    assert agent.started == []
    assert agent.call("rm -r scratch") == "pass"
    assert agent.call("rm -r notes") == "ask"


def test_a_prompt_starts_no_python_and_still_ends_the_credit(agent):
    agent.write("first/a.md")
    agent.write("second/a.md", "more")  # Its books are not done when the user speaks.
    agent.prompt()
    agent.prompt("<task-notification>done</task-notification>")
    assert agent.started == ["UserPromptSubmit"]
    assert [agent.call(f"rm -r {name}") for name in ("first", "second")] == ["ask", "ask"]


def test_the_clients_own_prompt_keeps_the_credit(agent):
    agent.write("scratch/a.md")
    agent.prompt("<task-notification>done</task-notification>")
    assert agent.call("rm -r scratch") == "pass"


@pytest.mark.parametrize(("name", "text"), [("new/.env", "A=1"), ("empty.md", " "), ("two\nlines.md", "x")])
def test_other_edits_start_python(agent, name, text):
    agent.write(name, text)
    assert agent.started == ["PostToolUse"]


def test_only_a_call_that_waits_starts_python(agent, desk):
    ShellAgent(desk, "two").send("PreToolUse", tool_name="Bash", tool_input={"command": "x"}, tool_use_id="call-11")
    agent.call("ls")
    agent.prompt()
    assert agent.started == []
    agent.program(response={"backgroundTaskId": "b1"})
    agent.call("ls")
    assert agent.started == ["PostToolUse"]


def test_what_an_edit_left_comes_back_though_the_user_destroyed_it_at_once(agent, desk):
    agent.write("plan.md", "the plan")
    agent.remove("plan.md")
    assert desk.undo("--yes", "plan.md").exit_code == 0
    assert (desk.project / "plan.md").read_text() == "the plan"


def test_what_the_user_adds_to_an_edit_is_theirs(agent, desk):
    agent.write("plans/a.md", "the plan")
    desk.put("plans/a.md", "the plan, and my own")
    assert agent.call("rm -r plans") == "ask"
    desk.undo("--session", "--yes")
    assert (desk.project / "plans/a.md").read_text() == "the plan, and my own"


def test_an_edit_is_on_record_at_its_own_time_however_late_its_books_are_done(agent, desk):
    edit = {"file_path": str(desk.project / "src/main.py"), "old_string": "only", "new_string": "sole"}
    before = (desk.project / "src/main.py").read_text()
    agent.call(edit | {"old_string": before}, lambda: desk.put("src/main.py", "sole"), tool="Edit")
    assert agent.started == []
    then = time.time() - 2 * pending.LIFETIME
    for note in (desk.store.parent / "pending").iterdir():
        os.utime(note, (then, then))
    assert desk.undo("--session", "--yes").exit_code == 0
    assert (desk.project / "src/main.py").read_text() == before
    assert [one.time for one in Store(Host()).archive.snapshots() if one.outcome == "ran"] == [
        pytest.approx(then, abs=1)
    ]


def test_a_declined_edit_is_ended_by_the_prompt(agent, desk):
    agent.call({"file_path": str(desk.project / "plan.md"), "content": "x"}, tool="Write", ends=None)
    agent.prompt()
    assert agent.started == ["UserPromptSubmit"]
    assert not list((desk.store.parent / "pending").iterdir())


def test_a_purge_takes_an_edits_copy_too(agent, desk):
    agent.write("plan.md", "the plan")
    assert desk.undo("--purge", "--yes").exit_code == 0
    assert not [path for path in desk.store.parent.rglob("*") if path.is_file() and b"the plan" in path.read_bytes()]


def test_a_call_whose_client_has_gone_costs_the_next_session_no_credit(desk, monkeypatch):
    Agent(desk, "gone").program(ends=None)
    agent = Agent(desk, "next")
    agent.program(lambda: desk.put("early/a.md"))
    monkeypatch.setattr(pending, "LONGEST_RUN", 0)
    agent.program(lambda: desk.put("late/a.md"))
    assert [agent.call(f"rm -r {name}") for name in ("late", "early")] == ["pass", "ask"]


def test_an_interrupted_delete_of_its_own_file_is_no_loss(agent):
    agent.write("scratch.md")
    assert agent.call("rm scratch.md", lambda: agent.remove("scratch.md"), ends=None) == "pass"
    assert agent.prompt() == ""


@pytest.mark.parametrize("kind", [ShellAgent, Agent])
@pytest.mark.parametrize(
    ("matcher", "seconds", "verdict"),
    [("^(Edit|Write)$", 5, "pass"), ("Bash|mcp__.*|TodoWrite", 5, "ask"), ("Write", -1, "ask")],
)
def test_what_the_users_formatter_makes_of_an_edit_is_part_of_it(desk, monkeypatch, kind, matcher, seconds, verdict):
    group = {"matcher": matcher, "hooks": [{"type": "command", "command": "ruff format"}]}
    desk.put("../.claude/settings.json", json.dumps({"hooks": {"PostToolUse": [group]}}))
    monkeypatch.setattr(formatters, "SECONDS", seconds)
    agent = kind(desk)
    agent.write("scratch/a.py", "x=1")
    desk.put("scratch/a.py", "x = 1\n")
    assert agent.call("rm -r scratch") == verdict


def edit(agent, desk, name, text):
    given = {"file_path": str(desk.project / name), "old_string": (desk.project / name).read_text(), "new_string": text}
    assert agent.call(given, lambda: desk.put(name, text), tool="Edit") == "pass"


def test_a_named_file_comes_back_as_it_was_deleted_and_then_as_before_the_edit(agent, desk):
    ideas = desk.project / "notes/ideas.md"
    first = ideas.read_text()
    edit(agent, desk, "notes/ideas.md", "edited")
    ideas.unlink()
    for text in ("edited", first):
        assert desk.undo("--yes", "notes/ideas.md").exit_code == 0
        assert ideas.read_text() == text


def test_a_file_is_known_by_a_link_to_it(agent, desk):
    desk.put("AGENTS.md", "mine")
    (desk.project / "CLAUDE.md").symlink_to("AGENTS.md")
    edit(agent, desk, "CLAUDE.md", "theirs")
    assert desk.undo("--yes", "CLAUDE.md").exit_code == 0
    assert (desk.project / "AGENTS.md").read_text() == "mine"


def test_a_sessions_undo_names_the_committed_files_that_it_leaves_to_git(agent, desk):
    desk.commit("guide.md")
    desk.commit("users.md")
    desk.put("users.md", "the user's edit")
    edit(agent, desk, "README.md", "broken")
    agent.program(lambda: agent.remove("guide.md"))
    left = [line.split()[1] for line in desk.undo("--yes", "--session").output.splitlines() if "git restore" in line]
    assert sorted(left) == ["README.md", "guide.md"]


def test_an_edit_too_large_for_the_store_does_not_block_later_checkpoints(agent, desk):
    desk.configure("undo_max_mb = 1")
    agent.write("dump/big.txt", "x" * 1_100_000)
    assert agent.started == []
    desk.put("draft.md")
    assert "draft.md" in agent.program(lambda: agent.remove("draft.md"))
    assert not list((desk.store.parent / "pending").iterdir())


@pytest.mark.parametrize("clear", [lambda desk: Agent(desk, "next"), lambda desk: desk.undo("--purge", "--yes")])
def test_the_copy_of_an_edit_does_not_outlive_its_call(agent, desk, clear):
    agent.write("plan.md", "the plan")
    waiting = desk.store.parent / "pending"
    (call,) = waiting.glob(".call.*")
    call.unlink()
    clear(desk)
    assert not list(waiting.iterdir())
