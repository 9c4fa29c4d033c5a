"""What exists only in a repository comes back after a program that we can't read. Git acts on a throwaway project."""

import shutil
import subprocess
import time

import pytest

from safeshell.host.git_runner import GitRunner
from safeshell.net import histories
from safeshell.undo import git as plumbing

PRUNE = ["reflog expire --expire=now --all", "gc -q --prune=now"]


@pytest.fixture
def origin(desk):
    """The project has pushed `main`, and has a branch, a tag, two stashes, a staged version and a hook of its own."""
    remote = desk.home / "origin.git"
    for step in (f"init -q --bare --template= {remote}", f"remote add origin {remote}", "push -qu origin main"):
        desk.git(*step.split())
    for number in "12":
        desk.put("README.md", f"stashed {number}")
        desk.git("stash", "-q", "--", "README.md")
    desk.git("switch", "-qc", "wip")
    desk.commit("src/wip.py", "first")
    desk.commit("src/wip.py", "second")
    desk.git("tag", "-am", "a message", "v1")
    desk.git("switch", "-q", "main")
    desk.commit("unpushed.py")
    desk.put("staged.py", "only in the index")
    desk.git("add", "staged.py")
    desk.put("staged.py", "in the file")
    desk.put(".git/hooks/pre-push", "#!/bin/sh\n").chmod(0o755)
    return remote


def git(desk, *steps):
    return lambda: [subprocess.run(["git", *step.split()], cwd=desk.project, capture_output=True) for step in steps]


def state(desk):
    listings = ("for-each-ref refs/heads refs/tags", "stash list --format=%H", "ls-files -s", "status -sb", "remote -v")
    files = [path for path in desk.project.rglob("*") if path.is_file() and not {".git", "dist"} & set(path.parts)]
    files += desk.project.glob(".git/hooks/*")
    desk.git("fsck", "--strict")
    return [desk.git(*words.split()) for words in listings], {path: path.read_bytes() for path in files}


def undo(desk, told):
    return desk.undo("--yes", told.rpartition("--yes ")[2][:8])


@pytest.mark.long
@pytest.mark.parametrize(
    ("steps", "named"),
    [
        (["tag -d v1", "branch -D wip", *PRUNE], "commits of wip"),
        (["stash clear", *PRUNE], "stash"),
        (PRUNE, "stash"),
        (["reset -q --hard origin/main", *PRUNE], "commits of main"),
        (["reset -q", *PRUNE], "staged.py as staged"),
    ],
)
def test_a_loss_in_git_is_told_and_undone(desk, origin, agent, steps, named):
    before = state(desk)
    assert named in agent.program(git(desk, *steps))
    assert desk.snapshots()[0]["lost"]
    assert desk.undo("--yes").exit_code == 0
    assert state(desk) == before


@pytest.mark.long
@pytest.mark.parametrize("name", [".git", ".git/objects", ".git/hooks", "."])
def test_a_repository_is_made_again(desk, origin, agent, name, monkeypatch):
    before = state(desk)
    monkeypatch.chdir(desk.home)
    told = agent.program(lambda: shutil.rmtree(desk.project / name))
    assert ".git" in told
    assert undo(desk, told).exit_code == 0
    assert state(desk) == before


@pytest.mark.long
def test_with_the_remote_out_of_reach_the_work_is_on_a_branch_until_it_is_fetched(desk, origin, agent):
    before = state(desk)
    told = agent.program(lambda: agent.remove(".git"))
    away = origin.rename(desk.home / "away")
    assert "git fetch --all" in undo(desk, told).output
    assert desk.git("show", "undo-files/wip:src/wip.py") == "second"
    away.rename(origin)
    desk.git("fetch", "--all")
    assert undo(desk, told).exit_code == 0
    desk.git("branch", "-D", *desk.git("branch", "--list", "undo-files/*").split())
    assert state(desk) == before


@pytest.mark.long
def test_a_nested_repository_comes_back_and_a_moved_one_is_no_loss(desk, agent):
    desk.put("lib/code.py", "committed in lib")
    git(desk, "-C lib init -q --template=", "-C lib add .", "-C lib commit -qm start")()
    head = desk.git("-C", "lib", "rev-parse", "HEAD")
    assert agent.program(lambda: agent.move("lib", "moved")) == ""
    assert "the repository moved/.git" in agent.program(lambda: agent.remove("moved"))
    desk.undo("--yes")
    assert (desk.git("-C", "moved", "rev-parse", "HEAD"), desk.git("-C", "moved", "status", "-s")) == (head, "")


@pytest.mark.long
@pytest.mark.parametrize(
    "steps",
    [
        ["commit -qam more"],
        ["commit -qa --amend --reset-author -m other"],
        ["commit -qam more", "tag -d v1", "switch -q wip", "rebase main"],
        ["commit -qam more", "tag -d v1", "merge wip", "branch -d wip"],
        ["commit -qam more", "tag -d v1", "merge --squash wip", "commit -qm squashed", "branch -D wip"],
        ["stash pop"],
        ["stash -u"],
        ["add -A"],
        ["reset --soft HEAD~"],
        ["branch -m wip renamed", "gc -q", "push -q origin main renamed", "pull"],
    ],
)
def test_everyday_git_gives_no_notice(desk, origin, agent, steps):
    before = state(desk)
    assert agent.program(git(desk, *steps)) == ""
    assert state(desk) != before
    assert not any(one["lost"] for one in desk.snapshots())


@pytest.mark.long
def test_a_pushed_branch_is_lost_only_with_the_remotes_copy(desk, origin, agent):
    git(desk, "tag -d v1", "push -q origin wip")()
    tip = desk.git("rev-parse", "wip")
    assert agent.program(git(desk, "branch -D wip")) == ""
    git(desk, "branch wip origin/wip", f"-C {origin} branch -D wip")()
    assert "commits of wip" in agent.program(git(desk, "fetch -p", "branch -D wip"))
    git(desk, *PRUNE)()
    desk.undo("--yes")
    assert desk.git("rev-parse", "wip") == tip


@pytest.mark.long
def test_a_merge_in_progress_comes_back(desk, origin, agent):
    for command in ("some-program", "git merge --abort"):
        git(desk, "reset -q --hard", "switch -qC ours main")()
        desk.commit("src/wip.py", "ours")
        git(desk, "merge wip")()
        desk.put("src/wip.py", "half resolved")
        before = state(desk)
        agent.call(command, git(desk, "merge --abort"), approved=True)
        assert desk.undo("--yes").exit_code == 0
        assert state(desk) == before and "AA src/wip.py" in before[0][3]
        assert desk.git("rev-parse", "MERGE_HEAD") == desk.git("rev-parse", "wip")


@pytest.mark.long
def test_a_waived_loss_is_told_only_once_it_has_happened(desk, origin, agent):
    desk.configure('on_loss = "snapshot"')
    assert (agent.call("git stash clear"), agent.told) == ("pass", "")
    assert agent.call("git stash clear", git(desk, "stash clear")) == "pass"
    assert "stash" in agent.told and "safeshell undo" in agent.told


def test_an_unchanged_history_starts_no_git_and_a_commit_packs_only_itself(desk, agent, monkeypatch):
    desk.commit("noise", "".join(map(str, range(9_000))))
    time.sleep(0.03)  # A file that has only just changed is looked at again.
    agent.program()
    first = agent.checkpoint().histories[str(desk.project)]
    started = []
    command = GitRunner.command
    monkeypatch.setattr(GitRunner, "command", lambda *args, **more: started.append(args[1]) or command(*args, **more))
    agent.program()
    assert [name for name in started if name != "config"] == ["status", "status"]  # The machine may have filters.
    agent.program(lambda: desk.commit("more.py"))
    second = agent.checkpoint().histories[str(desk.project)]
    assert second["packs"][:-1] == first["packs"] and second["size"] - first["size"] < 1_000 < first["size"]


@pytest.mark.long
def test_a_history_that_takes_too_long_is_a_gap_and_later_commits_are_still_saved(desk, agent, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(histories, "SECONDS", -1)
        agent.program()
    assert "take too long" in agent.checkpoint().gaps[f"{desk.project}/.git"]
    agent.program(lambda: desk.commit("later.py"))
    commit = desk.git("rev-parse", "HEAD").strip()
    assert "not saved" in agent.program(git(desk, "reset -q --hard HEAD~", *PRUNE))
    assert not plumbing.present(str(desk.project), [commit])
    desk.undo("--yes")
    assert desk.git("rev-parse", "HEAD").strip() == commit
