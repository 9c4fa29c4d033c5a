"""Inside the sandbox: the hooks that are compared, each called as a client would call it."""

import json
import os
import shutil
import subprocess
import sys
import time
import venv
from pathlib import Path

from tests.oracle import machine

OURS, BASHLEX, BARE = "safeshell", "safeshell (bashlex)", "python -I -c pass"
NAH = "/code/.peers/python"
SAFETY_NET = "/code/.peers/node_modules/.bin/cc-safety-net"
FASTEST_PEER = [SAFETY_NET, "hook", "--coding-cli"]


def python():
    """That of a new virtual environment, so that no installed package slows its start."""
    if not os.path.exists("/srv/venv"):
        venv.create("/srv/venv", symlinks=True)
    return "/srv/venv/bin/python"


def registered(config):
    """The command that `safeshell install` registers, with a config file of its own."""
    home = Path(f"/srv/bench/{len(config)}")
    (home / "safeshell").mkdir(parents=True, exist_ok=True)
    (home / "safeshell/config.toml").write_text(config)
    env = os.environ | machine.ENVIRON | {"XDG_CONFIG_HOME": str(home), "XDG_STATE_HOME": str(home / "state")}
    subprocess.run([sys.executable, "-m", "safeshell", "install"], env=env, check=True, capture_output=True)
    settings = Path(machine.HOME, ".claude/settings.json")
    command = json.loads(settings.read_text())["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    shutil.rmtree(settings.parent)
    # Our libraries are at /site here, which `install` doesn't take for a site-packages.
    return ["/bin/sh", "-c", command.replace("launch.py /python", "launch.py /site:/python")]


def contenders():
    hooks = {OURS: registered('protected_branches = ["release/*"]\n'), BASHLEX: registered('parser = "bashlex"\n')}
    if os.path.exists(SAFETY_NET):
        hooks["cc-safety-net 2.4.5"] = FASTEST_PEER
    if os.path.exists(NAH):
        hooks["nah 0.11.0"] = ["/usr/bin/env", f"PYTHONPATH={NAH}", python(), f"{NAH}/bin/nah", "_claude-hook"]
    return hooks | {"grep blocklist": ["/code/benchmarks/grep-hook"]}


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
