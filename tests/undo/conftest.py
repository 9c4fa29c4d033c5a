"""A throwaway home with a project in it. A command is only ever text here: each test does its damage itself."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest
from click.testing import CliRunner

from safeshell.agents.respond import respond
from safeshell.cli import main
from safeshell.host import Host
from safeshell.undo.store import Store


class Desk:
    def __init__(self, folder: Path) -> None:
        self.home = folder / "home"
        self.project = self.home / "app"
        self.store = self.home / ".local/state/safeshell/undo"
        self.session = "first"
        self.last_call: dict = {}
        self._calls = 0

    def put(self, name: str, text: str = "") -> Path:
        path = self.project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(os.fsencode(text or f"the only copy of {name}"))
        return path

    def git(self, *words: str) -> str:
        return subprocess.run(["git", *words], cwd=self.project, capture_output=True, text=True, check=True).stdout

    def commit(self, name: str, text: str = "") -> str:
        self.put(name, text)
        self.git("add", name)
        self.git("commit", "-qm", name)
        return self.git("rev-parse", "HEAD")

    def configure(self, text: str) -> None:
        self.put("../.config/safeshell/config.toml", text)

    def hook(self, command: str = "", tool: str = "Bash", agent: str = "claude", **arguments: str) -> tuple[str, str]:
        """Sends the event before a call. Gives the decision, and all that the user is told."""
        self._calls += 1
        self.last_call = {
            "session_id": self.session,
            "tool_use_id": f"call{self._calls}",
            "cwd": str(self.project),
            "tool_name": tool,
            "tool_input": arguments or {"command": command},
        }
        reply = respond(self.last_call, agent)
        output = reply.get("hookSpecificOutput", {})
        said = output.get("permissionDecisionReason", "") + reply.get("systemMessage", "")
        return output.get("permissionDecision", "pass"), said

    def after(self, call: dict | None = None) -> str:
        """Says that a call has run, by default the last. Gives what the user is told."""
        return respond((call or self.last_call) | {"hook_event_name": "PostToolUse"}).get("systemMessage", "")

    def prompt(self, text: str = "Go on.") -> str:
        """The user speaks, which ends the calls that were declined. Gives what the user is told."""
        event = {"session_id": self.session, "cwd": str(self.project), "prompt": text}
        return respond(event | {"hook_event_name": "UserPromptSubmit"}).get("systemMessage", "")

    @contextmanager
    def running(self, command: str = "", tool: str = "Bash", **arguments: str) -> Iterator[None]:
        """A call that runs, approved if need be. The body does what it would."""
        self.hook(command, tool, **arguments)
        yield
        self.after()

    def undo(self, *words: str, typed: str | None = None):
        return CliRunner().invoke(main, ["undo", *words], input=typed, catch_exceptions=False)

    def redo(self):
        return CliRunner().invoke(main, ["redo", "--yes"], catch_exceptions=False)

    def snapshots(self) -> list[dict]:
        return [snapshot.as_record() for snapshot in Store(Host()).archive.snapshots()]

    def saved(self) -> set[str]:
        """What the latest snapshot holds."""
        items = [item for snapshot in self.snapshots()[:1] for item in snapshot["items"]]
        names = {os.path.relpath(item["path"], self.project) for item in items if "path" in item}
        return names | {
            item["kind"] + f" {item['name']}" * (item["kind"] != "stash") for item in items if "root" in item
        }


def new_desk(folder: Path, monkeypatch: pytest.MonkeyPatch, model: Desk | None = None) -> Desk:
    """To copy a `model` is much quicker than to run git."""
    desk = Desk(folder.resolve())
    for name in list(os.environ):
        if name.startswith(("XDG_", "CLAUDE", "GIT_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(desk.home))
    if model:
        shutil.copytree(model.home, desk.home)
    else:
        _furnish(desk)
    monkeypatch.chdir(desk.project)
    return desk


def _furnish(desk: Desk) -> None:
    desk.put("../.gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n")
    desk.git("init", "-qb", "main", "--template=")
    desk.commit(".gitignore", ".env\ndist/\nnode_modules/\n")
    desk.commit("src/main.py", "committed")
    desk.commit("README.md", "committed")
    desk.put("src/main.py", "edited")
    for name in ("notes/ideas.md", ".env", "dist/app.js", "../Documents/thesis.md", "../.ssh/id_rsa"):
        desk.put(name)


@pytest.fixture(scope="session")
def model_desk(tmp_path_factory):
    with pytest.MonkeyPatch.context() as monkeypatch:
        return new_desk(tmp_path_factory.mktemp("model"), monkeypatch)


@pytest.fixture
def desk(tmp_path, monkeypatch, model_desk):
    return new_desk(tmp_path, monkeypatch, model_desk)
