"""Generated repositories and git commands: no real loss is allowed, and few harmless commands are stopped."""

import pytest

from tests.oracle import machine
from tests.oracle.hunt import CAUGHT, MISSED
from tests.oracle.hunt_git import disagreements, hunt, is_good
from tests.oracle.sandbox import inside


def has_current_git():
    return bool(machine.current_tools())


@pytest.fixture(autouse=True)
def _needs_current_git():
    if not inside(has_current_git):
        pytest.skip("`make tools` installs the current git")


def test_no_real_loss_is_allowed():
    """So few pairs can't measure a rate of false alarms. The long run does."""
    pairs = hunt(seed=100, count=150)
    outcomes = {pair["outcome"] for pair in pairs}
    assert CAUGHT in outcomes and MISSED not in outcomes, disagreements(pairs)


@pytest.mark.long
def test_few_harmless_commands_are_stopped():
    pairs = hunt(seed=5_000, count=2_000)
    assert is_good(pairs), disagreements(pairs)
