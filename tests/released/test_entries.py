"""The entries that 0.1.0 installed still guard after an upgrade, and can be checked and removed."""

import hashlib
import json
import re
import shutil
from pathlib import Path

import pytest

ENTRIES = sorted((Path(__file__).parent / "0.1.0/entries").glob("*.json"))
NODE = shutil.which("node")
OPENCODE = """
const [plugin, directory, command] = process.argv.slice(1);
const hooks = await (await import(plugin)).Safeshell({ directory });
await hooks["tool.execute.before"]({ tool: "bash", sessionID: "s" }, { args: { command } })
  .catch((error) => console.log(error.message));
"""

pytestmark = pytest.mark.parametrize("fixture", ENTRIES, ids=lambda path: path.stem)


def hooks_in(files):
    [settings] = [path for path in files if path.name != ".claude.json"]
    return json.loads(settings.read_text())["hooks"]


def matching(groups, tool):
    [entry] = [entry for group in groups if re.fullmatch(group["matcher"], tool) for entry in group["hooks"]]
    return entry


def through_shell(machine, command, event):
    return json.loads(machine.output("/bin/sh", "-c", command, given=json.dumps(event)) or "{}")


def through_server(machine, entry, event):
    server = json.loads((machine.home / ".claude.json").read_text())["mcpServers"][entry["server"]]
    arguments = {name: event[template.strip("${}")] for name, template in entry["input"].items()}
    requests = [
        {"id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18"}},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": entry["tool"], "arguments": arguments}},
    ]
    lines = "".join(json.dumps({"jsonrpc": "2.0", **request}) + "\n" for request in requests)
    answer = json.loads(machine.output(server["command"], *server["args"], given=lines).splitlines()[-1])
    return json.loads(answer["result"]["content"][0]["text"])


# Each of these plays a client: it gives the reason for which the command is stopped, or "" if it would run.


def claude(machine, files, command):
    event = {"session_id": "s", "cwd": str(machine.project), "tool_name": "Bash", "tool_input": {"command": command}}
    entry = matching(hooks_in(files)["PreToolUse"], "Bash")
    if entry["type"] == "mcp_tool":
        reply = through_server(machine, entry, event)
    else:
        reply = through_shell(machine, entry["command"], event)
    output = reply.get("hookSpecificOutput", {})
    return output["permissionDecisionReason"] if output.get("permissionDecision") in ("ask", "deny") else ""


def codex(machine, files, command):
    event = {"session_id": "s", "cwd": str(machine.project), "tool_name": "Bash", "tool_input": {"command": command}}
    entry = matching(hooks_in(files)["PreToolUse"], "Bash")
    output = through_shell(machine, entry["command"], event).get("hookSpecificOutput", {})
    return output["permissionDecisionReason"] if output.get("permissionDecision") == "deny" else ""


def gemini(machine, files, command):
    event = {"cwd": str(machine.project), "tool_name": "run_shell_command", "tool_input": {"command": command}}
    entry = matching(hooks_in(files)["BeforeTool"], "run_shell_command")
    reply = through_shell(machine, entry["command"], event)
    return reply["reason"] if reply.get("decision") == "deny" else ""


def cursor(machine, files, command):
    event = {"command": command, "cwd": str(machine.project), "workspace_roots": [str(machine.project)]}
    [entry] = hooks_in(files)["beforeShellExecution"]
    reply = through_shell(machine, entry["command"], event)
    return reply["user_message"] if reply.get("permission") in ("ask", "deny") else ""


def copilot(machine, files, command):
    event = {"cwd": str(machine.project), "toolName": "bash", "toolArgs": json.dumps({"command": command})}
    [entry] = hooks_in(files)["preToolUse"]
    reply = through_shell(machine, entry["bash"], event)
    return reply["permissionDecisionReason"] if reply.get("permissionDecision") in ("ask", "deny") else ""


def opencode(machine, files, command):
    if not NODE:
        pytest.skip("running an OpenCode plugin needs node")
    [plugin] = files
    module = shutil.copy(plugin, machine.root / "plugin.mjs")  # By this name, every node takes it for a module.
    return machine.output(NODE, "--input-type=module", "-e", OPENCODE, module, machine.project, command)


CLIENTS = {client.__name__: client for client in (claude, codex, gemini, cursor, copilot, opencode)}


def trust_in_codex(machine, files):
    """As Codex does when the user accepts the entry in /hooks."""
    [group] = hooks_in(files)["PreToolUse"]
    hooks = [{"async": False, **entry} for entry in group["hooks"]]
    identity = {"event_name": "pre_tool_use", "matcher": group["matcher"], "hooks": hooks}
    digest = hashlib.sha256(json.dumps(identity, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
    state = f'[hooks.state."{files[0]}:pre_tool_use:0:0"]\ntrusted_hash = "sha256:{digest}"\n'
    machine.put(machine.home / ".codex/config.toml", state)


def test_it_stops_a_loss_and_passes_a_clean_up(machine, fixture):
    client = CLIENTS[fixture.stem.partition("-")[0]]
    files = machine.unpack(fixture)
    assert "[files.unsaved]" in client(machine, files, "rm -r notes")
    assert client(machine, files, "rm -rf dist") == ""


def test_doctor_accepts_it_and_uninstall_removes_it(machine, fixture):
    agent, scope, *_ = fixture.stem.split("-")
    files = machine.unpack(fixture)
    if agent == "codex":
        trust_in_codex(machine, files)
    assert "stops a harmful event" in machine.safeshell("doctor", "--agent", agent)
    assert "Removed from" in machine.safeshell("uninstall", "--agent", agent, "--scope", scope)
    assert [path for path in files if path.exists() and "safeshell" in path.read_text()] == []
