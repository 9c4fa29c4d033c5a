import os
import shutil

import pytest

from safeshell.host import Host
from safeshell.net import roots
from safeshell.undo.store import Store

FIX = "../fix/fix.py"


@pytest.fixture
def tree(desk):
    desk.git("worktree", "add", "-q", "../fix")
    return desk.put(FIX).resolve().parent


@pytest.mark.parametrize("command", ["cd ../fix && some-program", "some-program --in=../fix", "some-program " + FIX])
def test_a_call_is_covered_in_a_work_tree_that_it_runs_in_or_names(agent, desk, tree, command):
    agent.call(command, lambda: agent.remove(FIX, "notes"))
    assert "fix/fix.py" in agent.told and "notes/ideas.md" in agent.told
    desk.undo("--yes")
    assert (tree / "fix.py").exists() and (desk.project / "notes/ideas.md").exists()


def test_a_work_tree_that_vanishes_is_told_of_but_not_the_users_work_in_one(agent, desk, tree):
    desk.put("../fix/other.py")
    assert agent.program(lambda: agent.remove("../fix/other.py")) == ""
    assert "fix/fix.py" in agent.program(lambda: shutil.rmtree(tree))
    desk.undo("--yes")
    assert (tree / "fix.py").exists()


def test_an_added_directory_is_covered_too(agent, desk):
    desk.put(".claude/settings.json", '{"permissions": {"additionalDirectories": ["../Documents"]}}')
    agent.call("some-program ../Documents", lambda: agent.remove("../Documents/thesis.md"))
    assert "thesis.md" in agent.told


def test_an_idle_root_is_looked_at_again_only_when_it_is_stale(agent, tree):
    store = Store(Host())
    agent.program()
    assert roots.due(store, [str(tree)]) == []
    os.utime(store.checkpoint_path(str(tree)), (1, 1))
    assert roots.due(store, [str(tree)]) == [str(tree)]


@pytest.mark.long
def test_a_branch_that_work_trees_share_is_lost_once(agent, desk, tree):
    desk.git("switch", "-qc", "wip")
    desk.commit("wip.py")
    desk.git("switch", "-q", "main")
    agent.call("some-program ../fix", lambda: desk.git("branch", "-D", "wip"))
    assert agent.told.count("commits of wip") == 1
