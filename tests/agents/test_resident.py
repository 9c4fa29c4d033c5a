import fcntl
import json
import os
import shutil
import subprocess
import sys

import pytest

from safeshell.agents import worker
from safeshell.agents.respond import respond


class Server:
    def __init__(self, process, world):
        self.process, self.world = process, world

    def send(self, line):
        print(line, file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def request(self, method, **params):
        return self.send(json.dumps({"jsonrpc": "2.0", "id": 7, "method": method, "params": params}))

    def check(self, command):
        event = self.world.event(command)
        event["tool_input"] = json.dumps(event["tool_input"])
        return json.loads(self.request("tools/call", name="check", arguments=event)["result"]["content"][0]["text"])

    def decide(self, command):
        return self.world.decision(self.check(command))


@pytest.fixture
def server(world, copy):
    world.cli("install", "--resident")
    listed = json.loads((world.home / ".claude.json").read_text())["mcpServers"]["safeshell"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([listed["command"], *listed["args"]], **pipes) as process:
        yield Server(process, world)


def test_protocol(server):
    assert server.request("server/discover")["error"]["code"] == -32601
    assert server.request("initialize", protocolVersion="2025-11-25")["result"]["protocolVersion"] == "2025-11-25"
    print('{"jsonrpc": "2.0", "method": "notifications/initialized"}', file=server.process.stdin)
    assert server.request("tools/list") == {"jsonrpc": "2.0", "id": 7, "result": {"tools": []}}
    assert "error" in server.send("not json")
    assert server.decide(None) == "deny"


def test_replies_are_the_hooks(server, world):
    for command in ("ls", "rm -rf notes", "rm -rf ~", "cat .env", "echo '"):
        assert server.check(command) == respond(world.event(command))


def test_facts_and_configuration_are_never_stale(server, world):
    assert server.decide("rm -rf drafts") == "pass"
    world.put(world.project / "drafts/one.md", "new")
    assert server.decide("rm -rf drafts") == "ask"
    world.configure('[rules]\n"files.unsaved" = "deny"')
    assert server.decide("rm -rf drafts") == "deny"


def test_upgrade_and_removal_are_noticed(server, copy):
    assert "Upgraded" not in json.dumps(server.check("rm -rf notes"))
    guard = copy / "safeshell/agents/before.py"
    guard.write_text(guard.read_text() + "\nCLOSINGS['ask'] = 'Upgraded'\n")
    assert "Upgraded" in json.dumps(server.check("rm -rf notes"))
    assert server.decide("ls") == "pass"
    shutil.rmtree(copy)
    assert "safeshell install" in server.check("ls")["hookSpecificOutput"]["permissionDecisionReason"]


def test_missing_installation_is_explained_at_session_start(world, copy):
    world.cli("install", "--resident")
    command = world.registered(event="SessionStart")["command"]
    assert world.run(command, {}).stdout == ""
    shutil.rmtree(copy)
    assert "safeshell install" in json.loads(world.run(command, {}).stdout)["systemMessage"]


@pytest.mark.parametrize("afterwards", ["install", "uninstall"])
def test_server_goes_with_its_hook(world, afterwards):
    state = world.put(world.home / ".claude.json", {"theme": "dark"})
    world.cli("install", "--resident")
    assert "--resident" in state.read_text()
    world.cli(afterwards)
    assert ("--resident" in state.read_text(), json.loads(state.read_text())["theme"]) == (False, "dark")
    assert "SessionStart" not in world.settings.read_text()


# `hang` holds a lock and has a child, as a call does while undo runs git, and then never lets Python's signals in.
TROUBLED = """
import fcntl, os, re, subprocess
from safeshell import api
from safeshell.agents import hook

def judge(request, *rest, real=api.judge):
    if request.text == "hang":
        lock = open(os.environ["HOME"] + "/lock", "w")
        fcntl.flock(lock, fcntl.LOCK_EX)
        subprocess.Popen(["sleep", "600"], stdout=lock)
        re.match("(a+)+b", "a" * 99)
    if request.text == "die":
        os._exit(1)
    return real(request, *rest)

api.judge, hook.DEADLINE = judge, 3
hook.main()
"""


@pytest.mark.parametrize(("command", "why"), [("hang", "no verdict in 3 seconds"), ("die", "ended early")])
def test_call_without_a_verdict_is_refused_and_the_next_is_served(world, command, why):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", TROUBLED, "--resident"], **pipes) as process:
        server = Server(process, world)
        reply = server.check(command)
        assert world.decision(reply) == "deny"
        assert why in json.dumps(reply)
        with open(world.home / "lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # The child shares it, so this waits until both are gone.
        assert [server.decide("ls"), server.decide("rm -rf notes")] == ["pass", "ask"]


def test_a_worker_is_replaced_after_many_calls(monkeypatch):
    monkeypatch.setattr(worker, "MOST_CALLS", 2)
    one = worker.Worker(lambda _: str(os.getpid()), seconds=10)
    first, second, third, fourth = [one.ask({}) for _ in range(4)]
    one.stop()
    assert first == second != third == fourth
