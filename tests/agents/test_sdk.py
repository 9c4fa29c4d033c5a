"""The callback's later events."""

import asyncio

from safeshell.agents import sdk


def fire(name, event):
    assert name in sdk.EVENTS
    return asyncio.run(sdk.guard(event | {"hook_event_name": name}))


def test_a_loss_is_told_after_the_call(world):
    call = world.event("./tidy") | {"tool_use_id": "1"}
    assert fire("UserPromptSubmit", {"session_id": "s1", "cwd": str(world.project), "prompt": "Tidy up."}) == {}
    assert world.decision(fire("PreToolUse", call)) == "pass"
    (world.project / "notes/ideas.md").unlink()
    reply = fire("PostToolUse", call)
    assert "ideas.md" in reply["systemMessage"]
    assert "safeshell undo" in reply["hookSpecificOutput"]["additionalContext"]


def test_a_fault_refuses_only_before_a_call(world, monkeypatch):
    monkeypatch.setattr(sdk, "respond", lambda _: 1 / 0)
    replies = [fire(name, world.event("ls")) for name in sdk.EVENTS]
    assert (world.decision(replies[0]), any(replies[1:])) == ("deny", False)
