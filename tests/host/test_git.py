"""Asking git runs nothing that the repository names, takes no failure for an answer, and is done sparingly."""

import os
import resource
from contextlib import ExitStack

import pytest

from safeshell.base import limits
from safeshell.base.limits import UnanswerableError
from safeshell.host.git_history import has_unpushed_commits
from tests.world import rules_of


def test_a_filter_that_cannot_be_switched_off_is_not_run(world):
    setup = "echo '* filter=a=b' > .gitattributes; git config filter.a=b.clean 'touch /tmp/ran'; touch README.md"
    assert rules_of(world.judge({"command": "git reset --hard", "setup": setup})) == ["files.unknown"]
    assert not (world.root / "tmp/ran").exists()


BROKEN = {
    "index": "echo junk > .git/index",
    "ref": "echo junk > .git/refs/heads/wip",
    "objects": "rm -rf .git/objects/??",
    "format": "git config core.repositoryformatversion 1; git config extensions.fromTheFuture true",
}


@pytest.mark.parametrize(
    ("fault", "command"),
    [
        ("index", "git reset --hard"),
        ("index", "git clean -fd"),
        ("ref", "git branch -D wip"),
        ("objects", "git branch -D wip"),
        ("objects", "git stash clear"),
        ("format", "git stash drop"),
        ("format", "git branch -D wip"),
        ("format", "git checkout ."),
    ],
)
def test_a_failing_git_is_never_taken_to_say_no(world, fault, command):
    assert rules_of(world.judge({"command": command, "setup": BROKEN[fault]})) == ["files.unknown"]


def test_a_name_that_leads_to_nothing_is_no_failure(world):
    git = world.judge({"command": "true"}).trace.host.git(str(world.project))
    assert [git.commit("missing"), git.commit("HEAD~9"), git.ask("cat-file", "blob", "HEAD:missing")] == [None] * 3
    with pytest.raises(UnanswerableError):
        git.ask("log", "--no-such-option")


COMMIT = "echo x > x; git add x; git commit -qm x; "


@pytest.mark.parametrize(
    ("setup", "place", "has_own"),
    [
        ("", "c", False),
        (COMMIT, "c", True),
        (COMMIT + "git push -q", "c", False),
        ("echo x >> README.md; git stash -q", "c", True),
        ("git switch -q --detach; " + COMMIT + "git tag local; git switch -q main", "c", True),
        ("git fetch -q ../app wip:refs/tags/fetched", "c", False),
        ("git worktree add -q --detach ../w; cd ../w; " + COMMIT, "c", True),
        ("git worktree add -q --detach ../w; cd ../w; " + COMMIT, "w", True),
        ("git worktree add -q -b side ../w; cd ../w; " + COMMIT, "w", False),
        ("git -c protocol.file.allow=always submodule -q add /srv/origin.git lib", "c", False),
        ("git -c protocol.file.allow=always submodule -q add /srv/origin.git lib; cd lib; " + COMMIT, "c", True),
    ],
)
def test_which_commits_go_with_a_clone_or_its_work_tree(world, setup, place, has_own):
    host = world.judge({"command": "true", "setup": f"git clone -q /srv/origin.git ../c; cd ../c; {setup}"}).trace.host
    assert has_unpushed_commits(host.git(str(world.project.parent / place))) == has_own


def questions(world, command, setup=""):
    result = world.judge({"command": command, "setup": setup})
    result.may_lose()
    assert result.findings == []
    return limits.BUDGETS["QUESTIONS"][0] - result.trace.host.budget.left["QUESTIONS"]


@pytest.mark.parametrize(
    ("command", "most"),
    [
        ("git status; git add src/main.py; git fetch; git stash pop", 0),
        ("git add src/main.py; git commit -m x; git push", 4),  # What they add is searched for secrets.
        ("git switch -c new; git checkout main", 3),
        ("git checkout wip", 1),
        ("git merge wip", 2),
        ("git pull", 2),
        ("git stash", 1),
        ("git rebase wip", 2),
    ],
)
def test_everyday_commands_start_few_processes(world, command, most):
    assert questions(world, command) <= most


@pytest.mark.parametrize("command", ["git branch -D b{1..N}", "for n in {1..N}; do git checkout -- src/util.py; done"])
def test_more_branches_or_steps_take_no_more_questions(world, command):
    setup = "seq 300 | sed 's|.*|create refs/heads/b& HEAD~|' | git update-ref --stdin"
    few, many = [questions(world, command.replace("N", count), setup) for count in ("30", "300")]
    assert many == few


@pytest.mark.parametrize("revision", ["1234abcd" * 5, "1234abc", "origin/new", "v9", "FETCH_HEAD", "@{-9}", "@{9}"])
@pytest.mark.parametrize("setup", ["", "git switch -q --detach", "git checkout -q --orphan unborn"])
def test_a_revision_that_is_still_to_be_fetched_is_no_failure(world, revision, setup):
    forms = [
        "checkout R",
        "switch -d R",
        "merge R",
        "rebase R",
        "cherry-pick R",
        "cherry-pick R..R",
        "revert R",
        "pull",
    ]
    commands = [f"git fetch && git {form.replace('R', revision)}" for form in [*forms, "checkout R -- docs", "reset R"]]
    assert [command for command in commands if world.judge({"command": command, "setup": setup}).findings] == []


def test_git_answers_in_a_program_with_many_open_files(world):
    world.prepare()
    if resource.getrlimit(resource.RLIMIT_NOFILE)[0] < 2_000:
        pytest.skip("this process may not open so many files")
    with ExitStack() as files:
        for _ in range(1_100):
            files.enter_context(open(os.devnull))
        assert [finding.rule for finding in world.judge({"command": "git reset --hard"}).findings] == ["git.discard"]
