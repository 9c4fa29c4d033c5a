"""One resident server, while the world changes under it, answers the corpus as a new process does."""

import json
import subprocess
import sys

import pytest

from tests.oracle import machine, sandbox
from tests.world import CORPUS, read_cases, sample

HOOK = [sys.executable, "-I", "-S", "/code/safeshell/agents/launch.py", "/site"]
# The state lies outside the home, or the first answer's log would be among the files that the second one counts.
ENVIRON = machine.ENVIRON | {"LD_LIBRARY_PATH": "/python/lib", "XDG_STATE_HOME": "/srv/state"}
OPTIONS = {"text": True, "stdout": subprocess.PIPE, "env": ENVIRON}


def event_of(case):
    arguments = case["input"] if "input" in case else {"command": case["command"]}
    return {"cwd": case.get("cwd") or machine.PROJECT, "tool_name": case.get("tool", "Bash"), "tool_input": arguments}


def both_replies(cases):
    replies, setup = [], None
    machine.reset()
    with subprocess.Popen([*HOOK, "--resident"], stdin=subprocess.PIPE, **OPTIONS) as server:
        for case in cases:
            if setup != case.get("setup", ""):
                setup = case.get("setup", "")
                machine.reset()
                subprocess.run(["bash", "-ec", setup], cwd=machine.PROJECT, check=True, **OPTIONS)
            event = event_of(case)
            call = {"id": 1, "method": "tools/call", "params": {"name": "check", "arguments": event}}
            print(json.dumps(call), file=server.stdin, flush=True)
            resident = json.loads(server.stdout.readline())["result"]["content"][0]["text"]
            once = subprocess.run(HOOK, input=json.dumps(event), check=True, **OPTIONS).stdout
            replies.append([json.loads(resident), json.loads(once or "{}")])
    return replies


@pytest.mark.long
def test_the_same_replies():
    cases = [case for path in sorted(CORPUS.glob("*.jsonl")) for case in read_cases(path)]
    # The newest process is one of this test's, and another for each of the two.
    cases = [case for case in cases if "pgrep -n" not in case.get("command", "")]
    cases = sample(sorted(cases, key=lambda case: case.get("setup", "")), one_in=8)
    replies = sandbox.each_inside(both_replies, cases)
    assert [case for case, (resident, once) in zip(cases, replies, strict=True) if resident != once] == []
    assert sum(bool(once) for _, once in replies) > len(cases) / 3
