"""Which commits a step would leave on no ref."""

import pytest

from safeshell.losses.refs import left_by_set_ref


@pytest.mark.parametrize(("before", "is_lost"), [("true", True), ("git tag kept wip", False)])
def test_commits_are_left_behind_unless_another_ref_leads_to_them(world, before, is_lost):
    left = left_by_set_ref(world.judge({"command": f"{before} && git branch -D wip"}).trace.effects[-1])
    assert left.ref == "refs/heads/wip"
    assert bool(left.commits) == is_lost
