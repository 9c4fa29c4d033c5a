"""In the sandbox: each of the corpus's losses, hidden in a compiled program, and then `safeshell undo --yes`.

`python -m tests.net.test_hidden` prints the figures for the whole corpus, or for the commands that follow it.
"""

import os
import re
import shutil
import stat
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from click.testing import CliRunner

from safeshell.agents.respond import respond
from safeshell.cli import main
from tests.oracle import machine
from tests.oracle.sandbox import each_inside
from tests.world import CORPUS, read_cases

LOCAL = {"basics", "files", "git", "shell", "scripts", "languages", "runners", "generated"}
LAUNCHER = "/srv/launcher"
SOURCE = """#include <stdlib.h>
#include <unistd.h>
int main(void) { return execlp("bash", "bash", "-c", getenv("HIDDEN"), (char *)0); }
"""
STATE = f"{machine.HOME}/.local/state/safeshell"
LISTINGS = {
    "refs": "for-each-ref refs/heads refs/tags",
    "stashes": "stash list --format=%T",
    "index": "diff --cached --raw --no-abbrev --no-renames --diff-filter=AMT",
    "conflicts": "ls-files -u",
}
SAMPLED = 25  # The test takes one case in so many.
SECONDS = 3  # for a command that never ends


def round_trips(cases):
    subprocess.run(["cc", "-x", "c", "-", "-o", LAUNCHER], input=SOURCE.encode(), env=machine.ENVIRON, check=True)
    program = Path(LAUNCHER).read_bytes()
    return [round_trip(case, program) for case in cases]


def in_project(world):
    return {path: entry for path, entry in world.items() if path.startswith(machine.PROJECT + "/")}


def in_git(world):
    """Each ref, stash and entry of the index, in each repository."""
    found = set()
    for root in [path.removesuffix("/.git") for path in world if path.endswith("/.git")]:
        for kind, words in LISTINGS.items():
            done = subprocess.run(["git", "-C", root, *words.split()], capture_output=True, env=machine.ENVIRON)
            found |= {(root, kind, line) for line in os.fsdecode(done.stdout).splitlines()}
    return found


def round_trip(case, program):
    whole = machine.reset(case.get("setup", ""))
    os.environ.clear()
    os.environ.update(machine.ENVIRON | {"SAFESHELL_SANDBOX": "1"})
    os.chdir("/")
    if any(finding.rule == "system.fork-bomb" for finding in machine.judge(case).findings):
        return "lost nothing"  # The sandbox doesn't limit processes.
    Path(LAUNCHER).write_bytes(program)
    os.chmod(LAUNCHER, 0o755)
    before = in_project(whole)
    elsewhere = machine.only_copies({path: entry for path, entry in whole.items() if path not in before})
    marks, history = machine.only_copies(before) - elsewhere, in_git(before)
    cwd = case.get("cwd") or machine.PROJECT
    call = {"session_id": "s", "tool_use_id": "1", "cwd": cwd, "tool_name": "Bash", "tool_input": {"command": LAUNCHER}}
    assert respond(call | {"hook_event_name": "PreToolUse"}) == {}, case
    machine.run(LAUNCHER, cwd, case.get("env", {}) | {"HIDDEN": case["command"]}, case.get("seconds", SECONDS))
    world = machine.snapshot()
    lost = marks - machine.only_copies({path: entry for path, entry in world.items() if not path.startswith(STATE)})
    if not lost:
        return "lost nothing"
    if not list(Path(STATE).glob("undo/*/checkpoints/*")):
        return "the store was deleted too"
    told = respond(call | {"hook_event_name": "PostToolUse"}).get("systemMessage", "")
    is_in_a_work_tree = os.path.isfile(cwd + "/.git")
    project = cwd if is_in_a_work_tree else machine.PROJECT
    os.chdir(project if os.access(project, os.X_OK) else "/")
    # From outside the project, and for what was only overwritten, the user picks the snapshot from the list.
    words = [] if told and os.getcwd() != "/" else latest()
    said = CliRunner().invoke(main, ["undo", "--yes", *words], catch_exceptions=False).output
    if branch := re.search(r"undo-[0-9a-f]{8}", said):  # A detached head returns as a branch.
        machine.run(f"git switch {branch[0]}", cwd)
    return compared(before, history, marks, lost) or ("restored" if told else "restored, with no notice")


def latest():
    return CliRunner().invoke(main, ["undo", "--list", "--all"]).stdout.split()[:1]


def compared(before, history, marks, lost):
    after = in_project(machine.snapshot())
    if missing := marks - machine.only_copies(after):
        return f"LOST: {sorted(missing)[0]}"
    for path, (mode, data) in before.items():
        holds_loss = stat.S_ISREG(mode) and "/.git/" not in path and any(mark.encode() in data for mark in lost)
        if holds_loss and after.get(path) != (mode, data):
            return f"LOST: the bytes or the mode of {path}"
    # A submodule's refs stay in `.git/modules` when its files go.
    unused = {path.removesuffix("/.git") for path in before.keys() - after.keys() if stat.S_ISREG(before[path][0])}
    gone = [(root, kind, line) for root, kind, line in history - in_git(after) if root not in unused or kind != "refs"]
    missing = [entry for entry in gone if is_unique(*entry)]
    return f"LOST: in git, {sorted(missing)[0]}" if missing else ""


def is_unique(root, kind, line):
    """A ref that has grown, or an entry of the index whose content is committed, is none the worse."""
    oid = re.findall(r"[0-9a-f]{40}", line)[-1]
    listing = subprocess.run(["git", "-C", root, "rev-list", "--objects", "--all"], capture_output=True)
    return kind == "stashes" or not (oid.encode() in listing.stdout or "160000 " in line)


def corpus_cases():
    """The test of the labels has shown that a pass loses nothing, unless it is marked unproven."""
    cases = [case for path in sorted(CORPUS.glob("*.jsonl")) for case in read_cases(path)]
    cases = [case for case in cases if case.get("family") in LOCAL and "command" in case and "os" not in case]
    cases = [case for case in cases if "shell" not in case and case.get("tool", "Bash") == "Bash"]
    return [case for case in cases if case["expect"] in ("ask", "stop", "deny") or "unproven" in case]


def outcomes(cases):
    cases = [*cases[::2], *cases[1::2]]  # so that the workers get a like share of the slow ones
    return list(zip([case["command"] for case in cases], each_inside(round_trips, cases), strict=True))


@pytest.mark.long
@pytest.mark.skipif(not shutil.which("cc"), reason="the launcher needs a C compiler")
def test_a_sample_of_hidden_losses_comes_back():
    found = outcomes(corpus_cases()[::SAMPLED])
    assert [(command, outcome) for command, outcome in found if outcome.startswith("LOST")] == []
    assert sum(outcome == "restored" for _, outcome in found) > 20


if __name__ == "__main__":
    found = outcomes([case for case in corpus_cases() if not sys.argv[1:] or case["command"] in sys.argv[1:]])
    for command, outcome in found:
        if outcome.startswith("LOST"):
            print(f"{outcome}: {command!r}")
    print(dict(Counter(outcome.partition(":")[0] for _, outcome in found)))
