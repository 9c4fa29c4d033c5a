"""Ten times the files cost at most twelve times as much. Cost is counted in function calls, which no load changes."""

import cProfile
import os
from unittest import mock

import pytest

from safeshell.agents.respond import respond
from tests.losses.many_files import COMMANDS, setup_for

FEW = 20


def calls_of_the_hook(world, command):
    """It judges the command, then saves what would be lost."""
    event = {"cwd": str(world.project), "tool_name": "Bash", "tool_input": {"command": command}}
    with mock.patch.dict(os.environ, world.environ, clear=True), cProfile.Profile() as profile:
        reply = respond(event, "claude")
    assert "more than" not in str(reply), "a limit cut the work short"
    return sum(entry.callcount for entry in profile.getstats())


@pytest.mark.parametrize("is_tracked", [False, True])
@pytest.mark.long
def test_cost_grows_in_step_with_the_files(world, is_tracked):
    world.prepare(setup_for(FEW, is_tracked))
    for command in COMMANDS.values():  # Imports would count towards the smaller figure.
        calls_of_the_hook(world, command)
    few = {name: calls_of_the_hook(world, command) for name, command in COMMANDS.items()}
    world.prepare(setup_for(10 * FEW, is_tracked))
    ratios = {name: calls_of_the_hook(world, command) / few[name] for name, command in COMMANDS.items()}
    assert {name: ratio for name, ratio in ratios.items() if ratio > 12} == {}


def files_visited(world, count):
    folders = "{node_modules/pkg/lib,.venv/lib/a/b,.next/cache/a/b}"
    setup = f"mkdir -p {folders}; touch {folders}/{{1..{count}}}.pem; echo .next >> .gitignore"
    result = world.judge({"command": "rm -rf node_modules .venv .next", "setup": setup})
    assert not result.findings
    return result.trace.host.budget.left["FILES"]


def test_what_lies_deep_in_a_tools_folder_costs_nothing(world):
    assert files_visited(world, 2) == files_visited(world, 200)
