import json
import shutil
import subprocess

import pytest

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
    guard = copy / "safeshell/agents/respond.py"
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
