"""A file whose content is elsewhere is no only copy, so long as that other place outlives the command."""

import pytest

from safeshell.losses import twins

TWIN = "mkdir keep; cp notes/ideas.md keep/plan.md"
IN_BRANCH = "mkdir new; git show wip:src/wip.py > new/a.py"
IN_STASH = "mkdir new; git show stash:src/util.py > new/a.py"
TREE = "git worktree add -q ../w merged; cp .env ../w/.env"
CLONE = "git clone -q -b main /srv/origin.git clone; cd clone"

CASES = [
    ("cp .env.example .env.local", "rm .env.local", False),
    ("cp .env.example .env.local; echo A=1 >> .env.local", "rm .env.local", True),
    ("mkdir new; touch new/a.py", "rm -r new", False),
    (TWIN, "rm -r notes", False),
    (TWIN, "rm -r keep", False),
    (TWIN, "rm -r notes keep", True),
    (TWIN, "rm -r keep; rm notes/ideas.md", True),
    (TWIN, "rm notes/ideas.md; rm -r keep", True),
    (TWIN, "rm -r notes; echo x > keep/plan.md", True),
    (TWIN, "rm -r notes; some-test && mv keep/plan.md /dev/null", True),
    (TWIN, "rm -r notes; git clean -fd keep", True),
    (TWIN, "find notes keep -type f -delete", True),
    (TWIN + "; ln -s keep alias", "rm -r notes; rm alias/plan.md", True),
    (TWIN + "; sed -i s/ONLY/only/ keep/plan.md", "rm -r notes", True),
    ("cp notes/ideas.md notes/again.md", "rm -r notes", True),
    ("cp notes/ideas.md notes/again.md", "rm notes/*", True),
    ("cp notes/ideas.md notes/again.md", "rm notes/ag*", False),
    ("cp notes/ideas.md dist", "rm -r notes", True),
    ("cp notes/ideas.md node_modules", "rm -r notes", True),
    ("cp notes/ideas.md ideas.tmp", "rm -r notes", True),
    ("cp notes/ideas.md /tmp/scratch", "rm -r notes", True),
    ("ln -s notes/ideas.md link.md", "rm -r notes", True),
    ("ln .env same", "echo > .env", True),
    (TREE, "rm ../w/.env", False),
    (TREE, "rm ../w/.env .env", True),
    (IN_BRANCH, "rm -r new", False),
    (IN_BRANCH, "rm -r new; git branch -D wip", True),
    (IN_BRANCH + "; git branch -D wip", "rm -r new", True),
    (IN_BRANCH, "rm -r new; git switch wip; git reset --hard main", True),
    (IN_STASH, "rm -r new", False),
    (IN_STASH, "rm -r new; git stash drop", True),
    ("git stash -qu; git stash apply -q; git stash -q", "rm -r notes", False),
    ("git show HEAD~:docs/guide.md > docs/guide.md; git branch -D merged", "rm -r docs", False),
    ("git hash-object -w notes/ideas.md", "rm -r notes", True),
    (CLONE + "; git show HEAD~:docs/guide.md > old.md", "rm -rf clone", False),
    ("git init -q --object-format=sha256 r; cd r; echo a > a; git add a; git commit -qm a; echo b > a;"
     " git commit -qam b; mkdir d; echo a > d/a", "rm -r r/d", False),
]  # fmt: skip


def loses_a_file(result):
    return any(finding.rule in ("files.unsaved", "files.precious") for finding in result.findings)


@pytest.mark.parametrize(("setup", "command", "is_lost"), CASES)
def test_content_that_survives_elsewhere_is_no_loss(world, setup, command, is_lost):
    assert loses_a_file(world.judge({"command": command, "setup": setup})) == is_lost


def test_what_is_too_large_to_compare_is_an_only_copy(world, monkeypatch):
    monkeypatch.setattr(twins, "HASHED_BYTES", 10)
    assert loses_a_file(world.judge({"command": "rm -r notes", "setup": TWIN}))


def test_nothing_made_from_a_secret_reaches_git(world):
    trace = world.judge({"command": "rm .env"}).trace
    secret = world.project / ".env"
    secret_id = twins.blob_id(str(secret), secret.stat().st_size, "sha1")
    questions = [question for git in trace.host.gits.values() for question in git.answers]
    assert any("rev-list" in question for question in questions)
    assert not any(secret_id in question for question in questions)
