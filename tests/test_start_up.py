"""Imports are most of a hook call, so its path stays light."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import safeshell

PACKAGE = Path(safeshell.__file__).parent
HEAVY = {"re", "json", "typing", "dataclasses", "enum", "collections", "functools", "click", "bashlex", "sqlglot"}


def loaded_by(command, tmp_path):
    event = {"cwd": str(tmp_path), "tool_name": "Bash", "tool_input": {"command": command}}
    script = (
        f"import sys; sys.path.append({str(PACKAGE.parent)!r}); import safeshell.agents.hook as hook;"
        f"hook.respond({event!r}); names = list(sys.modules); import json; print(json.dumps(names))"
    )
    done = subprocess.run([sys.executable, "-IS", "-c", script], env={"HOME": str(tmp_path)}, capture_output=True)
    return set(json.loads(done.stdout))


def test_ls_loads_only_its_own_program(tmp_path):
    loaded = loaded_by("ls -la", tmp_path)
    lazy = {name for name in loaded if name.startswith(("safeshell.programs.", "safeshell.policy.", "safeshell.lang"))}
    assert lazy == {"safeshell.programs.index", "safeshell.programs.ls", "safeshell.policy.judge"}
    assert not {name for name in loaded if name.startswith(("safeshell.undo", "safeshell.losses", "safeshell.install"))}


@pytest.mark.parametrize(
    "command",
    [
        "git status && git diff | head",
        "grep -rn foo src | sort | uniq -c",
        "sed -n 1,20p a.py",
        "npm test 2>&1 | tail -5",
        "gh pr view 1 --json title",
        "python3 -c 'print(1)'",
        "rm -rf dist; echo x > out.txt",
    ],
)
def test_everyday_commands_load_nothing_heavy(command, tmp_path):
    assert not loaded_by(command, tmp_path) & HEAVY


@pytest.mark.parametrize(
    ("command", "needless"),
    [
        ("sed -n 1,20p a.py", "safeshell.languages.sed"),
        ("grep -n foo a.py", "safeshell.programs.search.trees"),
        ("mise run test", "dataclasses"),
    ],
)
def test_a_plain_call_leaves_out_what_only_others_need(command, needless, tmp_path):
    assert needless not in loaded_by(command, tmp_path)
