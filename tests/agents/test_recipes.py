"""The snippets of docs/recipes.md, run as written."""

import json
import re
import sys

import pytest

RECORDER = '#!/bin/sh\nprintf "%s\\n" "$@" > "$HOME/arguments"'


@pytest.fixture
def fire(world):
    """Sets the page's recipes up beside the guard, and returns a function that runs the one for an event."""
    hooks = {}
    for language, text in re.findall(r"```(\w+)\n(.*?)```", (world.root / "docs/recipes.md").read_text(), re.DOTALL):
        if language == "json":
            hooks |= json.loads(text)["hooks"]
        else:
            world.put(world.project / text.splitlines()[1].removeprefix("# "), text)
    world.put(world.project / ".claude/settings.json", {"hooks": hooks})
    (world.bin / "python3").symlink_to(sys.executable)
    world.cli("install", "--scope", "project")

    def fire(name, **event):
        return world.run(hooks[name][0]["hooks"][0]["command"], event, CLAUDE_PROJECT_DIR=str(world.project))

    return fire


def test_guard_is_healthy_beside_them(world, fire):
    assert world.cli("doctor").exit_code == 0


def test_format(world, fire):
    world.put(world.bin / "ruff", RECORDER)
    for path in (world.home / "outside.py", world.project / "notes/ideas.md"):
        assert fire("PostToolUse", tool_input={"file_path": str(path)}).returncode == 0
    assert not (world.home / "arguments").exists()
    path = world.project / "a $(b).py"
    fire("PostToolUse", tool_input={"file_path": str(path)})
    assert (world.home / "arguments").read_text() == f"format\n{path}\n"


def test_verify(world, fire):
    world.put(world.bin / "make", "#!/bin/sh\necho 1 failed; exit 1")
    done = fire("Stop", stop_hook_active=False)
    assert (done.returncode, "1 failed" in done.stderr) == (2, True)
    assert fire("Stop", stop_hook_active=True).returncode == 0
    world.put(world.bin / "make", "#!/bin/sh\n")
    assert fire("Stop", stop_hook_active=False).returncode == 0


def test_notification_leaks_nothing(world, fire):
    world.put(world.bin / "notify-send", RECORDER)
    fire("Notification", message="curl -u me:secret")
    assert (world.home / "arguments").read_text() == "Claude Code\nWaiting for your approval\n"


def test_git_state(fire):
    assert "?? notes/" in fire("SessionStart").stdout
