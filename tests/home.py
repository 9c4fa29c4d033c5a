"""A throwaway home and project. Commands are only ever text in an event."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from safeshell.cli import main
from safeshell.install import entries
from safeshell.known.clients import CLAUDE

ROOT = Path(__file__).parents[1]


class World:
    root = ROOT

    def __init__(self, folder: Path) -> None:
        self.home, self.bin = folder / "it's home", folder / "bin"
        self.project = self.home / "app"
        self.settings = self.home / ".claude/settings.json"

    def put(self, path: Path, content: object = "") -> Path:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())
        if isinstance(content, str) and content.startswith("#!"):
            path.chmod(0o755)
        return path

    def configure(self, text: str) -> None:
        self.put(self.home / ".config/safeshell/config.toml", text)

    def cli(self, *arguments: str):
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    def event(self, command: object = None, tool: str = "Bash", **arguments: object) -> dict:
        tool_input = arguments or {"command": command}
        return {"session_id": "s1", "cwd": str(self.project), "tool_name": tool, "tool_input": tool_input}

    def run(self, command: str | list, event: object, **environ: str) -> subprocess.CompletedProcess:
        text = event if isinstance(event, str) else json.dumps(event)
        options = {"shell": isinstance(command, str), "env": os.environ | environ, "errors": "surrogateescape"}
        return subprocess.run(command, input=text, capture_output=True, **options)

    def hook(self, event: object, *arguments: str, **environ: str) -> subprocess.CompletedProcess:
        return self.run([entries.SCRIPT, *arguments], event, **environ)

    def registered(self, path: Path | None = None, event: str = "PreToolUse") -> dict:
        return json.loads((path or self.settings).read_bytes())["hooks"][event][-1]["hooks"][0]

    def decision(self, reply: str | dict) -> str:
        reply = json.loads(reply or "{}") if isinstance(reply, str) else reply
        return reply.get("hookSpecificOutput", {}).get("permissionDecision", "pass")


@pytest.fixture
def world(tmp_path, monkeypatch):
    world = World(tmp_path.resolve())
    for name in list(os.environ):
        if name.startswith(("XDG_", "CLAUDE", "CODEX_", "GEMINI_", "COPILOT_", "OPENCODE_", "GIT_", "PYTHON")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(world.home))
    monkeypatch.setenv("PATH", f"{world.bin}:/usr/bin:/bin")
    monkeypatch.setattr(CLAUDE, "managed_files", (str(tmp_path / "managed.json"),))
    script = (ROOT / "bin/safeshell-hook").read_text().replace("#!python", f"#!{sys.executable}")
    monkeypatch.setattr(entries, "SCRIPT", world.put(tmp_path / "scripts/safeshell-hook", script))
    world.put(world.bin / "claude", "#!/bin/sh\necho '2.1.358 (Claude Code)'")
    world.put(world.project / "notes/ideas.md", "the only copy")
    world.put(world.project / ".env", "KEY=secret")
    subprocess.run(["git", "init", "-q", world.project], check=True)
    monkeypatch.chdir(world.project)
    return world


@pytest.fixture
def copy(world, tmp_path, monkeypatch):
    """Makes `install` register an interpreter and a package that a test may damage."""
    folder = tmp_path.resolve() / "venv"
    shutil.copytree(entries.PACKAGE, folder / "safeshell", ignore=shutil.ignore_patterns("__pycache__"))
    (folder / "python3").symlink_to(sys.executable)
    monkeypatch.setattr(entries, "PACKAGE", folder / "safeshell")
    monkeypatch.setattr(entries, "LAUNCHER", str(folder / "safeshell/agents/launch.py"))
    monkeypatch.setattr(sys, "executable", str(folder / "python3"))
    return folder
