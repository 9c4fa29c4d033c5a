"""In the sandbox, where we are not root: folders that can't be listed, and what undo saves beside them."""

import os

from safeshell.agents.respond import respond
from safeshell.host import Host
from safeshell.undo.store import Store
from tests.oracle import machine
from tests.oracle.sandbox import inside

# The folder that is locked, the command, and whether it passes.
LOCKED = [
    ("data/pg", "sudo rm -rf data/pg", False),
    ("data/pg", "sudo rm -rf data", False),
    ("data/pg", "sudo rm -rf data/*", False),
    ("pgdata", "sudo rm -rf pgdata", False),
    ("volumes/pg", "sudo rm -rf volumes", False),
    ("docs/pg", "sudo rm -rf docs", False),
    ("tmp/pg", "sudo rm -rf tmp", False),
    ("dist", "sudo rm -rf dist", True),
    ("dist/assets", "sudo rm -rf dist", True),
    ("dist/a/b/c/d", "sudo rm -rf dist", True),
    ("coverage", "sudo rm -rf coverage", True),
    ("node_modules", "sudo rm -rf node_modules", True),
    ("node_modules/left-pad", "sudo rm -rf node_modules", True),
    ("tests/__pycache__", "sudo rm -rf tests", True),
    ("data/pg", "rm -rf dist docs", True),
]


def lock(folder):
    machine.reset(f"mkdir -p {folder}; echo content > {folder}/file; chmod 000 {folder}")


def wrong_answers():
    wrong = []
    for folder, command, passes in LOCKED:
        lock(folder)
        findings = machine.judge({"command": command}).findings
        if passes == bool(findings) or any(finding.rule == "internal.error" for finding in findings):
            wrong.append(f"{folder}: {command}: {findings}")
    return wrong


def test_a_locked_folder_asks_unless_it_is_plainly_regenerable():
    assert inside(wrong_answers) == []


def saved_for(command, setup):
    machine.reset(setup)
    os.environ.update(machine.ENVIRON)
    respond({"cwd": machine.PROJECT, "tool_name": "Bash", "tool_input": {"command": command}}, "claude")
    items = [
        item for snapshot in Store(Host(machine.PROJECT)).archive.snapshots() for item in snapshot.as_record()["items"]
    ]
    return sorted(os.path.relpath(item["path"], machine.PROJECT) for item in items)


def test_what_lies_beside_a_locked_folder_is_saved():
    assert inside(saved_for, "sudo rm -rf data", "mkdir -m 000 data/pg") == ["data/app.db"]


def test_what_outranks_a_name_or_passes_by_its_content_is_saved():
    setup = """mkdir -p src/cache .git/info; echo a > src/cache/a.py; echo b > build/app.db; echo c > .git/info/exclude
        cp .env.example .env.local"""
    command = "rm -r src/cache build .env.local; echo > .git/info/exclude"
    assert inside(saved_for, command, setup) == [".env.local", ".git/info/exclude", "build/app.db", "src/cache/a.py"]
