"""Runs the tests of this folder in the sandbox: `python -m tests.clients [PYTEST OPTIONS]`."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from safeshell.config import MANAGED_FILE
from safeshell.known.clients import RECORDS
from tests.clients.drivers import CLIENTS
from tests.clients.session import LIBRARIES, NODE
from tests.oracle import sandbox

INSTALLED = sandbox.ROOT / ".tools/clients"
ROOM = 1 << 30  # Copilot unpacks itself into the home.
RUNS = {"tests/clients": 1000, "tests/clients/test_managed.py": 0}  # each with the sandbox's user id
NONE_CHOSEN = 5  # pytest's exit status


def print_versions():
    for package in json.loads((INSTALLED / "package.json").read_text())["dependencies"]:
        record = json.loads((INSTALLED / "node_modules" / package / "package.json").read_text())
        print(package, record["version"], flush=True)


def python_with_clients(user):
    node = Path(shutil.which("node")).resolve()
    shown = {CLIENTS: INSTALLED.resolve(), NODE: node, LIBRARIES: sysconfig.get_path("purelib")}
    words = sandbox.python_inside(shown, ROOM, cwd="/code")
    words[words.index("--uid") + 1] = str(user)  # It has no privileges either way, and owns every file.
    last_mount = words.index("--remount-ro")
    open_to_all = ["--chmod", "0755", os.path.dirname(LIBRARIES)]  # A managed hook must be.
    return [*words[:last_mount], *own_etc(), *open_to_all, *words[last_mount:]]


def own_etc():
    """Mounts for a throwaway /etc, which shows the machine's files read-only, less any managed settings."""
    managed = {client.managed.folder for client in RECORDS if client.managed} | {os.path.dirname(MANAGED_FILE)}
    shown = [str(path) for path in Path("/etc").iterdir() if str(path) not in managed]
    return ["--tmpfs", "/etc", *(word for path in shown for word in ("--ro-bind-try", path, path))]


def main():
    if sandbox.obstacle():
        sys.exit(sandbox.obstacle())
    if not (INSTALLED / "node_modules").is_dir():
        sys.exit("The clients are not installed: run `make clients`.")
    print_versions()
    options = ["-m", "clients", "-p", "no:cacheprovider", *sys.argv[1:]]
    statuses = {
        subprocess.run([*python_with_clients(user), "-m", "pytest", tests, *options]).returncode
        for tests, user in RUNS.items()
    }
    sys.exit(max(statuses - {NONE_CHOSEN}, key=abs, default=NONE_CHOSEN))


if __name__ == "__main__":
    main()
