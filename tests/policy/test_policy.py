"""What the corpus doesn't pin: settings, wording, the ways forward, and approval."""

import re

import pytest

from safeshell.config import CustomRule
from safeshell.known.rules import RULES
from safeshell.policy.approval import approves
from safeshell.policy.permissions import granted
from tests.oracle import machine, sandbox
from tests.world import CORPUS, World, read_cases, rules_of


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    return World(tmp_path_factory.mktemp("policy"))


def test_a_reason_names_the_loss_and_its_place(world):
    (finding,) = world.judge({"command": "cd src && git checkout ."}).findings
    assert finding.as_dict() == {
        "rule": "git.discard",
        "verdict": "ask",
        "reason": "Discards uncommitted edits to 1 file: src/main.py",
        "hint": "To keep them: git stash",
        "span": [10, 24],
    }


def test_a_reason_shows_the_chain(world):
    setup = """echo '{"scripts": {"reset": "git clean -fdx -e notes -e data"}}' > package.json"""
    (finding,) = world.judge({"command": "npm run reset", "setup": setup}).findings
    assert re.fullmatch(r"npm run reset → git clean -fdx -e notes -e data → .*: \.env", finding.reason)


def test_a_file_name_stays_text(world):
    (finding,) = world.judge({"command": "rm -r odd", "setup": r"mkdir odd; echo x > odd/$'\e[2J\n{file}'"}).findings
    assert finding.reason.endswith(r"1 file: odd/\x1b[2J\n{file}")


@pytest.mark.parametrize("command", ["git reset --hard", "git clean -fd", "git clean -fdx notes", "git branch -D wip"])
def test_the_way_forward_passes_and_makes_the_command_safe(world, command):
    (finding,) = world.judge({"command": command}).findings
    assert world.judge({"command": f"{finding.hint.partition(': ')[2]} && {command}"}).findings == []


@pytest.mark.parametrize("rule", [name for name, rule in RULES.items() if rule.example])
def test_each_rule_stops_its_example(world, rule):
    profile = "strict" if rule.startswith("strict.") else "default"
    assert rule in rules_of(world.judge({"command": RULES[rule].example, "profile": profile}))


PRUNE = CustomRule("custom.prune", "tool", ["cache", "prune"], ["-a"], "deny", "Ask first.")
NO_VERIFY = CustomRule("custom.verify", "git", ["commit"], ["--all"], "ask", "Stage by name.")


@pytest.mark.parametrize(
    ("settings", "stopped", "passed"),
    [
        ({"rules": {"git.discard": "allow"}}, "rm -rf notes", "git checkout ."),
        ({"protected_paths": ["docs/"]}, "echo x >> docs/guide.md", "cat docs/guide.md"),
        ({"protected_paths": ["*.md"]}, "rm -rf docs", "rm -rf tests"),
        ({"disposable_paths": ["data"]}, "rm -rf notes", "rm -rf data"),
        ({"disposable_paths": ["~/Downloads"]}, "rm ~/Documents/*", "rm ~/Downloads/*"),
        ({"protected_branches": ["rel/*"]}, "git push origin :rel/1", "git push origin :other"),
        ({"wrappers": ["boxed"]}, "boxed --net off rm .env", "other --net off rm .env"),
        ({"custom": [PRUNE]}, "sudo sh -c 't=tool; $t --dir x cache prune -fa'", "echo tool cache prune -a"),
        ({"custom": [PRUNE]}, "tool cache prune -a", "tool show cache prune -a"),
        ({"custom": [NO_VERIFY]}, "git -C . commit -qam x", "git commit -m -a"),
    ],
)
def test_settings(world, settings, stopped, passed):
    assert world.judge({"command": stopped}, **settings).verdict != "allow"
    assert world.judge({"command": passed}, **settings).verdict == "allow"


@pytest.mark.parametrize(
    ("approved", "near_miss"),
    [
        ("cat README.md | head -3", "cat /etc/passwd | head -3"),
        ("cd src && ls *.py", "cd .. && ls"),
        ("sed -n 1,5p README.md", "sed -n '1w out' README.md"),
        ("sort README.md", "sort --compress-program=tool README.md"),
        ("ls | uniq -c", "uniq README.md out"),
        ("grep -rn x src", "grep -rn x ."),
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


@pytest.mark.parametrize(("command", "part"), [("ls; cat .env | head -3", 4), ("ls | cat .env", 5)])
def test_a_shown_secret_is_marked_from_where_it_is_read(world, command, part):
    (finding,) = world.judge({"command": command}).findings
    assert finding.span == (part, len(command))


@pytest.mark.parametrize(
    ("mode", "on", "off"), [("644", "or", "-ux"), ("u+x-r", "ux", "-ur"), ("u=w", "uw", "-ur"), ("4750", "us", "-or")]
)
def test_modes(mode, on, off):
    assert {on, off} <= granted(mode)
    assert off[1:] not in granted(mode)


def test_a_filter_that_cannot_be_switched_off_is_not_run(world):
    setup = "echo '* filter=a=b' > .gitattributes; git config filter.a=b.clean 'touch /tmp/ran'; touch README.md"
    assert rules_of(world.judge({"command": "git reset --hard", "setup": setup})) == ["files.unknown"]
    assert not (world.root / "tmp/ran").exists()
