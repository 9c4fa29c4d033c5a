"""Stops and time over whole sessions: all our hooks together, beside a peer's in the same run.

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
    def __init__(self, is_real):
        super().__init__()
        self.is_real = is_real
        self.tally = Counter()
        self.stops = []

    def answer(self, entry, event):
        started = time.perf_counter()
        reply = super().answer(entry, event)
        self.tally["ours"] += time.perf_counter() - started
        return reply

    def fire(self, name, **fields):
        if name == "PreToolUse" and os.path.exists(hooks.SAFETY_NET):
            event = {"session_id": self.session, "hook_event_name": name, "permission_mode": "default"} | fields
            started = time.perf_counter()
            self.tally["peer's stops"] += hooks.is_stop(sessions.start(hooks.FASTEST_PEER, event))
            self.tally["peer"] += time.perf_counter() - started
        reply = super().fire(name, **fields)
        if reply.get("permissionDecision") in ("ask", "deny"):
            self.stops.append(f"{fields['tool_input']}: {reply['permissionDecisionReason'].splitlines()[0]}")
        self.tally["notices"] += "safeshell undo --yes" in reply.get("systemMessage", "")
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
    """Inside the sandbox: the sums over these sessions, and their stops."""
    tally = Counter()
    stops = []
    for session in given:
        if "repo" in session:
            enter_clone(session, *options)
        else:
            sessions.enter(session.get("setup", ""), *options)
        client = TimedClient("repo" in session)
        client.play(session["steps"])
        tally.update(client.tally, calls=client.calls)
        stops += client.stops
    return tally, stops


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", default=sorted((CORPUS / "sessions").glob("*.jsonl")))
    parser.add_argument("--resident", action="store_true", help="install the resident guard")
    parser.add_argument("--stops", action="store_true", help="print each stop")
    options = parser.parse_args()
    if sandbox.obstacle():
        sys.exit(sandbox.obstacle())
    given = [session for file in options.files for session in read_cases(file)]
    repositories = {session["repo"] for session in given if "repo" in session}
    installing = ["--resident"] if options.resident else []
    tally, stops = sandbox.inside(play_all, given, installing, folders=repositories, room=ROOM)
    calls = tally["calls"]
    for stop in stops if options.stops else ():
        print(stop)
    print(f"{len(given)} sessions, {calls:,} calls, {tally['notices']} notices of a loss")
    print(f"safeshell: {len(stops)} stops, or {1000 * len(stops) / calls:.1f} in 1,000 calls", end="; ")
    print(f"{1000 * tally['ours'] / calls:.1f} ms a call")
    if "peer" in tally:
        peer_stops = tally["peer's stops"]
        print(f"cc-safety-net: {peer_stops} stops, or {1000 * peer_stops / calls:.1f} in 1,000 calls", end="; ")
        print(f"{1000 * tally['peer'] / calls:.1f} ms a call")
        print(f"Our hooks take {tally['ours'] / tally['peer']:.2f} of its time.")


if __name__ == "__main__":
    main()
