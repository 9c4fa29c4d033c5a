"""Stops that rest on an earlier git step.

The corpus has their near misses. It can't hold these, as undo doesn't bring every file back to its place: a commit that
was never fetched is out of its reach, and a branch comes back without being checked out.
"""

import pytest

from tests.world import World, rules_of

SAVE = "git add -A; git commit -qm save; git push -q; "
ON_WIP = SAVE + "git switch -q wip; "
PUSHED = ON_WIP + "git push -qu origin wip; "
PEER = PUSHED + "git clone -qb wip /srv/origin.git /tmp/p; (cd /tmp/p; git commit -q --allow-empty -m p; git push -q)"
FAR = PUSHED + "git remote set-url origin https://example.com/a.git"
TREE = SAVE + "git worktree add -q ../w wip"


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    return World(tmp_path_factory.mktemp("chains"))


@pytest.mark.parametrize(
    ("command", "setup"),
    [
        ("git fetch && git push --force-with-lease", PEER),
        ("git fetch origin; git push --force-with-lease origin wip", PEER),
        ("git remote update && git push --force-with-lease", PEER),
        ("git fetch && git rebase origin/main && git push --force-with-lease", PEER),
        ("git fetch && git push --force-with-lease", FAR),
    ],
)
def test_a_fetch_renews_the_lease(world, command, setup):
    [finding] = world.judge({"command": command, "setup": setup}).findings
    assert finding.rule == "git.push" and "--force-if-includes" in finding.hint
    assert not world.judge({"command": command + " --force-if-includes", "setup": setup}).findings


@pytest.mark.parametrize(
    ("command", "setup"),
    [
        ("git switch main && git branch | grep -v '[*]' | xargs git branch -D", ON_WIP + "true"),
        ("b=$(git branch --show-current) && git switch main && git branch -D $b", ON_WIP + "true"),
        ("git worktree remove ../w && git branch -D wip", TREE),
    ],
)
def test_a_branch_can_go_once_it_is_left(world, command, setup):
    assert rules_of(world.judge({"command": command, "setup": setup})) == ["git.strand"]


def test_a_hint_does_not_assume_what_earlier_steps_bring_back(world):
    setup = SAVE + "git switch -qc side; echo a >README.md; git commit -qam a; git switch -q main; echo b >README.md; "
    setup += "git commit -qam b; echo edit >>Makefile; ! git merge --autostash side"
    [finding] = world.judge({"command": "git merge --abort && git checkout -- .", "setup": setup}).findings
    assert finding.hint.startswith("Run the steps before this one")


def test_a_rebase_that_goes_on_after_a_reset_drops_its_commit(world):
    setup = SAVE + "git switch -qc side; echo a >README.md; git commit -qam a; git switch -q main; echo b >README.md; "
    setup += "git commit -qam b; ! git rebase side"
    assert rules_of(world.judge({"command": "git reset --hard && git rebase --continue", "setup": setup})) == [
        "git.strand"
    ]
    assert not world.judge({"command": "git add -A && git rebase --continue", "setup": setup}).findings
