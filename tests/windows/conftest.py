"""These tests need Windows, or wine, and safeshell installed as a user would have it."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

collect_ignore_glob = [] if sys.platform == "win32" else ["*.py"]

SCRIPTS = Path(sysconfig.get_path("scripts"))
FOREIGN = ("XDG_", "CLAUDE", "CODEX_", "GEMINI_", "COPILOT_", "GIT_", "PYTHON", "HOME")  # variables, by their starts
COMMITTED = {"src/Main.py": "print(1)\n", ".gitignore": "dist/\n.env\n"}
UNCOMMITTED = {"notes/ideas.md": "the only copy\r\n\x1a é\n", "dist/app.js": "built", ".env": "API_KEY=hunter2hunter2"}


class User:
    """A throwaway profile, with a repository that has work in it."""

    def __init__(self, folder):
        self.home = folder / "Zoë O'Neil"
        self.project = self.home / "Work/App"
        self.settings = self.home / ".claude/settings.json"
        self.environ = {name: value for name, value in os.environ.items() if not name.startswith(FOREIGN)}
        temp = self.home / "AppData/Local/Temp"
        temp.mkdir(parents=True)
        self.environ |= {"USERPROFILE": str(self.home), "TEMP": str(temp), "TMP": str(temp)}
        self.calls = 0

    def put(self, name, text):
        path = self.project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    def run(self, *words, given="", **variables):
        options = {"cwd": self.project, "env": self.environ | variables, "encoding": "utf-8", "errors": "replace"}
        return subprocess.run([str(word) for word in words], input=given, capture_output=True, **options)

    def git(self, *words):
        done = self.run(shutil.which("git"), "-c", "user.name=Zoe", "-c", "user.email=zoe@example.com", *words)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def cli(self, *words, status=0, given=""):
        """Gives all that it prints."""
        done = self.run(SCRIPTS / "safeshell.exe", *words, given=given)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def event(self, command=None, tool="Bash", **arguments):
        self.calls += 1
        call = {"tool_name": tool, "tool_input": arguments or {"command": command}, "tool_use_id": f"c{self.calls}"}
        return {"session_id": "s1", "cwd": str(self.project), **call}

    def entry(self, event="PreToolUse", file=None):
        [group] = json.loads((file or self.settings).read_bytes())["hooks"][event]
        return group.get("hooks", [group])[0]

    def send(self, event, name="PreToolUse"):
        """Runs the installed entry as Claude Code would, and gives its reply."""
        entry = self.entry(name)
        done = self.run(entry["command"], *entry["args"], given=json.dumps(event | {"hook_event_name": name}))
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout or "{}")

    def judged(self, command=None, tool="Bash", **arguments):
        """The decision and the reason."""
        reply = self.send(self.event(command, tool, **arguments)).get("hookSpecificOutput", {})
        return reply.get("permissionDecision", "pass"), reply.get("permissionDecisionReason", "")


@pytest.fixture
def user(tmp_path):
    user = User(tmp_path.resolve())
    for name, text in COMMITTED.items():
        user.put(name, text)
    user.git("init", "-q", "-b", "main")
    user.git("add", ".")
    user.git("commit", "-qm", "Start")
    for name, text in UNCOMMITTED.items():
        user.put(name, text)
    return user


@pytest.fixture
def guarded(user):
    user.cli("install")
    return user
