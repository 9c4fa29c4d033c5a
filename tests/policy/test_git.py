"""The ways forward that git's findings give."""

import pytest


@pytest.mark.parametrize("command", ["git reset --hard", "git clean -fd", "git clean -fdx notes", "git branch -D wip"])
def test_the_way_forward_passes_and_makes_the_command_safe(world, command):
    (finding,) = world.judge({"command": command}).findings
    assert world.judge({"command": f"{finding.hint.partition(': ')[2]} && {command}"}).findings == []
