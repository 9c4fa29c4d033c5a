"""Asking git runs nothing that the repository names."""

from tests.world import rules_of


def test_a_filter_that_cannot_be_switched_off_is_not_run(world):
    setup = "echo '* filter=a=b' > .gitattributes; git config filter.a=b.clean 'touch /tmp/ran'; touch README.md"
    assert rules_of(world.judge({"command": "git reset --hard", "setup": setup})) == ["files.unknown"]
    assert not (world.root / "tmp/ran").exists()
