"""The user's own rules."""

import pytest

from safeshell.config import CustomRule

PRUNE = CustomRule("custom.prune", "tool", ["cache", "prune"], ["-a"], "deny", "Ask first.")


NO_VERIFY = CustomRule("custom.verify", "git", ["commit"], ["--all"], "ask", "Stage by name.")


@pytest.mark.parametrize(
    ("settings", "stopped", "passed"),
    [
        ({"custom": [PRUNE]}, "sudo sh -c 't=tool; $t --dir x cache prune -fa'", "echo tool cache prune -a"),
        ({"custom": [PRUNE]}, "tool cache prune -a", "tool show cache prune -a"),
        ({"custom": [NO_VERIFY]}, "git -C . commit -qam x", "git commit -m -a"),
    ],
)
def test_a_custom_rule_stops_its_call_and_no_other(world, settings, stopped, passed):
    assert world.judge({"command": stopped}, **settings).verdict != "allow"
    assert world.judge({"command": passed}, **settings).verdict == "allow"
