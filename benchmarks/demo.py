"""Plays the README's story in a throwaway home, and prints it or records it.

    python -m benchmarks.demo [--svg FILE]

The user's commands really run, on a terminal. The agent's go through the hooks that `safeshell install` registers, as
Claude Code would send them, and really run if they pass. All output is theirs, with the home's path shown as `~`.
"""

import argparse
import contextlib
import json
import os
import pty
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import click

from benchmarks.recording import Line, Scene, as_svg, as_text
from tests.oracle.sessions import start

QUESTION = b"[y/N]: "
COMMITTED = {
    ".gitignore": "node_modules/\ndata/\n__pycache__/\n",
    "src/main.py": "print('hello')\n",
    # The accident: a clean-up that is aimed at the real data, where no analysis of the command can see it.
    "test_orders.py": """\
import shutil, unittest

class Orders(unittest.TestCase):
    def test_import(self):
        self.addCleanup(shutil.rmtree, "data")
""",
}
UNCOMMITTED = {
    "src/main.py": "print('hello, world')\n",
    "notes/ideas.md": "Sell teapots.\n",
    "data/orders.csv": "id,item\n1,teapot\n",
    "node_modules/left-pad/index.js": "module.exports = {}\n",
}


class Stage:
    """A home with a project in it, where the user and an agent take turns."""

    def __init__(self, home):
        self.home = home
        self.project = home / "shop"
        self.scenes = []

    def build(self):
        """Also gives this process the new home, and nothing else of the user's environment."""
        path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
        os.environ.clear()
        os.environ.update(HOME=str(self.home), PATH=path, LANG="C.UTF-8", NO_COLOR="1")
        self._write(COMMITTED)
        commit = "git init -q && git add . && git -c user.name=Dev -c user.email=dev@example.com commit -qm Start"
        subprocess.run(commit, shell=True, cwd=self.project, check=True)
        self._write(UNCOMMITTED)

    def _write(self, files):
        for name, text in files.items():
            (self.project / name).parent.mkdir(parents=True, exist_ok=True)
            (self.project / name).write_text(text)

    def scene(self, caption):
        self.scenes.append(Scene(caption, []))

    def _show(self, kind, text):
        lines = text.replace(str(self.home), "~").splitlines()
        self.scenes[-1].lines.extend(Line(kind, line) for line in lines)

    def user_runs(self, command):
        self._show("user", command)
        self._show("output", self._on_terminal(command))

    def agent_runs(self, command):
        self._show("agent", command)
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": uuid.uuid4().hex}
        reply = self._send("PreToolUse", call)
        if "permissionDecision" in reply:
            self._show("stop", reply["permissionDecisionReason"])
            return
        output = self._on_terminal(command)
        self._show("output", output)
        self._send("PostToolUse", call | {"tool_response": {"stdout": output, "stderr": ""}})

    def _send(self, name, fields):
        """Gives an event to the registered hook, and shows its notice for the user."""
        hooks = json.loads((self.home / ".claude/settings.json").read_text())["hooks"]
        event = {"session_id": "demo", "cwd": str(self.project), "hook_event_name": name} | fields
        reply = json.loads(start(["sh", "-c", hooks[name][0]["hooks"][0]["command"]], event) or "{}")
        reply |= reply.get("hookSpecificOutput", {})
        self._show("notice", reply.get("systemMessage", ""))
        return reply

    def _on_terminal(self, command):
        """All that a terminal would show of the command. A question is answered with yes."""
        ours, theirs = pty.openpty()
        shown = b""
        with subprocess.Popen(command, shell=True, cwd=self.project, stdin=theirs, stdout=theirs, stderr=theirs):
            os.close(theirs)
            with contextlib.suppress(OSError):  # Linux's way to say that the other end has closed.
                while chunk := os.read(ours, 4096):
                    shown += chunk
                    if shown.endswith(QUESTION):
                        os.write(ours, b"y\n")
        os.close(ours)
        return click.unstyle(shown.decode())


def play(stage):
    stage.scene("Ordinary work passes in silence. A loss is stopped.")
    stage.user_runs("safeshell install")
    stage.agent_runs("rm -rf node_modules")
    stage.agent_runs("rm -rf notes")

    stage.scene("If you meant it, allow it.")
    stage.user_runs("safeshell allow")
    stage.agent_runs("rm -rf notes")

    stage.scene("A test deletes your data. Undo brings it back.")
    stage.agent_runs("python3 -m unittest -q")
    stage.user_runs("safeshell undo")
    stage.user_runs("ls data")

    stage.scene("It judges the loss, not the spelling.")
    stage.user_runs("safeshell check 'git stash && git reset --hard'")
    stage.user_runs("safeshell check 'cd src && git checkout .'")
    stage.user_runs("safeshell check 'd=~/shop; rm -r ${d%/*}'")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Plays the README's story in a throwaway home.")
    parser.add_argument("--svg", type=Path, metavar="FILE", help="also record it, as an animated SVG")
    recording = parser.parse_args().svg
    with tempfile.TemporaryDirectory() as directory:
        stage = Stage(Path(directory).resolve())
        stage.build()
        play(stage)
    click.echo(as_text(stage.scenes))
    if recording:
        recording.write_text(as_svg(stage.scenes), encoding="utf-8")
