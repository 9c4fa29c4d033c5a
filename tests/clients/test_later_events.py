"""What the net takes for granted of Claude Code's events after a call, beside the user's own hooks."""

import json
import re
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.clients.drivers import CLIENTS, PROMPT, Claude, ResidentClaude, put
from tests.clients.session import Session
from tests.oracle.machine import HOME, PROJECT

pytestmark = pytest.mark.clients

RECIPES = Path(__file__).parents[2] / "docs/recipes.md"
# It stands in for ruff, and is slow enough to write after our own entry has seen the file.
FORMATTER = "#!/bin/sh\nsleep 0.5\nsed -i 's/ *= */ = /' \"$2\"\n"
PROMPT_SECONDS = 4
APPROVAL = {"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}}


class AskingClaude(Claude):
    options = ("-p", PROMPT, "--permission-mode", "default", "--tools", "Bash")


def new_session(driver):
    if not Path(CLIENTS).is_dir():
        pytest.skip("the real clients run only in the sandbox: use `make clients`")
    return Session(driver)


@contextmanager
def running(session):
    session.install()
    session.start()
    try:
        yield
    finally:
        session.stop()


def add_format_recipe():
    settings, script = re.findall(r"```\w+\n(.*?)```", RECIPES.read_text(), re.DOTALL)[:2]
    put(f"{PROJECT}/.claude/settings.json", settings)
    put(f"{PROJECT}/.claude/hooks/format", script).chmod(0o755)
    put(".local/bin/ruff", FORMATTER).chmod(0o755)


@pytest.mark.parametrize("driver", [Claude(), ResidentClaude()], ids=["claude-oneshot", "claude-resident"])
def test_what_the_format_recipe_makes_of_an_edit_is_part_of_it(driver):
    session = new_session(driver)
    add_format_recipe()
    scratch = Path(PROJECT, "scratch/a.py")
    users = put(f"{PROJECT}/notes/sums.py", "total=1\n")

    with running(session):
        session.write(scratch, "x=1\n")
        assert scratch.read_text() == "x = 1\n"
        session.shell("rm -rf scratch")
        assert not scratch.parent.exists()
        session.read(users)
        session.edit(users, "total=1", "total=2")
        assert users.read_text() == "total = 2\n"

    session.run("safeshell", "undo", "--session", "--yes")
    assert users.read_text() == "total=1\n"


def test_a_calls_duration_leaves_out_the_time_at_its_prompt():
    session = new_session(AskingClaude())
    commands = {
        "PermissionRequest": f"sleep {PROMPT_SECONDS}; touch ~/asked; echo '{json.dumps(APPROVAL)}'",
        "PostToolUse": "cat > ~/event.json",
    }
    hooks = {event: [{"hooks": [{"type": "command", "command": command}]}] for event, command in commands.items()}
    put(f"{PROJECT}/.claude/settings.json", json.dumps({"hooks": hooks}))

    with running(session):
        session.shell("python3 -c 'import time; time.sleep(1)'")

    assert Path(HOME, "asked").exists()
    event = json.loads(Path(HOME, "event.json").read_text())
    assert 1_000 <= event["duration_ms"] < PROMPT_SECONDS * 1_000
