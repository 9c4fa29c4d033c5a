"""The ways forward that git's findings give, followed for real in the sandbox."""

import pytest

from safeshell.base.limits import BUDGETS
from tests.oracle import machine
from tests.oracle.sandbox import each_inside

MARK = 'mark() { mkdir -p "$(dirname "$1")"; echo "# ONLY-COPY $2 $1" >>"$1"; }; '
SAVE = "git add src/main.py notes; git commit -qm save; git push -q; "
CLASH = SAVE + "git switch -qc side; echo a >README.md; git commit -qam a; git switch -q main; echo b >README.md; "
CLASH += "git commit -qam b; "
MERGING = CLASH + "git push -q; ! git merge side; "
SIDE = SAVE + "mv .env /tmp/e; git switch -qc side; echo x >.env; git add -f .env; git commit -qm env; "
SIDE += "git switch -q main; mv /tmp/e .env; "
TREE = "git worktree add -q --detach ../w; "
MODULE = SAVE + "git -c protocol.file.allow=always submodule -q add /srv/origin.git lib; git commit -qm lib; "
PEER = "git push -q origin wip; git clone -qb wip /srv/origin.git /tmp/p; (cd /tmp/p; mark peer; git add .; "
PEER += "git commit -qm peer; git push -q); git fetch -q; rm -rf /tmp/p; "
CASES = [
    ("git reset --hard", ""),
    ("git checkout -- src/main.py", "mark README.md"),
    ("git restore .", 'mark "it\'s a *.md"; git add .; git commit -qm x; mark "it\'s a *.md" more'),
    ("git checkout .", "for n in 1 2 3 4 5 6 7; do mark f$n; git add f$n; mark f$n more; done"),
    ("git reset --hard", "git update-index --assume-unchanged src/main.py"),
    ("git clean -fd", "mark 'my draft.md'"),
    ("git clean -fdx", ""),
    ("git clean -fdX", ""),
    ("git clean -fd", MERGING + "mark draft.md"),
    ("git merge --abort", MERGING + "mark README.md"),
    ("git merge --abort", MERGING + "mark README.md; git add README.md"),
    ("git checkout --theirs README.md", MERGING + "mark README.md"),
    ("git rebase --skip", CLASH + "mark README.md; git commit -q --amend -am b; ! git rebase side"),
    ("git switch side", SIDE),
    ("git reset --hard side", SIDE),
    ("git sparse-checkout set src", SAVE + "mark docs/.env"),
    ("git worktree remove ../w", TREE + "mark ../w/.env"),
    ("git worktree remove -f ../w", TREE + "mark ../w/README.md; mark ../w/new.md"),
    ("git worktree remove ../w", TREE + "cd ../w; mark new.md; git add .; git commit -qm new"),
    ("git submodule update -f", MODULE + "mark lib/README.md"),
    ("git -C ../other checkout .", "mark ../other/lib.py"),
    ("git branch -D wip", "git branch wip-backup"),
    ("git branch -D 'a$b'", "git branch -m wip 'a$b'"),
    ("git tag -d keep", "git tag keep wip; git branch -D wip"),
    ("git switch main", "git switch -q --detach; git commit -qam x"),
    ("git reset --hard HEAD~", "git commit -qam x"),
    ("git stash drop", ""),
    ("git stash clear", "git stash -q"),
    ("git push --force-with-lease origin wip", PEER),
]


def follow(command, setup):
    """What is wrong with a stopped command's hints, or ""."""
    marks = machine.only_copies(machine.reset(MARK + setup))
    hints = dict.fromkeys(finding.hint for finding in machine.judge({"command": command}).findings)
    if not hints:
        return "it isn't stopped"
    for hint in hints:
        lead, _, suggested = hint.partition(": ")
        if machine.judge({"command": suggested}).findings or machine.run(suggested) != 0:
            return f"this is stopped, or fails: {hint}"
        command = suggested if lead.endswith("instead") else command
    if findings := machine.judge({"command": command}).findings:
        return f"after {list(hints)} there is still {findings}"
    if machine.run(command, env={"GIT_EDITOR": "true"}) != 0:
        return f"after {list(hints)} the command fails"
    lost = marks - machine.only_copies(machine.snapshot())
    return f"{list(hints)} lost {lost}" if lost else ""


def follow_all(cases):
    return [follow(*case) for case in cases]


@pytest.mark.long
def test_each_way_forward_passes_works_loses_nothing_and_makes_the_command_safe():
    faults = each_inside(follow_all, CASES)
    assert [(command, fault) for (command, _), fault in zip(CASES, faults, strict=True) if fault] == []


@pytest.mark.parametrize("command", ["git reset --hard", "git clean -fd", "git clean -fdx notes", "git branch -D wip"])
def test_the_way_forward_may_go_into_the_same_command(world, command):
    (finding,) = world.judge({"command": command}).findings
    assert world.judge({"command": f"{finding.hint.partition(': ')[2]} && {command}"}).findings == []


def test_the_way_forward_from_one_file_leaves_the_other_edits(world):
    (finding,) = world.judge({"command": "git restore src/main.py", "setup": "echo x >> README.md"}).findings
    assert finding.hint == "To keep them: git stash push -- src/main.py"


@pytest.mark.parametrize(
    ("command", "starts"),
    [
        ("git diff src/main.py", 0),
        ("git diff src", 1),
        ("git add src/main.py", 0),
        ("git commit -m x", 1),
        ("git add src/main.py && git commit -m x", 1),
    ],
)
def test_everyday_commands_seldom_start_git(world, command, starts):
    result = world.judge({"command": command, "setup": "git add notes"})
    allowed, _ = BUDGETS["QUESTIONS"]
    assert (result.verdict, allowed - result.trace.host.budget.left["QUESTIONS"]) == ("allow", starts)


@pytest.mark.parametrize("then", ["true", "echo clean >new.py"])
def test_a_commit_is_judged_by_the_index_whatever_the_file_holds(world, then):
    setup = f"grep API_KEY .env >new.py; git add new.py; {then}"
    assert [finding.rule for finding in world.judge({"command": "git commit -m x", "setup": setup}).findings] == [
        "secret.publish"
    ]
