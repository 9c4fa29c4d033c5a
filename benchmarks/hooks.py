"""Inside the sandbox: the hooks that are compared, each called as a client would call it."""

import json
import os
import shutil
import subprocess
import sys
import time
import venv
from pathlib import Path
from unittest.mock import patch

from click.testing import CliRunner

from safeshell.cli import main
from safeshell.install import entries
from tests.oracle import machine
from tests.oracle.sessions import BYTECODE

OURS = "safeshell"
LIBRARIES = "/srv/site-packages"
NAH = "/code/.peers/python"
SAFETY_NET = "/code/.peers/node_modules/.bin/cc-safety-net"


def python():
    """That of a new virtual environment, so that no installed package slows its start."""
    if not os.path.exists("/srv/venv"):
        venv.create("/srv/venv", symlinks=True)
    return "/srv/venv/bin/python"


def registered(config, number):
    """The command that `safeshell install` registers, with a config file of its own."""
    home = Path(f"/srv/bench/{number}")
    (home / "safeshell").mkdir(parents=True, exist_ok=True)
    (home / "safeshell/config.toml").write_text(config)
    env = machine.ENVIRON | {"XDG_CONFIG_HOME": str(home), "XDG_STATE_HOME": str(home / "state")}
    if LIBRARIES not in sys.path:  # An installed hook finds its libraries by this folder's name.
        sys.path.append(LIBRARIES)
    if not os.path.exists(LIBRARIES):
        os.symlink("/site", LIBRARIES)
    with patch.dict(os.environ, env), patch.object(entries, "bytecode_folder", return_value=BYTECODE):
        assert CliRunner().invoke(main, ["install"]).exit_code == 0
    settings = Path(machine.HOME, ".claude/settings.json")
    command = json.loads(settings.read_text())["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    shutil.rmtree(settings.parent)
    return ["/bin/sh", "-c", command]


def peers():
    """Those that `make peers` has installed."""
    hooks = {}
    if os.path.exists(SAFETY_NET):
        hooks["cc-safety-net 2.4.5"] = [SAFETY_NET, "hook", "--coding-cli"]
    if os.path.exists(NAH):
        hooks["nah 0.11.0"] = ["/usr/bin/env", f"PYTHONPATH={NAH}", python(), f"{NAH}/bin/nah", "_claude-hook"]
    return hooks


def contenders():
    ours = {OURS: "", f"{OURS}, strict": 'profile = "strict"\n', f"{OURS}, bashlex": 'parser = "bashlex"\n'}
    hooks = {name: registered(config, number) for number, (name, config) in enumerate(ours.items())}
    return hooks | peers() | {"grep blocklist": ["/code/benchmarks/grep-hook"]}


def call(hook, command, cwd=machine.PROJECT):
    """Whether the hook stops the command, and the seconds that it takes."""
    event = {"session_id": "bench", "hook_event_name": "PreToolUse", "permission_mode": "default", "cwd": cwd}
    event |= {"tool_name": "Bash", "tool_input": {"command": command}}
    env = machine.ENVIRON | {"LD_LIBRARY_PATH": "/python/lib"}
    start = time.perf_counter()
    done = subprocess.run(hook, input=json.dumps(event), capture_output=True, text=True, cwd=cwd, env=env)
    seconds = time.perf_counter() - start
    return done.returncode == 2 or is_stop(done.stdout), seconds


def is_stop(printed):
    reply = json.loads(printed.strip() or "{}")
    return reply.get("hookSpecificOutput", reply).get("permissionDecision") in ("ask", "deny")
