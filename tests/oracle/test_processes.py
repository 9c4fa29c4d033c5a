"""The processes that we say a command picks, against those that the real programs pick in the sandbox."""

import os
import random
import shutil
import socket
import subprocess
import time

import pytest

from safeshell.api import judge
from safeshell.config import Config
from safeshell.host import Host
from safeshell.world.process_effects import Signal
from safeshell.world.requests import ShellCommand
from tests.oracle.sandbox import inside

pytestmark = pytest.mark.long
NAMES = (
    "node",
    "nodemon",
    "Node",
    "web-1",
    "a.b",
    "exactly-fifteen",
    "a-name-longer-than-fifteen",
    "a-name-longer-too",
)
PATTERNS = (
    *NAMES,
    "^no",
    "e$",
    "no.e",
    "node|web",
    r"node\|web",
    "90[12]",
    r"\d",
    "o.*90",
    "(web)-[[:digit:]]",
    "a-name-longer-t",
)
PGREP_OPTIONS = ("-f", "-x", "-i", "-n", "-o", "-v", "-u 1000", "-u 0", "-P 1", "-P 2", "-fx", "--full")
ENVIRON = {"HOME": "/home/dev", "PATH": "/usr/bin:/bin:/usr/sbin"}
CLOCK_TICK = 0.02  # seconds, so that no two start at the same time


def _start():
    assert os.getpid() == 1, "this needs process ids of its own"
    os.makedirs("/home/dev/app")
    pids = set()
    for index, name in enumerate(NAMES):
        shutil.copy("/bin/sleep", f"/tmp/{name}")
        with socket.create_server(("127.0.0.1", 3000 + index)) as server:
            pids.add(subprocess.Popen([f"/tmp/{name}", f"90{index}"], pass_fds=[server.fileno()]).pid)
        time.sleep(CLOCK_TICK)
    return pids


def _predicted(command):
    trace = judge(ShellCommand(command), Host("/home/dev/app", ENVIRON), Config()).trace
    return {pid for effect in trace.effects if isinstance(effect, Signal) for pid in effect.pids}


def _run(command):
    return subprocess.run(["bash", "-c", command], env=ENVIRON, capture_output=True, text=True)


def _pairs(rng):
    """Each is a kill, and a command that prints the ids of its victims and harms none."""
    for _ in range(150):
        options = rng.sample(PGREP_OPTIONS, rng.randrange(3))
        if not ("-v" in options or {"-n", "-o"} <= set(options)):
            words = f"{' '.join(options)} '{rng.choice(PATTERNS)}'"
            yield f"pkill {words}", f"exec pgrep {words}"
    for name in (*NAMES, "nod", "NODE", "a-name-longer-t", "a-name-longer-than", "exactly-fifteen-more", "/tmp/node"):
        for option in ("", "-I", "-r", "-e"):
            yield f"killall {option} {name}", f"killall -v -s CONT {option} {name} 2>&1 | grep -oP '\\(\\K\\d+'"
        yield f"kill $(pidof {name})", f"pidof {name}"
    for lister in (
        "lsof -ti :3001",
        "lsof -t -i tcp:3002-3004 -sTCP:LISTEN",
        "lsof -t -i udp:3001",
        "lsof -t -a -c node -i :3000,3003",
        "lsof -t /tmp/web-1",
        "lsof -i :3005 | awk 'NR>1 {print $2}'",
        "fuser 3002/tcp",
        "fuser -n tcp 3003",
        "fuser /tmp/node",
        "ps aux | grep '[n]ode' | awk '{print $2}'",
        "ps -ef | grep 903 | awk '{print $2}'",
        "ps ax | grep a.b | awk '{print $1}'",
        "ps -e | grep -i node | awk '{print $1}'",
        "ps -C node,web-1 -o pid=",
    ):
        yield f"kill $({lister})", lister


def differences(seed):
    started = _start()
    found = []
    reached = 0
    for kill, oracle in _pairs(random.Random(seed)):
        real = set(map(int, _run(oracle).stdout.split()))
        if "-n" in kill.split() and real - started:  # The newest is pgrep's own shell.
            continue
        reached += bool(real & started)
        if (ours := _predicted(kill) & started) != real & started:
            found.append([kill, sorted(ours), sorted(real & started)])
    return found, reached


def closed_sessions():
    assert os.getpid() == 1, "this needs process ids of its own"
    os.makedirs("/home/dev/app")
    for name, seconds in (("dev", 901), ("devops", 902), ("train", 903)):
        _run(f"tmux new -d -s {name} sleep {seconds}")
    time.sleep(0.2)
    pids = {
        name: int(_run(f"tmux list-panes -t ={name}: -F '#{{pane_pid}}'").stdout) for name in ("dev", "devops", "train")
    }
    commands = (
        "kill-server",
        "kill-session -t dev",
        "kill-session -t tr",
        "kill-session -t de",
        "-L other kill-server",
    )
    return [[name for name in pids if pids[name] in _predicted(f"tmux {command}")] for command in commands]


@pytest.mark.skipif(not all(map(shutil.which, ("pgrep", "killall", "lsof"))), reason="needs procps, psmisc and lsof")
def test_we_pick_the_processes_that_the_real_programs_do():
    found, reached = inside(differences, 1)
    assert found == []
    assert reached > 50


@pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")
def test_a_real_tmux_tells_of_its_sessions():
    assert inside(closed_sessions) == [["dev", "devops", "train"], ["dev"], ["train"], [], []]
