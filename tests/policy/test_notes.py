"""The wording of findings."""


def test_a_reason_names_the_loss_and_its_place(world):
    (finding,) = world.judge({"command": "cd src && git checkout ."}).findings
    assert finding.as_dict() == {
        "rule": "git.discard",
        "verdict": "ask",
        "reason": "Discards uncommitted edits to 1 file: src/main.py",
        "hint": "To keep them: git stash push -- src/main.py",
        "span": [10, 24],
    }


def test_a_file_name_stays_text(world):
    (finding,) = world.judge({"command": "rm -r odd", "setup": r"mkdir odd; echo x > odd/$'\e[2J\n{file}'"}).findings
    assert finding.reason.endswith(r"1 file: odd/\x1b[2J\n{file}")


def test_many_losses_make_one_finding(world):
    (finding,) = world.judge({"command": "rm odd/*", "setup": "mkdir odd; echo x | tee odd/{a,b,c,d,e}.md"}).findings
    assert finding.reason == "Deletes the only copy of 5 files: odd/a.md, odd/b.md, odd/c.md and 2 more"
