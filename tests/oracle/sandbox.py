"""A throwaway machine: no network, a read-only system, and the standard world on tmpfs.

`inside(function, *arguments)` calls a module's function there and gives its result; both travel as JSON. The function
may use `tests.oracle.machine`. This project is at /code, so the sandbox also works for a clone below /home or /tmp.
"""

import functools
import importlib.util
import inspect
import json
import os
import shutil
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
WRITABLE = ("/home", "/tmp", "/srv")
TOOLS = "/tools"  # where the sandbox has what `make tools` installs
WORKERS = 2
ROOM = 128 << 20  # the bytes that each writable folder holds
ANSWER = 9  # the descriptor that a result leaves by


def _bubblewrap(*extra, room=ROOM, cwd="/"):
    # As process 1, our Python outlives whatever a case kills, and inherits the jobs that it leaves behind.
    argv = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--clearenv", "--as-pid-1"]
    argv += ["--uid", "1000", "--gid", "1000", "--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"]
    for folder in WRITABLE:
        argv += ["--size", str(room), "--tmpfs", folder]
    for folder in ("/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc"):
        argv += ["--ro-bind-try", folder, folder]
    for place, folder in {"/code": ROOT, "/python": sys.base_prefix, "/site": sysconfig.get_path("purelib")}.items():
        argv += ["--ro-bind", str(folder), place]
    argv += ["--ro-bind-try", str((ROOT / ".tools/programs").resolve()), TOOLS]
    return [*argv, *extra, "--remount-ro", "/", "--chdir", cwd]


@functools.cache
def obstacle():
    """Why the sandbox can't be used here, or "" if it can."""
    if not shutil.which("bwrap"):
        return "running cases for real needs bubblewrap, which is not installed"
    trial = subprocess.run([*_bubblewrap(), "/bin/true"], capture_output=True, text=True)
    return f"bubblewrap can't make a sandbox here: {trial.stderr.strip()}" if trial.returncode else ""


def python_inside(shown, room=ROOM, cwd="/"):
    """The words that start this Python in a new sandbox, which also has each path of `shown`, read-only, at its key."""
    python = Path("/python", Path(sys.executable).resolve().relative_to(Path(sys.base_prefix).resolve()))
    env = ["PYTHONPATH=/code:/site", "LD_LIBRARY_PATH=/python/lib", "LANG=C.UTF-8", "SAFESHELL_SANDBOX=1"]
    mounts = [word for place, path in shown.items() for word in ("--ro-bind", str(path), place)]
    return [*_bubblewrap(*mounts, room=room, cwd=cwd), "/usr/bin/env", *env, str(python)]


def inside(function, *arguments, folders=(), room=ROOM):
    """Calls `function` in a new sandbox, which also shows `folders`. In a test, skips where there can be none."""
    if obstacle():
        pytest.skip(obstacle())
    shown = {"/job.py": inspect.getfile(function)} | {folder: folder for folder in folders}
    argv = [*python_inside(shown, room), "-m", "tests.oracle.sandbox", function.__name__]
    done = subprocess.run(argv, input=json.dumps(arguments), capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, f"{function.__name__} failed in the sandbox:\n{done.stderr}"
    return json.loads(done.stdout)


def each_inside(function, items):
    """For a `function` from a list to as many results: shares the items among the workers, and keeps their order."""
    items = list(items)
    size = -(-len(items) // WORKERS) or 1
    shares = [items[start : start + size] for start in range(0, len(items), size)]
    with ThreadPoolExecutor(WORKERS) as pool:
        return [result for results in pool.map(functools.partial(inside, function), shares) for result in results]


def finish(result):
    """Inside the sandbox: ends the call with this result, also from where it could not be returned."""
    with os.fdopen(ANSWER, "w") as answer:
        json.dump(result, answer)
    os._exit(0)


def _serve(name):
    arguments = json.load(sys.stdin)
    os.dup2(1, ANSWER, inheritable=False)
    os.dup2(2, 1)  # What the function prints is kept out of its result.
    spec = importlib.util.spec_from_file_location("job", "/job.py")
    module = sys.modules["job"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    finish(getattr(module, name)(*arguments))


if __name__ == "__main__":
    _serve(sys.argv[1])
