"""A reason says what the call itself would do, and a hint fits the program that was called."""

import pytest


@pytest.mark.parametrize(
    ("command", "said", "unsaid"),
    [
        ("restic restore latest --target . --delete", "deletes the files that it doesn't hold", "Deletes backups"),
        ("restic restore latest --target .", "to a new folder", "literally"),
        ("psql -c 'alter table users drop column phone'", "the column phone of users", "a part of"),
        ("helm uninstall shop", "the right cluster", "--dry-run=client"),
        ("kubectl delete namespace shop", "--dry-run=client", "the right cluster"),
        ("echo > data/app.db", "in the same command", "with the shell"),
    ],
)
def test_a_finding_fits_its_command(world, command, said, unsaid):
    world.prepare("")
    [finding] = world.judge({"command": command}).findings
    assert said in finding.reason + finding.hint and unsaid not in finding.reason + finding.hint


def test_a_file_tool_has_no_same_command(world):
    world.prepare("")
    [finding] = world.judge({"tool": "Write", "input": {"file_path": "data/app.db", "content": ""}}).findings
    assert finding.hint.startswith("Keep a copy first, with the shell: cp")
