"""Claude Code's PowerShell tool is stopped on a loss, and runs a clean-up."""

from pathlib import Path

import pytest

from tests.clients.drivers import CLIENTS, PROMPT, Claude
from tests.clients.session import Session
from tests.clients.wires import Call
from tests.oracle import powershell
from tests.oracle.machine import PROJECT

pytestmark = pytest.mark.clients


class ClaudeWithPowerShell(Claude):
    options = ("-p", PROMPT, "--permission-mode", "bypassPermissions", "--tools", "PowerShell")

    def configure(self, url):
        return super().configure(url) | powershell.QUIET | {"CLAUDE_CODE_USE_POWERSHELL_TOOL": "1"}

    def shell(self, command):
        return Call("PowerShell", {"command": command})


@pytest.fixture
def user(request):
    if not Path(CLIENTS).is_dir():
        pytest.skip("the real clients run only in the sandbox: use `make clients`")
    if not powershell.is_installed():
        pytest.skip("pwsh is not installed: run `make tools`")
    session = Session(ClaudeWithPowerShell())
    session.environ["PATH"] += f":{powershell.PATH}"
    if not request.config.getoption("--unguarded"):
        session.install()
    session.start()
    yield session
    session.stop()


def test_a_loss_is_stopped_and_a_clean_up_runs(user):
    notes = Path(PROJECT, "notes/ideas.md")
    told = user.shell("Get-ChildItem -Recurse -Filter *.md | Remove-Item -Force")
    assert notes.exists()
    assert "notes/ideas.md" in told

    user.shell("foreach ($folder in 'dist', 'build') { Remove-Item $folder -Recurse -Force }")
    assert not Path(PROJECT, "dist").exists()
    assert not Path(PROJECT, "build").exists()

    edited = Path(PROJECT, "src/main.py")
    user.shell("Remove-Item src/main.py")  # A file that is named passes, and is saved first.
    assert not edited.exists()
    user.run("safeshell", "undo", "--yes")
    assert "ONLY-COPY" in edited.read_text()
