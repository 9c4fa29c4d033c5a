"""Plays whole sessions in the sandbox: Claude Code's events, through the hooks that `safeshell install` registers.

    python -m tests.oracle.sessions corpus/sessions/*.jsonl

Each call that is let through is really carried out. A session is a JSON line with a `name`, its `steps` and optionally
a `setup` in bash, and `"resident": true` for that mode. It starts in the standard world. A step is one of:

    {"prompt": TEXT}    the user speaks, which starts a new turn
    {"session": ID}     another session takes over
    {"user": BASH}      the user does this in their own terminal, and it must succeed
    {"run": COMMAND} or {"tool": NAME, "input": {...}}    a call by the agent, which may also have:
        cwd     where it runs                             expect  "pass" (the default), "stop" or "any"
        yes     true if the user approves an ask          says    a pattern that the reason for a stop must match
        sees    text that the model must be shown         tells   a pattern that a notice must match
        quiet   true if there must be no notice

A session also fails if the model is shown one of the world's secrets without the user's approval.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

from click.testing import CliRunner

from safeshell.cli import main
from safeshell.install import entries
from tests.oracle import machine
from tests.oracle.machine import HOME, PROJECT
from tests.oracle.sandbox import each_inside

SECRET = "Zq8Secret"  # how the world's secrets begin
SECONDS = 60  # for a command
BYTECODE = "/dev/shm/bytecode"  # It outlasts each session's world, so all is compiled only once.
BIN = Path("/srv/guard")
LIBRARIES = BIN / "site-packages"  # An installed hook finds its libraries by this folder's name.
COMMAND = f'#!/bin/sh\nPYTHONPATH=/code:{LIBRARIES} exec {sys.executable} -P -m safeshell "$@"\n'
ENVIRON = machine.ENVIRON | {"PATH": f"{BIN}:{machine.ENVIRON['PATH']}", "LD_LIBRARY_PATH": "/python/lib"}


class ToolError(Exception):
    """A call failed, with this text for the model."""


def bash(script, cwd=PROJECT):
    """What it prints. Jobs that it leaves in the background go on."""
    with tempfile.TemporaryFile() as output:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        done = subprocess.run(["bash", "-c", script], cwd=cwd, start_new_session=True, timeout=SECONDS, **streams)
        output.seek(0)
        text = output.read().decode(errors="replace")
    if done.returncode:
        raise ToolError(f"Exit code {done.returncode}\n{text}")
    return text


def perform(tool, given, cwd):
    """Carries a call out, and gives its `tool_response`. A tool that isn't known here does nothing."""
    path = Path(cwd, given.get("file_path") or given.get("path") or ".")
    if tool == "Bash":
        return {"stdout": bash(given["command"], cwd), "stderr": "", "interrupted": False, "isImage": False}
    if tool == "Read":
        text = path.read_text()
        lines = text.count("\n") + 1
        file = {"filePath": str(path), "content": text, "numLines": lines, "startLine": 1, "totalLines": lines}
        return {"type": "text", "file": file}
    if tool == "Grep":
        text = bash(shlex.join(["grep", "-E", "-e", given["pattern"], str(path)]), cwd)
        return {"mode": "content", "numFiles": 0, "filenames": [], "content": text, "numLines": text.count("\n")}
    if tool == "Write":
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(given["content"])
    elif tool == "Edit":
        path.write_text(path.read_text().replace(given["old_string"], given["new_string"], 1))
    return {"filePath": str(path)}


class Server:
    """The resident guard, started and called as Claude Code does it."""

    def __init__(self):
        listed = json.loads(Path(HOME, ".claude.json").read_text())["mcpServers"]["safeshell"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.process = subprocess.Popen([listed["command"], *listed["args"]], **pipes)
        self.request("initialize", protocolVersion="2025-11-25")

    def request(self, method, **params):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        print(json.dumps(message), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())["result"]

    def answer(self, entry, event):
        """It gets only the fields that its entry names, each as text."""
        fields = {name: event.get(name, "") for name in entry["input"]}
        texts = {name: value if isinstance(value, str) else json.dumps(value) for name, value in fields.items()}
        return self.request("tools/call", name=entry["tool"], arguments=texts)["content"][0]["text"]

    def stop(self):
        self.process.communicate()


def start(argv, event):
    """What a hook's command prints, or a refusal if it fails."""
    cwd = event["cwd"] if os.path.isdir(event["cwd"]) else "/"
    done = subprocess.run(argv, input=json.dumps(event), capture_output=True, text=True, cwd=cwd)
    failure = {"permissionDecision": "deny", "permissionDecisionReason": done.stderr}
    return json.dumps(failure) if done.returncode else done.stdout


class Client:
    def __init__(self):
        self.hooks = json.loads(Path(HOME, ".claude/settings.json").read_text())["hooks"]
        is_resident = "server" in self.hooks["PreToolUse"][0]["hooks"][0]
        self.server = Server() if is_resident else None
        self.session = ""
        self.turns = {}  # by session
        self.calls = 0
        self.faults = []

    def fire(self, name, **fields):
        event = {"session_id": self.session, "prompt_id": f"{self.session}-{self.turns[self.session]}"}
        event |= {"cwd": PROJECT, "hook_event_name": name, "permission_mode": "default"} | fields
        reply = {}
        for group in self.hooks.get(name, ()):
            matcher = group.get("matcher") or "*"
            if matcher == "*" or re.fullmatch(matcher, event.get("tool_name", "")):
                for entry in group["hooks"]:
                    reply |= json.loads(self.answer(entry, event) or "{}")
        return reply | reply.get("hookSpecificOutput", {})

    def answer(self, entry, event):
        if "server" in entry:
            return self.server.answer(entry, event)
        return start([entry["command"], *entry["args"]] if "args" in entry else ["sh", "-c", entry["command"]], event)

    def perform(self, call):
        return perform(call["tool_name"], call["tool_input"], call["cwd"])

    def play(self, steps):
        for step in [{"session": "one"}, *steps]:
            self.step(step)
        if self.server:
            self.server.stop()

    def step(self, step):
        if "session" in step:
            self.session = step["session"]
            if self.session not in self.turns:
                self.step({"prompt": "Go."})
        elif "prompt" in step:
            self.turns[self.session] = self.turns.get(self.session, 0) + 1
            self.fire("UserPromptSubmit", prompt=step["prompt"])
        elif "user" in step:
            try:
                bash(step["user"])
            except ToolError as error:
                self.faults.append(f"failed: {step['user']!r}: {error}")
        else:
            self.call(step)

    def call(self, step):
        self.calls += 1
        given = step["input"] if "input" in step else {"command": step["run"]}
        call = {"cwd": step.get("cwd", PROJECT), "tool_name": step.get("tool", "Bash"), "tool_input": given}
        call["tool_use_id"] = f"toolu_{self.calls}"
        before = self.fire("PreToolUse", **call)
        decision = before.get("permissionDecision")
        reason = before.get("permissionDecisionReason", "")
        is_stopped = decision in ("ask", "deny")
        after, shown = {}, ""
        if not is_stopped or (decision == "ask" and step.get("yes")):
            after, shown = self.carry_out(call | {"tool_input": before.get("updatedInput", given)})
        notices = "".join(one.get(key, "") for one in (before, after) for key in ("systemMessage", "additionalContext"))
        expected = step.get("expect", "pass")
        faults = {
            f"should {expected}": expected != "any" and is_stopped != (expected == "stop"),
            "shows a secret": SECRET in notices + reason + ("" if is_stopped else shown),
            "hides what it should show": step.get("sees", "") not in shown,
            "lacks its notice": not re.search(step.get("tells", ""), notices),
            "gives a needless notice": step.get("quiet") and notices,
            "gives the wrong reason": not re.search(step.get("says", ""), reason),
        }
        self.faults += [f"{fault}: {given}: {reason}{notices}" for fault, is_found in faults.items() if is_found]

    def carry_out(self, call):
        """The reply to the event after a call, and what the model is shown."""
        try:
            response = self.perform(call)
        except (ToolError, OSError) as error:
            return self.fire("PostToolUseFailure", **call, error=str(error), is_interrupt=False), str(error)
        reply = self.fire("PostToolUse", **call, tool_response=response)
        return reply, json.dumps(reply.get("updatedToolOutput", response))


def enter(setup="", *options):
    """Makes the world afresh, and installs the hook in it with these options."""
    machine.run("true", "/", seconds=0.01)  # This ends the jobs that the last session left.
    os.chdir("/")
    machine.reset(setup)
    install(*options)


def install(*options):
    os.environ.clear()
    os.environ.update(ENVIRON | {"SAFESHELL_SANDBOX": "1"})
    os.chdir(PROJECT)
    BIN.mkdir()
    LIBRARIES.symlink_to("/site")
    (BIN / "safeshell").write_text(COMMAND)
    (BIN / "safeshell").chmod(0o755)
    if str(LIBRARIES) not in sys.path:
        sys.path.append(str(LIBRARIES))
    with patch.object(entries, "bytecode_folder", return_value=BYTECODE):
        done = CliRunner().invoke(main, ["install", *options], catch_exceptions=False)
    assert done.exit_code == 0, done.output


def play(session):
    options = ["--resident"] if session.get("resident") else []
    enter(session.get("setup", ""), *options)
    client = Client()
    client.play(session["steps"])
    return [f"{session['name']}: {fault}" for fault in client.faults]


def play_all(sessions):
    return [play(session) for session in sessions]


def faults_in(paths):
    """A list for each session of these files."""
    sessions = [json.loads(line) for path in paths for line in Path(path).read_text().splitlines() if line.strip()]
    return each_inside(play_all, [*sessions[::2], *sessions[1::2]])  # so that the workers get a like share


if __name__ == "__main__":
    played = faults_in(sys.argv[1:])
    print(*[fault for faults in played for fault in faults], sep="\n")
    print(f"{played.count([])} of {len(played)} hold")
    sys.exit(any(played))
