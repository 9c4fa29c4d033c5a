"""A client's events around a call. The command is only ever text: the test does the damage itself."""

import shutil

import pytest

from safeshell.agents.respond import respond
from safeshell.host import Host
from safeshell.undo.store import Store


class Agent:
    def __init__(self, desk, session="one", has_later_events=True):
        self.desk = desk
        self.session = session
        self.has_later_events = has_later_events
        self.turn = 0
        self.calls = 0
        self.reason = ""
        self.told = ""
        self.prompt()

    def send(self, name, **fields):
        if name != "PreToolUse" and not self.has_later_events:
            return {}
        event = {"session_id": self.session, "prompt_id": f"p{self.turn}", "cwd": str(self.desk.project)}
        reply = respond(event | {"hook_event_name": name} | fields)
        to_model = reply.get("hookSpecificOutput", {}).get("additionalContext", "")
        assert to_model in reply.get("systemMessage", "")
        self.told += to_model
        return reply

    def prompt(self, text="Go on."):
        self.turn += 1
        self.told = ""
        self.send("UserPromptSubmit", prompt=text)
        return self.told

    def call(self, command, does=None, *, tool="Bash", approved=False, ends="PostToolUse", response=None, **told):
        """The decision. What the model is told goes into `told`."""
        self.calls += 1
        self.told = ""
        given = {"command": command} if tool == "Bash" else command
        call = {"tool_name": tool, "tool_input": given, "tool_use_id": f"call-{self.calls}"}
        output = self.send("PreToolUse", **call).get("hookSpecificOutput", {})
        decision = output.get("permissionDecision", "pass")
        self.reason = output.get("permissionDecisionReason", "")
        if decision == "pass" or approved:
            if does:
                does()
            if ends:
                self.send(ends, **call, tool_response=response or {}, **told)
        return decision

    def program(self, does=None, **options):
        """Runs a program that we can't read, and gives what the model is told."""
        assert self.call("some-program", does, **options) == "pass"
        return self.told

    def write(self, name, text="the agent's"):
        given = {"file_path": str(self.desk.project / name), "content": text}
        return self.call(given, lambda: self.desk.put(name, text), tool="Write")

    def remove(self, *names):
        for name in names:
            path = self.desk.project / name
            shutil.rmtree(path) if path.is_dir() else path.unlink()

    def move(self, source, target):
        (self.desk.project / source).rename(self.desk.project / target)

    def checkpoint(self):
        return Store(Host()).checkpoint(str(self.desk.project))

    def covered(self):
        checkpoint = self.checkpoint()
        return {path.removeprefix(f"{self.desk.project}/") for path in checkpoint.files if checkpoint.item(path)}


@pytest.fixture
def agent(desk):
    return Agent(desk)
