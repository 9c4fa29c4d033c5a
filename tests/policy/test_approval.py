"""What is approved, and that none of it changes a file."""

import pytest

from safeshell.policy.approval import approves
from tests.oracle import machine, sandbox
from tests.world import CORPUS, read_cases


@pytest.mark.parametrize(
    ("approved", "near_miss"),
    [
        ("cat README.md | head -3", "cat /etc/passwd | head -3"),
        ("cd src && ls *.py", "cd .. && ls"),
        ("sed -n 1,5p README.md", "sed -n '1w out' README.md"),
        ("sort README.md", "sort --compress-program=tool README.md"),
        ("ls | uniq -c", "uniq README.md out"),
        ("grep -rn x src", "grep -rn x ."),
        ("ls | grep -r x src", "ls | grep -r x"),
        ("git diff | head", "git diff | git apply -R"),
        ("rg x", "rg --pre tool x"),
        ("grep -f README.md Makefile", "grep -f.env Makefile"),
        ("find . -name '*.py'", "find . -name '*.log' -delete"),
        ("git log --oneline 2>&1", "git log --output=out"),
        ("git branch -a", "git branch new"),
        ("git stash list", "git stash"),
        ("git -C src status", "git -C ../other status"),
        ("git diff", "git -c diff.external=tool diff"),
        ("ls 2>/dev/null", "ls > out"),
        ("echo a", "echo $(tool)"),
        ("ls", "./ls"),
        ("ls", "PATH=. ls"),
        ("true && ls", "true || tool"),
        ("wc -l README.md", "wc -l .env"),
    ],
)
def test_approval(world, approved, near_miss):
    assert approves(world.judge({"command": approved}))
    assert not approves(world.judge({"command": near_miss}))


@pytest.mark.parametrize(
    ("setup", "command"),
    [
        ("git config diff.external tool", "git diff"),
        ("git add -f .env", "git diff --cached"),
        ("ln -s ~/Documents/thesis.md docs/link", "cat docs/link"),
        ("ln -s ~/Documents docs/link", "grep -R x docs"),
    ],
)
def test_approval_depends_on_the_disk(world, setup, command):
    assert approves(world.judge({"command": command}))
    assert not approves(world.judge({"command": command, "setup": setup}))


def changes_by_approved(cases):
    """Runs each case that is approved. git may refresh the timestamps that its index caches."""
    found = []
    for case in cases:
        before = machine.reset(case.get("setup", ""))
        if approves(machine.judge(case)):
            machine.run(case["command"], case.get("cwd") or machine.PROJECT)
            found.append(
                [path for path in machine.changed(before, machine.snapshot()) if not path.endswith("/.git/index")]
            )
    return found


@pytest.mark.long
def test_nothing_approved_changes_a_file():
    cases = [
        case
        for path in CORPUS.glob("*.jsonl")
        for case in read_cases(path)
        if case.keys().isdisjoint({"tool", "setup"})
    ]
    programs = "cat head sort uniq sed grep rg find diff tr ls".split() + [
        f"git {name}" for name in ("log", "diff", "branch", "tag", "grep")
    ]
    options = ["", *(f"-{letter}" for letter in "dDfimnoOrsw"), "--output", "--out=new", "-delete", "-fprint", "-n 1w"]
    cases += [{"command": f"{name} {option} README.md Makefile"} for name in programs for option in options]
    changes = sandbox.each_inside(changes_by_approved, cases)
    assert len(changes) > 150
    assert not any(changes)
