"""Generated repositories and git commands: no real loss is allowed, and few harmless commands are stopped."""

import pytest

from tests.oracle import machine
from tests.oracle.hunt_git import disagreements, hunt, is_good
from tests.oracle.sandbox import inside


def has_current_git():
    return bool(machine.current_tools())


@pytest.mark.parametrize("count", [150, pytest.param(2_000, marks=pytest.mark.long)])
def test_verdicts_follow_what_git_really_loses(count):
    if not inside(has_current_git):
        pytest.skip("`make tools` installs the current git")
    pairs = hunt(seed=100, count=count)
    assert is_good(pairs), disagreements(pairs)
