"""Which entries the doctor takes for today's, for an earlier version's, or for edited ones."""

import json

import pytest

from safeshell.install.registration import Registration
from safeshell.install.standing import standing_of
from safeshell.known.clients import CLAUDE, CLIENTS

CORE = "|".join(CLAUDE.core_tools)


def written(wanted):
    [change] = wanted.changes(install=True)
    return change.new


def earlier(world, wanted, matcher=CORE, edit=lambda command: command):
    entry = CLAUDE.hook.fields | {"command": edit(wanted.commands.bare)}
    world.put(wanted.path, {"hooks": {"PreToolUse": [{"matcher": matcher, "hooks": [entry]}]}})
    return standing_of(wanted)


@pytest.mark.parametrize("scope", ["user", "project"])
def test_an_earlier_entry_guards_unless_it_was_weakened(world, scope):
    wanted = Registration(CLAUDE, scope, world.project)
    standing = earlier(world, wanted)
    assert (standing.fault, "ExitWorktree" in standing.remark, "PostToolUse" in standing.remark) == ("", True, True)
    assert not earlier(world, wanted, edit=lambda command: command.replace("If it is", "Or, if")).fault
    assert "matcher" in earlier(world, wanted, CORE.replace("|Grep", "")).fault
    assert "edited" in earlier(world, wanted, edit=lambda command: command + "; true").fault
    for escape in ("'; touch ran; '", "\\'; touch ran; '"):
        broken_out = earlier(world, wanted, edit=lambda command, end=escape: command.replace("`", end, 1))
        assert "edited" in broken_out.fault


@pytest.mark.parametrize("agent", [name for name in CLIENTS if name != "opencode"])
def test_none_of_todays_entries_may_go(world, agent):
    wanted = Registration(CLIENTS[agent], "project", world.project)
    whole = json.loads(written(wanted))
    events = whole["hooks"]
    for kept in [events.keys() - {event} for event in events] + [{wanted.client.hook.event}]:
        world.put(wanted.path, whole | {"hooks": {event: events[event] for event in kept}})
        assert "is missing" in standing_of(wanted).fault


@pytest.mark.parametrize(("old", "new"), [("|mcp__.*", ""), ("--event PostToolUse ", "--event None ")])
def test_none_of_todays_entries_may_be_narrowed(world, old, new):
    wanted = Registration(CLAUDE, "user", world.project)
    text = written(wanted)
    world.put(wanted.path, text)
    assert not standing_of(wanted).fault
    world.put(wanted.path, text.replace(old, new, 1))
    assert standing_of(wanted).fault


def test_an_edited_script_is_not_tried(world):
    wanted = Registration(CLIENTS["opencode"], "project", world.project)
    text = written(wanted)
    world.put(wanted.path, text.replace("\n", "\r\n"))
    assert not standing_of(wanted).fault
    world.put(wanted.path, text.replace("throw new Error(reply", "void new Error(reply"))
    assert standing_of(wanted).fault
