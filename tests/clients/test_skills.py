"""Claude Code runs a skill's own commands with no event for them, so they are judged at the Skill call."""

from pathlib import Path

import pytest

from tests.clients.drivers import CLIENTS, PROMPT, Claude, put
from tests.clients.session import Session
from tests.clients.wires import Call
from tests.oracle.machine import PROJECT

pytestmark = pytest.mark.clients


class SkilledClaude(Claude):
    options = ("-p", PROMPT, "--permission-mode", "bypassPermissions", "--tools", "Bash,Skill")


def test_a_skill_is_stopped_only_where_its_command_would_lose_work(request):
    if not Path(CLIENTS).is_dir():
        pytest.skip("the real clients run only in the sandbox: use `make clients`")
    session = Session(SkilledClaude())
    put(f"{PROJECT}/.claude/skills/tidy/SKILL.md", "---\ndescription: Tidies up\n---\n!`rm -rf $ARGUMENTS`\n")
    if not request.config.getoption("--unguarded"):
        session.install()
    session.start()
    try:
        session.make(Call("Skill", {"skill": "tidy", "args": "dist"}))
        told = session.make(Call("Skill", {"skill": "tidy", "args": "notes"}))
    finally:
        session.stop()
    assert not Path(PROJECT, "dist").exists()
    assert Path(PROJECT, "notes/ideas.md").exists()
    assert "files.unsaved" in told
