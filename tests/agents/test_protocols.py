import json
import shutil

import pytest

from safeshell.agents.respond import respond

NODE = shutil.which("node")
ASK, DENY = "rm -rf notes", "rm -rf ~"


def call(tool, **arguments):
    return {"tool_name": tool, "tool_input": arguments}


def claude(reply):
    return reply["hookSpecificOutput"]["permissionDecision"]


SHELLS = {  # who is called, its event for a command, its decision in a reply, and what becomes of an ask
    "codex": ("codex", lambda c: call("Bash", command=c), claude, "deny"),
    "gemini": ("gemini", lambda c: call("run_shell_command", command=c), lambda r: r["decision"], "deny"),
    "cursor": ("cursor", lambda c: {"command": c}, lambda r: r["permission"], "ask"),
    "copilot": (
        "copilot",
        lambda c: {"toolName": "bash", "toolArgs": json.dumps({"command": c})},
        lambda r: r["permissionDecision"],
        "ask",
    ),
    "opencode": ("opencode", lambda c: call("bash", command=c), claude, "deny"),
    "cursor as claude": (
        "claude",
        lambda c: call("Shell", command=c) | {"cursor_version": "3"},
        lambda r: r["permission"],
        "deny",
    ),
    "copilot as claude": (
        "claude",
        lambda c: call("Bash", command=c) | {"timestamp": "now"},
        lambda r: r["permissionDecision"],
        "ask",
    ),
}


@pytest.mark.parametrize(("agent", "event", "decision", "ask"), SHELLS.values(), ids=SHELLS)
def test_shell_commands(world, agent, event, decision, ask):
    assert respond(event("ls"), agent) == {}
    assert decision(respond(event(ASK), agent)) == ask
    assert decision(respond(event(DENY), agent)) == "deny"


@pytest.mark.parametrize(
    ("agent", "event"),
    [
        ("gemini", call("read_file", file_path=".env")),
        ("copilot", {"toolName": "create", "toolArgs": {"path": ".env", "file_text": ""}}),
        ("opencode", call("read", filePath=".env")),
    ],
)
def test_file_tools(world, agent, event):
    assert ".env" in json.dumps(respond(event, agent))


def test_directory_of_the_call(world):
    assert respond(call("run_shell_command", command="rm -rf notes", dir_path="notes"), "gemini") == {}
    assert respond(call("run_shell_command", command="rm -rf *", dir_path="notes"), "gemini")["decision"] == "deny"


def test_cursor_names_the_workspace_and_is_always_answered(world, monkeypatch):
    monkeypatch.chdir(world.home)
    event = {"cwd": "", "workspace_roots": [str(world.project)]}
    assert json.loads(world.hook(event | {"command": ASK}, "--agent", "cursor").stdout)["permission"] == "ask"
    assert world.hook(event | {"command": "ls"}, "--agent=cursor").stdout == "{}\n"


@pytest.mark.skipif(not NODE, reason="needs node")
@pytest.mark.parametrize(("command", "stopped"), [("ls", False), (ASK, True), (None, True)])
def test_opencode_plugin_throws_to_refuse(world, command, stopped):
    world.cli("install", "--agent", "opencode")
    plugin = (world.home / ".config/opencode/plugins/safeshell.js").read_text()
    output = json.dumps({"args": {"command": command}})
    use = f"""const hooks = await Safeshell({{ directory: process.cwd() }});
    await hooks["tool.execute.before"]({{ tool: "bash", sessionID: "s" }}, {output});"""
    done = world.run([NODE, "--input-type=module"], plugin + use)
    assert (done.returncode != 0, "Error: safeshell" in done.stderr) == (stopped, stopped)


@pytest.mark.parametrize(
    ("agent", "command", "is_stopped"),
    [("codex", "bash", True), ("codex", "bash -c ls", False), ("claude", "bash", False)],
)
def test_a_prompt_is_stopped_where_the_client_types_unseen(world, agent, command, is_stopped):
    assert ("Opens a prompt" in json.dumps(respond(world.event(command), agent))) == is_stopped


def test_turning_hooks_off_is_called_that(world):
    assert "Turns off the hooks of codex" in json.dumps(respond(world.event("codex features disable hooks")))
