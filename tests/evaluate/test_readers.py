"""A reader other than bash's needs only a `Process`, and loads none of bash until a program starts a shell."""

import subprocess
import sys
from pathlib import Path

import pytest

import safeshell
from safeshell.config import Config
from safeshell.evaluate.launch import launch
from safeshell.evaluate.process import Process
from safeshell.evaluate.state import EXPORTED, VARIABLE
from safeshell.host import Host
from safeshell.world.disk import MISSING
from safeshell.world.effects import Delete
from safeshell.world.requests import Request
from safeshell.world.trace import Trace

ROOT = Path(safeshell.__file__).parent.parent
FOR_ANY_READER = {
    f"safeshell.evaluate.{name}" for name in "state process launch changes children executables scripts tools".split()
}


def bash_loaded_by(code, home):
    script = f"import sys; sys.path.append({str(ROOT)!r}); {code}; print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-IS", "-c", script], env={"HOME": str(home)}, capture_output=True, text=True, check=True
    )
    loaded = {name for name in done.stdout.split() if name.startswith(("safeshell.evaluate.", "safeshell.syntax"))}
    return loaded - FOR_ANY_READER


def hook_call(tool, arguments, cwd):
    event = {"cwd": str(cwd), "tool_name": tool, "tool_input": arguments}
    return f"from safeshell.agents.respond import respond; respond({event!r})"


@pytest.mark.parametrize("tool", ["Write", "Edit"])
@pytest.mark.parametrize("name", ["new.txt", "old.txt"])
def test_a_file_tool_loads_none_of_bash(tool, name, tmp_path):
    (tmp_path / "old.txt").write_text("old")
    arguments = {"file_path": str(tmp_path / name), "content": "new", "old_string": "old", "new_string": "new"}
    assert not bash_loaded_by(hook_call(tool, arguments, tmp_path), tmp_path)


def test_a_command_does(tmp_path):
    assert "safeshell.evaluate.shell" in bash_loaded_by(hook_call("Bash", {"command": "ls"}, tmp_path), tmp_path)


def test_the_shared_modules_load_none_of_bash(tmp_path):
    assert not bash_loaded_by("import " + ", ".join(FOR_ANY_READER), tmp_path)


@pytest.mark.parametrize(
    "words",
    [
        ["rm", "notes"],
        ["nohup", "rm", "notes"],
        ["bash", "-c", 'rm "$TARGET"'],
        ["python3", "-c", "import os; os.remove(os.environ['TARGET'])"],
    ],
)
def test_a_plain_process_can_launch_anything(words, tmp_path):
    (tmp_path / "notes").touch()
    process = Process(Trace(Request(), Host(tmp_path, {"HOME": str(tmp_path)}), Config()))
    process.put(VARIABLE["TARGET"], "notes")
    process.put(EXPORTED["TARGET"], True)
    launch(process, words)
    path = str(tmp_path.resolve() / "notes")
    assert [effect.path for effect in process.trace.effects if isinstance(effect, Delete)] == [path]
    assert MISSING in process.disk.versions(path)
