"""The hook takes shortcuts through private modules of Python's. It must work whatever becomes of them."""

import ast
import sys

import pytest

from safeshell.install import entries

# Each is run before the hook. The public modules come first, as a future Python's would still work.
CHANGES = {"gone": "sys.modules[name] = None", "emptied": "sys.modules[name] = types.ModuleType(name)"}
RESHAPED_JSON = "_json.make_scanner = _json.make_encoder = lambda first, second: None"


def private_modules():
    found = set()
    for path in entries.PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                found |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                found.add(node.module)
    return sorted(name for name in found if name.startswith("_") and name not in ("__future__", "_thread"))


def reply_after(world, change):
    script = f"import _json, hashlib, json, signal, sys, types\n{change}\nimport safeshell.agents.hook as h; h.main()"
    done = world.run([sys.executable, "-c", script], world.event("rm -r notes"), PYTHONPATH=str(world.root))
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("name", private_modules())
def test_without_a_private_module(world, name, change):
    reply = reply_after(world, f"name = {name!r}; {CHANGES[change]}")
    assert (world.decision(reply), "can be undone" in reply) == ("ask", True)


def test_with_other_arguments_to_the_json_accelerator(world):
    assert world.decision(reply_after(world, RESHAPED_JSON)) == "ask"
