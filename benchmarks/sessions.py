"""Stops and time over whole sessions: all our hooks together, beside the peers' in the same run.

    python -m benchmarks.sessions [FILE.jsonl ...]

Sessions are as `tests.oracle.sessions` has them. A real one also names a `repo` and a `commit`, and starts in a clone.
Each ask is approved, and each call is carried out in the sandbox.
"""

import argparse
import os
import shlex
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from benchmarks import hooks
from tests.oracle import machine, sandbox, sessions
from tests.world import CORPUS, read_cases

OUR_SESSIONS = sorted((CORPUS / "sessions").glob("*.jsonl"))
ROOM = 1 << 30  # bytes, for a clone
STUBS = Path("/srv/stubs")
NEED_THE_NETWORK = (
    "sleep",
    "npm",
    "npx",
    "node",
    "go",
    "make",
    "cargo",
    "docker",
)  # They do nothing in a real session.
SECONDS = 1.5  # for a real session's command


class TimedClient(sessions.Client):
    """Each peer is given the event before each call. Only our own answer is heeded."""

    def __init__(self, is_real):
        super().__init__()
        self.is_real = is_real
        self.peers = hooks.peers()
        self.seconds = Counter()  # by hook
        self.stop_counts = Counter()
        self.stops = []  # ours
        self.notices = 0

    def answer(self, entry, event):
        started = time.perf_counter()
        reply = super().answer(entry, event)
        self.seconds[hooks.OURS] += time.perf_counter() - started
        return reply

    def fire(self, name, **fields):
        for peer, command in self.peers.items() if name == "PreToolUse" else ():
            event = {"session_id": self.session, "hook_event_name": name, "permission_mode": "default"} | fields
            started = time.perf_counter()
            self.stop_counts[peer] += hooks.is_stop(sessions.start(command, event))
            self.seconds[peer] += time.perf_counter() - started
        reply = super().fire(name, **fields)
        if reply.get("permissionDecision") in ("ask", "deny"):
            self.stop_counts[hooks.OURS] += 1
            self.stops.append(f"{fields['tool_input']}: {reply['permissionDecisionReason'].splitlines()[0]}")
        self.notices += "safeshell undo --yes" in reply.get("systemMessage", "")
        return reply

    def call(self, step):
        if os.path.isdir(step.get("cwd", "/")):  # It may have been made by a program that does nothing here.
            super().call(step)

    def perform(self, call):
        given = call["tool_input"]
        if self.is_real and call["tool_name"] == "Bash":
            script = f"PATH={STUBS}:/usr/bin:/bin\n{given['command']}"
            given = {"command": shlex.join(["timeout", "--signal=KILL", str(SECONDS), "bash", "-c", script])}
        try:
            return super().perform(call | {"tool_input": given})
        except (LookupError, ValueError) as error:  # The client would have refused the call, or shown a picture.
            raise sessions.ToolError(str(error)) from error


def enter_clone(session, *options):
    machine.run("true", "/", seconds=0.01)
    os.chdir("/")
    subprocess.run(["sh", "-c", "chmod -R u+rwX /home/* /tmp/* /srv/*; find /home /tmp /srv -mindepth 1 -delete"])
    script = f"""WORLD= bash /code/corpus/world.sh; cd {machine.HOME}/work; rm -rf app
        git config --global safe.directory '*'
        git clone -q --shared --no-checkout {shlex.quote(session["repo"])} app
        cd app; git checkout -q -B work {session["commit"]}
        {session.get("setup", "")}"""
    assert machine.run(f"set -e; {script}", "/", seconds=120) == 0, f"{session['name']} can't be set up"
    STUBS.mkdir()
    for name in NEED_THE_NETWORK:
        (STUBS / name).symlink_to("/bin/true")
    sessions.install(*options)


def play_all(given, options):
    """Inside the sandbox: the sums over these sessions."""
    sums = {"calls": 0, "notices": 0, "stops": [], "seconds": Counter(), "stop_counts": Counter()}
    for session in given:
        if "repo" in session:
            enter_clone(session, *options)
        else:
            sessions.enter(session.get("setup", ""), *options)
        client = TimedClient("repo" in session)
        client.play(session["steps"])
        for name in sums:
            sums[name] += getattr(client, name)
    return sums


def measure(files, is_resident=False):
    """Prints a table. Gives, by hook, its stops in 1,000 calls and its milliseconds a call."""
    given = [session for file in files for session in read_cases(file)]
    repositories = {session["repo"] for session in given if "repo" in session}
    options = ["--resident"] if is_resident else []
    sums = sandbox.inside(play_all, given, options, folders=repositories, room=ROOM)
    calls = sums["calls"]
    rows = {
        name: (1000 * sums["stop_counts"].get(name, 0) / calls, 1000 * seconds / calls)
        for name, seconds in sorted(sums["seconds"].items(), key=lambda item: item[0] != hooks.OURS)
    }
    print(*sums["stops"] if repositories else (), sep="\n")
    print(f"{len(given)} sessions, {calls:,} calls, {sums['notices']} notices of a loss")
    print(f"{'':22}{'Stops in 1,000':>16}{'A call':>12}{'Ours over that':>16}")
    for name, (stops, milliseconds) in rows.items():
        print(f"{name:22}{stops:16.1f}{milliseconds:9.1f} ms{rows[hooks.OURS][1] / milliseconds:16.2f}")
    return rows


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", default=OUR_SESSIONS)
    parser.add_argument("--resident", action="store_true", help="install the resident guard")
    options = parser.parse_args()
    if sandbox.obstacle():
        sys.exit(sandbox.obstacle())
    measure(options.files, options.resident)


if __name__ == "__main__":
    main()
