"""What each kind of call costs, through the hook and resident, and whether the resident guard's memory stays flat.

The calls are only judged, but for the edits of one file.
"""

import itertools
import statistics
import sys
import time
from collections import defaultdict
from pathlib import Path

from benchmarks import hooks
from tests.oracle import sandbox, sessions
from tests.oracle.machine import PROJECT
from tests.world import CORPUS, read_cases

ROUNDS = 60
MIXED_CALLS = 10_000
EDITED = Path(PROJECT, "src/main.py")
KINDS = {
    "ls": ("Bash", {"command": "ls"}),
    "Read": ("Read", {"file_path": f"{PROJECT}/README.md"}),
    "git status": ("Bash", {"command": "git status --short"}),
    "grep -r | head": ("Bash", {"command": "grep -rn main src | head"}),
    "Edit": ("Edit", {"file_path": str(EDITED), "old_string": "\n", "new_string": "\n\n"}),
    "go test": ("Bash", {"command": "go test ./..."}),
}
BASELINES = {"python -I -c pass": lambda: [hooks.python(), "-I", "-c", "pass"], "/bin/true": lambda: ["/bin/true"]}


def seconds(action, *arguments, **named):
    started = time.perf_counter()
    action(*arguments, **named)
    return time.perf_counter() - started


def make_call(client, tool, given):
    """The seconds of the event before it, and of the one after."""
    client.calls += 1
    call = {"tool_name": tool, "tool_input": given, "tool_use_id": f"toolu_{client.calls}"}
    before = seconds(client.fire, "PreToolUse", **call)
    if tool == "Edit":
        sessions.perform(tool, given, PROJECT)
    return before, seconds(client.fire, "PostToolUse", **call, tool_response={"stdout": ""})


def started_client(options):
    sessions.enter("", *options)
    client = sessions.Client()
    client.step({"session": "one"})
    return client


def medians(options):
    """Inside the sandbox. The kinds take turns, so that a busy moment hits them all."""
    client = started_client(options)
    times = defaultdict(list)
    for _ in range(ROUNDS):
        for name, argv in BASELINES.items():
            times[name].append((seconds(sessions.start, argv(), {"cwd": PROJECT}), 0))
        for name, (tool, given) in KINDS.items():
            times[name].append(make_call(client, tool, given))
        times["prompt"].append((seconds(client.step, {"prompt": "Go on."}), 0))
    return {
        name: [1000 * statistics.median(column) for column in zip(*rows, strict=True)] for name, rows in times.items()
    }


def memory(commands):
    """Inside the sandbox: the kilobytes of the server and its worker, after each tenth of the calls."""
    client = started_client(["--resident"])
    mixed = [call for command in commands for call in (("Bash", {"command": command}), KINDS["Read"], KINDS["Edit"])]
    sizes = []
    for number, (tool, given) in enumerate(itertools.islice(itertools.cycle(mixed), MIXED_CALLS), start=1):
        make_call(client, tool, given)
        if number % 10 == 0:
            client.step({"prompt": "Go on."})
        if number % (MIXED_CALLS // 10) == 0:
            server = client.server.process.pid
            workers = Path(f"/proc/{server}/task/{server}/children").read_text().split()
            sizes.append(sum(map(kilobytes_of, [server, *workers])))
    return sizes


def kilobytes_of(pid):
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmRSS:")[2].split()[0])


def main():
    if sandbox.obstacle():
        sys.exit(sandbox.obstacle())
    for title, options in {"Hook": [], "Resident": ["--resident"]}.items():
        times = sandbox.inside(medians, options)
        bare = times["python -I -c pass"][0]
        print(f"{title:20}{'before':>10}{'x Python':>10}{'after':>10}")
        for name, (before, after) in times.items():
            print(f"{name:20}{before:7.1f} ms{before / bare:10.2f}" + (f"{after:7.1f} ms" if after else ""))
    cases = [case for path in sorted(CORPUS.glob("*.jsonl")) for case in read_cases(path)]
    commands = [case["command"] for case in cases if "command" in case]
    sizes = sandbox.inside(memory, commands[:: 10 * len(commands) // (MIXED_CALLS // 3)])
    print(f"Resident memory after each {MIXED_CALLS // 10:,} calls, in MB:", *[f"{size / 1000:.1f}" for size in sizes])


if __name__ == "__main__":
    main()
