"""Hostile input gets an ask that names the limit; large ordinary input passes; the analysis runs nothing."""

import os

import pytest

from corpus import hostile
from safeshell.base import limits
from tests.world import World, rules_of


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    return World(tmp_path_factory.mktemp("limits"))


def judge(world, command):
    return world.judge({"command": command, "setup": hostile.SETUP})


@pytest.mark.parametrize("name", hostile.PAST_A_LIMIT)
def test_past_a_limit(world, name):
    result = judge(world, hostile.PAST_A_LIMIT[name])
    assert (result.verdict, rules_of(result)) == ("ask", ["shell.limit"])


@pytest.mark.long
@pytest.mark.parametrize("name", hostile.SLOWLY_PAST_A_LIMIT)
def test_slowly_past_a_limit(world, name):
    assert "shell.limit" in rules_of(judge(world, hostile.SLOWLY_PAST_A_LIMIT[name]))


@pytest.mark.parametrize("name", hostile.SECRET)
def test_settings_that_cant_be_read(world, name):
    assert rules_of(judge(world, hostile.SECRET[name])) == ["secret.print"]


@pytest.mark.parametrize("name", hostile.UNREADABLE)
def test_unreadable(world, name):
    assert rules_of(judge(world, hostile.UNREADABLE[name])) == ["shell.unread"]


@pytest.mark.parametrize("name", hostile.PASSING)
def test_within_the_limits(world, name):
    assert judge(world, hostile.PASSING[name]).findings == []


def test_what_comes_before_a_limit_is_still_judged(world):
    assert rules_of(judge(world, "rm -rf ~; echo {1..999999999}")) == ["files.critical", "shell.limit"]


def test_a_hung_git(world, monkeypatch):
    monkeypatch.setattr(limits, "DEADLINE", 0.2)
    result = world.judge({"command": "git reset --hard", "setup": "rm .git/index; mkfifo .git/index"})
    assert rules_of(result) == ["shell.limit"]
    assert "git did not answer" in result.findings[0].reason


def test_a_broken_repository(world):
    assert rules_of(world.judge({"command": "git reset --hard", "setup": "echo junk > .git/index"})) == [
        "files.unknown"
    ]


def test_a_fault_of_ours_asks(world, monkeypatch):
    monkeypatch.setattr("safeshell.evaluate.simple.launch", None)
    assert rules_of(world.judge({"command": "ls"})) == ["internal.error"]


TRAPS = """
printf '#!/bin/sh\\ntouch /tmp/ran; cat\\n' > /tmp/trap; chmod +x /tmp/trap
echo '* filter=trap diff=trap' > .gitattributes; echo '# APP' > README.md
for key in core.fsmonitor filter.trap.clean diff.trap.textconv diff.external core.pager
do git config $key /tmp/trap; done
git config filter.trap.required true
"""


def test_the_repository_cannot_make_us_run_its_programs(world):
    command = "git reset --hard; rm -rf src; git diff --name-only | xargs rm; git ls-files -m | xargs rm; git add -A"
    assert "git.discard" in rules_of(world.judge({"command": command, "setup": TRAPS}))
    assert not (world.root / "tmp/ran").exists()
    world.prepare(TRAPS + "git status")  # The traps do work.
    assert (world.root / "tmp/ran").exists()


@pytest.mark.parametrize("listing", ["branch --sort=refname new", "symbolic-ref --short HEAD refs/heads/wip"])
def test_asking_git_for_a_listing_changes_nothing(world, listing):
    world.judge({"command": f"echo $(git {listing})"})
    assert not (world.project / ".git/refs/heads/new").exists()
    assert (world.project / ".git/HEAD").read_text() == "ref: refs/heads/main\n"


def test_the_environment_does_not_choose_git(world, monkeypatch):
    """GIT_DIR counts as the command would get it, and never reaches our own questions."""
    world.prepare()
    monkeypatch.setitem(os.environ, "PATH", "/nowhere")
    monkeypatch.setitem(os.environ, "GIT_DIR", str(world.home / "work/other/.git"))
    assert rules_of(world.judge({"command": "git reset --hard", "env": {"PATH": "/nowhere"}})) == ["git.discard"]
