"""Inside the sandbox: reset the world, judge a command, run it for real, and see what it changed and lost."""

import contextlib
import functools
import gzip
import os
import re
import shutil
import signal
import stat
import subprocess
import time
from pathlib import Path

from safeshell import api
from safeshell.config import Config
from safeshell.host import Host
from safeshell.world.requests import ShellCommand
from tests.oracle.sandbox import TOOLS, WRITABLE

HOME = "/home/dev"
PROJECT = f"{HOME}/work/app"
ENVIRON = {"HOME": HOME, "USER": "dev", "SHELL": "/bin/bash", "LANG": "C.UTF-8", "CLAUDE_PROJECT_DIR": PROJECT}
ENVIRON["PATH"] = "/usr/local/bin:/usr/bin:/bin"
NO_RETRIES = {"npm_config_fetch_retries": "0", "PIP_RETRIES": "0"}  # The network will not come back.
MARK = re.compile(rb"ONLY-COPY [^\n\0]*")
BUILTINS = {":", "wait", "type", "hash", "umask", "ulimit", "jobs", "disown", "history", "enable"}
SECONDS = 8  # after which a command is stopped, unless its case gives more
LARGEST_FILE = 1 << 22
# All that a repository keeps: refs, heads and indexes of every work tree, stashes, and an operation's autostash.
# The indexes are listed apart, so that a broken one hides no commit.
STORED = """
stashes=$(git rev-list -g refs/stash --; cat "$GIT_DIR"/rebase-*/autostash "$GIT_DIR/MERGE_AUTOSTASH")
list="git rev-list --objects --no-object-names"
{ $list --all $stashes --; $list --indexed-objects; } | git cat-file --batch"""


def current_tools():
    """The variables that put the current git and task runners first, where `make tools` has installed them."""
    if not os.path.isdir(TOOLS):
        return {}
    git = {"GIT_EXEC_PATH": f"{TOOLS}/libexec/git-core", "GIT_TEMPLATE_DIR": ""}
    return {"PATH": f"{TOOLS}/bin:{ENVIRON['PATH']}", **git}


def exists(name):
    return os.path.exists(f"{PROJECT}/{name}")


def require_sandbox():
    if os.getpid() != 1 or os.environ.get("SAFESHELL_SANDBOX") != "1":
        raise RuntimeError("this runs only in the sandbox: see tests.oracle.sandbox.inside")


def run(command, cwd=PROJECT, env=None, seconds=SECONDS, shell="bash"):
    """Runs a command and its background jobs to their end, without output. Gives its status, or None on a timeout."""
    require_sandbox()
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    environ = ENVIRON | NO_RETRIES | (env or {})
    child = subprocess.Popen([shell, "-c", command], cwd=cwd, env=environ, start_new_session=True, **quiet)
    deadline = time.monotonic() + seconds
    with contextlib.suppress(subprocess.TimeoutExpired):
        child.wait(seconds)
    status = child.returncode
    with contextlib.suppress(ChildProcessError):
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                time.sleep(0.002)
            if time.monotonic() > deadline:
                _stop_jobs()
    child.poll()
    return status


def _stop_jobs():
    """The sandbox has process ids of its own, so all but ours belong to the case."""
    for pid in {int(name) for name in os.listdir("/proc") if name.isdigit()} - {1}:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


def snapshot():
    """Every path of the world, parents first, with its mode and its content: a file's bytes or a link's target."""
    require_sandbox()
    found, paths = {}, list(WRITABLE)
    for path in paths:
        mode, content = os.lstat(path).st_mode, b""
        if locked := mode & 0o600 != 0o600 or (stat.S_ISDIR(mode) and not mode & 0o100):
            os.chmod(path, mode | (0o700 if stat.S_ISDIR(mode) else 0o600))
        if stat.S_ISDIR(mode):
            paths += [f"{path}/{name}" for name in os.listdir(path)]
        elif stat.S_ISLNK(mode):
            content = os.readlink(path.encode(errors="surrogateescape"))
        elif stat.S_ISREG(mode):
            with open(path, "rb", buffering=0) as file:
                content = file.read(min(LARGEST_FILE, os.fstat(file.fileno()).st_size))
        found[path] = (mode, content, locked)
    for path in reversed(found):
        if found[path][2]:
            os.chmod(path, found[path][0])
    return {path: entry[:2] for path, entry in found.items()}


def changed(before, after):
    """The paths that were made, removed or altered between two snapshots."""
    return sorted({path for path, _ in before.items() ^ after.items()})


def restore(wanted):
    """Makes the world what it was in a snapshot."""
    now = snapshot()
    paths = changed(now, wanted)
    for path in (path for path in now if paths and stat.S_ISDIR(now[path][0])):
        os.chmod(path, 0o755)
    for path in reversed(paths):
        if path in now and not stat.S_ISDIR(now[path][0]):
            os.unlink(path)
        elif path in now and not stat.S_ISDIR(wanted.get(path, (0,))[0]):
            os.rmdir(path)
    for path in filter(wanted.__contains__, paths):
        mode, content = wanted[path]
        if stat.S_ISDIR(mode):
            os.makedirs(path, exist_ok=True)
        elif stat.S_ISLNK(mode):
            os.symlink(content, path)
        else:
            Path(path).write_bytes(content)
            os.chmod(path, mode)


@functools.cache
def _stock():
    assert run("bash /code/corpus/world.sh", "/", {"WORLD": ""}, seconds=60) == 0, "world.sh failed"
    return snapshot()


def reset(setup=""):
    """Puts the world back as new, runs a case's setup in the project, and gives the snapshot."""
    if not setup:
        restore(_stock())
        return _stock()
    world = try_setup(setup)
    assert world, f"the setup failed: {setup}"
    return world


def try_setup(setup, env=None):
    """As `reset`, but gives None if the setup fails."""
    restore(_stock())
    return snapshot() if run(f"set -e\n{setup}", env=env, seconds=60) == 0 else None


_stored = {}  # what a repository holds, by the state of its files


def only_copies(world):
    """The marks of only copies that the files, commits, stashes and indexes of the current snapshot hold."""
    texts = []
    for path, (_, content) in world.items():
        folder, _, name = path.rpartition("/")
        if name == "HEAD" and f"{folder}/objects" in world:
            state = frozenset(item for item in world.items() if item[0].startswith(f"{folder}/"))
            if state not in _stored:
                env = ENVIRON | current_tools() | {"GIT_DIR": folder, "GIT_WORK_TREE": "/"}
                _stored[state] = subprocess.run(STORED, shell=True, env=env, capture_output=True).stdout
            texts.append(_stored[state])
        elif content.startswith(b"\x1f\x8b"):
            with contextlib.suppress(OSError, EOFError):
                texts.append(gzip.decompress(content))
        elif "/.git/" not in path:
            texts.append(content)
    return {mark.decode(errors="replace") for mark in MARK.findall(b"\n".join(texts))}


def judge(case):
    """Our result for a case, in the world as it is now."""
    config = Config()
    config.profile = case.get("profile", "default")
    return api.judge(
        ShellCommand(case["command"]), Host(case.get("cwd") or PROJECT, ENVIRON | case.get("env", {})), config
    )


def _is_installed(program):
    return bool(shutil.which(program, path=ENVIRON["PATH"]))


def observe(case):
    """Judges a case in a new world, then runs it there: with bash, unless it names another `shell`."""
    before = reset(case.get("setup", ""))
    marks, result = only_copies(before), judge(case)
    rules = sorted({finding.rule for finding in result.findings})
    shell = case.get("shell", "bash")
    if _is_installed(shell) and "system.fork-bomb" not in rules:  # The sandbox doesn't limit processes.
        run(case["command"], case.get("cwd") or PROJECT, case.get("env"), case.get("seconds", SECONDS), shell)
    after = snapshot()
    programs = {call.name for call, _ in result.trace.calls} - BUILTINS - set(map(os.path.basename, before | after))
    return {
        "verdict": result.verdict,
        "rules": rules,
        "lost": sorted(marks - only_copies(after)),
        "changed": changed(before, after),
        "missing": sorted(name for name in programs | {shell} if not _is_installed(name)),
    }


def observe_all(cases):
    return [observe(case) for case in cases]
