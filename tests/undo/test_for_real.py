"""In the sandbox: the hook, then the command itself, then `safeshell undo --yes`; and the same under duress.

`python -m tests.undo.test_for_real` prints the figures for the corpus. With `kills` it kills at every point, of which
the tests take a sample.
"""

import json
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
from safeshell.host import Host
from safeshell.undo import store as storing
from safeshell.undo import upkeep
from safeshell.undo.checkpoints import read_checkpoint
from safeshell.undo.restore import DRAFT
from safeshell.undo.store import Store
from tests.oracle import machine
from tests.oracle.sandbox import each_inside, inside
from tests.world import CORPUS, read_cases

STATE = f"{machine.HOME}/.local/state/safeshell"
LOCAL = {"basics", "files", "git", "shell", "scripts", "languages", "runners", "generated"}
WARNINGS = ("Nothing was saved", "not the rest")
UNKNOWNS = {"files.unknown", "files.unset", "shell.unread", "shell.limit", "network.code", "git.history"}
COMMIT = "echo '# ONLY-COPY commit' > README.md; git commit -qm work README.md"
MORE = [
    ("rm notes/ideas.md", ""),
    ("cat > src/main.py <<E\nnew\nE", ""),
    ("echo x | tee src/main.py notes/ideas.md", ""),
    ("cp -r docs/. notes", "echo x > docs/ideas.md"),
    ("mv README.md src/main.py", ""),
    ("ln -sf ../README.md notes/ideas.md", ""),
    ("echo x > shortcut", "ln -s notes/ideas.md shortcut"),
    ("mv src/main.py a && mv notes/ideas.md src/main.py && rm a src/main.py", ""),
    ("rm -r notes && mkdir notes && echo x > notes/ideas.md", ""),
    ("rm -r notes", "rm -rf .git"),
    ("git reset --hard", "git add -A; echo '# ONLY-COPY second' > src/main.py"),
    ("git rm -rf notes", "git add notes"),
    ("git add -A && git reset --hard", ""),
    ("git stash -u && git stash clear", ""),
    ("git add -A && git commit -m x && git reset --hard HEAD~", ""),
    ("git reset --hard origin/main && git reflog expire --expire=now --all && git gc --prune=now", COMMIT),
    ("git reset --soft HEAD~ && git reset --hard", COMMIT),
    ("git branch -m wip old && git branch -D old", ""),
    ("git branch -M merged wip", ""),
    ("git clean -ffd", "git init -q lib; cd lib; echo '# ONLY-COPY lib' > a; git add a; git commit -qm a"),
    ("rm -rf ../other", "cd ../other; git gc -q"),
    ("rm -rf .git/objects", ""),
    ("git switch --orphan new", "git switch -q --detach; git commit -qam mine; rm README.md"),
]
# Between two of these calls a process changes nothing, so a kill at any other point leaves one of the same states.
CALLS = (
    "openat mkdir mkdirat chmod fchmod write pwrite64 rename renameat renameat2 unlink unlinkat symlinkat flock fsync"
)
CALLS += " vfork clone clone3"
PHASES = ("saving", "noticing", "restoring")
STRIDE = 17
SAMPLED = 3  # The test takes one case of the corpus in so many.


def settle(case=None):
    """A new world, with this process as the hook's and the user's."""
    world = machine.reset((case or {}).get("setup", ""))
    os.environ.clear()
    os.environ.update(machine.ENVIRON | {"SAFESHELL_SANDBOX": "1"} | (case or {}).get("env", {}))
    os.chdir(machine.PROJECT)
    return world


def event(command, cwd=machine.PROJECT):
    return {"cwd": cwd, "tool_name": "Bash", "tool_input": {"command": command}}


def ended(command, cwd=machine.PROJECT):
    return event(command, cwd) | {"hook_event_name": "PostToolUse"}


def undo(*words):
    return CliRunner().invoke(main, ["undo", "--yes", *words], catch_exceptions=False)


def users():
    """The world without our own state."""
    return {path: entry for path, entry in machine.snapshot().items() if not path.startswith(f"{machine.HOME}/.local")}


def round_trips(cases):
    return [round_trip(case) for case in cases]


def round_trip(case):
    before, cwd = settle(case), case.get("cwd") or machine.PROJECT
    marks, result = machine.only_copies(before), machine.judge(case)
    said = json.dumps(respond(event(case["command"], cwd)))
    if '"permissionDecision": "deny"' in said:
        return "denied"
    machine.run(case["command"], cwd, case.get("env"))
    if len(case["command"]) % 2:  # The rest stand for an entry that sends no later events.
        respond(ended(case["command"], cwd))
    if not (lost := marks - machine.only_copies(users())):
        return "lost nothing"
    os.chdir(machine.PROJECT if os.path.isdir(machine.PROJECT) else "/")
    if branch := re.search(r"refs/heads/(undo-\w+)", undo().stdout):  # A detached head returns as a branch.
        machine.run(f"git switch {branch[1]}", cwd, None)
    after = users()
    held = {path for path, (_, data) in before.items() if any(mark.encode() in data for mark in lost)}
    if marks <= machine.only_copies(after) and all(after.get(path) == before[path] for path in held):
        return "restored"
    if "never saved" in said:
        return "withheld, and said so"
    is_unknown = any(finding.rule in UNKNOWNS for finding in result.findings)
    return "unknown, and said so" if is_unknown and any(warning in said for warning in WARNINGS) else "LOST"


def outcomes(cases):
    return list(zip([case["command"] for case in cases], each_inside(round_trips, cases), strict=True))


def corpus_cases():
    """The test of the labels has shown that a pass loses nothing, unless it is marked unproven."""
    cases = [case for path in sorted(CORPUS.glob("*.jsonl")) for case in read_cases(path)]
    cases = [case for case in cases if case.get("family") in LOCAL and "command" in case and "os" not in case]
    cases = [case for case in cases if case.get("tool", "Bash") == "Bash"]
    return [case for case in cases if case["expect"] in ("ask", "stop") or "unproven" in case]


@pytest.mark.long
def test_a_sample_of_the_corpus_is_restored():
    found = outcomes(corpus_cases()[::SAMPLED])
    assert [command for command, outcome in found if outcome == "LOST"] == []
    assert Counter(outcome for _, outcome in found)["restored"] > 200


@pytest.mark.long
def test_losses_that_pass_and_roundabout_ones_are_restored():
    found = outcomes([{"command": command, "setup": setup} for command, setup in MORE])
    assert [(command, outcome) for command, outcome in found if outcome != "restored"] == []


def assert_sound():
    """Every record is whole, and all that it names is there and undamaged."""
    store = Store(Host())
    snapshots = store.archive.snapshots()
    assert len(snapshots) == len(store.archive.records.names())
    checkpoints = [read_checkpoint(store.archive.checkpoints.path(name)) for name in store.archive.checkpoints.names()]
    for name in {digest for one in [*snapshots, *checkpoints] for digest in one.digests()} | store.archive.digests():
        store.archive.verify(name)
    return snapshots


def killed_at(call, count, action):
    """Does `action` in a child that gets SIGKILL on entering its `count`th such call. False if it never gets there."""
    reader, writer = os.pipe()
    if not (child := os.fork()):
        import ctypes

        ctypes.CDLL(None).prctl(0x59616D61, ctypes.c_long(-1), 0, 0, 0)  # PR_SET_PTRACER: strace is no parent of ours.
        os.read(reader, 1)
        try:
            action()
        finally:
            os._exit(0)
    argv = ["strace", "-o", "/dev/null", "-e", f"inject=?{call}:signal=KILL:when={count}", "-p", str(child)]
    with subprocess.Popen(argv, stderr=subprocess.PIPE) as tracer:
        attached = tracer.stderr.readline()
        assert b"attached" in attached, attached
        os.write(writer, b"!")
        status = os.waitpid(child, 0)[1]
    os.close(reader)
    os.close(writer)
    machine.run("true")  # It waits for any git that the child left running.
    return os.WIFSIGNALED(status)


def end_and_bundle(command):
    storing.BUNDLE_EVERY = upkeep.RECENT = 1
    respond(ended(command))


def kill_everywhere(phase, stride):
    """Gives the number of points at which it was killed."""
    command = "rm -r notes; git branch -D wip; git stash drop; git reset --hard"
    setup = "ln -s ideas.md notes/link; git add src/main.py; echo more >> src/main.py"
    points = 0
    for call in CALLS.split():
        for count in range(1, 1000, stride):
            settle({"setup": setup})
            respond(event("rm .env"))
            machine.run("rm .env")
            respond(ended("rm .env"))
            machine.run("echo more >> notes/ideas.md")
            before = users()
            marks = machine.only_copies(before)
            if phase == "saving":  # There is something to sweep too.
                Path(f"{STATE}/undo/v2/lock").write_text("")
                old = Store(Host()).archive.snapshots()[0].as_record() | {"id": "old", "time": 0}
                Path(f"{STATE}/undo/v2/snapshots/old.json").write_text(json.dumps(old))
                was_killed = killed_at(call, count, lambda: respond(event(command)))
                assert users() == before, (call, count)
                assert "rm .env" in [one.command for one in assert_sound() if one.id != "old"]
            assert "can be undone" in json.dumps(respond(event(command)))
            name = next(one.id for one in assert_sound() if one.outcome == "awaited")
            machine.run(command)
            if phase == "noticing":
                was_killed = killed_at(call, count, lambda: end_and_bundle(command))
                assert "rm .env" in [one.command for one in assert_sound()]
            else:
                respond(ended(command))
            machine.run("echo '# ONLY-COPY later' > src/main.py")
            if phase == "restoring":
                lost = users()
                was_killed = killed_at(call, count, undo)
                assert_sound()
                for path, entry in users().items():
                    is_ours = "/.git/" in path or path.endswith(DRAFT) or stat.S_ISDIR(entry[0])
                    assert is_ours or entry in (before.get(path), lost.get(path)), (call, count, path)
            assert undo(name).exit_code == 0, (call, count)
            after = users()
            assert all("/.git" in path for path in machine.changed(before, after)), (call, count)
            assert marks <= machine.only_copies(after) and machine.run("git fsck --strict") == 0
            assert storing.digest_of([b"# ONLY-COPY later\n"]) in Store(Host()).archive.digests()
            if not was_killed:
                break
            points += 1
    return points


@pytest.mark.long
@pytest.mark.skipif(not shutil.which("strace"), reason="killing at a system call needs strace")
@pytest.mark.parametrize("phase", PHASES)
def test_a_kill_at_any_point_damages_nothing(phase):
    points = inside(kill_everywhere, phase, STRIDE)
    print(f"killed at {points} points")
    assert points > 10


def leave_free(pages):
    """Fills the tmpfs that holds the project and the store."""
    with open("/home/filler", "ab", buffering=0) as filler:
        disk = os.statvfs("/home")
        size = os.fstat(filler.fileno()).st_size + (disk.f_bavail - pages) * disk.f_frsize
        filler.truncate(min(size, os.fstat(filler.fileno()).st_size))
        os.posix_fallocate(filler.fileno(), 0, size)


def fill_the_disk():
    """With one page more each time, until saving works, and then until restoring does."""
    settle({"setup": "seq 3000 > notes/long.md; seq 4000 >> src/main.py"})
    command, paths = (
        "rm -r notes src/main.py",
        [Path(name) for name in ("src/main.py", "notes/long.md", "notes/ideas.md")],
    )
    before = [path.read_bytes() for path in paths]
    for refusals in range(100):
        leave_free(refusals)
        said = json.dumps(respond(event(command)))
        assert_sound()
        if "can be undone" in said:
            break
        assert "No space left" in said and '"ask"' in said
    assert "can be undone" in said
    name = next(one.id for one in assert_sound() if one.outcome == "awaited")
    machine.run(f"{command}; echo later > src/main.py")
    for failures in range(100):
        leave_free(failures)
        respond(ended(command))
        status = undo(name).exit_code
        assert_sound()
        assert paths[0].read_bytes() in (before[0], b"later\n") and not list(Path().rglob(DRAFT))
        assert all(path.read_bytes() == data for path, data in zip(paths[1:], before[1:], strict=True) if path.exists())
        if status == 0:
            break
    assert [path.read_bytes() for path in paths] == before
    return refusals, failures


@pytest.mark.long
def test_a_full_disk_damages_nothing():
    refusals, failures = inside(fill_the_disk)
    print(f"{refusals} saves and {failures} restores met a full disk")
    assert refusals > 5 and failures > 2


def at_once(events):
    """What each hook says."""
    argv = [sys.executable, "-c", "from safeshell.agents.hook import main; main()"]
    environ = machine.ENVIRON | {"PYTHONPATH": "/code:/site", "LD_LIBRARY_PATH": "/python/lib"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    hooks = [subprocess.Popen(argv, env=environ, **pipes) for _ in events]
    for hook, one in zip(hooks, events, strict=True):
        hook.stdin.write(json.dumps(one))
    for hook in hooks:
        hook.stdin.close()
    return [hook.stdout.read() for hook in hooks]


def twenty_at_once():
    """Each of twenty sessions deletes a folder, and every other one does so unforeseen."""
    before = settle({"setup": "for n in $(seq 20); do mkdir d$n; seq -$n 9000 >d$n/own; seq 9000 > d$n/same; done"})
    commands = {f"s{number}": f"rm -r d{number}" if number % 2 else "some-tool" for number in range(1, 21)}
    said = at_once([event(command) | {"session_id": name} for name, command in commands.items()])
    assert_sound()
    machine.run("rm -r d[0-9]*")
    said += at_once([ended(command) | {"session_id": name} for name, command in commands.items()])
    assert_sound()
    while undo().exit_code == 0:
        assert_sound()
    return sum("can be undone" in text for text in said), "could not" in "".join(said), users() == before


@pytest.mark.long
def test_twenty_hooks_at_once():
    assert inside(twenty_at_once) == [10, False, True]


def unreadable():
    settle({"setup": "echo x > notes/locked.md; chmod 0 notes/locked.md"})
    return json.dumps(respond(event("rm -rf notes")))


@pytest.mark.long
def test_an_unreadable_file_is_named():
    assert "only that, not the rest. Can't save notes/locked.md" in inside(unreadable)


if __name__ == "__main__" and sys.argv[1:] == ["kills"]:
    for phase in PHASES:
        print(f"{phase}: killed at {inside(kill_everywhere, phase, 1)} points")
elif __name__ == "__main__":
    found = outcomes(corpus_cases())
    for command, outcome in found:
        if outcome not in ("restored", "lost nothing", "denied"):
            print(f"{outcome}: {command!r}")
    print(dict(Counter(outcome for _, outcome in found)))
