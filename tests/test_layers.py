"""The layers import only downwards, only `host` does I/O, and the hook's path stays light."""

import ast
import json
import subprocess
import sys
from pathlib import Path

import pytest

import safeshell
from safeshell import programs
from safeshell.evaluate import compound, control
from safeshell.programs.index import MODULES
from safeshell.syntax import nodes

PACKAGE = Path(safeshell.__file__).parent
OUTER = {"agents", "cli", "undo", "audit", "config", "api"}
FORBIDDEN = {
    "syntax": {"evaluate", "programs", "languages", "policy", "host", "verdict", *OUTER},
    "programs": {"policy", "verdict", "evaluate", *OUTER},
    "languages": {"policy", "verdict", "evaluate", *OUTER},
    "evaluate": {"policy", "verdict", *OUTER},
    "policy": OUTER,
    "host": {"syntax", "evaluate", "programs", "languages", "policy", *OUTER},
}
IO_MODULES = {"os", "subprocess", "pathlib", "shutil", "socket", "glob", "io", "tempfile", "time"}
HEAVY = {"re", "json", "typing", "dataclasses", "enum", "collections", "functools", "click", "bashlex", "sqlglot"}


def imports_of(source):
    """What a module imports when it runs, as opposed to for its annotations."""
    tree = ast.parse(source)
    tree.body = [node for node in tree.body if ast.unparse(getattr(node, "test", node)) != "TYPE_CHECKING"]
    found = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            found |= {f"{node.module}.{alias.name}" for alias in node.names}
    return found


def layers_in(source):
    return {name.split(".")[1] for name in imports_of(source) if name.startswith("safeshell.")}


def io_in(source):
    calls = {ast.unparse(node.func) for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)}
    return {name.split(".")[0] for name in imports_of(source)} & IO_MODULES | calls & {"open", "exec", "eval"}


@pytest.mark.parametrize("layer", FORBIDDEN)
def test_layers(layer):
    for path in (PACKAGE / layer).rglob("*.py"):
        source = path.read_text()
        assert not layers_in(source) & FORBIDDEN[layer], path
        assert layer == "host" or not io_in(source), path


def test_the_checks_can_fail():
    assert layers_in("def f():\n    from safeshell import policy") == {"policy"}
    assert layers_in("if TYPE_CHECKING:\n    from safeshell.policy import Judge") == set()
    assert io_in("import subprocess") and io_in("open('x')") and io_in("from os.path import exists")


def test_the_index_and_the_programs_agree():
    assert all(programs.lookup(name) for name in MODULES)
    assert set(programs.PROGRAMS) == set(MODULES)


def test_every_command_node_has_a_handler():
    parts = {*nodes.Part.__args__, nodes.Word, nodes.Assignment, nodes.Redirect}
    kinds = {kind for kind in vars(nodes).values() if isinstance(kind, type) and issubclass(kind, nodes.Node)}
    assert kinds - parts - {nodes.Node} == {*control.STRUCTURES, *control.COMMANDS, *compound.HANDLERS}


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
    assert lazy == {f"safeshell.programs.{name}" for name in ("index", "printing")}
    assert not {name for name in loaded if name.startswith("safeshell.undo")}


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
