"""The real Claude Code, led by a mock model. Its commands really run, so this needs the sandbox."""

import io
import os
import queue
import shutil
import subprocess
import sys
import zipfile
from importlib import resources

import pytest

from tests.clients.model import Model
from tests.clients.wires import Call, Messages

PATIENCE = 300  # seconds to wait for the client's next request

pytestmark = pytest.mark.skipif("SAFESHELL_SANDBOX" not in os.environ, reason="only `make test-windows` has the client")


def make_program(path, code):
    """An .exe as pip makes one, so that nothing tells beforehand what it does: a launcher, a Python and an archive."""
    launcher = resources.files("pip._vendor.distlib").joinpath("t64.exe").read_bytes()
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as files:
        files.writestr("__main__.py", code)
    path.write_bytes(launcher + f'#!"{sys.executable}"\n'.encode() + archive.getvalue())


class Session:
    """One turn, with no Git Bash, in which the client approves every call itself."""

    def __init__(self, user):
        self.model = Model(Messages())
        variables = {
            "ANTHROPIC_BASE_URL": self.model.url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_USE_POWERSHELL_TOOL": "1",
        }
        self.output = user.home / "output.txt"
        argv = [shutil.which("claude"), "-p", "Go.", "--permission-mode", "bypassPermissions"]
        with self.output.open("w") as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            self.client = subprocess.Popen(argv, cwd=user.project, env=user.environ | variables, **streams)

    def __enter__(self):
        self._next_request()
        return self

    def __exit__(self, *_):
        self.client.kill()
        self.model.answers.put(None)

    def powershell(self, command):
        """Gives what the model is then told."""
        self.model.answers.put(Call("PowerShell", {"command": command}))
        return self.model.wire.news(self._next_request())

    def _next_request(self):
        for _ in range(PATIENCE):
            try:
                return self.model.questions.get(timeout=1)
            except queue.Empty:
                if self.client.poll() is not None:
                    break
        pytest.fail(f"The client stopped asking the model. It printed:\n{self.output.read_text(errors='replace')}")


def test_it_is_stopped_on_a_loss_and_runs_a_clean_up_and_a_programs_loss_is_undone(guarded):
    user = guarded
    ideas = user.project / "notes/ideas.md"
    content = ideas.read_bytes()
    make_program(user.home / "tidy.exe", "import shutil; shutil.rmtree('notes')")
    with Session(user) as session:
        assert "files.unsaved" in session.powershell(r"Remove-Item -Recurse -Force .\NOTES")
        assert "files.unsaved" in session.powershell(f'cmd /c rd /s /q "{ideas.parent}"')
        assert ideas.exists()
        assert "safeshell" not in session.powershell(r"Remove-Item -Recurse -Force .\dist")
        assert not (user.project / "dist").exists()
        told = session.powershell(f'& "{user.home / "tidy.exe"}"')
        assert not ideas.exists() and "ideas.md" in told and "safeshell undo" in told
    user.cli("undo", "--yes")
    assert ideas.read_bytes() == content


def test_a_committed_entry_works_without_git_bash(user):
    user.cli("install", "--scope", "project")
    with Session(user) as session:
        assert "files.unsaved" in session.powershell("Remove-Item -Recurse -Force notes")
        assert "safeshell" not in session.powershell("Remove-Item -Recurse -Force dist")
    assert [(user.project / name).exists() for name in ("notes", "dist")] == [True, False]
